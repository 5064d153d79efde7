package gobench

import (
	"slices"

	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/lang/gocode"
)

// A Renaming is a benchmark under two names.
type Renaming struct{ Was, Is Bench }

// FindRenamed pairs benchmarks that only an earlier candidate has with some that only a later one has. Their
// top-level functions must be alike but for names and strings, and have lost as many as they have gained.
func FindRenamed(set *build.Set, earlier, later string, gone, fresh []Bench) (pairs []Renaming, err error) {
	then, errThen := byShape(set, earlier, gone)
	now, errNow := byShape(set, later, fresh)
	if errThen != nil || errNow != nil {
		return nil, set.Tree.Job.Context.Err()
	}
	for shape, is := range now {
		if was := then[shape]; len(was) == len(is) && oneFunction(was) && oneFunction(is) {
			for i := range is {
				pairs = append(pairs, Renaming{was[i], is[i]})
			}
		}
	}
	slices.SortFunc(pairs, func(a, b Renaming) int { return slices.Index(fresh, a.Is) - slices.Index(fresh, b.Is) })
	return pairs, nil
}

func oneFunction(benches []Bench) bool {
	return !slices.ContainsFunc(benches, func(b Bench) bool {
		return b.Package != benches[0].Package || topLevel(b.Name) != topLevel(benches[0].Name)
	})
}

func byShape(set *build.Set, name string, benches []Bench) (map[string][]Bench, error) {
	v, err := versionOf(set, name)
	if err != nil {
		return nil, err
	}
	grouped, shapes := map[string][]Bench{}, map[string]map[string]string{}
	for _, b := range benches {
		if shapes[b.Package] == nil {
			i := slices.IndexFunc(v.packages, func(p *gocode.Tests) bool { return p.Today == b.Package })
			if i < 0 {
				continue
			}
			if shapes[b.Package], err = v.side.Shapes(v.packages[i].ImportPath); err != nil {
				return nil, err
			}
		}
		if shape := shapes[b.Package][topLevel(b.Name)]; shape != "" {
			grouped[shape] = append(grouped[shape], b)
		}
	}
	return grouped, nil
}

// Folders returns, by import path, how the go command is told of each of a candidate's packages.
func Folders(set *build.Set, name string) (map[string]string, error) {
	packages, err := packagesOf(set.Site(name), set.Candidate(name))
	if err != nil {
		return nil, fault(set, name, err)
	}
	folders := map[string]string{}
	for _, p := range packages {
		folders[p.ImportPath] = folderOf(set.Site(name), p)
	}
	return folders, nil
}

// Compile compiles the tests of some candidates.
func Compile(set *build.Set, names []string) error {
	for _, name := range names {
		site := set.Site(name)
		packages, err := packagesOf(site, set.Candidate(name))
		for i := 0; i < len(packages) && err == nil; i++ {
			_, err = packages[i].Build(site.Job)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
