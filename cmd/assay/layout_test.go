package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/stages"
)

const module = "github.com/assay/assay/"

// mayImport lists what each top folder may import beyond itself.
var mayImport = map[string][]string{
	"doc":       {},
	"templates": {},
	"exec":      {"doc"},
	"render":    {"doc", "templates"},
	"stages":    {"doc", "exec", "render/exhibit", "templates"},
	"cmd":       {"doc", "exec", "render", "stages", "templates"},
	"studies":   {"doc", "exec", "stages"},
}

const kinds = "stages/internal/kinds/"

// mayNotImport keeps wording out of the packages that find things.
var mayNotImport = map[string][]string{
	"stages/internal/decide":          {"stages/say", "render/exhibit", "stages/internal/show/grid", "stages/internal/show/cite"},
	"stages/internal/measure/verdict": {"stages/say", "render/exhibit"},
	"stages/reason":                   {"stages/say", "render/exhibit"},
	"stages/result":                   {"stages/say", "render/exhibit"},
}

var (
	measuring = regexp.MustCompile(`^stages/internal/(kinds/(benchmark|load|memory|verify)|measure|driver)/`)
	deciding  = regexp.MustCompile(`^stages/internal/(kinds/(select|compare)|decide)$`)
)

var publicPackages = []string{"stages/optimize", "stages/optimize/bbob"}

func TestTopLevel(t *testing.T) {
	entries, err := os.ReadDir("../..")
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range entries {
		_, folder := mayImport[e.Name()]
		// "assay" is what "go build ./cmd/assay" leaves, and git ignores.
		if !folder && e.Name()[0] != '.' && !slices.Contains([]string{"go.mod", "go.sum", "README.md", "assay"}, e.Name()) {
			t.Errorf("%s does not belong at the top", e.Name())
		}
	}
}

func TestImportRulesAndOwnPackages(t *testing.T) {
	marked := map[string]bool{}
	err := fs.WalkDir(os.DirFS("../.."), ".", func(path string, e fs.DirEntry, err error) error {
		if err == nil && e.IsDir() && (e.Name() == "testdata" || path != "." && e.Name()[0] == '.') {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join("../..", path), nil, parser.ImportsOnly|parser.ParseComments)
		if err != nil {
			return err
		}
		top, _, _ := strings.Cut(path, "/")
		for _, spec := range file.Imports {
			imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
			allows := func(prefix string) bool { return strings.HasPrefix(imported+"/", prefix+"/") }
			if ours && !allows(top) && !slices.ContainsFunc(mayImport[top], allows) {
				t.Errorf("%s may not import %s", path, imported)
			}
			if slices.Contains(mayNotImport[filepath.ToSlash(filepath.Dir(path))], imported) {
				t.Errorf("%s gives findings as data, so it may not import %s", path, imported)
			}
			if measuring.MatchString(path) && deciding.MatchString(imported) {
				t.Errorf("%s measures, and is told what is needed: it may not import %s", path, imported)
			}
			if strings.HasPrefix(imported, kinds) && !strings.HasPrefix(path, kinds) && filepath.Dir(path) != "stages" {
				t.Errorf("%s serves the kinds of stage, so it may not import %s", path, imported)
			}
		}
		if dir := filepath.ToSlash(filepath.Dir(path)); file.Name.Name != "main" && !strings.Contains(path, "/internal/") {
			marked[dir] = marked[dir] || strings.Contains(file.Doc.Text(), "Assay's own")
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for dir, own := range marked {
		if own == slices.Contains(publicPackages, dir) {
			t.Errorf("%s: a package outside internal is either the optimizer API or says that it is Assay's own", dir)
		}
	}
}

func TestEachKindHasAPackageOfItsName(t *testing.T) {
	entries, _ := os.ReadDir("../../" + kinds)
	var folders, names []string
	for _, e := range entries {
		folders = append(folders, e.Name())
	}
	for _, k := range stages.Kinds() {
		names = append(names, k.Name)
	}
	if slices.Sort(names); !slices.Equal(folders, names) {
		t.Errorf("the folders are %v and the kinds %v", folders, names)
	}
}

// mayNameALanguage lists the folders whose code may ask which language it has, rather than what that can do.
var mayNameALanguage = []string{
	"stages/internal/lang",
	"stages/internal/driver/gobench",        // it runs Go's own benchmarks
	"stages/internal/kinds/verify/testfile", // it writes a file for "go test"
}

// TestOnlyLanguagesNameALanguage finds imports of a language's package, uses of its
// constant in package result, and comparisons of a Lang with its name.
func TestOnlyLanguagesNameALanguage(t *testing.T) {
	const langs = module + "stages/internal/lang/"
	err := fs.WalkDir(os.DirFS("../.."), ".", func(path string, e fs.DirEntry, err error) error {
		// Package doc parses blocks by the words on their fences, before there is any code to run.
		if err == nil && e.IsDir() && (e.Name() == "testdata" || path != "." && e.Name()[0] == '.' || path == "doc" || slices.Contains(mayNameALanguage, path)) {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, filepath.Join("../..", path), nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.ImportSpec); ok && strings.HasPrefix(spec.Path.Value, `"`+langs) && spec.Path.Value != `"`+langs+`languages"` {
				t.Errorf("%s may not import %s; ask package languages", path, spec.Path.Value)
			}
			if namesALanguage(node) {
				t.Errorf("%s:%d names a language; give it an ability in package lang", path, files.Position(node.Pos()).Line)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func namesALanguage(node ast.Node) bool {
	isLang := func(x ast.Expr) bool { return strings.HasSuffix(strings.ToLower(types.ExprString(x)), "lang") }
	isName := func(x ast.Expr) bool {
		text, ok := x.(*ast.BasicLit)
		return ok && text.Value != `""`
	}
	switch n := node.(type) {
	case *ast.SelectorExpr:
		return slices.Contains([]string{"result.Go", "result.Python"}, types.ExprString(n))
	case *ast.BinaryExpr:
		return (n.Op == token.EQL || n.Op == token.NEQ) && isLang(n.X) && isName(n.Y)
	case *ast.SwitchStmt:
		return n.Tag != nil && isLang(n.Tag) && slices.ContainsFunc(n.Body.List, func(clause ast.Stmt) bool {
			return slices.ContainsFunc(clause.(*ast.CaseClause).List, isName)
		})
	}
	return false
}
