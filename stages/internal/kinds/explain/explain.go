// Package explain is the stage that says where two candidates differ. It takes profiles in
// rounds of their own, on the drivers that time them, and package stacks tests the differences.
package explain

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/kinds/propose"
	"github.com/assay/assay/stages/internal/lang"
	"github.com/assay/assay/stages/internal/lang/languages"
	"github.com/assay/assay/stages/internal/stacks"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

type settings struct {
	Candidates []string `toml:"candidates"`
	Cases      string   `toml:"cases" oneof:"widest,slower,all"`
	Top        int      `toml:"top"`

	// The study's own are meant for timing, so they can only lower these. The stage's can raise them.
	Rounds int           `toml:"-"`
	Budget time.Duration `toml:"-"`
}

// The values of Cases.
const (
	widest = "widest" // the one in which the two differ most
	slower = "slower" // each in which the second is slower
)

// With so many rounds, the correction for twenty functions costs about a fifth more width than it would
// with very many, and the benchmark stage has linked most of them.
const usualRounds, usualBudget = 16, 5 * time.Second

// Kind returns the explain stage.
func Kind() *exec.Kind { return checkedBy(check) }

func checkedBy(check func(*exec.Draft) *settings) *exec.Kind {
	return kind.New(kind.Spec[settings, result.Explanations]{
		Kind: exec.Kind{
			Name: "explain", Mode: exec.Units, Gives: []string{result.Causes},
			Config:   []string{"sizes", "distributions", "axes", "seed", "vary", "timeout", "memory_budget", "alpha"},
			Advisory: []string{"rounds", "budget"},
			Remote:   exec.Remotely(profile),
		},
		Check:   check,
		Key:     build.MeasuredKey[settings],
		Run:     run,
		Present: present,
		Rows:    rows,
	})
}

func check(d *exec.Draft) *settings {
	s := &settings{Cases: widest, Top: 10}
	var declared *propose.Settings
	if d.Need(result.Choice, result.Comparisons, result.Times, result.Checks, result.Candidates) != nil {
		declared = kind.Settings[propose.Settings](d.Want(result.Candidates))
		if d.Input(result.Candidates) == nil {
			d.Fault("", "explain runs the candidates, and these results have none to run; use it after a propose stage")
		}
		d.Want(result.Checks)
		d.Want(result.Times)
		d.Want(result.Comparisons)
	}
	if !exec.Settings(d, s) {
		return s
	}
	s.limit(d)
	if s.Top < 1 {
		d.Fault("top", fmt.Sprintf("top is %d; write 1 or more", s.Top))
	}
	if s.Cases == slower && d.Input(result.Comparisons) == nil {
		d.Fault("cases", `cases = "slower" needs verdicts; put a compare stage before this one`)
	}
	if d.Has("candidates") && (len(s.Candidates) != 2 || s.Candidates[0] == s.Candidates[1]) {
		d.Fault("candidates", `explain compares two candidates; write candidates = ["A", "B"]`)
	} else if declared != nil {
		s.checkCandidates(d, declared.Declared())
	}
	return s
}

func (s *settings) limit(d *exec.Draft) {
	s.Rounds, s.Budget = max(2, d.Config.Rounds), usualBudget
	if !d.Has("rounds") {
		s.Rounds = min(s.Rounds, usualRounds)
	}
	if own := (*time.Duration)(d.Config.Budget); own != nil && (d.Has("budget") || *own < usualBudget) {
		s.Budget = *own
	}
}

// checkCandidates finds what it can before anything is measured. Which two a decision will name is not yet known.
func (s *settings) checkCandidates(d *exec.Draft, p *result.Proposal) {
	var names []string
	for _, c := range p.Candidates {
		names = append(names, c.Name)
	}
	pair, times := s.Candidates, d.Input(result.Times)
	switch {
	case p.OfBenches() && (times == nil || times.Kind != "benchmark"):
		d.Fault("", "explain takes the benchmarks that were timed; put a benchmark stage before it")
		return
	case len(names) < 2:
		d.Fault("", "explain compares two candidates, and there is only one; add another")
		return
	case pair == nil && (len(names) == 2 || !slices.ContainsFunc(p.Candidates, func(c result.Candidate) bool { return refusal(c) == "" })):
		pair = names[:2]
	}
	for _, name := range pair {
		i := slices.Index(names, name)
		if i < 0 {
			d.Fault("candidates", fmt.Sprintf("there is no candidate %q; %s", name, doc.Suggest(name, names)))
		} else if why := refusal(p.Candidates[i]); why != "" {
			d.Fault("candidates", why)
			return
		}
	}
}

