package gocode

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/whole"
)

// A Program is a study's package with a harness. It can be linked in many
// layouts, each with its functions aligned and in an order of its own, so that
// no lucky placement of code favours one candidate throughout.
type Program struct {
	dir     string // in the cache; holds the links
	compile func() (*compiled, error)
	links   sync.Map // layout to func() (string, error)
	tested  string   // the import path of a test binary's package
}

// Build returns the program. It is compiled when a link is first missing from
// the cache; compile errors then come as doc.Faults or a *BindError. Call it
// only within costly work.
func (p *Package) Build(job *exec.Job, h Harness) (*Program, error) {
	w, importPath, err := place(job)
	if err != nil {
		return nil, err
	}
	job.Uses(w.settings["GOVERSION"])
	files := p.sources(h, importPath)
	key, err := p.programKey(job, h, files)
	if err != nil {
		return nil, err
	}
	return exec.Shared(job, "go program "+key, func() (*Program, error) {
		inputs, err := w.prepare(files)
		if err != nil {
			return nil, err
		}
		key := string(cache.KeyOf([]string{key, w.settings.Identity(), inputs.Sum()}))[:24]
		dir, err := job.Cache.Folder("go", "programs", key)
		if err != nil {
			return nil, err
		}
		evict(dir)
		return &Program{dir: dir, compile: sync.OnceValues(func() (*compiled, error) {
			c, output, err := compile(w)
			if output != "" {
				return nil, p.explain(job, h, output)
			}
			return c, err
		})}, nil
	})
}

func (p *Package) programKey(job *exec.Job, h Harness, files map[string]string) (string, error) {
	key := new(exec.Key)
	key.Add(exec.Written, "sources", string(cache.KeyOf(files)))
	key.Add(exec.Local, "the variables", strings.Join(job.Env(), "\x00"))
	imports := slices.Collect(maps.Values(p.imports))
	for _, b := range h.Bindings {
		if n, _ := p.split(b.Func); n.importPath != "" {
			imports = append(imports, n.importPath)
		}
	}
	m, err := modulesOf(job)
	if err != nil {
		return "", err
	}
	err = errors.Join(m.add(append(imports, p.used(nil)...), key), AddToolchain(job, key))
	// Those parts leave out comments and layout, but a program has the lines of its functions, for tracebacks and profiles.
	for _, part := range exec.Within(key.Parts(), exec.OnDisk) {
		if strings.HasSuffix(part.Name, ".go") {
			sum, _ := cache.SumFile(deps.Resolve(job.Study.Dir, part.Name)) // it has just been read
			key.Add(exec.Local, "the text of "+part.Name, sum)
		}
	}
	return string(key.Sum()), err
}

// keptPrograms bounds the disk that links take. Unlike a timing, a link can be
// made again.
const keptPrograms = 6

// inUse holds the programs of this process, of which there is one for each variant.
var inUse sync.Map

// evict marks a program as used and removes those longest unused.
func evict(used string) {
	now := time.Now()
	inUse.Store(filepath.Base(used), true)
	_ = os.Chtimes(used, now, now)
	entries, _ := os.ReadDir(filepath.Dir(used))
	var programs []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			programs = append(programs, info)
		}
	}
	slices.SortFunc(programs, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range programs[min(len(programs), keptPrograms):] {
		if _, ours := inUse.Load(old.Name()); !ours && now.Sub(old.ModTime()) > time.Minute { // else a run may be using it
			_ = os.RemoveAll(filepath.Join(filepath.Dir(used), old.Name()))
		}
	}
}

// Path returns the executable for a layout, linking it unless the cache has it.
func (p *Program) Path(layout int) (string, error) {
	testLinks.use(p)
	once, _ := p.links.LoadOrStore(layout, sync.OnceValues(func() (string, error) {
		path := p.pathOf(layout)
		want, _ := os.ReadFile(path + ".sum")
		if sum, err := cache.SumFile(path); err == nil && sum == string(want) {
			return path, nil
		}
		return path, p.link(layout, path)
	}))
	return once.(func() (string, error))()
}

func (p *Program) link(layout int, path string) error {
	c, err := p.compile()
	if err != nil {
		return err
	}
	// Another machine may be linking the same layout, to the same bytes.
	temporary := fmt.Sprintf("%s.%s%s", path, rand.Text(), whole.TempSuffix)
	defer os.Remove(temporary)
	if err := c.link(layout, temporary); err != nil {
		return err
	}
	if info, err := os.Stat(temporary); err == nil {
		testLinks.add(p, info.Size())
	}
	sum, err := cache.SumFile(temporary)
	if err != nil {
		return err
	}
	if err := os.Rename(temporary, path); err != nil {
		return err
	}
	return whole.Write(whole.File{Path: path + ".sum", Data: []byte(sum)})
}

// Link makes several layouts ready, on all processors.
func (p *Program) Link(layouts []int) error {
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for _, layout := range layouts {
		group.Go(func() error {
			_, err := p.Path(layout)
			return err
		})
	}
	return group.Wait()
}
