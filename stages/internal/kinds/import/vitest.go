package imports

import (
	"fmt"
	"math"

	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/result"
)

// A vitestResult has times in milliseconds. vitest leaves its samples out of the
// file, even with includeSamples.
type vitestResult struct {
	Name         string
	Mean, Median *number

	group string // the file and the suites around it
	nth   int    // among those of one name
}

func readVitest(im *importer, in input) error {
	var file struct {
		Files []struct {
			Groups []struct {
				FullName   string
				Benchmarks []vitestResult
			}
		}
	}
	if err := sheet.Decode(in.json, &file); err != nil {
		return err
	}
	var results []vitestResult
	seen := map[[2]string]int{}
	for _, f := range file.Files {
		for _, g := range f.Groups {
			for _, r := range g.Benchmarks {
				id := [2]string{g.FullName, r.Name}
				seen[id]++
				r.group, r.nth = g.FullName, seen[id]
				results = append(results, r)
			}
		}
	}
	return addResults(im, results, result.Independent, `it has no "benchmarks"; save them with vitest bench --outputJson FILE`)
}

func (r vitestResult) addTo(im *importer) error {
	s, err := im.find(identity{name: r.group + " > " + r.Name, scope: fmt.Sprint("#", r.nth)}, []part{{"group", r.group}, {"name", r.Name}})
	if err != nil {
		return err
	}
	if r.Mean == nil && r.Median == nil { // as vitest lists one that threw
		s.failure = &result.Failure{Cause: result.Crashed, Message: "vitest has no time for it, as when it throws"}
		return nil
	}
	_, err = im.addRun(s, toolRun{mean: r.Mean.times(1e6), median: r.Median.times(1e6), q1: math.NaN(), q3: math.NaN()})
	return err
}
