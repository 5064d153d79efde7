package gobench

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/lang/gochange"
	"github.com/assay/assay/stages/internal/lang/gocode"
	"github.com/assay/assay/stages/result"
)

// Versions reports that some candidates are the same benchmarks, built and run alike, at several commits.
func Versions(candidates []result.Candidate) bool {
	how := func(c result.Candidate) result.Candidate {
		c.Variant.Ref, c.Variant.Commit = "", ""
		own := result.Candidate{Code: result.Code{Lang: c.Code.Lang, Text: c.Code.Text}, Params: c.Params, Variant: c.Variant}
		if c.Build != nil {
			own.Build = &result.Code{Text: c.Build.Text}
		}
		return own
	}
	return len(candidates) > 1 && !slices.ContainsFunc(candidates, func(c result.Candidate) bool { return !reflect.DeepEqual(how(c), how(candidates[0])) })
}

// A Survey is what is known of some Versions once the last of them has run.
type Survey struct {
	Found []Bench // of the last
	// Same has those that run the same code on the same data in all versions.
	Same []Bench
	// Settled has the packages in which that is so of all, and no version has any other.
	Settled []string
	// Rest has, by candidate, the folders of its other packages.
	Rest map[string][]string
	// Late has those that come to changed code only after their first call.
	Late []Late `json:",omitempty"`
}

// A Late is a benchmark of which a short run may miss the change.
type Late struct {
	Bench
	After time.Duration // for which it ran before changed code did
}

// FindUntouched finds the benchmarks of the last of some Versions, and which of them the changes do not touch.
func FindUntouched(set *build.Set, names []string) (s Survey, err error) {
	name, earlier := names[len(names)-1], names[:len(names)-1]
	site := set.Site(name)
	if s.Found, err = Find(set, name); err != nil || len(s.Found) == 0 {
		return s, err
	}
	finding := reading{}
	finding.accesses, finding.unobserved = site.Job.Observer().Accesses()
	versions := map[string]version{}
	for _, name := range names {
		if versions[name], err = versionOf(set, name); err != nil {
			return s, err
		}
	}
	for _, p := range versions[name].packages {
		own := slices.DeleteFunc(slices.Clone(s.Found), func(b Bench) bool { return b.Package != p.ImportPath })
		if len(own) == 0 {
			continue
		}
		finding.alone = len(own) == len(s.Found)
		same, settled := slices.Clone(own), true
		for _, other := range earlier {
			change := gochange.Compare(versions[other].side, versions[name].side, p.ImportPath)
			w := &watch{site: site, c: set.Candidate(name), tests: p, benches: own, change: change}
			untouched := w.untouched(finding)
			same = slices.DeleteFunc(same, func(b Bench) bool { return !slices.Contains(untouched, b) })
			settled = settled && versions[other].hasLike(p)
			s.Late = append(s.Late, w.late...)
		}
		s.Same = append(s.Same, same...)
		if settled && len(same) == len(own) {
			s.Settled = append(s.Settled, p.ImportPath)
		}
	}
	s.Rest = map[string][]string{}
	for _, other := range earlier {
		for _, p := range versions[other].packages {
			if !slices.Contains(s.Settled, p.ImportPath) && len(mayMatch(patternOf(set.Candidate(other)), p.Benchmarks())) > 0 {
				s.Rest[other] = append(s.Rest[other], folderOf(set.Site(other), p))
			}
		}
	}
	return s, site.Job.Context.Err()
}

// A version is one candidate's code.
type version struct {
	packages []*gocode.Tests
	side     *gochange.Side
}

func versionOf(set *build.Set, name string) (v version, err error) {
	site := set.Site(name)
	if v.packages, err = packagesOf(site, set.Candidate(name)); err == nil {
		v.side, err = gochange.Load(site.Job, v.packages)
	}
	if err != nil {
		return v, fault(set, name, err)
	}
	return v, nil
}

// hasLike reports that the version has a package, with the same top-level benchmarks.
func (v version) hasLike(p *gocode.Tests) bool {
	return slices.ContainsFunc(v.packages, func(q *gocode.Tests) bool {
		return q.ImportPath == p.ImportPath && slices.Equal(q.Benchmarks(), p.Benchmarks())
	})
}

// folderOf names a package to the go command, by the way from the study's folder if there is one.
func folderOf(site *build.Site, p *gocode.Tests) string {
	rel, err := filepath.Rel(site.Job.Study.Dir, p.Dir)
	if err != nil || strings.ContainsAny(rel, " \t") {
		return p.ImportPath
	}
	return "./" + filepath.ToSlash(rel)
}

func topLevel(name string) string {
	top, _, _ := strings.Cut(name, "/")
	return top
}
