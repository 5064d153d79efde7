package deps

import (
	"go/parser"
	"go/token"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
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
	g := goSearch{search: s, tests: args[0].text == "test", modules: map[string]string{}}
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

// A goSearch follows imports through the modules that lie on disk.
type goSearch struct {
	*search
	tests   bool
	modules map[string]string // folders by module path
}

// target takes in the packages that an argument names, if it does.
func (g goSearch) target(name string) (found bool) {
	base, all := strings.CutSuffix(name, "/...")
	paths := []string{g.imported(base)}
	if strings.HasPrefix(name, ".") || strings.HasSuffix(name, ".go") {
		paths = g.places(base)
	}
	for _, path := range paths {
		switch {
		case all && isDir(path):
			g.walk(path, func(file string) {
				if strings.HasSuffix(file, ".go") {
					g.pack(filepath.Dir(file))
				}
			}, isGenerated)
		case isDir(path):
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
	path := filepath.Join(dir, "go.mod")
	if !isFile(path) {
		if parent := filepath.Dir(dir); parent != dir {
			g.module(parent)
		}
		return
	}
	g.refer(path, nil)
	g.refer(filepath.Join(dir, "go.sum"), nil)
	file, err := modfile.Parse(path, []byte(readCode(path)), nil)
	if err != nil || file.Module == nil {
		return
	}
	g.modules[file.Module.Mod.Path] = dir
	for _, r := range file.Replace {
		if modfile.IsDirectoryPath(r.New.Path) {
			g.modules[r.Old.Path] = resolve(dir, r.New.Path)
		}
	}
}

// imported returns the folder of an import path, or "" if it is not local.
func (g goSearch) imported(path string) string {
	for module := path; ; module = module[:strings.LastIndexByte(module, '/')] {
		if dir, ok := g.modules[module]; ok {
			return filepath.Join(dir, path[len(module):])
		}
		if !strings.Contains(module, "/") {
			return ""
		}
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
			g.refer(path, g.code)
		case isC(path):
			g.refer(path, g.cCode)
		case entry.Name() == "testdata" && g.tests:
			g.folder(path)
		}
	}
}

func (g goSearch) code(code, dir string) {
	file, _ := parser.ParseFile(token.NewFileSet(), "", code, parser.ImportsOnly)
	for _, spec := range file.Imports {
		if path, err := strconv.Unquote(spec.Path.Value); err == nil {
			g.pack(g.imported(path))
		}
	}
	for line := range strings.Lines(code) {
		patterns, ok := strings.CutPrefix(strings.TrimSpace(line), "//go:embed ")
		if !ok {
			continue
		}
		for _, pattern := range strings.Fields(patterns) {
			for _, match := range g.glob(dir, strings.TrimPrefix(strings.Trim(pattern, "\"`"), "all:")) {
				g.walk(match, func(path string) { g.refer(path, nil) }, nil)
			}
		}
	}
}
