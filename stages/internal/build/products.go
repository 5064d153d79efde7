package build

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/exec/written"
	"github.com/assay/assay/stages/internal/checkout"
	"github.com/assay/assay/stages/result"
)

// products is what one build did to the files.
type products struct {
	// digests has each file that it wrote, by its path. That of a file which it removed is "gone".
	digests map[string]string
	// replaced has those of them that hold code, or that a candidate names, and were something else before.
	replaced map[string]bool
	// switched says that it checked out another commit.
	switched bool
}

// named returns the paths that the words of a candidate's line would have as files.
func (s *Site) named(c result.Candidate) []string { return s.Named(c.Lines()) }

// Named returns the paths that the words of a line would have as files.
func (s *Site) Named(line string) (paths []string) {
	for _, word := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\n;|&<>()=", r) }) {
		word = strings.NewReplacer(`"`, "", "'", "", "$ASSAY_WORK", s.Work, "${ASSAY_WORK}", s.Work).Replace(word)
		if !filepath.IsAbs(word) {
			word = filepath.Join(s.Job.Study.Dir, word)
		}
		paths = append(paths, filepath.Clean(word))
	}
	return paths
}

// buildable returns the files in $ASSAY_WORK, and those that a candidate names.
func (s *Site) buildable() (paths []string) {
	_ = filepath.WalkDir(s.Work, func(path string, _ fs.DirEntry, _ error) error { // which gives no error
		paths = append(paths, path)
		return nil
	})
	for _, c := range s.Proposal.Candidates {
		paths = append(paths, s.named(c)...)
	}
	return paths
}

// productsOf runs a build under an observer. What it writes beyond the buildable files and the
// project's code, such as a compiler's cache, is no product.
func (s *Site) productsOf(build func(*proc.Observer) error) (products, error) {
	before, commit := map[string]string{}, ""
	if s.hasRivalBuilds() {
		for _, c := range s.Proposal.Candidates {
			for _, path := range s.named(c) {
				if _, known := before[path]; !known {
					before[path] = digestOf(path)
				}
			}
		}
		commit = checkout.Head(s.Job)
	}
	observer := s.Job.Observer().Part()
	watch := written.Start(observer, s.buildable())
	if err := build(observer); err != nil {
		return products{}, err
	}
	made := products{digests: map[string]string{}, replaced: map[string]bool{}, switched: commit != "" && commit != checkout.Head(s.Job)}
	buildable := s.buildable()
	files, _ := watch.Files(buildable)
	for _, f := range files {
		code := s.hasRivalBuilds() && s.isProjectCode(f.Path)
		if f.Dir || !code && !slices.Contains(buildable, f.Path) {
			continue
		}
		made.digests[f.Path] = digestOf(f.Path)
		was, named := before[f.Path]
		made.replaced[f.Path] = named && was != gone && was != made.digests[f.Path] || !named && code
	}
	return made, nil
}

const gone = "gone"

// digestOf takes what is no readable file for one that is gone, since it cannot be run either.
func digestOf(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return gone
	}
	digest, _ := cache.SumFile(path)
	return cmp.Or(digest, gone)
}

func (s *Site) hasRivalBuilds() bool {
	var lines []string
	for _, c := range s.Proposal.Candidates {
		if c.Build != nil {
			lines = append(lines, c.Build.Text)
		}
	}
	return len(slices.Compact(lines)) > 1
}

// isProjectCode reports a source file or a program below the study's folder, and in no hidden one.
func (s *Site) isProjectCode(path string) bool {
	dir, _ := filepath.EvalSymlinks(s.Job.Study.Dir) // as an observer names it
	name, err := filepath.Rel(dir, path)
	if err != nil || strings.Contains("/"+filepath.ToSlash(name), "/.") {
		return false
	}
	info, err := os.Stat(path)
	return deps.IsSource(path) || err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

// checkProducts returns a fault if a candidate would run what another's build wrote over
// its own: a file that it names, or any code if the two differ in nothing but their builds.
// Builds may share other files, such as an object file or a log.
func (set *Set) checkProducts() error {
	var built []result.Candidate // in the order of their builds
	for _, site := range set.sites {
		built = append(built, slices.DeleteFunc(slices.Clone(site.Proposal.Candidates), func(c result.Candidate) bool { return c.Build == nil })...)
	}
	const advice = "give each a path of its own or, to race commits, use ref (--ref in assay race), which builds each in a copy"
	for i, a := range built {
		for j, b := range built {
			ours, theirs := set.siteOf[a.Name], set.siteOf[b.Name]
			if path := clash(ours, a, theirs, b); path != "" {
				return set.Tree.Fault(b.Name, fmt.Sprintf("the builds of %q and %q both write %s, so one would run the other's program; %s",
					a.Name, b.Name, ours.Scrub(path), advice))
			}
			if j <= i || ours != theirs || a.Build.Text == b.Build.Text {
				continue
			}
			if what := ours.overwritten(a, b); what != "" {
				return set.Tree.Fault(b.Name, fmt.Sprintf("the build of %q changes %s after that of %q, so both would run its code; %s",
					b.Name, ours.Scrub(what), a.Name, advice))
			}
		}
	}
	return nil
}

func sameLines(a, b result.Candidate) bool {
	return a.Code.Lang == b.Code.Lang && a.Code.Text == b.Code.Text && a.Lines() == b.Lines()
}

// clash returns a path at which a would find the product of b's build, or "".
func clash(ours *Site, a result.Candidate, theirs *Site, b result.Candidate) string {
	own, other, paths := ours.made[a.Build.Text].digests, theirs.made[b.Build.Text].digests, ours.named(a)
	if sameLines(a, b) && a.Params == b.Params {
		paths = append(paths, slices.Sorted(maps.Keys(own))...)
	}
	for _, path := range paths {
		if own[path] != "" && own[path] != gone && other[path] != "" && other[path] != own[path] {
			return path
		}
	}
	// Under other variables, a tool such as make finds nothing to do and leaves the other's program.
	if program := ours.named(a); ours != theirs && len(own) == 0 && len(program) > 0 && slices.Contains(theirs.named(b), program[0]) {
		if info, err := os.Stat(program[0]); err == nil && info.Mode().IsRegular() && strings.HasPrefix(program[0], ours.Job.Study.Dir) {
			return program[0]
		}
	}
	return ""
}

// overwritten returns what the later build of b has changed under a, or "". The build of a need
// not have written it: one that switches to the branch that is checked out writes nothing.
func (s *Site) overwritten(a, b result.Candidate) string {
	own, other := s.made[a.Build.Text], s.made[b.Build.Text]
	alike := sameLines(a, b) && !strings.Contains(a.Lines(), "ASSAY_PARAM")
	for _, path := range slices.Sorted(maps.Keys(other.replaced)) {
		shared := alike || slices.Contains(s.named(a), path) && slices.Contains(s.named(b), path)
		if shared && other.replaced[path] && own.digests[path] != other.digests[path] {
			return path
		}
	}
	if alike && other.switched {
		return "the commit that is checked out"
	}
	return ""
}
