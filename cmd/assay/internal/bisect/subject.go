package bisect

import (
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/race"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// raced is a command or Go benchmarks, as assay race runs them at a ref.
type raced struct {
	b       *bisection
	request race.Request
	misses  int // how often in a row the benchmark was found to come to changed code
}

// mostMisses ends the looking into code, which costs about as much as a step, in a history where every commit touches the benchmark.
const mostMisses = 4

// file returns the name of the study. What each commit was seen to use is noted under it, so every request has its own.
func (r *raced) file() string {
	return "bisect-" + string(cache.KeyOf(r.request))[:12] + ".md"
}

func (r *raced) lineup(commits []result.Commit, sparing bool) (l lineup, err error) {
	request := r.request
	request.All = request.Bench != "" && !sparing
	for _, commit := range commits {
		request.Refs = append(request.Refs, commit.Hash)
	}
	// A race's own budget is meant for a package of benchmarks.
	request.Overrides = append([]string{"budget=5s"}, request.Overrides...)
	plan, names, err := request.AtRefs(r.file())
	if err != nil {
		return l, err
	}
	comparing := slices.Index(plan.Steps, plan.Step("compare"))
	return lineup{plan: &exec.Plan{Study: plan.Study, Steps: plan.Steps[:comparing+1]}, opts: r.b.opts, names: names}, nil
}

// untouched goes by the files that the builds and the runs of the raced commit were seen to use, which needs
// no checkout. Where one of those differs, a Go benchmark may still not come to the code that does.
func (r *raced) untouched(raced, commit int) (bool, error) {
	b := r.b
	same, err := stages.Unaffected(b.latest, b.commits[raced].Hash, b.commits[min(raced, commit)].Hash, b.commits[max(raced, commit)].Hash)
	if same || err != nil || r.request.Bench == "" || b.only == nil || r.misses == mostMisses {
		return same, err
	}
	h, err := b.sample([]int{raced, commit}, trial{sparing: true, untimed: true})
	switch {
	case err != nil:
		return false, err
	case slices.Contains(h.timings.Untouched, *b.only):
		r.misses = 0
		return true, nil
	}
	r.misses++
	return false, nil
}

// benchmarkName finds a benchmark's name in that of its case, which may begin with its package.
var benchmarkName = regexp.MustCompile(`(?:^|\.)(Benchmark.*)$`)

// focus narrows the pattern to one benchmark, so that no other is run and no other package is built.
func (r *raced) focus(c result.Case) (undo func()) {
	name := benchmarkName.FindStringSubmatch(c.Name)
	if r.request.Bench == "" || name == nil {
		return nil
	}
	r.request.Bench = "^" + strings.ReplaceAll(regexp.QuoteMeta(name[1]), "/", "$/^") + "$"
	return func() { r.request.Bench = r.b.Racing.Bench }
}

func (r *raced) metrics() []string { return []string{metric.Time.Name} }

func (r *raced) plain(err error) error { return race.WithoutLines(r.file(), err) }

// winner is the chosen candidate of a study.
type winner struct{ b *bisection }

func (w winner) lineup(commits []result.Commit, _ bool) (l lineup, err error) {
	if l.plan, l.opts, err = w.b.study.Host(w.b.ctx, w.b.out.Bad); err != nil {
		return l, err
	}
	l.selves, err = w.b.study.Selves(w.b.ctx, commits)
	for _, self := range l.selves {
		l.names = append(l.names, self.Candidate.Name)
	}
	return l, err
}

// untouched goes by the candidate's code. That says nothing where the two ends have the same, since they must then differ in what they read.
func (w winner) untouched(raced, commit int) (bool, error) {
	var identities []cache.Key
	for _, i := range []int{0, w.b.last(), raced, commit} {
		identity, err := w.b.study.Identity(w.b.ctx, w.b.commits[i])
		if err != nil {
			return false, err
		}
		identities = append(identities, identity)
	}
	return identities[0] != identities[1] && identities[2] == identities[3], nil
}

func (w winner) focus(result.Case) func() { return nil }

func (w winner) metrics() []string { return w.b.study.Metrics() }

func (w winner) plain(err error) error { return err }
