// Package race turns a command line into a study, runs it through the ordinary
// pipeline and words the result. It measures and tests nothing itself, always
// measures afresh, and writes nothing unless the study is saved.
package race

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/mask"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// A Request says what to race: commands, or Go benchmarks.
type Request struct {
	Commands, Names          []string
	Build, Prepare, Teardown []string // one for all commands, or one for each
	Grid                     []string // NAME=A,B
	ExitCodes                []int

	Bench, Package string
	All            bool // times the benchmarks that are untouched too

	Refs      []string
	Limit     *float64 // by how much the work tree may be slower than the ref; 0.05 is 5%
	Ignore    []string // metrics that the limit does not hold
	Explain   bool     // profiles each benchmark that is slower than at a ref
	Overrides []string
	Save      string // where the study will be saved, beside its samples, or ""
}

// file returns what the study is called.
func (r Request) file() string { return cmp.Or(r.Save, "race.md") }

// gated returns the metrics that the limit holds.
func (r Request) gated() []string {
	if r.Bench == "" || slices.Contains(r.Ignore, metric.Allocs.Name) {
		return []string{metric.Time.Name}
	}
	return []string{metric.Time.Name, metric.Allocs.Name}
}

// gate returns the limit, which holds each entrant of the work tree against its self at the ref.
func (r Request) gate(entrants []entrant) stages.Gate {
	earlier := stages.Rematches{}
	for _, e := range entrants {
		if e.Ref != "" {
			earlier[e.current] = e.Name
		}
	}
	return stages.Gate{Share: *r.Limit, Metrics: r.gated(), Subject: earlier, Sole: r.Save == ""}
}

// Check says what is wrong with a request, in the words of its flags.
func (r Request) Check() error {
	texts := slices.Concat(r.Commands, r.Names, r.Refs, r.Build, r.Prepare, r.Teardown, r.Grid, []string{r.Bench, r.Package})
	switch {
	case r.Bench == "" && len(r.Commands) == 0:
		return errors.New("name the commands to race, or Go benchmarks with --bench")
	case r.Bench != "" && len(r.Commands) > 0:
		return fmt.Errorf("--bench takes no command, but there is %q; name packages with --package", r.Commands[0])
	case r.Bench == "" && r.Package != "":
		return errors.New("--package needs --bench")
	case r.Bench == "" && r.All:
		return errors.New("--all needs --bench; commands are always timed")
	case r.Bench != "" && len(r.Names)+len(r.Build)+len(r.Prepare)+len(r.Teardown)+len(r.Grid)+len(r.ExitCodes) > 0:
		return errors.New("--name, --grid, --build, --prepare, --teardown and exit codes are for commands, not for --bench")
	case r.Limit != nil && len(r.Refs) != 1:
		return errors.New("--fail-if-worse needs exactly one --ref, as its baseline")
	case r.Explain && r.Bench == "":
		return errors.New("--explain needs --bench; it cannot look into a command")
	case r.Explain && len(r.Refs) == 0:
		return errors.New("--explain needs a --ref, to say where the work tree differs from it")
	case len(r.Ignore) > 0 && r.Limit == nil:
		return errors.New("--ignore needs --fail-if-worse")
	case slices.ContainsFunc(r.Ignore, func(name string) bool { return name != metric.Allocs.Name }):
		return errors.New("--ignore: only allocs can be left out of the limit")
	case r.Limit != nil && r.Save != "" && len(r.Commands)+len(r.Grid) > 1:
		return errors.New("--save: a study has one baseline, so it can keep the limit of only one command; race each by itself")
	case slices.ContainsFunc(slices.Concat(r.Commands, r.Names, r.Refs), func(s string) bool { return strings.TrimSpace(s) == "" }):
		return errors.New("a command, a --name or a --ref is empty")
	case slices.ContainsFunc(texts, func(s string) bool { return !utf8.ValidString(s) }):
		return errors.New("an argument is not UTF-8, so a study cannot hold it")
	case len(r.Names) > 0 && len(r.Names) != len(r.Commands):
		return errors.New("--name: give it once for each command")
	}
	for i, given := range [][]string{r.Build, r.Prepare, r.Teardown} {
		if len(given) > 1 && len(given) != len(r.Commands) {
			return fmt.Errorf("--%s: give it once, or once for each command", []string{"build", "prepare", "teardown"}[i])
		}
	}
	return nil
}

// Run measures a request that has passed Check. Its options have no cache.
func Run(ctx context.Context, req Request, opts exec.Options) (*Outcome, error) {
	entrants, err := req.entrants()
	if err != nil {
		return nil, err
	}
	text, overrides, err := req.study(entrants)
	if err != nil {
		return nil, err
	}
	if req.Save != "" && mask.New(string(text), os.Environ()).Text(string(text)) != string(text) {
		return nil, errors.New("--save: the study would hold a secret; put it in a variable, and write '$NAME' in single quotes in its place")
	}
	plan, err := pipeline.OpenText(req.file(), text, overrides)
	if err != nil {
		return nil, req.withoutLines(err)
	}
	opts.Force = true
	if req.Save == "" {
		temp, err := proc.TempDir()
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(temp)
		opts.Cache, opts.Unrecorded = cache.At(temp), true
	}
	comparing := plan.Step("compare")
	if req.Limit != nil {
		stages.SampleFor(req.gate(entrants), comparing)
	}
	rec, err := pipeline.Run(ctx, plan, opts)
	if err != nil {
		return nil, req.withoutLines(err)
	}
	timings, err1 := report.Output[result.Timings](rec.Results, result.Times)
	comparison, err2 := report.Output[result.Comparison](rec.Results, result.Comparisons)
	if err := cmp.Or(err1, err2); err != nil {
		return nil, err
	}
	if req.Limit != nil {
		rec.Report.Gate = req.gate(entrants).Hold(comparing.Config, timings)
	}
	out := req.judge(rec.Report, entrants, timings, comparison)
	if gate := rec.Report.Gate; gate != nil {
		gate.Answer = out.Answer // which a failure breaks too
		if out.Err != nil {
			gate.Answer = result.Worst(gate.Answer, result.CannotTell)
		}
	}
	return out, out.explain(rec.Results)
}

// withoutLines takes from faults their places in a study that the user never saw.
func (r Request) withoutLines(err error) error {
	faults, _ := errors.AsType[doc.Faults](err)
	if fault, ok := errors.AsType[doc.Fault](err); ok && faults == nil {
		faults = doc.Faults{fault}
	}
	var lines []string
	for _, f := range faults {
		line := f.Error()
		if f.File == r.file() {
			line = f.Message
		}
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	if lines == nil {
		return err
	}
	return errors.New(strings.Join(lines, "\n"))
}
