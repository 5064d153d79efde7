// Package seen turns what a piece of work was observed to read into a list
// that can be stored, and tells later whether all on that list is as it was.
//
// Checking starts no process. A list holds no value of a variable, and no
// absolute path of the study's project, so it is still good after a move.
//
// The package is Assay's own; its API may change in any release.
package seen

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec/cache"
)

// A List is what one piece of work read. A path in it is relative to the
// study, with slashes, unless it belongs to the machine.
type List struct {
	// Files holds the state of each path that was read, run or sought.
	Files map[string]State `json:"files,omitempty"`
	// Carried holds the files that it read and then wrote, such as a database.
	Carried map[string]Carried `json:"carried,omitempty"`
	// Blocks holds what it used of the study's file= blocks, unless its key has them all.
	Blocks *Blocks `json:"blocks,omitempty"`
	// Folders holds the names in each folder that was listed.
	Folders map[string][]string `json:"folders,omitempty"`
	// Programs holds, by name, the state of what PATH leads to.
	Programs map[string]State `json:"programs,omitempty"`
	// Places holds the folder of each. One program may act differently in another, as Python does in a virtual environment.
	Places map[string]string `json:"places,omitempty"`
	// Named lists the variables that count beside those that runtimes obey, and
	// Variables has a hash for each of either sort that was set. It is nil for
	// work that started no process.
	Named     []string          `json:"named,omitempty"`
	Variables map[string]string `json:"variables"`
	// Others has a hash for each further variable that was set, which counts if a program
	// or a library on the list names it. A list that has none, not even an empty one, cannot tell.
	Others map[string]string `json:"others"`
	// Remote says that the machine's own files are left out.
	Remote bool `json:"remote,omitempty"`
	// Left holds the files that a whole stage wrote, as it left them.
	Left map[string]State `json:"left,omitempty"`
	// Edited lists the files that changed under the work. Such a list never holds.
	Edited []string `json:"edited,omitempty"`
	// Unobserved says why the list is not whole, or is "".
	Unobserved string `json:"unobserved,omitempty"`
}

// A View is the files around one study, during one run.
type View struct {
	study   *doc.Study
	cache   *cache.Cache // may be nil
	dir     string       // the study's folder, with links resolved
	project string       // the repository or module around dir, or else dir
	digests *digests

	skipping sync.RWMutex
	skipped  []string // folders that hold no input

	environment func() map[string]string // see hashes
	searched    sync.Map                 // the answer to each search

	mu       sync.Mutex
	products map[string]product // by name in a list
	series   map[string]bool    // see seriesOf
	written  map[string]bool    // in this run, by resolved path
}

// NewView returns the view from a study. The cache, which may be nil, remembers
// digests and products between runs.
func NewView(study *doc.Study, c *cache.Cache) *View {
	v := &View{study: study, cache: c, dir: resolve(study.Dir), written: map[string]bool{}}
	v.project, v.skipped = projectOf(v.dir), toolFolders()
	v.digests = &digests{used: map[string]digest{}}
	if c != nil {
		v.digests.known = cache.ReadNote[map[string]digest](c, digestTopic, study.Name)
		v.products = cache.ReadNote[map[string]product](c, productTopic, study.Name)
		for _, folder := range []string{cache.Scratch, "entries", "notes", "go", "slurm", "reports", "lock"} {
			v.skipped = append(v.skipped, filepath.Join(c.Dir, folder), filepath.Join(resolve(c.Dir), folder))
		}
	}
	if v.products == nil {
		v.products = map[string]product{}
	}
	v.series, v.environment = seriesOf(v.products), sync.OnceValue(v.hashes)
	return v
}

// Notes returns the paths of the notes that views keep for the study with a name.
func Notes(c *cache.Cache, study string) []string {
	return []string{c.NotePath(digestTopic, study), c.NotePath(productTopic, study)}
}

