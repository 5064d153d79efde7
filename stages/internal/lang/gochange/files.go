package gochange

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
)

// Files compares what one package's tests may read as they run. All that it compares is declared to the cache.
type Files struct {
	before, after *binary
	then, now     string // the folders that stand for each other, with their links resolved
}

func newFiles(before, after *binary) *Files {
	f := &Files{before: before, after: after, then: deps.WithoutLinks(before.main.Dir), now: deps.WithoutLinks(after.main.Dir)}
	for filepath.Base(f.then) == filepath.Base(f.now) && f.now != filepath.Dir(f.now) {
		f.then, f.now = filepath.Dir(f.then), filepath.Dir(f.now)
	}
	return f
}

// sameData compares what a run might read without a short one showing it: the
// package's testdata, and each file that a string in the code names.
func (f *Files) sameData() bool {
	then, now := f.before.main.Dir, f.after.main.Dir
	if !f.sameTree(filepath.Join(then, "testdata"), filepath.Join(now, "testdata"), false) {
		return false
	}
	for _, p := range f.after.local {
		for _, source := range p.GoFiles {
			for _, name := range f.after.fileNamesIn(filepath.Join(p.Dir, source)) {
				a, b := filepath.Join(then, name), filepath.Join(now, name)
				if (deps.IsFile(a) || deps.IsFile(b)) && !f.same(a, b) {
					return false
				}
			}
		}
	}
	return true
}

// fileNamesIn returns the strings in a Go file that could be relative paths of files.
func (s *Side) fileNamesIn(path string) []string {
	const longest = 200
	if names, ok := s.literals[path]; ok {
		return names
	}
	src, _ := os.ReadFile(path) // if it cannot be read, it is not the same on both sides
	var scan scanner.Scanner
	scan.Init(token.NewFileSet().AddFile("", -1, len(src)), src, nil, 0)
	var names []string
	for _, tok, literal := scan.Scan(); tok != token.EOF; _, tok, literal = scan.Scan() {
		if tok != token.STRING || len(literal) > longest || !strings.Contains(literal, ".") {
			continue
		}
		if name, err := strconv.Unquote(literal); err == nil && !filepath.IsAbs(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	s.literals[path] = slices.Compact(names)
	return s.literals[path]
}

// SameRead reports that the files which an observed run of the later side has used are the same on the
// earlier. If some of the run went unobserved, all files must be, but for Markdown and Go's comments.
func (f *Files) SameRead(accesses []proc.Access, unobserved string) bool {
	if unobserved != "" {
		return f.then == f.now || f.sameTree(f.then, f.now, true)
	}
	own, compared := deps.WithoutLinks(f.after.cache), map[string]bool{}
	for _, a := range accesses {
		path := a.Path
		// A package may have been reached through a link.
		if rest, ok := below(f.after.main.Dir, path); ok {
			path = deps.WithoutLinks(f.after.main.Dir) + rest
		}
		rest, ok := below(f.now, path)
		if _, ours := below(own, path); !ok || ours || a.Op == proc.Write {
			continue
		}
		if !f.same(f.then+rest, path) || a.Op == proc.List && !slices.Equal(f.entries(f.then+rest), f.entries(path)) {
			return false
		}
		if kind := filepath.Dir(rest) + "/*" + filepath.Ext(rest); a.Op == proc.Read && !compared[kind] && deps.IsFile(path) {
			compared[kind] = true
			if !f.sameKind(rest) {
				return false
			}
		}
	}
	return true
}

// sameKind compares the files that lie beside one and have its extension, unless they are Markdown or Go.
// A benchmark that takes its inputs in turn reads only the first of them in a short run.
func (f *Files) sameKind(rest string) bool {
	extension := filepath.Ext(rest)
	if extension == ".md" || extension == ".go" {
		return true
	}
	then, now := filepath.Dir(f.then+rest), filepath.Dir(f.now+rest)
	return !slices.ContainsFunc(slices.Concat(f.entries(then), f.entries(now)), func(name string) bool {
		return filepath.Ext(name) == extension && !f.same(filepath.Join(then, name), filepath.Join(now, name))
	})
}

// below returns what follows a folder in a path. It does not clean the path, in which ".." may follow a link.
func below(dir, path string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(path, dir)
	return rest, ok && (rest == "" || os.IsPathSeparator(rest[0]))
}

// same reports that two paths are both missing, both folders, or files with the same content.
func (f *Files) same(then, now string) bool {
	a, errA := os.Stat(then)
	b, errB := os.Stat(now)
	if errA == nil && errB == nil && a.IsDir() && b.IsDir() {
		return true
	}
	f.declare(proc.Read, then, now)
	if errA != nil || errB != nil {
		return errA != nil && errB != nil
	}
	const executable = 0o100
	if !a.Mode().IsRegular() || !b.Mode().IsRegular() || a.Size() != b.Size() || a.Mode()&executable != b.Mode()&executable {
		return false
	}
	sumA, errA := cache.SumFile(then)
	sumB, errB := cache.SumFile(now)
	return errA == nil && errB == nil && sumA == sumB
}

// sameTree compares two folders, and does not follow a link to another.
// With sources, it passes over Markdown and the comments in Go files.
func (f *Files) sameTree(then, now string, sources bool) bool {
	if !deps.IsDir(then) || !deps.IsDir(now) {
		return f.same(then, now)
	}
	names := slices.Concat(f.entries(then), f.entries(now))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		a, b := filepath.Join(then, name), filepath.Join(now, name)
		info, err := os.Lstat(b)
		switch {
		case sources && filepath.Ext(name) == ".md":
		case sources && filepath.Ext(name) == ".go" && sameTokens(a, b):
		case err == nil && info.Mode()&fs.ModeSymlink != 0 && deps.IsDir(b):
			targetA, _ := os.Readlink(a) // "" if it is no link
			if targetB, _ := os.Readlink(b); targetA != targetB {
				return false
			}
		case !f.sameTree(a, b, sources):
			return false
		}
	}
	return true
}

// entries lists a folder, without what git and Assay keep there.
func (f *Files) entries(dir string) (names []string) {
	f.declare(proc.List, dir)
	all, _ := os.ReadDir(dir) // one that is missing has none
	for _, e := range all {
		if e.Name() != ".git" && e.Name() != ".assay" {
			names = append(names, e.Name())
		}
	}
	return names
}

func (f *Files) declare(op proc.Op, paths ...string) {
	for _, path := range paths {
		f.after.reads(proc.Access{Path: path, Op: op})
	}
}
