package imports

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/data/datafile"
	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/result"
)

type settings struct {
	File    files  `toml:"file" json:"-"` // the key has the files that it names
	Format  string `toml:"format" oneof:"go,hyperfine,gbench,jmh,pytest,criterion,vitest,csv"`
	Pattern string `toml:"pattern"`

	// Each of these names a parameter, or a column of CSV.
	Candidate    string `toml:"candidate"`
	Size         string `toml:"size"`
	Distribution string `toml:"distribution"`
	Time         string `toml:"time"`

	// Each of these names a column of scores.
	Optimizer string `toml:"optimizer" json:",omitempty"`
	Function  string `toml:"function" json:",omitempty"`
	Score     string `toml:"score" json:",omitempty"`

	Decimal string `toml:"decimal"`

	Axes    []string    `toml:"axes" json:",omitempty"`
	Metrics []statement `toml:"metric" json:",omitempty"`
}

// files is a path, a list of paths, or a table of candidate name to either.
type files struct{ sets []fileSet }

type fileSet struct {
	label    string
	patterns []string
}

func (f *files) SetTOML(v doc.Value) error {
	members := sheet.Members(json.RawMessage(v.JSON))
	if len(members) == 0 {
		members = []sheet.Member{{Value: json.RawMessage(v.JSON)}}
	} else if slices.ContainsFunc(members, func(m sheet.Member) bool { return strings.TrimSpace(m.Name) == "" }) {
		return errors.New("a candidate's name is empty")
	}
	for _, m := range members {
		set := fileSet{label: m.Name, patterns: []string{""}}
		one := json.Unmarshal(m.Value, &set.patterns[0]) == nil
		if !one && json.Unmarshal(m.Value, &set.patterns) != nil || len(set.patterns) == 0 || slices.Contains(set.patterns, "") {
			return errors.New(`write a path, a list of paths or a table such as { old = "old.txt", new = "new.txt" }`)
		}
		f.sets = append(f.sets, set)
	}
	return nil
}

func check(d *exec.Draft) *settings {
	s := new(settings)
	ok := exec.Settings(d, s)
	switch {
	case !d.Has("file") && d.From == "" && !follows(d, "run"):
		if ok {
			d.Fault("", `import needs file = "PATH", or a run stage before it`)
		}
	case !d.Has("file"):
		d.Need(result.Output)
	}
	if !ok {
		return s
	}
	written := d.Keys("file")
	slices.SortStableFunc(s.File.sets, func(a, b fileSet) int { return slices.Index(written, a.label) - slices.Index(written, b.label) })
	allJSON := len(s.File.sets) > 0
	for _, set := range s.File.sets {
		for _, pattern := range set.patterns {
			checkPath(d, pattern)
			allJSON = allJSON && strings.EqualFold(filepath.Ext(pattern), ".json")
		}
	}
	if _, err := s.splitter(); err != nil {
		d.Fault("pattern", err.Error())
	}
	for i, axis := range s.Axes {
		if !canBeAxis(axis) || slices.Contains(slices.Concat(s.Axes[:i], []string{s.Candidate, s.Size, s.Distribution, s.Time}), axis) {
			d.Fault("axes", fmt.Sprintf("%.60q cannot be a further axis, since it is empty or has a role already", axis))
		}
	}
	if slices.ContainsFunc(s.Metrics, func(m statement) bool { return m.Name == "" }) {
		d.Fault("metric", "a metric needs the name of a figure in the files")
	}
	s.checkScores(d)
	d.Refuse("decimal", sheet.CheckDecimal(s.Decimal))
	if s.Format != "csv" && (s.Format != "" || allJSON) {
		d.Gives = []string{result.Times, result.Table}
	}
	return s
}

func (s *settings) namesScores() bool { return s.Optimizer+s.Function+s.Score != "" }

// scoreColumns returns the columns of the function, the optimizer and the score.
func (s *settings) scoreColumns() [3]string {
	return [3]string{cmp.Or(s.Function, "function"), cmp.Or(s.Optimizer, "optimizer"), cmp.Or(s.Score, "score")}
}

var scoreKeys = [3]string{"function", "optimizer", "score"}

func (s *settings) checkScores(d *exec.Draft) {
	if !s.namesScores() {
		return
	}
	for _, key := range []string{"pattern", "candidate", "size", "distribution", "time", "axes", "metric"} {
		if d.Has(key) {
			d.Fault(key, key+" is for timings, and optimizer, function and score are for scores; keep one kind")
		}
	}
	columns := s.scoreColumns()
	for i, column := range columns {
		for j, other := range columns[:i] {
			if sheet.Fold(column) == sheet.Fold(other) {
				d.Fault("", fmt.Sprintf("%s and %s are both the column %.60q; name a column for each", scoreKeys[j], scoreKeys[i], column))
			}
		}
	}
}

// follows reports whether a stage of some kind stands before the draft.
func follows(d *exec.Draft, kind string) bool {
	return slices.ContainsFunc(d.Study.Stages, func(s *doc.Stage) bool { return s.Kind == kind && s.Line < d.Line })
}

func checkPath(d *exec.Draft, pattern string) {
	name, ok := datafile.InWork(pattern)
	switch {
	case ok && len(blocks(d.Study, name)) == 0:
		d.Fault("file", fmt.Sprintf("no source block has file=%s; add one, or leave file out to read what a run stage prints", name))
	case strings.ContainsAny(pattern, "*?") && !doublestar.ValidatePathPattern(pattern):
		d.Fault("file", fmt.Sprintf("%q is not a valid glob; close its brackets and braces", pattern))
	}
}

func (s *settings) splitter() (splitter, error) {
	sp := splitter{keys: []string{s.Candidate, s.Size, s.Distribution}, axes: s.Axes}
	if s.Pattern == "" {
		return sp, nil
	}
	var err error
	if sp.pattern, err = regexp.Compile(s.Pattern); err != nil {
		return sp, fmt.Errorf("pattern: %w", err)
	}
	names := slices.DeleteFunc(slices.Clone(sp.pattern.SubexpNames()), func(name string) bool { return name == "" })
	for _, name := range names {
		if !slices.Contains(roles, name) {
			return sp, fmt.Errorf("pattern has the unknown group %q; %s", name, doc.Suggest(name, roles))
		}
	}
	if sp.byKeys() && s.Format != "csv" {
		return sp, errors.New("pattern cannot stand beside candidate, size, distribution or axes; keep one way to split the names")
	}
	return sp, nil
}

// splitKey returns the key to blame when names cannot be split.
func (s *settings) splitKey() string {
	for i, value := range []string{s.Pattern, s.Candidate, s.Size, s.Distribution} {
		if value != "" {
			return append([]string{"pattern"}, roles...)[i]
		}
	}
	if len(s.Axes) > 0 {
		return "axes"
	}
	return "file"
}
