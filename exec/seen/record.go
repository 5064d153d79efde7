package seen

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/exec/written"
)

// A Trail is the accesses of some processes, none of which is older than Began.
type Trail struct {
	Began    time.Time
	Accesses []proc.Access
	// Shared marks the making of something that several units use, such as a build.
	Shared bool
}

// Work is one finished piece of work.
type Work struct {
	Stage      string
	Trails     []Trail // its own first
	Unobserved string
	// Keyed has the files in the first level of its key, and when they were read for that.
	Keyed map[string]time.Time
	// Whole says that the files that it wrote are part of its result.
	Whole bool
	// Remote leaves out the machine's own files, since another will check the list.
	Remote bool
	// BlockDir, if set, is the folder of the study's file= blocks, which its key leaves out.
	BlockDir string
}

// A recording is a list in the making.
type recording struct {
	*View
	List
	wrote map[string]bool // by resolved path
	names map[string]bool // of variables
}

// Record returns the list for work that has just ended.
func (v *View) Record(w Work) (*List, error) {
	r := &recording{View: v, wrote: map[string]bool{}, names: map[string]bool{}, List: List{
		Files: map[string]State{}, Folders: map[string][]string{}, Programs: map[string]State{}, Left: map[string]State{},
		Places: map[string]string{}, Carried: map[string]Carried{}, Unobserved: w.Unobserved, Remote: w.Remote,
	}}
	err := errors.Join(r.addWrites(w), v.Settle(w.Stage, w.Trails[0].Began))
	started := w.Unobserved != ""
	for _, trail := range w.Trails {
		done := map[proc.Access]bool{}
		for _, a := range trail.Accesses {
			started, a.Path = true, v.tidy(a.Path)
			if a.Op != proc.Write && !done[a] && (!w.Remote || inside(v.project, a.Path)) {
				done[a] = true
				r.add(a, trail)
			}
		}
	}
	if w.BlockDir != "" {
		r.Blocks = v.usedBlocks(w)
	}
	if started {
		v.blockMentions(r.names)
		r.Named = slices.Sorted(maps.Keys(r.names))
		v.SetVariables(&r.List)
	}
	if w.Unobserved == "" { // or else the work's own writes would pass for edits
		r.addKeyed(w.Keyed)
	}
	slices.Sort(r.Edited)
	r.Edited = slices.Compact(r.Edited)
	return &r.List, err
}

func (r *recording) addWrites(w Work) error {
	made := map[string]product{}
	for _, trail := range w.Trails {
		files, unchanged := written.Observed(r.readsAndWrites(trail), trail.Began)
		for _, path := range unchanged {
			r.add(proc.Access{Path: path, Op: proc.Read}, trail)
		}
		for _, f := range files {
			r.wrote[resolve(f.Path)] = true
			name := r.name(f.Path)
			p, known := r.product(name)
			if f.Gone && !known {
				continue
			}
			p.Stage, p.Built, p.Removed = w.Stage, "", f.Gone
			switch {
			case f.Gone:
			case trail.Shared:
				p = product{Built: r.state(f.Path)}
			case f.Dir:
			default:
				p = r.addWritten(w, f, p)
			}
			made[name] = p
		}
	}
	r.mu.Lock()
	maps.Copy(r.written, r.wrote)
	r.mu.Unlock()
	return r.noteProducts(made)
}

func (r *recording) readsAndWrites(trail Trail) (accesses []proc.Access) {
	for _, a := range trail.Accesses {
		if a.Op != proc.Write && (a.Op != proc.Read || trail.Shared) {
			continue
		}
		if path := r.tidy(a.Path); a.Op == proc.Read || !r.skips(path) {
			accesses = append(accesses, proc.Access{Path: path, Op: a.Op})
		}
	}
	return accesses
}

// addWritten lists a file that work other than a build has left, and returns what is now known of it.
func (r *recording) addWritten(w Work, f written.File, p product) product {
	name := r.name(f.Path)
	if w.Whole {
		r.Left[name] = r.state(f.Path)
		fed := map[string]State{}
		maps.Copy(fed, p.Fed)
		fed[w.Stage] = r.Left[name]
		p.Fed = fed
	}
	if !f.ReadFirst || r.ofTool(f.Path) || w.Remote && !inside(r.project, f.Path) {
		return p
	}
	if p.Left == "" {
		p.Left = r.state(f.Path)
		p.Given = p.Left
	}
	r.Carried[name] = Carried{p.Given, p.Fed}
	return p
}

// temporary reports a path that the work wrote, or that lay in a folder which
// it made and removed.
func (r *recording) temporary(path string) bool {
	if len(r.wrote) == 0 {
		return false
	}
	path = resolve(path)
	for at := path; filepath.Dir(at) != at; at = filepath.Dir(at) {
		if r.wrote[at] {
			_, err := os.Lstat(at)
			return at == path || err != nil
		}
	}
	return false
}

func (r *recording) add(a proc.Access, trail Trail) {
	path := a.Path
	// A build asks git only to stamp its product, and a commit is no change.
	if r.skips(path) || r.isOwnReport(path) || r.isLog(path) || trail.Shared && within(path, ".git") {
		return
	}
	name := r.name(path)
	if a.Op == proc.List {
		if !public(path) || path == r.dir {
			r.addFolder(name, path, trail)
		}
		return
	}
	glanced := a.Op == proc.Stat && (path == filepath.Join(r.dir, filepath.Base(r.study.Path)) || litter(filepath.Base(path)) || r.isReport(path))
	if glanced || inside(path, r.dir) || r.temporary(path) {
		return
	}
	if a.Op == proc.Exec && slices.Contains(r.searchPath(), filepath.Dir(path)) {
		program := filepath.Base(path)
		r.Programs[program], r.Places[program] = r.program(program)
	}
	state, known := r.Files[name]
	if !known {
		state = r.state(path)
		if p, _ := r.product(name); p.Built == state {
			return
		}
		r.Files[name] = state
		if state.digest() != "" && !state.has(compiled) && r.own(path) {
			mentions(path, head(path, maxText), r.names)
		}
	}
	if state.digest() != "" && written.ChangedSince(path, trail.Began) {
		r.Edited = append(r.Edited, name)
	}
}

func (r *recording) addFolder(name, path string, trail Trail) {
	if _, err := os.Stat(path); err != nil && r.temporary(path) {
		return
	}
	r.Folders[name] = slices.DeleteFunc(r.listing(path), func(entry string) bool { return r.isAside(filepath.Join(path, entry)) })
	if !written.ChangedSince(path, trail.Began) {
		return
	}
	for _, entry := range r.Folders[name] { // one that came late and was not read may have been missed
		full := filepath.Join(path, entry)
		if _, made := r.product(r.name(full)); !made && written.BornSince(full, trail.Began) && entry != filepath.Base(r.study.Path) {
			r.Edited = append(r.Edited, r.name(full))
		}
	}
}

func (r *recording) addKeyed(keyed map[string]time.Time) {
	for name, read := range keyed {
		path := r.Path(name)
		if info, err := os.Stat(path); err != nil || info.IsDir() || !written.ChangedSince(path, read) || name == filepath.Base(r.study.Path) {
			continue
		}
		r.mu.Lock()
		if !r.written[resolve(path)] {
			r.Edited = append(r.Edited, name)
		}
		r.mu.Unlock()
	}
}
