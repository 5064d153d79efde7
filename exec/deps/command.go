package deps

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// missing is the digest of a program that is not installed.
const missing = "missing"

// command searches one program with its arguments.
func (s *search) command(words []word) {
	if len(words) == 0 {
		return
	}
	name, args := strings.TrimSuffix(filepath.Base(words[0].text), ".exe"), words[1:]
	s.program(words[0].text)
	s.programs = append(s.programs, words[0].text)
	switch {
	case oneOf(name, "env timeout nice nohup time taskset stdbuf chrt ionice setsid numactl xargs exec command ccache valgrind"):
		s.wrapped(args)
	case name == "cd" && len(args) > 0:
		s.enter(args[len(args)-1].text)
	case name == "eval":
		s.script(strings.Join(texts(args), " "))
	case isShell(name) || name == "." || name == "source":
		s.shell(args)
	case isPython(name):
		s.python(args)
	case name == "go":
		s.goCommand(args)
	case oneOf(name, "make gmake cmake ninja meson cargo just mvn gradle dotnet npm tsc javac rustc zig ghc cabal dune swift"):
		s.arguments(args, true)
		for _, dir := range s.dirs {
			s.sources(dir)
		}
	case name == "grep":
		s.arguments(args, slices.ContainsFunc(args, func(w word) bool {
			return strings.HasPrefix(w.text, "-") && strings.ContainsAny(w.text, "rRd")
		}))
	default:
		// For these, "." and "/" are text.
		s.arguments(args, !oneOf(name, "jq yq tr cut sed awk echo printf expr sort paste seq test [ mkdir rm"))
	}
}

func texts(words []word) []string {
	all := make([]string, len(words))
	for i, w := range words {
		all[i] = w.text
	}
	return all
}

func isShell(name string) bool { return oneOf(name, "sh bash dash ash ksh zsh") }

func isPython(name string) bool { return oneOf(strings.TrimRight(name, "0123456789."), "python pypy") }

func (s *search) enter(name string) {
	for _, dir := range s.places(name) {
		if len(s.dirs) < maxDirs && !slices.Contains(s.dirs, dir) && (!filepath.IsAbs(name) || Inside(s.root, dir)) {
			s.dirs = append(s.dirs, dir)
		}
	}
	if len(s.dirs) == 1 {
		s.dirs = append(s.dirs, s.root) // somewhere else: see writes
	}
}

// wrapped searches the arguments of a program that runs another, which is the
// first that is no option, number or assignment.
func (s *search) wrapped(args []word) {
	for i, arg := range args {
		name, value, assigns := strings.Cut(arg.text, "=")
		switch {
		case assigns && syntax.ValidName(name):
			s.set(name, value)
		case arg.text == "" || strings.ContainsAny(arg.text[:1], "-{0123456789"):
			s.arguments(args[i:i+1], false)
		case i > 0 && oneOf(args[i-1].text, "-C --chdir") && IsDir(Resolve(s.root, arg.text)):
			s.enter(arg.text)
		case i > 0 && oneOf(args[i-1].text, "-s --signal -u --unset -a -d -I -f -o") && s.lookUp(arg.text) == "":
			s.path(arg, false)
		default:
			s.command(args[i:])
			return
		}
	}
}

// shell searches the arguments of a shell: a script, or a line after -c.
func (s *search) shell(args []word) {
	for i, arg := range args {
		if strings.HasPrefix(arg.text, "-") || i > 0 && strings.HasSuffix(args[i-1].text, "o") {
			continue
		}
		if slices.ContainsFunc(args[:i], func(w word) bool { return !strings.HasPrefix(w.text, "--") && strings.Contains(w.text, "c") }) {
			s.script(arg.text)
		} else {
			s.followAs(arg.text, s.shellCode)
		}
		break
	}
	s.arguments(args, true)
}

// arguments takes in the files that arguments name: alone, after "=" or "@",
// or joined to a short option.
func (s *search) arguments(args []word, folders bool) {
	args = s.options(args)
	for _, arg := range args {
		s.path(arg, folders)
		if _, value, ok := strings.Cut(arg.text, "="); ok {
			s.path(word{value, arg.glob}, folders)
		} else if len(arg.text) > 2 && arg.text[0] == '-' {
			s.path(word{arg.text[2:], arg.glob}, false)
		} else if value, ok := strings.CutPrefix(arg.text, "@"); ok {
			s.path(word{value, arg.glob}, false)
		}
	}
}

