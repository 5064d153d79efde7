package gocode

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/deps"
)

// modules gives the parts of a key for what the study's Go code imports. A
// package on the disk counts by its content; one from the module cache counts by
// the versions that go.mod requires.
type modules struct {
	deps.GoModules
	studyDir string
	root     string // folder of the main module; "" outside one
	path     string // of the main module
	language string // its go and godebug lines

	mu       sync.Mutex
	packages map[string]*localPackage // by folder
}

type localPackage struct {
	files   exec.Key
	imports []string
}

func modulesOf(job *exec.Job) (*modules, error) {
	return exec.Shared(job, "go modules", func() (*modules, error) {
		m := &modules{studyDir: job.Study.Dir, packages: map[string]*localPackage{}}
		if m.root = deps.Above(m.studyDir, "go.mod"); m.root == "" {
			return m, nil
		}
		mod, err := m.Use(m.root)
		if err != nil {
			return nil, err
		}
		m.Vendor = filepath.Join(m.root, "vendor")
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
		return m, m.UseWorkspace(m.studyDir)
	})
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
		dir := m.Folder(importPath)
		if first, _, _ := strings.Cut(importPath, "/"); dir == "" && strings.Contains(first, ".") {
			key.Add(exec.OnDisk, "a requirement in go.mod", strings.Join(slices.Sorted(slices.Values(m.Versions)), "\n"))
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

func (m *modules) read(dir string) (*localPackage, error) {
	if p := m.packages[dir]; p != nil {
		return p, nil
	}
	found, err := deps.ReadGoPackage(dir, false, func(string) bool { return true })
	if err != nil {
		return nil, err
	}
	p := &localPackage{imports: found.Imports}
	for _, name := range slices.Concat(found.Go, found.Other) {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		sum := cache.Sum(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")))
		if slices.Contains(found.Go, name) {
			sum = SumTokens(data)
		}
		p.files.Add(exec.OnDisk, deps.Relative(m.studyDir, filepath.Join(dir, name)), sum)
	}
	for _, path := range found.Embedded {
		sum, err := cache.SumFile(path)
		if err != nil {
			return nil, err
		}
		p.files.Add(exec.OnDisk, deps.Relative(m.studyDir, path), sum)
	}
	m.packages[dir] = p
	return p, nil
}
