package seen

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/written"
)

// productTopic files the cache's notes of the files that a study's stages wrote.
const productTopic = "products"

type product struct {
	Stage string `json:"stage"`
	// Built is the state in which a build left it. While it is so, the build's
	// sources stand for it, even if make finds nothing to do.
	Built State `json:"built,omitempty"`
	// Removed says that the study's own work took it away again.
	Removed bool `json:"removed,omitempty"`

	// Given and Left are set for a file that work reads and then writes, such as a database.
	// Left is its state after the study's latest work. While it is so, lists know it by Given:
	// its state when someone else last changed it or, failing that, when it was first seen.
	Given State `json:"given,omitempty"`
	Left  State `json:"left,omitempty"`
	// Fed is the state in which each whole stage last left it.
	Fed map[string]State `json:"fed,omitempty"`
}

// A Carried is what a list knows of a file that the work read and then wrote: see product.
type Carried struct {
	Given State            `json:"given"`
	Fed   map[string]State `json:"fed,omitempty"`
}

// carriedChanges words which of such files someone has changed since, or one of the stages in feeders.
func (v *View) carriedChanges(l *List, feeders []string) (changes []string) {
	for name, was := range l.Carried {
		p, _ := v.product(name)
		now := v.state(v.Path(name))
		if now == p.Left {
			now = p.Given
		}
		if now != was.Given {
			changes = append(changes, name+was.Given.became(now))
		} else if slices.ContainsFunc(feeders, func(stage string) bool { return p.Fed[stage] != was.Fed[stage] }) {
			changes = append(changes, name+" changed")
		}
	}
	return changes
}

func (v *View) product(name string) (product, bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	p, ok := v.products[name]
	return p, ok
}

func (v *View) allProducts() map[string]product {
	v.mu.Lock()
	defer v.mu.Unlock()
	return maps.Clone(v.products)
}

// noteProducts adds to the products, and stores them if that changes any.
func (v *View) noteProducts(made map[string]product) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	changed := false
	for name, p := range made {
		old, known := v.products[name]
		changed = changed || !known || !reflect.DeepEqual(old, p)
		v.products[name] = p
	}
	if !changed {
		return nil
	}
	v.series = seriesOf(v.products)
	return cache.WriteNote(v.cache, productTopic, v.study.Name, v.products)
}

// Begin notes what others have done to the files that the study's work reads and then
// writes. Call it with the cache locked, before any work.
func (v *View) Begin() error {
	stored := cache.ReadNote[map[string]product](v.cache, productTopic, v.study.Name) // the run that we waited for may have added some
	v.mu.Lock()
	maps.Copy(v.products, stored)
	v.mu.Unlock()
	edited := map[string]product{}
	for name, p := range stored {
		if p.Left == "" {
			continue
		}
		if now := v.state(v.Path(name)); now != p.Left {
			p.Given, p.Left = now, now
			edited[name] = p
		}
	}
	return v.noteProducts(edited)
}

// Settle accounts for what the timed processes of a stage, which no one observes, have
// written since a moment: to files that are known to be read and written, and as new members of a series.
func (v *View) Settle(stage string, began time.Time) error {
	products, made := v.allProducts(), map[string]product{}
	for name, p := range products {
		if p.Left != "" {
			p.Left = v.state(v.Path(name))
			made[name] = p
		}
	}
	series, folders := seriesOf(products), map[string]bool{}
	for pattern := range series {
		folders[path.Dir(pattern)] = true
	}
	for dir := range folders {
		if v.ofTool(v.Path(dir)) { // see isLog
			continue
		}
		entries, _ := os.ReadDir(v.Path(dir))
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			if _, known := products[name]; !known && series[patternOf(name)] && written.BornSince(v.Path(name), began) {
				made[name] = product{Stage: stage}
			}
		}
	}
	return v.noteProducts(made)
}

// numbered matches a word with a digit in it: a time, a count or a process's id.
var numbered = regexp.MustCompile(`[[:alnum:]]*[0-9][[:alnum:]]*`)

// patternOf returns what the names of a series of files have in common: "logs/run-*.txt".
func patternOf(name string) string {
	dir, base := path.Split(name)
	return dir + numbered.ReplaceAllString(base, "*")
}

// seriesOf returns the patterns of the products that have a number in their names.
func seriesOf(products map[string]product) map[string]bool {
	series := map[string]bool{}
	for name := range products {
		if pattern := patternOf(name); pattern != name {
			series[pattern] = true
		}
	}
	return series
}

// ofTool reports a hidden path outside the project, where tools keep their own affairs.
func (v *View) ofTool(path string) bool {
	if inside(v.project, path) {
		return false
	}
	rel, err := filepath.Rel(v.project, path)
	return err == nil && strings.Contains(strings.ReplaceAll("/"+filepath.ToSlash(rel), "/..", ""), "/.")
}

// isLog reports one of a series that a tool keeps for itself, such as npm's logs.
// Any use of the tool adds to those and removes some.
func (v *View) isLog(path string) bool {
	if !v.ofTool(path) {
		return false
	}
	pattern := patternOf(v.name(path))
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.series[pattern]
}

// removed reports that the study's own work took a product away, or a folder around it.
func (v *View) removed(name string) bool {
	for ; name != path.Dir(name); name = path.Dir(name) {
		if p, _ := v.product(name); p.Removed {
			return true
		}
	}
	return false
}

// Spoiled words which of the files that the work wrote have been deleted or replaced, other than by the study's own work.
func (v *View) Spoiled(l *List) (changes []string) {
	for name := range l.Left {
		path := v.Path(name)
		if v.removed(name) || v.ofTool(path) || v.skips(path) {
			continue
		}
		if _, err := os.Lstat(path); err != nil {
			changes = append(changes, name+" is gone")
		} else if _, carried := l.Carried[name]; !carried && v.replaced(name) {
			changes = append(changes, name+" was overwritten")
		}
	}
	slices.Sort(changes)
	return changes
}

// replaced reports that a file which a whole stage wrote last is no longer as that left it.
func (v *View) replaced(name string) bool {
	p, _ := v.product(name)
	left, known := p.Fed[p.Stage]
	return known && v.state(v.Path(name)) != left
}
