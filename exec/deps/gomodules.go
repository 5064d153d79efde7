package deps

import (
	"errors"
	"fmt"
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// GoModules resolves imports as the go command would, by reading its files.
type GoModules struct {
	Vendor   string   // the folder of vendored packages, or ""
	Versions []string // requirements and replacements of all modules in use

	local map[string]string // folder by module path
}

// Above returns the nearest folder from dir upwards that holds the file, or "".
// Like the go command, it passes over the system's temporary folder.
func Above(dir, file string) string {
	for !IsFile(filepath.Join(dir, file)) || dir == filepath.Clean(os.TempDir()) {
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// Use adds the module in a folder, and returns its go.mod.
func (m *GoModules) Use(dir string) (*modfile.File, error) {
	path := filepath.Join(dir, "go.mod")
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	mod, err := modfile.Parse(path, data, nil)
	if err != nil || mod.Module == nil {
		return nil, errors.Join(fmt.Errorf("%s names no module that can be read", path), err)
	}
	if m.local == nil {
		m.local = map[string]string{}
	}
	m.local[mod.Module.Mod.Path] = dir
	for _, r := range mod.Require {
		m.Versions = append(m.Versions, r.Mod.String())
	}
	m.replace(dir, mod.Replace)
	return mod, nil
}

func (m *GoModules) replace(dir string, replacements []*modfile.Replace) {
	for _, r := range replacements {
		if r.New.Version == "" {
			m.local[r.Old.Path] = Resolve(dir, r.New.Path)
		} else {
			m.Versions = append(m.Versions, r.Old.String()+" => "+r.New.String())
		}
	}
}

// UseWorkspace adds the modules of the go.work that applies in a folder, if any. Call it after Use.
func (m *GoModules) UseWorkspace(from string) error {
	path := os.Getenv("GOWORK")
	if dir := Above(from, "go.work"); path == "" && dir != "" {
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
		if _, err := m.Use(Resolve(filepath.Dir(path), u.Path)); err != nil {
			return err
		}
	}
	m.replace(filepath.Dir(path), work.Replace)
	return nil
}

// Folder returns where an imported package's source is, or "" if it is in the
// standard library or the module cache.
func (m *GoModules) Folder(importPath string) string {
	for prefix := importPath; prefix != ""; prefix = prefix[:max(0, strings.LastIndexByte(prefix, '/'))] {
		if dir, ok := m.local[prefix]; ok && IsDir(filepath.Join(dir, importPath[len(prefix):])) {
			return filepath.Join(dir, importPath[len(prefix):])
		}
	}
	if dir := filepath.Join(m.Vendor, importPath); m.Vendor != "" && IsDir(dir) {
		return dir
	}
	return ""
}

// A GoPackage is what a folder holds for every platform and build tag, so that
// it is the same on any machine.
type GoPackage struct {
	Go       []string // names of the files in plain Go, without tests
	Other    []string // names of the other sources: cgo, C, assembly, and Go that does not fit the package
	Embedded []string // paths
	Imports  []string
}

// ReadGoPackage reads those files of a folder that count. With tests, it
// includes what they import and embed.
func ReadGoPackage(dir string, tests bool, counts func(path string) bool) (GoPackage, error) {
	context := build.Default
	context.UseAllFiles, context.CgoEnabled = true, true
	context.ReadDir = func(string) (infos []fs.FileInfo, err error) {
		entries, err := os.ReadDir(dir)
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && counts(filepath.Join(dir, entry.Name())) {
				infos = append(infos, info)
			}
		}
		return infos, err
	}
	b, _ := context.ImportDir(dir, 0) // the compiler will say what is wrong with it
	p := GoPackage{
		Go: b.GoFiles, Imports: b.Imports,
		Other: slices.Concat(b.CgoFiles, b.InvalidGoFiles, b.CFiles, b.CXXFiles, b.HFiles, b.FFiles, b.SFiles, b.SysoFiles),
	}
	if tests {
		p.Imports = slices.Concat(b.Imports, b.TestImports, b.XTestImports)
		b.EmbedPatterns = slices.Concat(b.EmbedPatterns, b.TestEmbedPatterns, b.XTestEmbedPatterns)
	}
	files := os.DirFS(dir)
	for _, pattern := range b.EmbedPatterns {
		matches, _ := fs.Glob(files, strings.TrimPrefix(pattern, "all:"))
		for _, match := range matches {
			err := fs.WalkDir(files, match, func(path string, entry fs.DirEntry, err error) error {
				if err == nil && !entry.IsDir() {
					p.Embedded = append(p.Embedded, filepath.Join(dir, path))
				}
				return err
			})
			if err != nil {
				return p, err
			}
		}
	}
	return p, nil
}
