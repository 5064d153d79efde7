package command

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/exec/written"
	"github.com/assay/assay/stages/internal/driver"
)

// mostKept is the bytes of one run's files that are held. A digest stands for each further file.
const mostKept = 256 << 20

// incidental matches the paths of logs, caches, temporary and hidden files.
var incidental = regexp.MustCompile(`(?i)(^|/)\.|cache|(^|[/._-])(logs?|te?mp|pid|lock|bak|pyc|swp)($|[/._-])|~$`)

// collecting makes an untimed run, and returns the files that it leaves: those in
// $ASSAY_WORK and the study's folder, and any other that its line names.
//
// To touch a file that a rival has written looks like writing it. So the first time that two
// share an output, the run is made again on an empty file. That loses nothing, since the rival
// had replaced the file whole, and its content is put back if the run leaves it empty.
func (p *Program) collecting(spec proc.Spec, run func(proc.Spec) error) ([]driver.File, error) {
	files, products, err := p.collect(spec, run)
	shared := p.edits().newlyShared(p.c.Name, products)
	if err != nil || len(shared) == 0 {
		return files, err
	}
	if spec.Reset != nil {
		if err := spec.Reset(); err != nil {
			return nil, err
		}
	}
	for _, path := range shared {
		if os.Truncate(path, 0) == nil { // else it is taken as it is
			defer refill(path, products[path])
		}
	}
	files, _, err = p.collect(spec, run)
	return files, err
}

func refill(path string, data []byte) {
	if info, err := os.Stat(path); err == nil && info.Size() == 0 {
		_ = os.WriteFile(path, data, info.Mode()) // the next run of the rival would write it too
	}
}

// newlyShared notes who has made some files, and returns those that a rival made before, each once.
func (e *edits) newlyShared(candidate string, products map[string][]byte) (shared []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for path := range products {
		if slices.Contains(e.makers[path], candidate) {
			continue
		}
		if len(e.makers[path]) > 0 {
			shared = append(shared, path)
		}
		e.makers[path] = append(e.makers[path], candidate)
	}
	return shared
}

// collect makes one such run. Its products are the named outputs that it did not read first, by path.
func (p *Program) collect(spec proc.Spec, run func(proc.Spec) error) (files []driver.File, products map[string][]byte, err error) {
	before := map[string]string{}
	for _, path := range p.edits().rewritten(p.c.Name) {
		before[path], _ = cache.SumFile(path) // one that is missing now will count as changed
	}
	spec.Observer = spec.Observer.Part()
	named := slices.Concat(p.site.Named(p.c.Code.Text), p.namedByDecode())
	watch := written.Start(spec.Observer, p.suspects(spec.Observer, named))
	if err := run(spec); err != nil {
		return nil, nil, err
	}
	found, whole := watch.Files(p.suspects(spec.Observer, named))

	products = map[string][]byte{}
	room := int64(mostKept)
	for _, f := range found {
		file, inReach := p.describe(f, named)
		info, err := os.Stat(f.Path)
		if !inReach || err != nil || !info.Mode().IsRegular() {
			continue
		}
		if info.Size() <= room {
			room -= info.Size()
			file.Data, err = os.ReadFile(f.Path)
			if whole && file.Named && !f.ReadFirst && !file.Incidental && err == nil && len(file.Data) > 0 {
				products[f.Path] = file.Data
			}
		} else {
			file.Data, err = standIn(f.Path)
		}
		if err != nil {
			continue // what cannot be read is no answer
		}
		if sum, known := before[f.Path]; known {
			now, _ := cache.SumFile(f.Path) // it has just been read
			file.Unchanged = now == sum
		}
		if f.ReadFirst {
			p.edits().noteRewritten(p.c.Name, f.Path)
		}
		files = append(files, file)
	}
	return files, products, nil
}

// standIn returns data that, like a binary file, can only be the same as another or not.
func standIn(path string) ([]byte, error) {
	sum, err := cache.SumFile(path)
	return []byte("\x00" + sum), err
}

// suspects lists the files to look at, beside those that an observer reports.
func (p *Program) suspects(observer *proc.Observer, named []string) []string {
	if _, unobserved := observer.Accesses(); unobserved == "" && runtime.GOOS == "linux" {
		return named
	}
	return slices.Concat(named, listFiles(p.site.Work), listFiles(p.site.Job.Study.Dir))
}

// describe returns a file without its data, and whether it can be part of an answer at all.
func (p *Program) describe(f written.File, named []string) (file driver.File, inReach bool) {
	file = driver.File{Edited: f.ReadFirst, ReadBack: f.ReadBack}
	work, folder := p.site.Work, p.site.Job.Study.Dir
	file.Named = slices.ContainsFunc(named, func(path string) bool {
		_, holdsWork := below(path, work)
		_, holdsFolder := below(path, folder)
		_, holdsFile := below(path, f.Path)
		return holdsFile && !holdsWork && !holdsFolder
	})
	inWork, isInWork := below(work, f.Path)
	inFolder, isInFolder := below(folder, f.Path)
	_, isAssays := below(p.site.Scratch, f.Path)
	switch {
	case isInWork:
		file.Name, file.Incidental = "$ASSAY_WORK/"+inWork, incidental.MatchString(inWork)
	case isAssays:
		return file, false
	case isInFolder:
		file.Name, file.Incidental = inFolder, incidental.MatchString(inFolder)
	default:
		file.Name, file.Incidental = p.site.Scrub(f.Path), incidental.MatchString(filepath.Base(f.Path))
	}
	// /dev/stdout and its like lead to files of Assay's own.
	isDevice := strings.HasPrefix(f.Path, "/dev/std") || strings.HasPrefix(f.Path, "/dev/fd/") || strings.HasPrefix(f.Path, "/proc/")
	return file, !isDevice && (file.Named || (isInWork || isInFolder) && !file.Incidental)
}

// below returns a path from a folder on, if it is the folder or lies in it. Links in the folder's own path do not matter.
func below(folder, path string) (string, bool) {
	rel, err := filepath.Rel(folder, path)
	if err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel), true
	}
	if resolved, err := filepath.EvalSymlinks(folder); err == nil && resolved != folder {
		return below(resolved, path)
	}
	return "", false
}

// mostProjectFiles bounds the files that are looked at before and after a run.
const mostProjectFiles = 20_000

// listFiles returns the files below a folder, without hidden ones and caches.
func listFiles(root string) (paths []string) {
	_ = filepath.WalkDir(root+string(filepath.Separator), func(path string, d fs.DirEntry, err error) error {
		if err != nil || filepath.Clean(path) == root {
			return nil //nolint:nilerr // what cannot be read is not watched
		}
		passed := strings.HasPrefix(d.Name(), ".") || strings.Contains(strings.ToLower(d.Name()), "cache")
		switch {
		case len(paths) == mostProjectFiles:
			return fs.SkipAll
		case passed && d.IsDir():
			return fs.SkipDir
		case !passed && d.Type().IsRegular():
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// rewritten lists the files that a candidate has been seen to read and then write.
func (e *edits) rewritten(candidate string) []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.rewrites[candidate])
}

func (e *edits) noteRewritten(candidate, path string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !slices.Contains(e.rewrites[candidate], path) {
		e.rewrites[candidate] = append(e.rewrites[candidate], path)
	}
}
