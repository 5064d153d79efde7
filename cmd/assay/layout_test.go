package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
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
