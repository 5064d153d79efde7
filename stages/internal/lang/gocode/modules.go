package gocode

import (
	"bytes"
	"errors"
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
)

// modules resolves imports as the go command would from the study's folder, by
// reading its files. A package on the disk counts by its content; one from the
// module cache counts by the versions that go.mod requires.
type modules struct {
	studyDir string
	root     string            // folder of the main module; "" outside one
	path     string            // of the main module
	language string            // its go and godebug lines
	versions []string          // requirements and replacements of all local modules
	local    map[string]string // folder by module path

	mu       sync.Mutex
	packages map[string]*localPackage // by folder
}

type localPackage struct {
	files   exec.Key
	imports []string
}

func modulesOf(job *exec.Job) (*modules, error) {
	return exec.Shared(job, "go modules", func() (*modules, error) {
		m := &modules{studyDir: job.Study.Dir, local: map[string]string{}, packages: map[string]*localPackage{}}
		if m.root = above(m.studyDir, "go.mod"); m.root == "" {
			return m, nil
		}
		if err := m.use(m.root); err != nil {
			return nil, err
		}
		return m, m.useWorkspace()
	})
}

// above returns the nearest folder from dir upwards that holds the file, or "".
func above(dir, file string) string {
	for {
		if _, err := os.Stat(filepath.Join(dir, file)); err == nil && dir != filepath.Clean(os.TempDir()) {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func (m *modules) use(dir string) error {
	path := filepath.Join(dir, "go.mod")
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	mod, err := modfile.Parse(path, data, nil)
	if err != nil || mod.Module == nil {
		return errors.Join(fmt.Errorf("%s names no module that can be read", path), err)
	}
	m.local[mod.Module.Mod.Path] = dir
	if dir == m.root {
		m.path = mod.Module.Mod.Path
		if mod.Go != nil {
			m.language = mod.Go.Version
		}
		if mod.Toolchain != nil {
			m.language += " " + mod.Toolchain.Name
		}
		for _, d := range mod.Godebug {
			m.language += " " + d.Key + "=" + d.Value
		}
	}
	for _, r := range mod.Require {
		m.versions = append(m.versions, r.Mod.String())
	}
	m.replace(dir, mod.Replace)
	return nil
}

func (m *modules) replace(dir string, replacements []*modfile.Replace) {
	for _, r := range replacements {
		if r.New.Version == "" {
			m.local[r.Old.Path] = from(dir, r.New.Path)
		} else {
			m.versions = append(m.versions, r.Old.String()+" => "+r.New.String())
		}
	}
}

func (m *modules) useWorkspace() error {
	path := os.Getenv("GOWORK")
	if dir := above(m.studyDir, "go.work"); path == "" && dir != "" {
		path = filepath.Join(dir, "go.work")
	}
	if path == "" || path == "off" {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	work, err := modfile.ParseWork(path, data, nil)
	if err != nil {
		return err
	}
	for _, u := range work.Use {
		if err := m.use(from(filepath.Dir(path), u.Path)); err != nil {
			return err
		}
	}
	m.replace(filepath.Dir(path), work.Replace)
	return nil
}

// folder returns where an imported package's source is, unless it is in the
// standard library or the module cache.
func (m *modules) folder(importPath string) string {
	for prefix := importPath; prefix != ""; prefix = prefix[:max(0, strings.LastIndexByte(prefix, '/'))] {
		if dir, ok := m.local[prefix]; ok && isDir(filepath.Join(dir, importPath[len(prefix):])) {
			return filepath.Join(dir, importPath[len(prefix):])
		}
	}
	if dir := filepath.Join(m.root, "vendor", importPath); m.root != "" && isDir(dir) {
		return dir
	}
	return ""
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// add adds the imported packages, and all that they import, to the key.
func (m *modules) add(imports []string, key *exec.Key) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.root != "" {
		key.Add(exec.OnDisk, "the Go version in go.mod", m.language)
	}
	seen := map[string]bool{}
	for queue := slices.Clone(imports); len(queue) > 0; queue = queue[1:] {
		importPath := queue[0]
		if seen[importPath] {
			continue
		}
		seen[importPath] = true
		dir := m.folder(importPath)
		if first, _, _ := strings.Cut(importPath, "/"); dir == "" && strings.Contains(first, ".") {
			key.Add(exec.OnDisk, "a requirement in go.mod", strings.Join(slices.Sorted(slices.Values(m.versions)), "\n"))
		}
		if dir == "" {
			continue
		}
		p, err := m.read(dir)
		if err != nil {
			return err
		}
		key.Merge(&p.files)
		queue = append(queue, p.imports...)
	}
	return nil
}

// read takes in the files for every platform and build tag, so that the digest
// is the same on any machine.
func (m *modules) read(dir string) (*localPackage, error) {
	if p := m.packages[dir]; p != nil {
		return p, nil
	}
	context := build.Default
	context.UseAllFiles, context.CgoEnabled = true, true
	found, _ := context.ImportDir(dir, 0) // the compiler will say what is wrong with it
	p := &localPackage{imports: found.Imports}
	names := slices.Concat(found.GoFiles, found.CgoFiles, found.InvalidGoFiles, found.CFiles, found.CXXFiles,
		found.HFiles, found.FFiles, found.SFiles, found.SysoFiles)
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		sum := cache.Sum(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")))
		if slices.Contains(found.GoFiles, name) {
			sum = hashTokens(data)
		}
		p.files.Add(exec.OnDisk, m.relative(filepath.Join(dir, name)), sum)
	}
	for _, pattern := range found.EmbedPatterns {
		if err := m.embed(dir, pattern, &p.files); err != nil {
			return nil, err
		}
	}
	m.packages[dir] = p
	return p, nil
}

func (m *modules) embed(dir, pattern string, key *exec.Key) error {
	files := os.DirFS(dir)
	matches, _ := fs.Glob(files, strings.TrimPrefix(pattern, "all:"))
	for _, match := range matches {
		err := fs.WalkDir(files, match, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			sum, err := cache.SumFile(filepath.Join(dir, path))
			key.Add(exec.OnDisk, m.relative(filepath.Join(dir, path)), sum)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *modules) relative(path string) string {
	if rel, err := filepath.Rel(m.studyDir, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}
