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
)

// announce adds to an overlay the test files whose benchmarks are to show their testing.B to
// the harness, which can then read their exact counts of allocations. Every line keeps its number.
func (t *Tests) announce(overlay map[string]string) error {
	for _, name := range slices.Concat(t.TestGoFiles, t.XTestGoFiles) {
		text, err := os.ReadFile(filepath.Join(t.Dir, name))
		if err != nil {
			return err
		}
		if changed, ok := announcing(string(text), t.ImportPath+"/assaybench"); ok {
			overlay[name] = changed
		}
	}
	return nil
}

// announcing returns a file in which each benchmark's function first calls the harness, if it has any.
func announcing(text, harness string) (string, bool) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", text, parser.SkipObjectResolution)
	if err != nil || !slices.ContainsFunc(file.Imports, func(i *ast.ImportSpec) bool { return i.Name == nil && i.Path.Value == `"testing"` }) {
		return "", false // the compiler reports a fault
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
		if b := benchmarkParameter(signature); b != "" && body != nil {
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

// benchmarkParameter returns the name of b in func(b *testing.B), and "" for any other signature.
func benchmarkParameter(f *ast.FuncType) string {
	if f.Params.NumFields() != 1 || f.Results.NumFields() != 0 {
		return ""
	}
	b := f.Params.List[0]
	if len(b.Names) == 0 || b.Names[0].Name == "_" || types.ExprString(b.Type) != "*testing.B" {
		return ""
	}
	return b.Names[0].Name
}
