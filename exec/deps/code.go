package deps

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A reader searches code that lies in a folder, which is "" for a block.
type reader func(code, dir string)

// follow takes in what a file refers to, if it is code in a known language.
func (s *search) follow(path string) {
	if !s.first("follow", path) {
		return
	}
	c := s.files[s.rel(path)]
	s.sourced = s.sourced || isCode(path, c)
	if read := s.readerFor(path, c.Shebang); read != nil {
		read(readCode(path), filepath.Dir(path))
	}
}

// block does the same for the file= blocks that a name or glob stands for.
func (s *search) block(name string) {
	for _, source := range s.job.Study.Sources {
		if ok, _ := path.Match(path.Clean(name), source.File); !ok || source.File == "" || !s.first("block", source.File) {
			continue
		}
		s.sourced = true
		if read := s.readerFor(source.File, shebang([]byte(source.Code))); read != nil {
			read(source.Code, "")
		}
	}
}

// followAs reads a script in the language of the program that is given it,
// whatever its name.
func (s *search) followAs(name string, read reader) {
	for _, path := range s.places(name) {
		if (!filepath.IsAbs(name) || Inside(s.root, path)) && s.add(path) && s.first("follow", path) {
			s.sourced = true
			read(readCode(path), filepath.Dir(path))
		}
	}
}

func (s *search) readerFor(name, shebang string) reader {
	interpreter, ext := s.interpreter(shebang), filepath.Ext(name)
	switch {
	case isPython(interpreter) || ext == ".py":
		return s.pythonCode
	case isShell(interpreter) || ext == ".sh" || ext == ".bash":
		return s.shellCode
	case isC(name):
		return s.cCode
	case oneOf(ext, ".js .mjs .cjs .ts"):
		return s.jsCode
	}
	return nil
}

// refer takes in a file that code refers to, and what that refers to.
func (s *search) refer(path string, read reader) bool {
	if !s.add(path) {
		return false
	}
	s.followed[s.rel(path)] = true
	if read != nil && s.first("follow", path) {
		read(readCode(path), filepath.Dir(path))
	}
	return true
}

// shellCode searches a script. Its names may be relative to its own folder, and
// what it writes is left to Watch, since it may not take every branch.
func (s *search) shellCode(code, dir string) {
	dirs := s.dirs
	s.dirs = append(slices.Clone(dirs), s.root)
	if dir != "" && dir != s.root {
		s.dirs[len(dirs)] = dir
	}
	s.script(code)
	s.dirs = dirs
}

var includeLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t]*#[ \t]*(?:include|import|embed)[ \t]*(["<])([^">\n]+)`)
})

func (s *search) cCode(code, dir string) {
	for _, m := range includeLine().FindAllStringSubmatch(code, -1) {
		dirs := s.localIncludes()
		if m[1] == `"` && dir != "" {
			dirs = append([]string{dir}, dirs...)
		}
		for _, dir := range dirs {
			if !filepath.IsAbs(m[2]) && s.refer(filepath.Join(dir, m[2]), s.cCode) {
				break
			}
		}
	}
}

// localIncludes leaves out the system's folders, whose place relative to the
// study would change when it moves: those that share only the root with it.
func (s *search) localIncludes() []string {
	top := s.root
	for parent := filepath.Dir(top); filepath.Dir(parent) != parent; parent = filepath.Dir(top) {
		top = parent
	}
	return slices.DeleteFunc(slices.Clone(s.includes), func(dir string) bool { return !Inside(top, dir) })
}

var jsImport = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:from|import|require)\s*\(?\s*["'](\.\.?/[^"'\n]+)`)
})

func (s *search) jsCode(code, dir string) {
	if dir == "" {
		return
	}
	for _, m := range jsImport().FindAllStringSubmatch(code, -1) {
		for _, ending := range append([]string{""}, strings.Fields(".js .ts .json /index.js /index.ts")...) {
			if s.refer(filepath.Join(dir, m[1]+ending), s.jsCode) {
				break
			}
		}
	}
}