// Skip leaves out all below a folder. Call it before any work uses the folder.
func (v *View) Skip(dir string) {
	v.skipping.Lock()
	defer v.skipping.Unlock()
	v.skipped = append(v.skipped, dir, resolve(dir))
}

// Changes words how things differ from a list: "helper.sh changed". It is
// empty if the list holds. What the stages in feeders wrote into a listed
// folder counts; the products of other stages do not.
func (v *View) Changes(l *List, feeders []string) []string {
	var changes []string
	for _, name := range l.Edited {
		changes = append(changes, name+" changed while it was in use")
	}
	changes = append(changes, v.differences(l.Files)...)
	changes = append(changes, v.blockChanges(l.Blocks)...)
	changes = append(changes, v.carriedChanges(l, feeders)...)
	for name, was := range l.Folders {
		now := v.listing(v.Path(name))
		differ := func(these, those []string, how string) {
			for _, entry := range these {
				if _, both := slices.BinarySearch(those, entry); both {
					continue
				}
				path := filepath.ToSlash(filepath.Join(name, entry))
				if p, made := v.product(path); (!made || slices.Contains(feeders, p.Stage)) && !v.isAside(v.Path(path)) {
					changes = append(changes, path+how)
				}
			}
		}
		differ(now, was, " is new")
		differ(was, now, " is gone")
	}
	slices.Sort(changes)
	if len(changes) == 0 { // a changed file would be named twice
		for _, name := range slices.Sorted(maps.Keys(l.Programs)) {
			state, place := v.program(name)
			if was, placed := l.Places[name]; state != l.Programs[name] || placed && place != was {
				changes = append(changes, "the program that PATH gives for "+name+" changed")
			}
		}
	}
	return slices.Compact(append(changes, v.variableChanges(l)...))
}

// Overwritten words how the files that the work wrote differ from how it left them.
func (v *View) Overwritten(l *List) []string { return v.differences(l.Left) }

func (v *View) differences(files map[string]State) (changes []string) {
	for name, was := range files {
		if now := v.state(v.Path(name)); now != was {
			changes = append(changes, name+was.became(now))
		}
	}
	slices.Sort(changes)
	return changes
}

// Sources returns the digests of those files of a list that a clone of the
// project would have: no installed package, compiled program or product.
func (v *View) Sources(l *List) map[string]string {
	sources := map[string]string{}
	for name, state := range l.Files {
		if _, made := v.product(name); state.digest() != "" && !state.has(compiled) && !made && v.own(v.Path(name)) {
			sources[name] = state.digest()
		}
	}
	return sources
}

// Digest returns a file's digest as Sources gives it, or "" if there is no such file.
func (v *View) Digest(name string) string { return v.state(v.Path(name)).digest() }

// Watched returns the absolute paths on a list that a person is likely to edit or make.
func (v *View) Watched(l *List) (paths []string) {
	for name, state := range l.Files {
		if path := v.Path(name); state != folder && !filepath.IsAbs(name) && !installed(name) {
			paths = append(paths, path)
		}
	}
	return paths
}

// program returns the state of the program that PATH gives for a name, and its folder.
func (v *View) program(name string) (state State, place string) {
	for _, dir := range v.searchPath() {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			return State(v.state(path).digest()), v.name(resolve(dir))
		}
	}
	return absent, ""
}

func (v *View) searchPath() []string {
	dirs := filepath.SplitList(os.Getenv("PATH"))
	for i, dir := range dirs {
		if dirs[i] = filepath.Clean(dir); !filepath.IsAbs(dir) {
			dirs[i] = filepath.Join(v.dir, dir)
		}
	}
	return dirs
}

// listing returns the sorted names in a folder that can be inputs.
func (v *View) listing(dir string) []string {
	entries, _ := os.ReadDir(dir)
	names := []string{}
	for _, entry := range entries {
		name := entry.Name()
		if path := filepath.Join(dir, name); !litter(name) && !v.skips(path) && !v.isReport(path) {
			names = append(names, strings.ToValidUTF8(name, "?"))
		}
	}
	slices.Sort(names)
	return names
}
