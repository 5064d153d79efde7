package gochange

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/stages/internal/lang/gocode"
)

// A file is a parsed Go file.
type file struct {
	path   string
	src    []byte
	lines  *token.File
	syntax *ast.File
	decls  []*decl
	// imports has the paths of its imports by their names in it. Only "." and "_" can have several.
	imports map[string][]string
	// frame has what bears on more than one declaration: blank imports, and some directives.
	frame []string
	// renumbered says that a directive gives its lines other numbers.
	renumbered bool
}

func (f *file) isTest() bool { return strings.HasSuffix(f.path, "_test.go") }

// A decl is a function, a method, a type, a variable, or constants that depend on their order.
type decl struct {
	file           *file
	node           ast.Node
	keyword        token.Token
	name, receiver string
	// sum identifies its tokens, with the directives before it and the imports that it uses.
	sum, signature string
	// reachedBy has the names of which code must mention one to come to it.
	reachedBy, mentions []string
	startsUp            bool // it runs before any benchmark
}

func (d *decl) exported() bool { return token.IsExported(d.name) }

func (d *decl) isBenchmark() bool {
	return d.file.isTest() && d.hasBody() && d.receiver == "" && strings.HasPrefix(d.name, "Benchmark")
}

func (d *decl) hasBody() bool {
	f, ok := d.node.(*ast.FuncDecl)
	return ok && f.Body != nil
}

// file parses a file, once.
func (s *Side) file(name string) (f *file, err error) {
	if f = s.files[name]; f != nil {
		return f, nil
	}
	f = &file{path: name}
	if f.src, err = os.ReadFile(name); err != nil {
		return nil, err
	}
	set := token.NewFileSet()
	if f.syntax, err = parser.ParseFile(set, name, f.src, parser.ParseComments|parser.SkipObjectResolution); err != nil {
		return nil, err
	}
	f.lines = set.File(f.syntax.Pos())
	f.readDirectives()
	s.readImports(f)
	f.readDeclarations()
	s.files[name] = f
	return f, nil
}

func (f *file) readDirectives() {
	for _, group := range f.syntax.Comments {
		for _, c := range group.List {
			word, _, _ := strings.Cut(c.Text[2:], " ")
			switch {
			case word == "line":
				f.renumbered = true
			case word == "go:linkname" || word == "go:debug" || strings.HasPrefix(word, "go:cgo_"):
				f.frame = append(f.frame, c.Text)
			}
		}
	}
}

func (s *Side) readImports(f *file) {
	f.imports = map[string][]string{}
	for _, spec := range f.syntax.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		name := path.Base(importPath)
		if spec.Name != nil {
			name = spec.Name.Name
		} else if p := s.packages[importPath]; p != nil {
			name = p.Name
		}
		if name == "_" {
			f.frame = append(f.frame, importPath)
		}
		f.imports[name] = append(f.imports[name], importPath)
	}
}

// imported returns the paths of the imports that have some names in the file.
func (f *file) imported(names ...string) (paths []string) {
	for _, name := range names {
		paths = append(paths, f.imports[name]...)
	}
	return paths
}

func (f *file) text(from, to token.Pos) []byte { return f.src[f.lines.Offset(from):f.lines.Offset(to)] }

func (f *file) readDeclarations() {
	// A build constraint can set the version of the language.
	context := fmt.Sprint(f.syntax.GoVersion, f.imported("."))
	from := f.syntax.Name.End()
	add := func(d *decl, keyword token.Token) {
		d.file, d.keyword, d.mentions = f, keyword, identifiers(d.node)
		// The semicolon after the declaration before is no part of this one.
		own := strings.TrimLeft(string(f.text(from, d.node.End())), "; \t\r\n")
		d.sum = keyword.String() + context + gocode.SumTokens([]byte(own)) + fmt.Sprint(f.imported(d.mentions...))
		if d.receiver != "" {
			fn := d.node.(*ast.FuncDecl)
			d.signature = types.ExprString(fn.Recv.List[0].Type) + types.ExprString(fn.Type) + fmt.Sprint(f.imported(identifiers(fn.Type)...))
		}
		f.decls, from = append(f.decls, d), d.node.End()
	}
	for _, node := range f.syntax.Decls {
		switch n := node.(type) {
		case *ast.FuncDecl:
			add(function(n), token.FUNC)
		case *ast.GenDecl:
			for _, d := range general(n) {
				add(d, n.Tok)
			}
		}
		from = node.End()
	}
}

func function(n *ast.FuncDecl) *decl {
	d := &decl{node: n, name: n.Name.Name, reachedBy: []string{n.Name.Name}}
	if n.Recv == nil || len(n.Recv.List) == 0 {
		d.startsUp = d.name == "init" || d.name == "TestMain"
		return d
	}
	d.receiver = root(n.Recv.List[0].Type)
	// Any code that gets a value can call its exported methods, by an interface or by reflection.
	if d.exported() {
		d.reachedBy = []string{d.receiver}
	}
	return d
}

func general(n *ast.GenDecl) (all []*decl) {
	ordered := n.Tok == token.CONST && (slices.Contains(identifiers(n), "iota") ||
		slices.ContainsFunc(n.Specs, func(s ast.Spec) bool { return len(s.(*ast.ValueSpec).Values) == 0 }))
	for _, spec := range n.Specs {
		d := &decl{node: spec}
		switch s := spec.(type) {
		case *ast.ImportSpec:
			continue
		case *ast.TypeSpec:
			d.reachedBy = []string{s.Name.Name}
			if s.Assign.IsValid() { // methods may be declared on an alias
				d.reachedBy = append(d.reachedBy, root(s.Type))
			}
		case *ast.ValueSpec:
			for _, name := range s.Names {
				d.reachedBy = append(d.reachedBy, name.Name)
			}
			d.startsUp = n.Tok == token.VAR && slices.ContainsFunc(s.Values, calls)
		}
		d.name = d.reachedBy[0]
		if ordered && len(all) > 0 {
			all[0].reachedBy = append(all[0].reachedBy, d.reachedBy...)
			continue
		}
		if ordered {
			d.node = n
		}
		all = append(all, d)
	}
	return all
}

// calls reports whether computing a value may run code that has effects.
func calls(value ast.Expr) (found bool) {
	ast.Inspect(value, func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok {
			_, converts := call.Fun.(*ast.ArrayType)
			typedNil := len(call.Args) == 1 && types.ExprString(call.Args[0]) == "nil" && strings.HasPrefix(types.ExprString(call.Fun), "(*")
			found = found || !converts && !typedNil && types.ExprString(call.Fun) != "errors.New"
		}
		_, later := node.(*ast.FuncLit)
		return !found && !later
	})
	return found
}

// identifiers returns each name in some code once, in order.
func identifiers(node ast.Node) (names []string) {
	for n := range ast.Preorder(node) {
		if id, ok := n.(*ast.Ident); ok && id.Name != "_" {
			names = append(names, id.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// root returns the name that an expression such as *a.b[i] starts from, or "".
func root(x ast.Expr) string {
	switch x := x.(type) {
	case *ast.Ident:
		return x.Name
	case *ast.StarExpr:
		return root(x.X)
	case *ast.ParenExpr:
		return root(x.X)
	case *ast.UnaryExpr:
		return root(x.X)
	case *ast.SelectorExpr:
		return root(x.X)
	case *ast.IndexExpr:
		return root(x.X)
	case *ast.IndexListExpr:
		return root(x.X)
	case *ast.SliceExpr:
		return root(x.X)
	}
	return ""
}