// options notes a compiler's output and include folders, and returns the other
// arguments.
func (s *search) options(args []word) []word {
	var rest []word
	for i := 0; i < len(args); i++ {
		text, more := args[i].text, i+1 < len(args)
		switch {
		case s.Build && more && (text == "-o" || text == "--output"):
			i++
			s.writes(args[i].text, replaced)
		case s.Build && (strings.HasPrefix(text, "-o=") || strings.HasPrefix(text, "--output=")):
			s.writes(text[strings.IndexByte(text, '=')+1:], replaced)
		case more && oneOf(text, "-I -iquote -isystem"):
			s.includes = append(s.includes, s.places(args[i+1].text)...)
		case strings.HasPrefix(text, "-I"):
			s.includes = append(s.includes, s.places(text[2:])...)
			rest = append(rest, args[i])
		default:
			rest = append(rest, args[i])
		}
	}
	return rest
}

// program takes in the executable that a word starts.
func (s *search) program(name string) {
	switch {
	case isBuiltin(name) || name == "":
	case strings.Contains(name, workDir) || strings.Contains(name, anyText):
		s.path(word{text: name}, false)
	case !filepath.IsAbs(name) && strings.ContainsAny(name, "/"+string(filepath.Separator)):
		for _, path := range s.places(name) {
			s.executable(path, true)
		}
	case s.job.Replaying() && !Inside(s.root, name):
	default:
		if path := s.lookUp(name); path == "" && !Inside(s.root, name) {
			s.addLocal(filepath.Base(name), missing)
		} else if path != "" {
			s.executable(path, Inside(s.root, name))
		}
	}
}

// executable takes in a program. It is one of the study's files if the line
// gives its place, unless it is compiled and lies outside the study's folder.
func (s *search) executable(path string, placed bool) {
	if !placed || s.compiledElsewhere(path) {
		s.installed = append(s.installed, path)
		s.foreign(path)
	} else if s.take(path, false, false) {
		s.named[s.rel(path)] = true
	}
}

func (s *search) compiledElsewhere(path string) bool {
	root, _ := filepath.EvalSymlinks(s.root)
	target, _ := filepath.EvalSymlinks(path)
	c, _ := s.read(path)
	return c.Compiled && !Inside(root, target)
}

// foreign takes in a file of this machine, with its interpreter.
func (s *search) foreign(path string) {
	volatile := slices.ContainsFunc([]string{"/dev", "/proc", "/sys"}, func(dir string) bool { return Inside(dir, path) })
	volatile = volatile && (!Inside("/dev/shm", path) || len(s.Inputs) == 0) // which inputs may name
	if volatile || s.job.Replaying() || s.outputs[path] != 0 || !s.first("foreign", path) {
		return
	}
	if c, ok := s.read(path); ok {
		s.addLocal(filepath.Base(path), c.Digest)
		s.interpreter(c.Shebang)
	}
}

// interpreter takes in the programs of a #! line, and names the last.
func (s *search) interpreter(shebang string) string {
	for field := range strings.FieldsSeq(shebang) {
		if strings.HasPrefix(field, "-") || strings.Contains(field, "=") {
			continue
		}
		s.program(field)
		if name := filepath.Base(field); name != "env" {
			return name
		}
	}
	return ""
}

// lookUp finds a program as the shell would, or returns "".
func (s *search) lookUp(name string) string {
	dirs := []string{s.root}
	if filepath.Base(name) == name {
		list, set := s.vars["PATH"]
		if !set {
			list = os.Getenv("PATH")
		}
		dirs = filepath.SplitList(list)
	}
	for _, dir := range dirs {
		path := Resolve(Resolve(s.root, dir), name)
		if runtime.GOOS == "windows" && filepath.Ext(path) == "" {
			path += ".exe"
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && (info.Mode()&0o111 != 0 || runtime.GOOS == "windows") {
			return path
		}
	}
	return ""
}
