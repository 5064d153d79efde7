package deps

import (
	"crypto/rand"
	"maps"
	"regexp"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/written"
)

// topic files the cache's notes of what each line writes.
const topic = "written"

// A change is what a line did to one file.
type change struct {
	Before content `json:"before"` // as it stood in the key
	Left   string  `json:"left"`   // the digest afterwards; "" if it was removed
	// Doubted names the run that saw the change, if a person may have made it.
	// The file stays an input until another run sees it change too.
	Doubted string `json:"doubted,omitempty"`
}

// changes are a line's changes by path.
type changes map[string]change

// noteName leaves out the study's folder, which may move.
func (q query) noteName(job *exec.Job) string { return job.Study.Name + "\n" + q.line }

// noted returns what the line is known to write. A replay needs no cache,
// but reads the notes of one that happens to be there.
func (q query) noted(job *exec.Job) changes {
	c, err := cacheOf(job)
	if err != nil {
		return nil
	}
	return cache.ReadNote[changes](c, topic, q.noteName(job))
}

func cacheOf(job *exec.Job) (*cache.Cache, error) {
	if job.Replaying() {
		return cache.Open(job.Study.Dir)
	}
	return job.Cache, nil
}

// undo returns the files as they were before the line wrote to them. One that
// has been edited since stays as it is.
func (w changes) undo(s *search) map[string]content {
	files := maps.Clone(s.files)
	for path, c := range w {
		full := Resolve(s.root, path)
		switch now, found := files[path]; {
		case c.Doubted != "":
		case found && now.Digest != c.Left:
		case !found && (s.outputs[full] != 0 || IsFile(full)): // noted for another use of the line
		case c.Before.Digest == "":
			delete(files, path)
		default:
			files[path] = c.Before
		}
	}
	return files
}

// matches reports whether a file that the line changed stands in for a glob.
func (w changes) matches(pattern string) bool {
	for path, c := range w {
		if ok, _ := doublestar.Match(pattern, path); ok && c.Before.Digest != "" {
			return true
		}
	}
	return false
}

// Watch does work that runs the lines, and notes which of their files it
// wrote, so that Find does not take those for changed inputs. It covers all
// that Find has been asked in this run about the lines and what they build.
func Watch(job *exec.Job, work func() error, lines ...string) error {
	if job.Replaying() {
		return work()
	}
	queries := stateOf(job).concerning(lines)
	before := make([]snapshot, len(queries))
	for i, q := range queries {
		s, err := q.search(job)
		if err != nil {
			return err
		}
		before[i] = snapshot{s.files, q.noted(job).undo(s), written.Start(nil, slices.Collect(maps.Keys(s.names())))}
	}
	err := work()
	for i, q := range queries {
		// Without its note a line runs once more, which is no reason to fail.
		if err := q.note(job, before[i]); err != nil {
			job.Meter.Detail(err.Error())
		}
	}
	return err
}

// A snapshot holds a line's files as they are and as its key has them. The
// watch has no observer, since it must cover timed runs too.
type snapshot struct {
	files, inKey map[string]content
	watch        *written.Watch
}

// names returns the name in the key of each file that the search found, by its absolute path.
func (s *search) names() map[string]string {
	names := map[string]string{}
	for name := range s.files {
		names[Resolve(s.root, name)] = name
	}
	return names
}

func (q query) note(job *exec.Job, before snapshot) error {
	state := stateOf(job)
	state.noting.Lock()
	defer state.noting.Unlock()
	s, err := q.search(job)
	if err != nil {
		return err
	}
	old := q.noted(job)
	next := changes{}
	maps.Copy(next, old)
	names := s.names()
	suspects := slices.Collect(maps.Keys(names))
	for name := range before.files {
		names[Resolve(s.root, name)] = name
	}
	files, _ := before.watch.Files(suspects)
	for _, f := range files {
		path := names[f.Path]
		was, now, last := before.files[path], s.files[path], old[path]
		switch {
		case was.Digest == now.Digest: // written as it was
		case s.savedByHand(path, was, last):
			delete(next, path)
		default:
			c := change{Before: before.inKey[path], Left: now.Digest}
			if was.Digest != "" && (was.Digest != last.Left || last.Doubted == thisRun(job)) && !q.Build && !namedAsOutput(q.line, path) {
				c.Doubted = thisRun(job)
			}
			next[path] = c
		}
	}
	if maps.Equal(old, next) {
		return nil
	}
	return cache.WriteNote(job.Cache, topic, q.noteName(job), next)
}

// savedByHand reports that a file's change during a run is more likely a
// person's: it is code or a plain input that the line did not make, or such
// code has newly brought it in.
func (s *search) savedByHand(path string, was content, last change) bool {
	if was.Digest == "" {
		return s.followed[path] && !s.builds()
	}
	return was.Digest != last.Left && (isCode(path, was) || s.declared[path] || s.followed[path])
}

func thisRun(job *exec.Job) string {
	id, _ := exec.Shared(job, "id of the run", func() (string, error) { return rand.Text(), nil })
	return id
}

// namedAsOutput reports that the line has the file after a word such as "-o".
// That alone proves nothing (unzip -o), but it explains a change.
func namedAsOutput(line, path string) bool {
	return regexp.MustCompile(`(^|\s)(-o|--?(out|to|dest|log)[\w-]*|of|tee( -a)?)[= ]*["']?(\./)?` + regexp.QuoteMeta(path)).MatchString(line)
}

func (q query) builds() bool { return q.Build || len(q.Built) > 0 }

func isCode(path string, c content) bool { return c.Shebang != "" || IsSource(path) }
