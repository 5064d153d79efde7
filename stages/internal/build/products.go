package build

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/written"
	"github.com/assay/assay/stages/result"
)

// products holds the digest of each file that one build wrote, by its path.
type products map[string]string

// named returns the paths that the words of a candidate's line would have as files.
func (s *Site) named(c result.Candidate) (paths []string) {
	for _, word := range strings.FieldsFunc(c.Lines(), func(r rune) bool { return strings.ContainsRune(" \t\n;|&<>()=", r) }) {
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

// productsOf runs a build. What it writes beyond the buildable files, such as a compiler's cache, is no product.
func (s *Site) productsOf(build func() error) (products, error) {
	watch := written.Start(nil, s.buildable())
	if err := build(); err != nil {
		return nil, err
	}
	made := products{}
	files, _ := watch.Files(s.buildable())
	for _, f := range files {
		if !f.Gone {
			made[f.Path], _ = cache.SumFile(f.Path) // a file that cannot be read cannot be run either
		}
	}
	return made, nil
}

// checkProducts returns a fault if a candidate would run what another's build wrote over
// its own: a file that it names, or any if the two differ in nothing but their builds.
// Builds may share other files, such as an object file or a log.
func (set *Set) checkProducts() error {
	var built []result.Candidate
	for _, site := range set.sites {
		built = append(built, slices.DeleteFunc(slices.Clone(site.Proposal.Candidates), func(c result.Candidate) bool { return c.Build == nil })...)
	}
	for _, a := range built {
		for _, b := range built {
			if path := clash(set.siteOf[a.Name], a, set.siteOf[b.Name], b); path != "" {
				return set.Tree.Fault(b.Name, fmt.Sprintf("the builds of %q and %q both write %s, so one would run the other's program; give each a path of its own",
					a.Name, b.Name, set.siteOf[a.Name].Scrub(path)))
			}
		}
	}
	return nil
}

// clash returns a path at which a would find the product of b's build, or "".
func clash(ours *Site, a result.Candidate, theirs *Site, b result.Candidate) string {
	own, other, paths := ours.made[a.Build.Text], theirs.made[b.Build.Text], ours.named(a)
	if a.Code.Lang == b.Code.Lang && a.Code.Text == b.Code.Text && a.Lines() == b.Lines() && a.Params == b.Params {
		paths = append(paths, slices.Sorted(maps.Keys(own))...)
	}
	for _, path := range paths {
		if own[path] != "" && other[path] != "" && other[path] != own[path] {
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
