// Package bench runs some of a study's candidates for a view in the terminal.
package bench

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
)

// A Request says which methods to run and which sections to show.
type Request struct {
	Path      string
	Overrides []string

	Method string // "" is the candidate named "default", or else the first
	All    bool

	Benchmark, Trace, Compare, PerCase bool // none stands for Benchmark
	Estimate                           bool
}

// A survey is the outputs of one run. A stage that did not run leaves nil.
type survey struct {
	stages.MemoryView
	sizes   []int // of the timings
	scaling *exec.Result
	caveats []string
}

// Run measures what the request needs and returns its sections in their fixed
// order. It shares measurements with other runs, but leaves no history.
func Run(ctx context.Context, req Request, opts exec.Options) ([]exhibit.Exhibit, error) {
	req.Benchmark = req.Benchmark || !req.Trace && !req.Compare && !req.PerCase
	kinds := []string{"memory"}
	if req.Benchmark || req.Estimate {
		kinds = append(kinds, "benchmark")
	}
	s, err := req.survey(ctx, opts, kinds...)
	if err != nil {
		return nil, err
	}
	var estimate []exhibit.Exhibit
	if req.Estimate {
		if estimate, err = req.estimate(ctx, opts, s); err != nil {
			return nil, err
		}
	}
	var exhibits []exhibit.Exhibit
	if req.Benchmark {
		exhibits = slices.Concat(s.Bars(), s.Summary(), s.Readings())
	}
	exhibits = append(exhibits, s.Troubles()...)
	if req.Trace {
		exhibits = append(exhibits, s.Traces()...)
	}
	if req.Compare {
		exhibits = append(exhibits, s.Comparison()...)
	}
	if req.PerCase {
		exhibits = append(exhibits, s.PerCase()...)
	}
	if exhibits = append(exhibits, estimate...); s.caveats != nil {
		exhibits = append(exhibits, exhibit.Exhibit{Caption: "Caveats", Text: &exhibit.Text{Style: exhibit.List, Body: strings.Join(s.caveats, "\n")}})
	}
	return exhibits, nil
}

func (req Request) survey(ctx context.Context, opts exec.Options, kinds ...string) (*survey, error) {
	plan, err := req.open(kinds...)
	if err != nil {
		return nil, err
	}
	if opts.Cache, err = cache.Open(plan.Study.Folder); err != nil {
		return nil, err
	}
	opts.Unrecorded = true
	results, err := exec.Run(ctx, plan, opts)
	if err != nil {
		return nil, err
	}
	s := new(survey)
	for _, r := range results {
		err = errors.Join(err, s.add(r))
	}
	return s, err
}

func (s *survey) add(r *exec.Result) (err error) {
	switch r.Step.Kind {
	case "propose":
		s.Proposal, err = exec.Decode[result.Proposal](r)
	case "verify":
		s.Verification, err = exec.Decode[result.Verification](r)
		return err // a Pass Rate stands for its caveats
	case "benchmark":
		s.sizes = r.Step.Config.Sizes
		s.Timings, err = exec.Decode[result.Timings](r)
	case "memory":
		s.Memory, err = exec.Decode[result.Memory](r)
	case "scaling":
		s.scaling = r
	}
	caveats, more := stages.Caveats(r)
	s.caveats = append(s.caveats, caveats...)
	return errors.Join(err, more)
}

// estimate fits growth on a longer ladder of sizes, unless the command line
// gives them, and adds the allocations of its cases to the survey.
func (req Request) estimate(ctx context.Context, opts exec.Options, s *survey) ([]exhibit.Exhibit, error) {
	given := func(set string) bool {
		key, _, _ := strings.Cut(set, "=")
		return strings.HasSuffix("."+strings.TrimSpace(key), ".sizes")
	}
	if !slices.ContainsFunc(req.Overrides, given) {
		var sizes []string
		for _, n := range ladder(s.sizes) {
			sizes = append(sizes, strconv.Itoa(n))
		}
		req.Overrides = append(slices.Clone(req.Overrides), "sizes=["+strings.Join(sizes, ",")+"]")
	}
	kinds := []string{"benchmark", "scaling"}
	if req.PerCase {
		kinds = append(kinds, "memory")
	}
	wider, err := req.survey(ctx, opts, kinds...)
	if err != nil {
		return nil, err
	}
	s.Estimation = wider.Memory
	fits, err := stages.Present(wider.scaling)
	if err != nil {
		return nil, err
	}
	fits[0].Caption = strings.TrimSuffix("Complexity Estimate: "+fits[0].Caption, ": ")
	if cases := stages.EstimationCases(wider.Timings); len(cases.Table.Rows) > 0 {
		fits = append(fits, cases)
	}
	return fits, nil
}

// ladder adds halves of the largest size until there are enough to tell models
// apart. It adds none that is close to one it has.
func ladder(sizes []int) []int {
	const enough = 6
	all := slices.Clone(sizes)
	for n := slices.Max(all) / 2; n >= 2 && len(all) < enough; n /= 2 {
		if !slices.ContainsFunc(all, func(m int) bool { return float64(max(m, n)) < 1.5*float64(min(m, n)) }) {
			all = append(all, n)
		}
	}
	slices.Sort(all)
	return all
}
