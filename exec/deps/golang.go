package deps

import (
	"path/filepath"
	"strings"
)

// goCommand searches the arguments of the go command.
func (s *search) goCommand(args []word) {
	if len(args) > 1 && args[0].text == "-C" {
		s.enter(args[1].text)
		args = args[2:]
	}
	if len(args) == 0 || !oneOf(args[0].text, "run build test install") {
		s.arguments(args, true)
		return
	}
	s.sourced = true
	s.noteGoCall(args[0].text, texts(args[1:]))
	g := goSearch{search: s, tests: args[0].text == "test", modules: new(GoModules)}
	for _, dir := range s.dirs {
		g.module(dir)
	}
	named := false
	var rest []word
	for _, arg := range s.options(args[1:]) {
		if (!named || args[0].text != "run") && g.target(arg.text) {
			named = true
		} else {
			rest = append(rest, arg)
		}
	}
	if !named {
		g.target(".")
	}
	s.arguments(rest, true)
}

// A goSearch follows imports through the modules that lie on disk. It
// leaves out go.work and vendor, since they would change stored keys.
type goSearch struct {
	*search
	tests   bool
	modules *GoModules
}

// target takes in the packages that an argument names, if it does.
func (g goSearch) target(name string) (found bool) {
	base, all := strings.CutSuffix(name, "/...")
	paths := []string{g.modules.Folder(base)}
	if strings.HasPrefix(name, ".") || strings.HasSuffix(name, ".go") {
		paths = g.places(base)
	}
	for _, path := range paths {
		switch {
		case all && IsDir(path):
			g.walk(path, func(file string) {
				if strings.HasSuffix(file, ".go") {
					g.pack(filepath.Dir(file))
				}
			}, isGenerated)
		case IsDir(path):
			g.pack(path)
		case strings.HasSuffix(name, ".go"):
			g.pack(filepath.Dir(path))
		default:
			continue
		}
		found = true
	}
	return found
}

// module takes in the go.mod at or above a folder, and notes local replacements.
func (g goSearch) module(dir string) {
	if dir = Above(dir, "go.mod"); dir != "" {
		g.refer(filepath.Join(dir, "go.mod"), nil)
		g.refer(filepath.Join(dir, "go.sum"), nil)
		_, _ = g.modules.Use(dir) // the go command will say what is wrong with it
	}
}

func (g goSearch) pack(dir string) {
	if dir == "" || !g.first("package", dir) {
		return
	}
	g.module(dir)
	for _, entry := range g.list(dir) {
		path := filepath.Join(dir, entry.Name())
		switch {
		case strings.HasSuffix(path, "_test.go") && !g.tests:
		case strings.HasSuffix(path, ".go"):
			g.refer(path, nil)
		case isC(path):
			g.refer(path, g.cCode)
		case entry.Name() == "testdata" && g.tests:
			g.folder(path)
		}
	}
	found, _ := ReadGoPackage(dir, g.tests, func(path string) bool { return g.followed[g.rel(path)] }) // what we cannot read, go cannot
	for _, path := range found.Embedded {
		if g.count(dir) {
			g.refer(path, nil)
		}
	}
	for _, path := range found.Imports {
		g.pack(g.modules.Folder(path))
	}
}
