package propose

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/result"
)

var gridKey = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]*$`)

// spread returns one candidate for each combination of the grid's values, in written
// order. Without a grid, or with a faulty one, that is the candidate itself.
func (w writtenCandidate) spread(d *exec.Draft, path string, c result.Candidate) []result.Candidate {
	all := []result.Candidate{c}
	if w.Grid == nil || !w.checkGrid(d, path) {
		return all
	}
	for _, key := range d.Keys(path + ".grid") {
		var longer []result.Candidate
		for _, start := range all {
			for _, v := range w.Grid[key] {
				c := start
				c.Name, c.Params = c.Name+" "+key+"="+gridLabel(v), withParam(c.Params, key, v)
				longer = append(longer, c)
			}
		}
		all = longer
	}
	return all
}

func gridLabel(v doc.Value) string { return cmp.Or(strings.TrimSpace(v.Text), v.JSON) }

func withParam(params, key string, v doc.Value) string {
	members := map[string]json.RawMessage{}
	_ = json.Unmarshal([]byte(params), &members) // what is no table has been reported
	members[key] = json.RawMessage(v.JSON)
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(members) // all are JSON
	return strings.TrimSpace(text.String())
}

func (w writtenCandidate) checkGrid(d *exec.Draft, path string) (ok bool) {
	ok = true
	fault := func(at, format, arg string) {
		d.Fault(at, fmt.Sprintf(format, arg))
		ok = false
	}
	keys, count := d.Keys(path+".grid"), 1
	if len(keys) == 0 {
		d.Fault(path+".grid", "the grid is empty; write grid = { level = [1, 6, 9] }, or leave it out")
		return false
	}
	for i, key := range keys {
		at, values := path+".grid."+key, w.Grid[key]
		same := func(other string) bool { return doc.SameParam(key, other) }
		switch {
		case !gridKey.MatchString(key):
			fault(at, "a key of a grid cannot be called %.60q; write a letter, then letters, digits, _ or -", key)
		case len(values) == 0:
			fault(at, "grid.%s is empty; list at least one value", key)
		case slices.ContainsFunc(keys[:i], same):
			fault(at, "grid.%s would arrive under the name of another key of the grid; rename one", key)
		case slices.ContainsFunc(d.Keys(path+".params"), same):
			fault(at, "%s is in both grid and params; keep one", key)
		case slices.ContainsFunc(slices.Collect(maps.Keys(d.Config.Axes)), same):
			fault(at, "grid.%s clashes with the axis that arrives under the same name; rename one", key)
		}
		seen := map[string]bool{}
		for j, v := range values {
			if at := fmt.Sprintf("%s[%d]", at, j); strings.ContainsAny(v.JSON[:1], "[{") || strings.ContainsFunc(v.Text, unicode.IsControl) {
				fault(at, "%.60s cannot be part of a name; a grid holds numbers, booleans and strings of one line", v.JSON)
			} else if seen[gridLabel(v)] {
				fault(at, "the grid holds %.60s twice; list each value once", gridLabel(v))
			}
			seen[gridLabel(v)] = true
		}
		count = min(count*len(values), maxCandidates+1)
	}
	if count > maxCandidates {
		fault(path+".grid", "the grid makes more than %s candidates, which is the limit; list fewer values", strconv.Itoa(maxCandidates))
	}
	if strings.Contains(w.Build, "ASSAY_PARAM") {
		fault(path+".build", "the build of %q runs once for the whole grid, and gets no params; write a candidate for each build", w.Name)
	}
	return ok
}
