package seen

import (
	"time"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/exec/written"
)

// A Footprint is the files that one go at some work has used, by absolute path. Unlike a List it
// has the temporary ones, and those in the folder of the file= blocks. Nil is that of no work.
type Footprint struct {
	wrote map[string]bool
	used  map[string]bool // read, ran or sought
	own   map[string]bool // wrote, and then read back
}

// Footprint returns that of work which has just ended.
func (v *View) Footprint(accesses []proc.Access, began time.Time, blockDir string) *Footprint {
	f := &Footprint{wrote: map[string]bool{}, used: map[string]bool{}, own: map[string]bool{}}
	var kept []proc.Access
	for _, a := range accesses {
		a.Path = v.tidy(a.Path)
		inBlockDir := blockDir != "" && inside(v.tidy(blockDir), a.Path) && !within(a.Path, "__pycache__")
		if !inBlockDir && (v.skips(a.Path) || v.ofTool(a.Path)) {
			continue
		}
		kept = append(kept, a)
		f.used[a.Path] = f.used[a.Path] || a.Op != proc.Write
	}
	files, _ := written.Observed(kept, began)
	for _, file := range files {
		if !file.Dir {
			f.wrote[file.Path] = true
			f.own[file.Path] = file.ReadBack && !file.ReadFirst
		}
	}
	return f
}

// Feeds reports that it wrote a file which the other used.
func (f *Footprint) Feeds(other *Footprint) bool {
	return f != nil && other != nil && meet(f.wrote, other.used)
}

// Collides reports that one of two wrote a file which the other had made for itself.
func (f *Footprint) Collides(other *Footprint) bool {
	return f != nil && other != nil && (meet(f.wrote, other.own) || meet(other.wrote, f.own))
}

func meet(all, some map[string]bool) bool {
	for path := range all {
		if some[path] {
			return true
		}
	}
	return false
}
