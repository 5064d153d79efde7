// Package memory is the stage that watches the calls of each candidate on each
// case, apart from any timing, and the tables that show what it saw.
//
// Each call is a unit of the cache, and a candidate that fails is a result.
package memory

import (
	"fmt"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/kinds/propose"
	"github.com/assay/assay/stages/internal/lang/languages"
	"github.com/assay/assay/stages/internal/roster"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

type settings struct {
	Top int `toml:"top"`
}

// Kind returns the memory stage.
func Kind() *exec.Kind {
	return kind.New(kind.Spec[settings, result.Memory]{
		Kind: exec.Kind{
			Name: "memory", Mode: exec.Units, Gives: []string{result.Footprints},
			Config: []string{"sizes", "distributions", "axes", "seed", "vary", "timeout", "memory_budget"},
			Remote: exec.Remotely(measure),
		},
		Check: func(d *exec.Draft) *settings {
			s := &settings{Top: 5}
			if exec.Settings(d, s) && s.Top < 1 {
				d.Fault("top", fmt.Sprintf("top is %d; write 1 or more", s.Top))
			}
			if d.Need(result.Checks, result.Candidates) != nil {
				d.Want(result.Candidates)
				d.Want(result.Checks)
				d.Want(result.Times)
				propose.RefuseBareServers(d)
				propose.RefuseBenches(d, "memory cannot watch one call of a testing.B benchmark, and the benchmark stage has its B/op and allocs/op")
			}
			return s
		},
		Key:     build.MeasuredKey[settings],
		Run:     run,
		Present: present,
		Rows:    rows,
	})
}

// A pass gathers the readings of all cases.
type pass struct {
	job      *exec.Job
	roster   *roster.Roster
	readings map[string][]reading
	out      *result.Memory
}

func run(job *exec.Job, s *settings) (*result.Memory, error) {
	list, err := roster.Read(job)
	if err != nil {
		return nil, err
	}
	proposal := list.Proposal
	cases := input.Cases(proposal, job.Step.Config, true)
	if len(cases) == 0 {
		return nil, job.Fault("", "every case is verify_only, so nothing can be measured; add a generator or another case")
	}
	p := &pass{job: job, roster: list, readings: map[string][]reading{}}
	p.out = &result.Memory{Top: s.Top, Methods: []result.MethodMemory{}, Cases: []result.CaseMemory{}}
	if len(p.roster.Names) == 0 {
		return p.out, nil
	}
	job.Meter.Expect(len(cases) * (1 + len(p.roster.Names)))
	if err := p.measure(cases); err != nil {
		return nil, err
	}
	if err := p.checkEarlierWinners(); err != nil {
		return nil, err
	}
	for _, name := range p.roster.Names {
		p.out.Methods = append(p.out.Methods, method(name, p.readings[name]))
	}
	say.Remark(&p.out.Remarks, caveats(p.out)...)
	if slices.ContainsFunc(proposal.Candidates, func(c result.Candidate) bool { return languages.Can(c.Code.Lang).NetAllocs }) {
		say.Remark(&p.out.Remarks, reason.PythonAllocs)
	}
	return p.out, nil
}

// measure does the units of each case: its input, which has no name, and each candidate.
func (p *pass) measure(cases []result.Case) error {
	names, fixed := append([]string{""}, p.roster.Names...), input.FixedByName(p.roster.Proposal)
	template := callSpec{Config: p.job.Step.Config.Values([]string{"seed", "vary", "timeout", "memory_budget"}), Tools: p.job.PartsSum(exec.Local)}
	at := func(i int) (string, result.Case) { return names[i%len(names)], cases[i/len(names)] }
	piece := func(i int) *exec.Piece[callSpec] {
		call := template
		call.Name, call.Case = at(i)
		call.Proposal = input.Only(p.roster.Proposal, fixed[call.Case.Name])
		label := call.Case.Label()
		if p.roster.Excuse(call.Name, call.Case) != nil {
			return nil
		} else if call.Name != "" {
			label = call.Name + ", " + label
		}
		return &exec.Piece[callSpec]{Label: label, Key: call.key(), In: call}
	}
	var input reading
	take := func(i int, r reading) {
		if name, c := at(i); name == "" {
			input = r
		} else {
			p.add(name, c, r, input)
		}
	}
	return exec.Walk(p.job, exec.Chain[callSpec, reading]{Len: len(cases) * len(names), Piece: piece, Do: measure, Take: take})
}

func (p *pass) add(name string, c result.Case, r, input reading) {
	if f := p.roster.Excuse(name, c); f != nil {
		r.Failure = f
	}
	if r.Unavailable != "" {
		p.job.Meter.Detail(fmt.Sprintf("RSS is unavailable for %s, %s: %s", name, c.Label(), r.Unavailable))
	}
	p.roster.Note(name, c, r.Failure)
	p.readings[name] = append(p.readings[name], r)
	p.out.Cases = append(p.out.Cases, result.CaseMemory{
		Candidate: name, Case: c, Resident: resident([]reading{r}), Failure: r.Failure, Time: r.Time,
		PeakHeap: r.PeakHeap, AllocBytes: r.AllocBytes, Allocs: r.Allocs, Retained: r.Retained,
		InputShape: input.Shape, InputBytes: input.Bytes,
	})
}

func method(name string, readings []reading) result.MethodMemory {
	m := result.MethodMemory{Candidate: name, Resident: resident(readings)}
	for _, r := range readings {
		if r.PeakHeap != nil && (m.PeakHeap == nil || *r.PeakHeap > *m.PeakHeap) {
			m.PeakHeap = r.PeakHeap
		}
	}
	return m
}

func caveats(out *result.Memory) []result.Reason {
	var floored, untraced []string
	var floor int64
	for _, c := range out.Cases {
		if c.Peak != nil && *c.Peak <= c.Floor {
			floor, floored = max(floor, c.Floor), append(floored, c.Candidate)
		}
		if c.Untraced {
			untraced = append(untraced, c.Candidate)
		}
	}
	var reasons []result.Reason
	if floored != nil {
		reasons = append(reasons, reason.RSSFloor.Of(phrase.Distinct(floored)...).With(float64(floor)))
	}
	if untraced != nil {
		reasons = append(reasons, reason.Untraced.Of(phrase.Distinct(untraced)...))
	}
	return reasons
}

func rows(out *result.Memory) result.Rows {
	axes := result.Columns(out.Cases)
	rows := result.Rows{Columns: slices.Concat([]string{"candidate"}, axes, []string{
		"status", "peak_rss_bytes", "p95_rss_bytes", "median_rss_bytes",
		"peak_heap_bytes", "alloc_bytes", "allocs", "time_ns", "input_shape", "input_bytes", "retained_bytes",
	})}
	var limits roster.Limits
	for _, c := range out.Cases {
		status := result.OK
		if limits.Note(c.Candidate, c.Case, c.Failure); c.Failure != nil {
			status = limits.Status(c.Candidate, c.Case, c.Failure)
		}
		rows.Cells = append(rows.Cells, slices.Concat([]string{c.Candidate}, c.Cells(axes), []string{
			status, result.Cell(c.Peak), result.Cell(c.P95), result.Cell(c.Median),
			result.Cell(c.PeakHeap), result.Cell(c.AllocBytes), result.Cell(c.Allocs), result.Cell(c.Time), c.InputShape, result.Cell(c.InputBytes),
			result.Cell(c.Retained),
		}))
	}
	return rows
}
