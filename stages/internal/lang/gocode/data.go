package gocode

import (
	"go/ast"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
)

// addData adds the files that the code names by a constant path relative to the
// study, apart from those that it writes.
func (p *Package) addData(decls []*decl, key *exec.Key) {
	paths := pathReader{p, map[string]string{}}
	named, written := map[string]bool{}, map[string]bool{filepath.Base(p.study.Path): true}
	for _, d := range decls {
		for _, expr := range nodes[ast.Expr](d.node) {
			named[filepath.Clean(paths.text(expr))] = true
			if call, ok := expr.(*ast.CallExpr); ok && writes(call) {
				written[filepath.Clean(paths.text(call.Args[0]))] = true
			}
		}
	}
	for path := range named {
		if written[path] || filepath.IsAbs(path) {
			continue
		}
		full := filepath.Join(p.study.Dir, path)
		if info, err := os.Stat(full); err == nil && info.Mode().IsRegular() {
			sum, _ := cache.SumFile(full) // the code will meet the error itself
			key.Add(exec.OnDisk, filepath.ToSlash(path), sum)
		}
	}
}

// callee returns "os.Create" for such a call, and "" for one of another form.
func callee(call *ast.CallExpr) string {
	if s, ok := call.Fun.(*ast.SelectorExpr); ok && len(call.Args) > 0 {
		if x, ok := s.X.(*ast.Ident); ok {
			return x.Name + "." + s.Sel.Name
		}
	}
	return ""
}

// writes reports whether a call writes to the file that it names first, without
// reading it.
func writes(call *ast.CallExpr) bool {
	name := callee(call)
	return name == "os.Create" || name == "os.WriteFile" || name == "os.OpenFile" && slices.Contains(identifiers(call), "O_WRONLY")
}

// A pathReader works out strings made of literals, top-level names, + and Join.
type pathReader struct {
	*Package
	values map[string]string // by name
}

// longestPath stops the work on a string that can be no path.
const longestPath = 4096

// text returns "" for what it cannot work out.
func (r pathReader) text(expr ast.Expr) string {
	switch e := ast.Unparen(expr).(type) {
	case *ast.BasicLit:
		if text, _ := strconv.Unquote(e.Value); e.Kind == token.STRING && len(text) <= longestPath {
			return text
		}
	case *ast.Ident:
		return r.value(e.Name)
	case *ast.BinaryExpr:
		if e.Op == token.ADD {
			return r.join("", e.X, e.Y)
		}
	case *ast.CallExpr:
		if name := callee(e); name == "filepath.Join" || name == "path.Join" {
			return r.join("/", e.Args...)
		}
	}
	return ""
}

func (r pathReader) join(separator string, parts ...ast.Expr) (text string) {
	for i, part := range slices.Backward(parts) {
		own := r.text(part)
		if own == "" || len(text) > longestPath {
			return ""
		}
		if text = own + text; i > 0 {
			text = separator + text
		}
	}
	return text
}

func (r pathReader) value(name string) string {
	if _, known := r.values[name]; known {
		return r.values[name]
	}
	r.values[name] = "" // in case it refers to itself
	for _, d := range r.named[name] {
		if _, ok := d.node.(*ast.GenDecl); !ok {
			continue
		}
		for _, spec := range nodes[*ast.ValueSpec](d.node) {
			if i := slices.IndexFunc(spec.Names, func(n *ast.Ident) bool { return n.Name == name }); i >= 0 && i < len(spec.Values) {
				r.values[name] = r.text(spec.Values[i])
			}
		}
	}
	return r.values[name]
}
