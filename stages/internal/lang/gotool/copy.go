package gotool

import (
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/lang"
)

// WorkFile returns the go.work that the go command uses in a folder under the job's variables, or "".
func WorkFile(job *exec.Job, dir string) string {
	named := Getenv(job, "GOWORK")
	switch above := deps.Above(dir, "go.work"); {
	case named == "off":
		return ""
	case named != "" && named != "auto":
		return named
	case above != "":
		return filepath.Join(above, "go.work")
	}
	return ""
}

// WorkModules returns the folders of the modules that a go.work uses.
func WorkModules(file string) (dirs []string) {
	work := readWork(file)
	for _, use := range work.Use {
		dirs = append(dirs, deps.Resolve(filepath.Dir(file), use.Path))
	}
	return dirs
}

// readWork returns an empty workspace for a file that is missing or faulty, of which the go command will complain.
func readWork(file string) *modfile.WorkFile {
	data, _ := os.ReadFile(file)
	work, err := modfile.ParseWork(file, data, nil)
	if err != nil {
		return new(modfile.WorkFile)
	}
	return work
}

// Furnish gives the copy of a commit what the go command takes, in the work tree, from beyond what git holds:
// a go.work of the user's own, and modules in other folders. It returns the variables that the copy needs.
func Furnish(job *exec.Job, c lang.Copy) (env []string) {
	f := furnishing{c}
	now, then := WorkFile(job, c.Origin), WorkFile(job, c.Dir)
	if twin := c.Twin(then); twin != "" {
		then = twin // what lies above the copy may be the work tree
	}
	switch {
	case now != "" && !c.Tracked(now):
		job.Reads(proc.Access{Path: now, Op: proc.Read})
		if then = c.Twin(now); then == "" {
			then = filepath.Join(filepath.Dir(c.Top), "go.work")
		}
		f.writeWork(now, filepath.Dir(now), then)
		env = []string{"GOWORK=" + then}
	case Within(c.Top, then) && deps.Exists(then):
		f.writeWork(then, f.original(filepath.Dir(then)), then)
	case then != "":
		then, env = "", []string{"GOWORK=off"}
	}
	for _, dir := range append(WorkModules(then), deps.Above(c.Dir, "go.mod")) {
		if Within(c.Top, dir) {
			f.mendModule(dir)
		}
	}
	return env
}

type furnishing struct{ lang.Copy }

// original returns the work tree's folder for one of the copy.
func (f furnishing) original(dir string) string {
	rel, _ := filepath.Rel(f.Top, dir) // both are absolute
	return filepath.Join(f.WorkTree, rel)
}

// lead returns how the copy's folder to must spell the path of a module that is written in the work tree's
// folder from. A module that git holds is the commit's, and is missing if it came later; any other is shared.
func (f furnishing) lead(path, from, to string) (spelling string, missing bool) {
	dir := deps.Resolve(from, path)
	if twin := f.Twin(dir); twin != "" {
		missing = !deps.Exists(filepath.Join(twin, "go.mod"))
		if !missing || f.Tracked(filepath.Join(dir, "go.mod")) {
			dir = twin
		} else {
			missing = false
		}
	}
	if dir == deps.Resolve(to, path) {
		return path, missing
	}
	return filepath.ToSlash(dir), missing
}

// leadReplacements has add spell anew those that name a folder, and reports whether any changed.
func (f furnishing) leadReplacements(all []*modfile.Replace, from, to string, add func(oldPath, oldVersion, newPath, newVersion string) error) (changed bool) {
	for _, r := range slices.Clone(all) {
		if !modfile.IsDirectoryPath(r.New.Path) {
			continue
		}
		if path, _ := f.lead(r.New.Path, from, to); path != r.New.Path {
			changed = add(r.Old.Path, r.Old.Version, path, "") == nil || changed
		}
	}
	return changed
}

// writeWork writes a go.work, whose paths start in the work tree's folder from, for the copy.
// If that fails, the go command will say that the file or one of its modules is missing.
func (f furnishing) writeWork(source, from, target string) {
	work, to := readWork(source), filepath.Dir(target)
	if work.Syntax == nil {
		return
	}
	for _, use := range slices.Clone(work.Use) {
		if path, missing := f.lead(use.Path, from, to); missing || path != use.Path {
			_ = work.DropUse(use.Path) // it gives no error
			if !missing {
				work.AddNewUse(path, "")
			}
		}
	}
	f.leadReplacements(work.Replace, from, to, work.AddReplace)
	work.Cleanup()
	_ = os.MkdirAll(to, 0o777)
	f.replaceFile(target, modfile.Format(work.Syntax))
	if sums, err := os.ReadFile(source + ".sum"); err == nil {
		f.replaceFile(target+".sum", sums)
	}
}

// mendModule leads the replacements of a module in the copy to the folders that they mean in the work tree.
func (f furnishing) mendModule(dir string) {
	file := filepath.Join(dir, "go.mod")
	data, _ := os.ReadFile(file)
	mod, err := modfile.Parse(file, data, nil)
	if err == nil && f.leadReplacements(mod.Replace, f.original(dir), dir, mod.AddReplace) {
		f.replaceFile(file, modfile.Format(mod.Syntax))
	}
}

// replaceFile never writes through a link, be it the file or a folder above, which may lead to the user's own files.
func (f furnishing) replaceFile(path string, data []byte) {
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err != nil || !Within(filepath.Dir(f.Top), dir) {
		return
	}
	_ = os.Remove(path)
	_ = os.WriteFile(path, data, 0o666)
}
