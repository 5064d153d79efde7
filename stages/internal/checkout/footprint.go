package checkout

import (
	"fmt"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/result"
)

// A footprint is all that a study's work has used in the copy of one commit. While a ref
// moves on to commits that change none of it, that commit stands in for them, and its results are kept.
type footprint struct {
	Commit string `json:"commit"`
	// For is the later commit that it last stood in for, or "".
	For string `json:"for,omitempty"`
	// Code identifies the study's own code, since other code may need other files.
	Code cache.Key `json:"code"`
	// Paths were read or sought, and Folders were listed. Both are sorted, and start at the repository's top.
	Paths   []string `json:"paths"`
	Folders []string `json:"folders"`
	Gaps    bool     `json:"gaps,omitempty"`
}

// footprints holds a study's latest footprint for each ref.
type footprints map[string]footprint

func footprintOf(job *exec.Job, ref string) footprint {
	return cache.ReadNote[footprints](job.Cache, exec.FootprintTopic, job.Study.Name)[ref]
}

func (f footprint) store(job *exec.Job, ref string) error {
	all := cache.ReadNote[footprints](job.Cache, exec.FootprintTopic, job.Study.Name)
	if reflect.DeepEqual(all[ref], f) {
		return nil
	}
	if all == nil {
		all = footprints{}
	}
	all[ref] = f
	return cache.WriteNote(job.Cache, exec.FootprintTopic, job.Study.Name, all)
}

func codeOf(job *exec.Job) cache.Key {
	var texts []string
	for _, source := range job.Study.Sources {
		texts = append(texts, source.File, source.Code)
	}
	for _, stage := range job.Study.Stages {
		if stage.Kind == "propose" {
			texts = append(texts, stage.Body)
		}
	}
	return cache.KeyOf(texts)
}

// StandIn returns an earlier commit of a ref that differs from its present one in nothing that the study uses, or "".
func StandIn(job *exec.Job, ref, commit string) (string, error) {
	f := footprintOf(job, ref)
	if f.Commit == "" || f.Commit == commit || f.Gaps || f.Code != codeOf(job) {
		return "", nil
	}
	d, err := exec.Fact(job, "comparing "+ref, cache.KeyOf([]string{"difference", f.Commit, commit}), func(job *exec.Job) (difference, error) {
		return differenceOf(job, f.Commit, commit)
	})
	if err != nil || f.touchedBy(d) {
		return "", err
	}
	if job.Dry() || f.For == commit {
		return f.Commit, nil
	}
	job.Meter.Print(fmt.Sprintf("%s has moved, but nothing that its candidates read has changed, so the results at %.12s stand", ref, f.Commit))
	f.For = commit
	return f.Commit, f.store(job, ref)
}

// Note adds to a ref's footprint what the work under way has used of the copy, and the files among the
// parts of its key there. It fails if that shows that the commit cannot stand in for the ref's present one.
func (t *Tree) Note(then *exec.Job, v result.Variant, parts []exec.Part, whole bool) error {
	f := footprintOf(then, v.Ref)
	if f.Commit != v.Commit {
		if then.Step.Kind != "propose" { // earlier stages have gone unnoted
			return nil
		}
		f = footprint{Commit: v.Commit}
	}
	accesses, observed := then.Accesses()
	for _, part := range exec.Within(parts, exec.OnDisk) { // a new file beside one may be compiled or embedded with it
		file := filepath.Join(t.Dir, part.Name)
		accesses = append(accesses, proc.Access{Path: file, Op: proc.Read}, proc.Access{Path: filepath.Dir(file), Op: proc.List})
	}
	for _, a := range accesses {
		names := t.namesOf(a.Path)
		f.Paths = append(f.Paths, names...)
		if a.Op == proc.List {
			f.Folders = append(f.Folders, names...)
		}
	}
	slices.Sort(f.Paths)
	slices.Sort(f.Folders)
	f.Paths, f.Folders = slices.Compact(f.Paths), slices.Compact(f.Folders)
	f.Code, f.Gaps = codeOf(then), f.Gaps || !whole || !observed
	if f.For != "" && f.For != Commit(then, v.Ref) {
		f.For = ""
	}
	if err := f.store(then, v.Ref); err != nil || f.For == "" {
		return err
	}
	d, err := differenceOf(then, f.Commit, f.For)
	if err != nil || !f.Gaps && !f.touchedBy(d) {
		return err
	}
	f.For = ""
	if err := f.store(then, v.Ref); err != nil {
		return err
	}
	return fmt.Errorf("this work needs a file that %s may have changed since %.12s, whose results had been kept; run again to measure it as it is now", v.Ref, f.Commit)
}

// namesOf returns git's names for a path in the copy, as it is spelt and where its links lead.
func (t *Tree) namesOf(file string) (names []string) {
	if !strings.HasPrefix(file, t.then) {
		return nil
	}
	target, _ := filepath.EvalSymlinks(file) // what is missing has only its spelling
	for _, spelling := range []string{file, target} {
		if name, err := filepath.Rel(t.then, spelling); err == nil && filepath.IsLocal(name) {
			names = append(names, filepath.ToSlash(name))
		}
	}
	return names
}

// A difference is what has changed from one commit to another.
type difference struct {
	// Descends says that the second comes from the first, which git therefore keeps.
	Descends bool     `json:"descends"`
	Edited   []string `json:"edited"` // files and links
	Moved    []string `json:"moved"`  // files and folders that only one of them has
}

func differenceOf(job *exec.Job, from, to string) (d difference, err error) {
	r := repository{ctx: job.Context, dir: job.Origin()}
	if _, err := r.git("merge-base", "--is-ancestor", from, to); err != nil {
		return d, job.Context.Err()
	}
	raw, err := r.git("diff-tree", "-r", "-t", "-z", "--raw", "--no-renames", "--no-relative", from, to)
	if err != nil {
		return d, job.Context.Err()
	}
	d.Descends = true
	fields := strings.Split(raw, "\x00") // ":MODE MODE HASH HASH STATUS", and then the path
	for i := 0; i+1 < len(fields); i += 2 {
		switch head, name := fields[i], fields[i+1]; {
		case !strings.HasSuffix(head, " M"):
			d.Moved = append(d.Moved, name)
		case !strings.HasPrefix(head, ":040000"):
			d.Edited = append(d.Edited, name)
		}
	}
	return d, nil
}

func (f footprint) touchedBy(d difference) bool {
	used := func(name string) bool {
		_, itself := slices.BinarySearch(f.Paths, name)
		i, _ := slices.BinarySearch(f.Paths, name+"/")
		below := i < len(f.Paths) && strings.HasPrefix(f.Paths[i], name+"/")
		return itself || below || path.Base(name) == ".gitattributes" // which says how files are checked out
	}
	listed := func(name string) bool {
		_, found := slices.BinarySearch(f.Folders, path.Dir(name))
		return found && !strings.Contains(path.Base(name), ".report.") // a commit of the reports changes nothing
	}
	return !d.Descends || slices.ContainsFunc(slices.Concat(d.Edited, d.Moved), used) || slices.ContainsFunc(d.Moved, listed)
}
