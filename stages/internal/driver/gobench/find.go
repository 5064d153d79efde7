// Package gobench finds the testing.B benchmarks of a project, and runs them in rounds.
package gobench

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/lang/gocode"
	"github.com/assay/assay/stages/record"
	"github.com/assay/assay/stages/result"
)

// A Bench is a benchmark that has no sub-benchmarks, or that ended before it came to them.
type Bench struct {
	Package string // its import path
	Name    string // whole, as go test prints it
	Skipped bool   `json:",omitempty"`
	Failed  bool   `json:",omitempty"`
}

// IsName tells a benchmark's name from a pattern.
func IsName(text string) bool {
	return strings.HasPrefix(text, "Benchmark") && text != "Benchmark" && !strings.ContainsAny(text, `^$*+?|()[]{}\`) &&
		!slices.ContainsFunc(strings.Split(text, "/"), func(part string) bool { return part == "" || part == "." })
}

// anchored returns the pattern for one benchmark with all that is below it.
func anchored(name string) string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
}

// FindKey identifies what Find finds for a candidate.
func FindKey(c result.Candidate) cache.Key {
	built := result.Candidate{Code: c.Code, Variant: c.Variant, Build: c.Build, Params: c.Params}
	return cache.KeyOf(record.CandidateOf(built))
}

// Find finds a candidate's benchmarks by running each for one call.
func Find(set *build.Set, name string) (all []Bench, err error) {
	c, site := set.Candidate(name), set.Site(name)
	pattern := c.Code.Text
	if IsName(pattern) {
		pattern = anchored(pattern)
	}
	packages, err := packagesOf(site, c)
	if err != nil {
		return nil, fault(set, name, err)
	}
	// A package is built only if it may have a match. Where the pattern's first part ends is not always plain.
	first, _, _ := strings.Cut(pattern, "/")
	top, unclear := regexp.Compile(first)
	for _, p := range packages {
		if unclear == nil && !strings.Contains(pattern[len(first):], "|") && !slices.ContainsFunc(p.Benchmarks(), top.MatchString) {
			continue
		}
		found, err := benchesIn(site, c, p, pattern)
		if err != nil {
			return nil, fault(set, name, err)
		}
		all = append(all, found...)
	}
	return all, nil
}

// packagesOf lists a candidate's packages that have benchmarks. A folder that its
// commit lacks has none.
func packagesOf(site *build.Site, c result.Candidate) ([]*gocode.Tests, error) {
	patterns := slices.DeleteFunc(strings.Fields(c.Code.Packages()), func(pattern string) bool {
		folder, _, wild := strings.Cut(pattern, "...")
		if wild {
			folder = path.Dir(folder)
		}
		_, err := os.Stat(filepath.Join(site.Job.Study.Dir, folder))
		return c.Variant.Ref != "" && strings.HasPrefix(pattern, ".") && errors.Is(err, fs.ErrNotExist)
	})
	if len(patterns) == 0 {
		return nil, nil
	}
	return gocode.ListTests(site.Job, patterns)
}

func fault(set *build.Set, name string, err error) error {
	site := set.Tree
	if site.Job.Context.Err() != nil {
		return err
	}
	return site.Fault(name, fmt.Sprintf("cannot run the benchmarks of %q: %s", name, set.Site(name).Scrub(err.Error())))
}

// testBinary says how to start a package's tests in the link order of a round.
func testBinary(site *build.Site, c result.Candidate, p *gocode.Tests, program *gocode.Program, round int, args ...string) (proc.Spec, error) {
	binary, err := program.Path(site.Layout(round))
	spec := site.Spec(append([]string{binary}, args...), append(build.ParamsEnv(c.Params), "PWD="+p.Dir)...)
	spec.Dir = p.Dir
	return spec, err
}

// mostCrashes bounds the processes that finding one package's benchmarks takes.
const mostCrashes = 50

// benchesIn starts again after each benchmark that ends the process, without that one.
func benchesIn(site *build.Site, c result.Candidate, p *gocode.Tests, pattern string) ([]Bench, error) {
	program, err := p.Build(site.Job)
	if err != nil {
		return nil, err
	}
	var all []Bench
	for crashes := 0; ; crashes++ {
		var done []string
		for _, b := range slices.Backward(all) {
			done = append(done, anchored(b.Name))
		}
		spec, err := testBinary(site, c, p, program, 0, "-test.run=^$", "-test.bench="+pattern, "-test.skip="+strings.Join(done, "|"), "-test.benchtime=1x", "-test.v=test2json")
		if err != nil {
			return nil, err
		}
		l := listing{pkg: p.ImportPath}
		err = l.read(site, spec)
		if !l.ended && l.untimed > 0 && crashes < mostCrashes {
			all = append(all, l.found[:l.untimed]...)
			continue
		}
		all = append(all, l.found...)
		if _, crashed := errors.AsType[*proc.Failure](err); !crashed || l.ended {
			if l.ended {
				err = site.Job.Context.Err()
			}
			return all, err
		}
		if l.running == "" || crashes == mostCrashes {
			return nil, fmt.Errorf("the test binary of %s ended early: %s", p.ImportPath, site.Failure(err).Error())
		}
		all = append(all, Bench{Package: p.ImportPath, Name: l.running, Failed: true})
	}
}

// A listing follows the verbose output of a test binary.
type listing struct {
	pkg     string
	found   []Bench
	begun   []string
	running string // the innermost benchmark that is not known to have ended
	ended   bool
	// untimed counts those found up to the latest with no time. That is how a panic
	// looks while the testing package goes on for a moment.
	untimed int
}

// The testing package starts its own lines with \x16, but for those with figures.
var (
	benchEvent   = regexp.MustCompile("\x16(=== RUN  |--- SKIP:|--- FAIL:) (\\S+)$")
	benchFigures = regexp.MustCompile(`^(-\d+)? *\t *1(\t|$)`)
)

// read gives each benchmark the time that set-up may take. It ends with the process's end as its error.
func (l *listing) read(site *build.Site, spec proc.Spec) error {
	child, err := proc.StartFilter(site.Job.Context, spec)
	if err != nil {
		return err
	}
	defer child.Close()
	lim := site.UntimedLimits()
	allowed := lim.Timeout
	for {
		began := time.Now()
		line, err := child.ReadLine(lim)
		if err != nil {
			return err
		}
		lim.Timeout = max(1, lim.Timeout-time.Since(began))
		if l.take(string(line)) {
			lim.Timeout = allowed
		} else if lim.Timeout == 1 {
			return &proc.Failure{Cause: proc.Timeout, Message: "> " + allowed.String()}
		}
	}
}

// take reports whether a line is the testing package's.
func (l *listing) take(line string) bool {
	event := benchEvent.FindStringSubmatch(line)
	switch at := strings.LastIndex(line, l.running); {
	case strings.HasSuffix(line, "\x16PASS") || strings.HasSuffix(line, "\x16FAIL"):
		l.ended = true
	case event != nil && event[1] == "=== RUN  ":
		l.running, l.begun = event[2], append(l.begun, event[2])
	case event != nil:
		// A parent ends as its children do, which have been noted.
		if name := event[2]; !slices.ContainsFunc(l.found, func(b Bench) bool {
			return strings.HasPrefix(b.Name, name+"/") && (b.Failed || event[1] == "--- SKIP:")
		}) {
			l.found = append(l.found, Bench{Package: l.pkg, Name: name, Skipped: event[1] == "--- SKIP:", Failed: event[1] == "--- FAIL:"})
		}
		l.leave(event[2])
	case l.running != "" && at >= 0 && benchFigures.MatchString(line[at+len(l.running):]):
		l.found = append(l.found, Bench{Package: l.pkg, Name: l.running, Failed: !strings.Contains(line, " ns/op")})
		if l.found[len(l.found)-1].Failed {
			l.untimed = len(l.found)
		}
		l.leave(l.running)
	default:
		return false
	}
	return true
}

// leave goes back to a benchmark's parent.
func (l *listing) leave(name string) {
	l.running = ""
	for _, parent := range l.begun {
		if strings.HasPrefix(name, parent+"/") {
			l.running = parent
		}
	}
}
