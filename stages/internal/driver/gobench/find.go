// Package gobench finds the testing.B benchmarks of a project, and runs them in rounds.
package gobench

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/lang/gocode"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/record"
	"github.com/assay/assay/stages/result"
)

// A Bench is a benchmark that has no sub-benchmarks, or that ended before it came to them.
type Bench struct {
	Package string // its import path today: see gocode.Tests
	Name    string // whole, as go test prints it
	Skipped bool   `json:",omitempty"`
	Failed  bool   `json:",omitempty"`
	// Excuse says why it is Skipped, if that is not for a call of b.Skip.
	Excuse *result.Reason `json:",omitempty"`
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

// patternOf returns the -test.bench for all of a candidate's benchmarks.
func patternOf(c result.Candidate) string {
	if IsName(c.Code.Text) {
		return anchored(c.Code.Text)
	}
	return c.Code.Text
}

// FindKey identifies what Find finds for a candidate.
func FindKey(c result.Candidate) cache.Key {
	built := result.Candidate{Code: c.Code, Variant: c.Variant, Build: c.Build, Params: c.Params}
	return cache.KeyOf(record.CandidateOf(built))
}

// Find finds a candidate's benchmarks by running each for one call.
func Find(set *build.Set, name string) (all []Bench, err error) {
	c, site := set.Candidate(name), set.Site(name)
	pattern := patternOf(c)
	packages, err := packagesOf(site, c)
	if err != nil {
		return nil, fault(set, name, err)
	}
	defer site.Job.Meter.During("finding the benchmarks of " + name)()
	var searches []*search
	for _, p := range packages {
		if tops := mayMatch(pattern, p.Benchmarks()); len(tops) > 0 {
			searches = append(searches, &search{site: site, c: c, tests: p, tops: tops})
		}
	}
	for batch := range slices.Chunk(searches, builtTogether) {
		if err := buildAll(batch); err != nil {
			return nil, fault(set, name, err)
		}
		for _, s := range batch {
			found, err := s.find(pattern)
			if err != nil {
				return nil, fault(set, name, err)
			}
			all = append(all, found...)
		}
	}
	return all, nil
}

// builtTogether is as many packages as are sure to keep their links until they have run.
const builtTogether = 4

// buildAll links each package while the next is compiled.
func buildAll(searches []*search) (err error) {
	var linking errgroup.Group
	for _, s := range searches {
		if s.program, err = s.tests.Build(s.site.Job); err != nil {
			break
		}
		linking.Go(func() error { return s.program.Link(s.site.Layouts(0, 1)) })
	}
	return cmp.Or(err, linking.Wait())
}

// mayMatch returns the top-level benchmarks that a pattern may choose. Where its first part ends is not always plain.
func mayMatch(pattern string, names []string) []string {
	first, rest, _ := strings.Cut(pattern, "/")
	top, unclear := regexp.Compile(first)
	if unclear != nil || strings.Contains(rest, "|") {
		return names
	}
	return slices.DeleteFunc(names, func(name string) bool { return !top.MatchString(name) })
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

// A search finds the benchmarks of one package.
type search struct {
	site    *build.Site
	c       result.Candidate
	tests   *gocode.Tests
	program *gocode.Program
	tops    []string // the top-level ones that may match
}

func (s *search) find(pattern string) ([]Bench, error) {
	found, err := s.list(pattern)
	if err == nil {
		found, err = s.markChangingNames(found)
	}
	for i := range found {
		found[i].Package = s.tests.Today
	}
	return onEachCPU(s.tests, found), err
}

// mostCrashes bounds the processes that finding one package's benchmarks takes.
const mostCrashes = 50

// list starts again after each benchmark that ends the process, without that one.
func (s *search) list(pattern string) (all []Bench, _ error) {
	excused := "" // the latest to pass the memory budget after others, which may have left too much
	for crashes := 0; ; crashes++ {
		var done []string
		for _, b := range slices.Backward(all) {
			done = append(done, anchored(b.Name))
		}
		spec, err := testBinary(s.site, s.c, s.tests, s.program, 0,
			"-test.run=^$", "-test.bench="+pattern, "-test.skip="+strings.Join(done, "|"), "-test.benchtime=1x", "-test.v=test2json")
		if err != nil {
			return nil, err
		}
		var l listing
		err = l.read(s.site, spec)
		if !l.ended && l.untimed > 0 && crashes < mostCrashes {
			all = append(all, l.found[:l.untimed]...)
			continue
		}
		all = append(all, l.found...)
		end, crashed := errors.AsType[*proc.Failure](err)
		switch {
		case l.ended:
			return all, s.site.Job.Context.Err()
		case !crashed:
			return nil, err
		case l.begun == nil && crashes == 0 && end.ExitCode != nil:
			return s.neverBegun(l.said, end), nil
		case crashes == mostCrashes || l.running == "" && end.Cause != proc.Memory:
			return nil, fmt.Errorf("the test binary of %s ended early: %s", s.tests.ImportPath, s.site.Failure(err).Error())
		case end.Cause == proc.Memory && (l.running == "" || len(l.found) > 0 && l.running != excused):
			excused = l.running
		default:
			all = append(all, Bench{Name: l.running, Failed: true})
		}
	}
}

// neverBegun returns the benchmarks of a package whose TestMain, or an initialiser, has ended the process.
// As under go test they fail if it failed, and the other packages go on.
func (s *search) neverBegun(said string, end *proc.Failure) (all []Bench) {
	like := Bench{Failed: true}
	if *end.ExitCode == 0 {
		stderr := strings.TrimSpace(end.Stderr)
		said = cmp.Or(said, stderr[strings.LastIndex(stderr, "\n")+1:])
		said = s.site.Withhold("what TestMain printed", phrase.Shorten(s.site.Scrub(said), 300))
		like = Bench{Skipped: true, Excuse: new(reason.TestsNotRun.Quoting(said))}
	}
	for _, name := range s.tops {
		like.Name = name
		all = append(all, like)
	}
	return all
}

// fleeting matches what looks like an address, a time, or the number of a temporary file.
var fleeting = regexp.MustCompile(`0x[0-9a-f]{6,}|\d\d:\d\d:\d\d\S*|\d{9,}`)

// markChangingNames runs again those whose names look fleeting. One that is then
// not found cannot be timed, and gets a name that is the same for each candidate.
func (s *search) markChangingNames(found []Bench) ([]Bench, error) {
	doubtful := func(b Bench) bool { return !b.Failed && !b.Skipped && fleeting.MatchString(b.Name) }
	suspects := slices.DeleteFunc(slices.Clone(found), func(b Bench) bool { return !doubtful(b) })
	if len(suspects) == 0 {
		return found, nil
	}
	again, err := s.list(anyOf(suspects))
	for i, b := range found {
		accounts := func(other Bench) bool { // a parent may fail without the benchmarks before it
			return other.Name == b.Name || strings.HasPrefix(b.Name, other.Name+"/") && (other.Failed || other.Skipped)
		}
		if doubtful(b) && !slices.ContainsFunc(again, accounts) {
			found[i] = Bench{Name: fleeting.ReplaceAllString(b.Name, "…"), Skipped: true, Excuse: new(reason.NameChanges)}
		}
	}
	return found, err
}
