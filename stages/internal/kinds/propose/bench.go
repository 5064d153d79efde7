package propose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/result"
)

var packagePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN._][\pL\pN._/~+@-]*$`) })

// code returns what the candidate times.
func (w writtenCandidate) code(d *exec.Draft, names *build.Names, path string) result.Code {
	if w.Bench == "" {
		if w.Package != "" {
			d.Fault(path+".package", `package says where benchmarks are; name them with bench = "BenchmarkName"`)
		}
		if w.onlyServes() {
			return result.Code{}
		}
		return names.Resolve(path, build.Ref{Func: w.Func, Command: w.Command, Worker: w.Worker})
	}
	for _, key := range []string{"func", "command", "worker", "setup", "prepare", "teardown", "decode", "server"} {
		if d.Has(path + "." + key) {
			d.Fault(path+"."+key, "a benchmark is run as it is written, and takes no "+key+"; remove that, or bench")
		}
	}
	if _, err := regexp.Compile(w.Bench); err != nil {
		d.Fault(path+".bench", "bench is a name, or a pattern as go test -bench takes it: "+err.Error())
	}
	packages := strings.Fields(w.Package)
	for _, p := range packages {
		if !packagePattern().MatchString(p) {
			d.Fault(path+".package", fmt.Sprintf(`%q is no package; write a path from the study, such as "./internal/order" or "./..."`, p))
		}
	}
	return result.Code{Lang: result.Bench + cmp.Or(strings.Join(packages, " "), "."), Text: strings.ReplaceAll(w.Bench, " ", "_")}
}

// checkBenches refuses what cannot stand beside benchmarks, which bring their own cases and figures.
func (w written) checkBenches(d *exec.Draft) {
	if !slices.ContainsFunc(w.Candidates, func(c writtenCandidate) bool { return c.Bench != "" }) {
		return
	}
	if i := slices.IndexFunc(w.Candidates, func(c writtenCandidate) bool { return c.Bench == "" }); i >= 0 {
		d.Fault(fmt.Sprintf("candidate[%d]", i), "benchmarks make their own inputs, so they race only each other; give every candidate a bench, or none")
	}
	if w.Generator != nil {
		d.Fault("generator", "benchmarks make their own inputs; remove generator")
	}
	if w.Argument != nil {
		d.Fault("argument", "benchmarks make their own inputs; remove argument")
	}
	if len(w.Cases) > 0 {
		d.Fault("case[0]", "the sub-benchmarks are the cases; remove [[case]]")
	}
	for i, m := range w.Metrics {
		if m.Better == "" || m.Func+m.Command+m.Worker+m.Per+m.Unit != "" {
			d.Fault(fmt.Sprintf("metric[%d]", i), "what a benchmark gives to b.ReportMetric is a metric already; give this table only its name and better")
		}
	}
}

// RefuseBenches faults a stage that has to call the candidates itself, if they are benchmarks.
func RefuseBenches(d *exec.Draft, why string) {
	if s := kind.Settings[Settings](d.Input(result.Candidates)); s != nil && s.proposal.OfBenches() {
		d.Fault("", why+"; remove this stage")
	}
}