// refusal says why a candidate cannot be profiled, or is "".
func refusal(c result.Candidate) string {
	var what string
	switch _, profiles := languages.Of(c.Code.Lang).(lang.Profiler); {
	case c.Server != nil:
		what = "has a server"
	case c.Code.Lang == result.Command:
		what = "is a command"
	case !profiles:
		what = "has a worker of its own"
	default:
		return ""
	}
	return fmt.Sprintf("%q %s, which explain cannot look into; it takes functions in the study's own languages, and benchmarks. "+
		"Name two of those in candidates, or remove the stage", c.Name, what)
}

func run(job *exec.Job, s *settings) (*result.Explanations, error) {
	specs, err := choose(job, s)
	if err != nil {
		return nil, err
	}
	batch := exec.Batch[spec, recorded]{Do: profile}
	for _, own := range specs {
		batch.Pieces = append(batch.Pieces, exec.Piece[spec]{Label: own.Case.Label(), Key: own.key(), In: own})
	}
	job.Meter.Expect(len(specs))
	profiles, err := exec.Map(job, batch)
	if err != nil {
		return nil, err
	}
	out := &result.Explanations{Explanation: blank(), Alpha: job.Step.Config.Alpha}
	out.Finding = result.NothingToExplain
	out.Sentence = say.Explanation(out.Explanation)
	for i, p := range profiles {
		e := blank()
		e.A, e.B, e.Case = specs[i].Names[0], specs[i].Names[1], specs[i].Case
		if p.Failure != nil {
			e.Finding, e.Failure, e.Failed = result.NotProfiled, p.Failure, p.Failed
		} else {
			locate(job.Study, p.Sides[0])
			locate(job.Study, p.Sides[1])
			stacks.Explain(&e, p.Sides[0], p.Sides[1], out.Alpha, s.Top)
		}
		if e.Sentence = say.Explanation(e); i == 0 {
			out.Explanation = e
		} else {
			out.Others = append(out.Others, e)
		}
	}
	return out, nil
}

// blank has empty lists, which JSON gives as such.
func blank() result.Explanation {
	return result.Explanation{
		Functions: []result.TimeDifference{}, Allocations: []result.AllocationDifference{}, ACosts: []result.Cost{}, BCosts: []result.Cost{},
	}
}

// locate gives the frames of a block their lines in the study. The cache has none, so that the prose may change.
func locate(study *doc.Study, side *stacks.Recording) {
	for i := range side.Frames {
		f := &side.Frames[i]
		if block, ok := study.SourceLine(f.File + ":0"); ok {
			f.File, f.Line, f.Start = filepath.Base(study.Path), block+f.Line, block+f.Start
		}
	}
}

func rows(out *result.Explanations) result.Rows {
	axes := result.Columns(out.All())
	rows := result.Rows{Columns: slices.Concat([]string{"a", "b"}, axes, []string{
		"name", "file", "line", "a_ns", "b_ns", "difference_ns", "low_ns", "high_ns", "significant",
	})}
	for _, e := range out.All() {
		for _, f := range e.Functions {
			rows.Cells = append(rows.Cells, slices.Concat([]string{e.A, e.B}, e.Cells(axes), []string{
				f.Name, f.File, strconv.Itoa(f.Line), result.Cell(&f.A), result.Cell(&f.B),
				result.Cell(&f.Difference), result.Cell(&f.Low), result.Cell(&f.High), strconv.FormatBool(f.Significant),
			}))
		}
	}
	return rows
}
