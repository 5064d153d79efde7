package gocode

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/stages/internal/lang/gotool"
)

// announce adds to an overlay the test files whose benchmarks are to show their testing.B to
// the harness, which can then read their exact counts of allocations. Every line keeps its number.
func (t *Tests) announce(overlay map[string]string, users gotool.Overlay) error {
	for _, name := range slices.Concat(t.TestGoFiles, t.XTestGoFiles) {
		text, err := os.ReadFile(users.Path(filepath.Join(t.Dir, name)))
		if err != nil {
			return err
		}
		changed := string(text)
		if slices.Contains(t.XTestGoFiles, name) && t.twice != nil {
			changed = renaming(changed, t.twice)
		}
		if announced, ok := announcing(changed, t.ImportPath+"/assaybench"); ok {
			changed = announced
		}
		if changed != string(text) {
			overlay[name] = changed
		}
	}
	return nil
}

// parseLeniently returns what can be read of a file. Its faults are for the
// user's compiler to find, which may know a newer language than this parser.
func parseLeniently(text string) (*token.FileSet, *ast.File) {
	files := token.NewFileSet()
	file, _ := parser.ParseFile(files, "", text, parser.SkipObjectResolution|parser.AllErrors)
	return files, file
}

// renaming returns a file in which some functions have the externalSuffix. Their old names can still be called.
func renaming(text string, names []string) string {
	files, file := parseLeniently(text)
	for _, d := range slices.Backward(file.Decls) {
		if f, ok := d.(*ast.FuncDecl); ok && f.Recv == nil && slices.Contains(names, f.Name.Name) {
			end := files.File(f.Pos()).Offset(f.Name.End())
			text = text[:end] + externalSuffix + text[end:] + fmt.Sprintf("\nvar %s = %[1]s%s\n", f.Name.Name, externalSuffix)
		}
	}
	return text
}

// announcing returns a file in which each benchmark's function first calls the harness, if it has any.
func announcing(text, harness string) (string, bool) {
	files, file := parseLeniently(text)
	if !slices.ContainsFunc(file.Imports, func(i *ast.ImportSpec) bool { return i.Name == nil && i.Path.Value == `"testing"` }) {
		return "", false
	}
	var out strings.Builder
	copied, found := 0, false
	insert := func(at token.Pos, code string) {
		offset := files.File(at).Offset(at)
		out.WriteString(text[copied:offset] + code)
		copied = offset
	}
	insert(file.Name.End(), fmt.Sprintf("; import assayHarness %q", harness))
	visit := func(signature *ast.FuncType, body *ast.BlockStmt) {
		if b := BenchmarkParameter(signature); b != "" && body != nil {
			insert(body.Lbrace+1, "assayHarness.See("+b+");")
			found = true
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch f := node.(type) {
		case *ast.FuncDecl:
			visit(f.Type, f.Body)
		case *ast.FuncLit:
			visit(f.Type, f.Body)
		}
		return true
	})
	return out.String() + text[copied:], found
}

// BenchmarkParameter returns the name of b in func(b *testing.B), and "" for any other signature.
func BenchmarkParameter(f *ast.FuncType) string {
	if f.Params.NumFields() != 1 || f.Results.NumFields() != 0 {
		return ""
	}
	b := f.Params.List[0]
	if len(b.Names) == 0 || b.Names[0].Name == "_" || types.ExprString(b.Type) != "*testing.B" {
		return ""
	}
	return b.Names[0].Name
}
