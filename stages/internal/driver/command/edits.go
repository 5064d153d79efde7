package command

import (
	"cmp"
	"io"
	"path/filepath"
	"sync"
	"time"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/exec/written"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/result"
)

// edits is what one run knows of commands that change a file which they read. Its
// stages share that, since a formatter writes only the first time.
type edits struct {
	project  []string // the files in the study's folder before any candidate ran
	mu       sync.Mutex
	by       map[string]string // a file, by candidate
	keepers  map[string]bool   // the candidates that read any file and then write it
	writers  map[string]bool   // those that leave any file behind
	firsts   map[firstRun]time.Duration
	makers   map[string][]string // the candidates that have written each output, by path
	rewrites map[string][]string // see rewritten
}

func (p *Program) edits() *edits {
	e, _ := exec.Shared(p.site.Job, "edits in place", func() (*edits, error) {
		return &edits{
			project: listFiles(p.site.Job.Study.Dir), by: map[string]string{}, keepers: map[string]bool{}, writers: map[string]bool{},
			firsts: map[firstRun]time.Duration{}, rewrites: map[string][]string{}, makers: map[string][]string{},
		}, nil
	})
	return e
}

func (e *edits) of(candidate string) string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.by[candidate]
}

// KeepsState reports that the command has a server, or was seen to write a file that it had looked at.
func (p *Program) KeepsState() bool {
	e := p.edits()
	e.mu.Lock()
	defer e.mu.Unlock()
	return p.c.Server != nil || e.keepers[p.c.Name]
}

// A firstRun is that of a candidate on an input.
type firstRun struct {
	candidate string
	result.Case
	seed uint32
}

// noteRun takes the time of an untimed run. It returns that of the first on the input, whichever
// stage made it, if the command leaves files in which it could keep an answer; otherwise 0.
func (p *Program) noteRun(in *input.Input, elapsed time.Duration) time.Duration {
	e, run := p.edits(), firstRun{p.c.Name, in.Case, in.Seed}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.firsts[run] = cmp.Or(e.firsts[run], elapsed)
	if !e.writers[p.c.Name] {
		return 0
	}
	return e.firsts[run]
}

// hasRun reports that this run of Assay has made an untimed run of the command in a case.
func (p *Program) hasRun(c result.Case) bool {
	e := p.edits()
	e.mu.Lock()
	defer e.mu.Unlock()
	for run := range e.firsts {
		if run.candidate == p.c.Name && run.Case == c {
			return true
		}
	}
	return false
}

// A source is a file that a command may take its work from.
type source struct {
	path, name string
	given      bool // by the study: a block's file or the input
}

// sources lists the input, the blocks' files and the project's, in that order.
func (p *Program) sources(stdin string) []source {
	study := p.site.Job.Study
	all := []source{{path: stdin, name: "its input", given: true}}
	if name, err := filepath.Rel(study.Dir, stdin); err == nil && filepath.Base(stdin) != "input" {
		all[0].name = filepath.ToSlash(name)
	}
	for _, block := range study.Sources {
		if block.File != "" {
			all = append(all, source{path: filepath.Join(p.site.Work, filepath.FromSlash(block.File)), name: block.File, given: true})
		}
	}
	for _, path := range p.edits().project {
		name, _ := filepath.Rel(study.Dir, path) // it was found there
		all = append(all, source{path: path, name: filepath.ToSlash(name)})
	}
	return all
}

// writing makes an untimed run of a command, and returns the files that this one run wrote.
// Unless whole, the run could not be observed, and only changes to the suspects are known.
func writing(spec proc.Spec, suspects []string, run func(proc.Spec) error) (files []written.File, whole bool, err error) {
	spec.Observer = spec.Observer.Part()
	watch := written.Start(spec.Observer, suspects)
	if err := run(spec); err != nil {
		return nil, false, err
	}
	files, whole = watch.Files(suspects)
	return files, whole, nil
}

// noticingEdits makes an untimed run of a command, and notes a source that it reads and
// then changes. A candidate with a prepare or a teardown is taken to see to that itself.
func (p *Program) noticingEdits(spec proc.Spec, run func(proc.Spec) error) error {
	e := p.edits()
	if e.of(p.c.Name) != "" || driver.HasSteps(p.c) {
		return run(spec)
	}
	sources := p.sources(spec.Stdin)
	var paths []string
	for _, s := range sources {
		paths = append(paths, s.path)
	}
	files, whole, err := writing(spec, paths, run)
	if err != nil {
		return err
	}
	byPath := map[string]written.File{}
	for _, f := range files {
		byPath[f.Path] = f
		if !f.Gone && !f.Dir && !p.isReport(f.Path) {
			e.mu.Lock()
			e.writers[p.c.Name] = true
			e.keepers[p.c.Name] = e.keepers[p.c.Name] || f.ReadFirst || !whole
			e.mu.Unlock()
		}
	}
	for _, s := range sources {
		f, changed := byPath[s.path]
		read := s.path == spec.Stdin || f.ReadFirst || s.given && !whole
		if changed && !f.Created && read && (s.given || !p.ignored(s.path)) {
			e.mu.Lock()
			e.by[p.c.Name] = s.name
			e.mu.Unlock()
			break
		}
	}
	return p.site.Job.Context.Err()
}

// ignored reports whether git ignores a file, which makes it a product and no source.
func (p *Program) ignored(path string) bool {
	_, err := proc.Run(p.site.Job.Context, p.site.Spec([]string{"git", "check-ignore", "-q", "--", path}), p.site.UntimedLimits(), io.Discard)
	return err == nil
}
