package gocode

import (
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strings"
)

// A name is a function as a study spells it: "Sort", "Sort[int]",
// "sorts.Quick" after an import, or "example.com/m/sorts.Quick".
type name struct {
	importPath string // "" for the study's own
	ident      string
	typeArgs   string // with their brackets
}

func (p *Package) split(text string) (n name, ok bool) {
	if i := strings.IndexByte(text, '['); i >= 0 {
		text, n.typeArgs = text[:i], text[i:]
	}
	dot := strings.LastIndexByte(text, '.')
	n.ident = text[dot+1:]
	if !token.IsIdentifier(n.ident) {
		return n, false
	}
	if dot < 0 {
		return n, len(p.named[n.ident]) > 0
	}
	if n.importPath, ok = p.imports[text[:dot]]; !ok {
		n.importPath = text[:dot]
	}
	return n, n.importPath != "" && token.IsExported(n.ident)
}

// Declares reports whether a block declares the name, or imports its package.
func (p *Package) Declares(text string) bool {
	n, ok := p.split(text)
	return ok && (n.importPath == "" || strings.Contains(n.importPath, "/") || p.imports[n.importPath] != "")
}

// CouldImport reports whether the name reads as a function of some package,
// which only the compiler can confirm.
func (p *Package) CouldImport(text string) bool {
	n, ok := p.split(text)
	return ok && n.importPath != ""
}

// Functions lists the functions that the blocks declare, generic ones aside.
func (p *Package) Functions() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.named)), func(ident string) bool {
		f := p.function(ident)
		return f == nil || f.Type.TypeParams != nil || ident == "init" || ident == "main" || ident == "_"
	})
}

func (p *Package) function(ident string) *ast.FuncDecl {
	for _, d := range p.named[ident] {
		if f, ok := d.node.(*ast.FuncDecl); ok && f.Recv == nil {
			return f
		}
	}
	return nil
}

// Results says how many values a function returns, if its declaration is in
// the study to be read.
func (p *Package) Results(text string) (count int, known bool) {
	if n, ok := p.split(text); ok && n.importPath == "" {
		if f := p.function(n.ident); f != nil {
			return f.Type.Results.NumFields(), true
		}
	}
	return 0, false
}

// Parameters says how many arguments a function of the study takes. It is 0 for any other.
func (p *Package) Parameters(text string) int {
	if n, ok := p.split(text); ok && n.importPath == "" {
		if f := p.function(n.ident); f != nil {
			return f.Type.Params.NumFields()
		}
	}
	return 0
}

// Ignores reports that a function of the study never uses its parameter at a position.
func (p *Package) Ignores(text string, parameter int) bool {
	n, ok := p.split(text)
	if !ok || n.importPath != "" {
		return false
	}
	f := p.function(n.ident)
	if f == nil || f.Body == nil || parameter >= f.Type.Params.NumFields() {
		return false
	}
	var names []string
	for _, field := range f.Type.Params.List {
		for _, name := range field.Names {
			names = append(names, name.Name)
		}
	}
	return names == nil || names[parameter] == "_" || !slices.Contains(identifiers(f.Body), names[parameter])
}
