package benchmark

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/module"

	"github.com/assay/assay/stages/internal/driver/gobench"
	"github.com/assay/assay/stages/result"
)

// A match is a case, and each candidate's benchmark for it.
type match struct {
	result.Case
	benches map[string]gobench.Bench
}

// A place is what the benchmarks of one case have in common.
type place struct{ pkg, rest string }

func (p place) holds(q place) bool {
	return p.pkg == q.pkg && (p.rest == "" || strings.HasPrefix(q.rest, p.rest+"/"))
}

// matchBenches makes cases of the benchmarks that all candidates have, and lists the others.
func matchBenches(candidates []result.Candidate, found [][]gobench.Bench) (matches []match, unmatched []result.Unmatched) {
	packageOf := packageNames(found)
	var places []place
	has := make([]map[place]gobench.Bench, len(candidates))
	for i, c := range candidates {
		has[i] = map[place]gobench.Bench{}
		for _, b := range found[i] {
			at := place{packageOf(b.Package), b.Name}
			if gobench.IsName(c.Code.Text) {
				// One that ended above the named benchmark stands for all of it.
				at.rest = strings.TrimPrefix(b.Name[min(len(b.Name), len(c.Code.Text)):], "/")
			}
			has[i][at] = b
			if !slices.Contains(places, at) {
				places = append(places, at)
			}
		}
	}
	taken := map[result.Case]bool{}
	for _, at := range places {
		m, ran, named := match{benches: map[string]gobench.Bench{}}, false, true
		left := result.Unmatched{Excuses: map[string]result.Reason{}}
		for i, c := range candidates {
			b, ok := has[i][at]
			ran, named = ran || ok && !b.Failed && !b.Skipped, named && gobench.IsName(c.Code.Text)
			for _, above := range places { // a parent that fails or skips does so for all below it
				if parent := has[i][above]; !ok && (parent.Failed || parent.Skipped) && above.holds(at) {
					b, ok = parent, true
					b.Name = at.rest
					if gobench.IsName(c.Code.Text) {
						b.Name = c.Code.Text + "/" + at.rest
					}
				}
			}
			switch {
			case !ok:
				left.Lacking = append(left.Lacking, c.Name)
			case b.Skipped:
				left.Skipping = append(left.Skipping, c.Name)
				if b.Excuse != nil {
					left.Excuses[c.Name] = *b.Excuse
				}
			default:
				m.benches[c.Name] = gobench.Bench{Package: b.Package, Name: b.Name}
				if b.Failed {
					left.Failing = append(left.Failing, c.Name)
				}
			}
		}
		if !ran && slices.ContainsFunc(places, func(q place) bool { return q != at && at.holds(q) }) {
			continue // the cases below it tell
		}
		m.Case = result.Case{Name: at.pkg}
		if at.pkg == "" {
			m.Name = at.rest
		} else if at.rest != "" {
			m.Name = at.pkg + "." + at.rest
		}
		if m.Name == "" {
			m.Name = "benchmark"
			if text := candidates[0].Code.Text; !slices.ContainsFunc(candidates, func(c result.Candidate) bool { return c.Code.Text != text }) {
				m.Name = text
			}
		} else if c := withAxes(at); named && !taken[c] {
			m.Case = c
		}
		taken[m.Case] = true
		if len(m.benches) == len(candidates) {
			matches = append(matches, m)
		} else {
			left.Case = m.Case
			unmatched = append(unmatched, left)
		}
	}
	return matches, unmatched
}

// packageNames returns what a case's name says of a package: nothing if no
// candidate has several, and else its path from the folder that holds them all.
func packageNames(found [][]gobench.Bench) func(string) string {
	several, root := false, ""
	for _, benches := range found {
		for _, b := range benches {
			several, root = several || b.Package != benches[0].Package, cmp.Or(root, b.Package)
			for root != "." && !strings.HasPrefix(b.Package+"/", root+"/") {
				root = path.Dir(root)
			}
		}
	}
	unversioned, _, _ := module.SplitPathVersion(root)
	rootName := path.Base(unversioned)
	return func(importPath string) string {
		switch {
		case !several:
			return ""
		case importPath == root:
			return rootName
		}
		if rest := strings.TrimPrefix(importPath, root+"/"); rest != rootName {
			return rest
		}
		return importPath
	}
}

var (
	axisPart    = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9_]*)=(.+)$`)
	plainNumber = regexp.MustCompile(`^(0|-?[1-9]\d{0,14})$`)
)

// withAxes reads the key=value parts of a name as axes. A key that Assay uses for something else stays in the name.
func withAxes(at place) (c result.Case) {
	var words []string
	var values []result.Value
	for part := range strings.SplitSeq(at.rest, "/") {
		kv := axisPart.FindStringSubmatch(part)
		if kv == nil || slices.Contains(rowColumns, kv[1]) || slices.ContainsFunc(values, func(v result.Value) bool { return v.Axis == kv[1] }) {
			words = append(words, part)
		} else {
			values = append(values, result.Value{Axis: kv[1], Text: kv[2], Bare: plainNumber.MatchString(kv[2])})
		}
	}
	c.Name, c.Axes = strings.Join(words, "/"), result.NewAxes(values...)
	if at.pkg != "" {
		c.Name = strings.TrimSuffix(at.pkg+"."+c.Name, ".")
	}
	if digits, ok := strings.CutPrefix(c.Name, "size="); ok {
		if size, err := strconv.Atoi(digits); err == nil && size > 0 {
			c.Name, c.Size = "", size
		}
	}
	return c
}

// rowColumns are the names that mean something else in a row of timings.
var rowColumns = []string{"candidate", "size", "distribution", "case", "round", "status", "time_ns", "peak_rss_bytes"}
