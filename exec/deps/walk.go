package deps

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// CheckGlob reports what is wrong with a pattern for Options.Inputs.
func CheckGlob(pattern string) error {
	if strings.TrimSpace(pattern) == "" {
		return errors.New(`the pattern is empty; write a file or a glob such as "data/**/*.csv"`)
	}
	if !doublestar.ValidatePattern(filepath.ToSlash(pattern)) {
		return fmt.Errorf(`%q is no valid glob; close each [ and {, or put \ before it`, pattern)
	}
	if ways := strings.Count(pattern, "{"); ways > maxChoices || strings.Count(pattern, "**") > maxChoices {
		return fmt.Errorf("%.80q has more than %d of { or **; write several patterns", pattern, maxChoices)
	}
	return nil
}

// maxChoices bounds the parts of a glob that multiply the work of matching it.
const maxChoices = 8

func noMatch(pattern string) error {
	return fmt.Errorf("inputs: %q matches no file; write a path or glob relative to the study's folder", pattern)
}

// input takes in what one of Options.Inputs matches.
func (s *search) input(pattern string) {
	if err := CheckGlob(pattern); err != nil {
		s.fail(err)
		return
	}
	matches := []string{Resolve(s.root, pattern)} // a name may hold a glob's marks
	s.declared[s.rel(matches[0])] = true
	if _, err := os.Stat(matches[0]); err != nil {
		matches = s.glob(s.root, pattern)
	}
	for _, match := range matches {
		switch {
		case filepath.IsAbs(pattern) && !Inside(s.root, match):
			s.walk(match, func(path string) { s.foreign(path) }, nil)
		case IsDir(match):
			s.folder(match)
		case s.add(match):
			s.follow(match)
		}
	}
	if len(matches) == 0 && (!s.job.Replaying() || !filepath.IsAbs(pattern)) {
		s.unmatched = append(s.unmatched, path.Clean(filepath.ToSlash(pattern)))
	}
}

// Resolve returns a path that starts at dir, unless it is absolute.
func Resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// glob returns the files and folders that a pattern matches.
func (s *search) glob(dir, pattern string) []string {
	if CheckGlob(pattern) != nil {
		return nil
	}
	base, rest := doublestar.SplitPattern(path.Clean(filepath.ToSlash(pattern)))
	base = Resolve(dir, base)
	var opts []doublestar.GlobOption
	if strings.Contains(rest, "**") {
		opts = append(opts, doublestar.WithNoFollow()) // a link may lead in a circle
	}
	var matches []string
	names, _ := doublestar.Glob(boundedFS{os.DirFS(base), s, base}, rest, opts...)
	for _, name := range names {
		if match := filepath.Join(base, name); !s.ignored(match) {
			matches = append(matches, match)
		}
	}
	return matches
}

// A boundedFS keeps a glob out of ignored folders and within maxEntries.
type boundedFS struct {
	fs.FS
	search *search
	base   string
}

func (b boundedFS) Stat(name string) (fs.FileInfo, error) { return fs.Stat(b.FS, name) }

func (b boundedFS) ReadDir(name string) ([]fs.DirEntry, error) {
	return b.search.list(filepath.Join(b.base, name)), nil
}

func (s *search) list(dir string) []fs.DirEntry {
	if s.ignored(dir) || !s.count(dir) {
		return nil
	}
	entries, _ := os.ReadDir(dir) // what we cannot list, the command cannot
	if s.first("list", dir) {
		s.entries += len(entries)
	}
	if !s.count(dir) {
		return nil
	}
	return entries
}

// walk visits the files at or below a path, through links, each folder once.
func (s *search) walk(root string, visit func(path string), skip func(dir string) bool) {
	seen := map[string]bool{}
	var enter func(path string)
	enter = func(path string) {
		if !IsDir(path) {
			visit(path)
			return
		}
		target, err := filepath.EvalSymlinks(path)
		if err != nil || seen[target] || path != root && skip != nil && skip(path) {
			return
		}
		seen[target] = true
		for _, entry := range s.list(path) {
			enter(filepath.Join(path, entry.Name()))
		}
	}
	enter(root)
}

// folder takes in all files below a folder.
func (s *search) folder(dir string) {
	if s.outputs[dir] != replaced && s.first("folder", dir) {
		s.walk(dir, func(path string) { s.add(path) }, nil)
	}
}

// sources takes in the code and the build files below a folder.
func (s *search) sources(dir string) {
	if !s.first("sources", dir) {
		return
	}
	s.walk(dir, func(path string) {
		if IsSource(path) && s.add(path) && isC(path) {
			s.follow(path)
		}
	}, isGenerated)
}

// isGenerated reports a folder that a tool fills.
func isGenerated(dir string) bool {
	name := filepath.Base(dir)
	if strings.HasPrefix(name, ".") || name == "node_modules" || name == "zig-out" {
		return true
	}
	for _, mark := range []string{"CACHEDIR.TAG", "CMakeCache.txt", "pyvenv.cfg", "meson-private/coredata.dat"} {
		if IsFile(filepath.Join(dir, mark)) && !IsFile(filepath.Join(dir, "CMakeLists.txt")) {
			return true
		}
	}
	return false
}

func isC(path string) bool {
	return oneOf(strings.ToLower(filepath.Ext(path)), ".c .h .cc .cpp .cxx .c++ .hh .hpp .hxx .inc .inl .ipp .tpp .cu .cuh .m .mm .s")
}

// IsSource reports whether a file's name is that of code or of a build file.
func IsSource(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return isC(name) || oneOf(filepath.Ext(name), ".go .rs .zig .java .kt .kts .scala .cs .csproj .fs .swift .py .pyx .pxd .js .mjs .cjs .ts .tsx "+
		".rb .pl .pm .php .lua .r .jl .hs .cabal .ml .mli .nim .f .f90 .f95 .asm .ld .def .y .l .proto .sh .bash .awk .mk .cmake .gradle .in .am .ac") ||
		oneOf(name, "makefile gnumakefile justfile cmakelists.txt meson.build build.ninja configure go.mod go.sum cargo.toml cargo.lock "+
			"package.json package-lock.json tsconfig.json pyproject.toml pom.xml build.bazel dune")
}
