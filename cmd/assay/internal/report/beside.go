package report

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/render"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
)

// A page carries its evidence, but not a bulk of rows that it does not show. In their
// stage's place it has the hash of the output, which the JSON report beside it holds.

// maxCarried is how much of such stages a page carries. Packed rows shrink no further, so
// this leaves half of a megabyte for what is shown.
const maxCarried = 400 * unit.KB

// standIn begins what takes the place of an output.
const standIn = `{"in_json_report":"`

func standInFor(output []byte) []byte { return []byte(standIn + cache.Sum(output) + `"}`) }

// Lighten takes out of a page's evidence the largest outputs with rows that it does not show, and says so.
func (r *Report) Lighten(page *render.Page, rs Results) (err error) {
	var bulky []int
	size := 0
	for i, s := range r.Stages {
		at := slices.IndexFunc(rs, func(done *exec.Result) bool { return done.Step.ID == s.ID })
		if at >= 0 && len(s.Output) > maxCarried/100 && hasUnshownRows(rs[at]) {
			bulky, size = append(bulky, i), size+len(s.Output)
		}
	}
	if size <= maxCarried {
		return nil
	}
	slices.SortStableFunc(bulky, func(a, b int) int { return cmp.Compare(len(r.Stages[b].Output), len(r.Stages[a].Output)) })
	light := *r
	light.Stages = slices.Clone(r.Stages)
	var ids []string
	for ; size > maxCarried; bulky = bulky[1:] {
		s := &light.Stages[bulky[0]]
		size -= len(s.Output)
		s.Output, ids = standInFor(s.Output), append(ids, s.ID)
	}
	where := fmt.Sprintf("Those of %s are in the JSON report alone. Keep it beside the HTML, for assay audit.", strings.Join(ids, ", "))
	page.Provenance = append(slices.Clip(page.Provenance), render.Fact{Label: "Rows not shown", Value: where})
	page.Evidence, err = light.JSON()
	return err
}

// hasUnshownRows leaves out samples, on which a decision rests: a page always has those.
func hasUnshownRows(done *exec.Result) bool {
	if !slices.Contains(done.Step.Gives, result.Table) || slices.Contains(done.Step.Gives, result.Times) {
		return false
	}
	counted, err := exec.Decode[struct{ Count int }](done)
	return err == nil && counted.Count > stages.MaxShownRows
}

// IsLight reports whether evidence lacks outputs that Rejoin must fetch.
func IsLight(evidence []byte) bool { return bytes.Contains(evidence, []byte(`"output":`+standIn)) }

// Rejoin returns the evidence from the file at a path, with the outputs that it leaves to the JSON report beside it.
func Rejoin(evidence []byte, path string) ([]byte, error) {
	if !IsLight(evidence) {
		return evidence, nil
	}
	light, err := Parse(evidence)
	if err != nil {
		return nil, err
	}
	name := strings.TrimSuffix(path, ".gz")
	beside := strings.TrimSuffix(name, filepath.Ext(name)) + ".json"
	var whole *Report
	for _, s := range light.Stages {
		if !bytes.HasPrefix(s.Output, []byte(standIn)) {
			continue
		}
		lacks := fmt.Sprintf("the rows of stage %q are too many for a page, and are in the JSON report of the same run", s.ID)
		if whole == nil {
			data, err := os.ReadFile(beside)
			if IsLight(data) {
				err = errors.New("that file was saved from the page, and lacks them too")
			}
			if err == nil {
				whole, err = Parse(data)
			}
			if err != nil {
				return nil, fmt.Errorf("%s; put that beside it as %s, or name it in its place (%w)", lacks, filepath.Base(beside), err)
			}
		}
		i := slices.IndexFunc(whole.Stages, func(other Stage) bool { return other.ID == s.ID && bytes.Equal(standInFor(other.Output), s.Output) })
		if i < 0 {
			return nil, fmt.Errorf("%s; %s has other rows, so it is from another run or was edited", lacks, filepath.Base(beside))
		}
		evidence = bytes.Replace(evidence, append([]byte(`"output":`), s.Output...), slices.Concat([]byte(`"output":`), whole.Stages[i].Output), 1)
	}
	return evidence, nil
}
