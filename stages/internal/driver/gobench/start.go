package gobench

import (
	"slices"
	"strings"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/lang/gocode"
	"github.com/assay/assay/stages/result"
)

// testBinary says how to start a package's tests, as go test would, in the link order of a round.
func testBinary(site *build.Site, c result.Candidate, p *gocode.Tests, program *gocode.Program, round int, args ...string) (proc.Spec, error) {
	binary, err := program.Path(site.Layout(round))
	argv := slices.Concat([]string{binary}, p.RunFlags(), args)
	for i, arg := range argv {
		if own, ok := strings.CutPrefix(arg, "-test.skip="); ok && p.Skipped() != "" {
			argv[i] = strings.TrimSuffix("-test.skip="+p.Skipped()+"|"+own, "|")
		}
	}
	spec := site.Spec(argv, append(build.ParamsEnv(c.Params), p.RunEnv(site.Job)...)...)
	spec.Dir = p.Dir
	return spec, err
}

// cpuPart ends the name of a benchmark that a list in -cpu makes several of.
const cpuPart = "/cpu="

// onEachCPU gives each benchmark that can be timed once for each number of processors, if -cpu has several.
func onEachCPU(p *gocode.Tests, found []Bench) (all []Bench) {
	for _, b := range found {
		if len(p.CPUs()) < 2 || b.Failed || b.Skipped {
			all = append(all, b)
			continue
		}
		for _, cpus := range p.CPUs() {
			one := b
			one.Name += cpuPart + cpus
			all = append(all, one)
		}
	}
	return all
}

// withoutCPU undoes onEachCPU. It returns the name that the testing package knows, and the flag that stands for the rest.
func withoutCPU(p *gocode.Tests, name string) (own string, flags []string) {
	for _, cpus := range p.CPUs() {
		if own, ok := strings.CutSuffix(name, cpuPart+cpus); ok && len(p.CPUs()) > 1 {
			return own, []string{"-test.cpu=" + cpus}
		}
	}
	return name, nil
}
