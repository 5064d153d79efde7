package gocode

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/doc"
)

// A TestFile is what joins a study's code in one file for "go test".
type TestFile struct {
	Head    string // comments and the package clause
	Library []fs.FS
	// Tests is a Go file of the library's package, and only what it reaches of
	// the library is kept. Its functions keep their names.
	Tests string
	// Register is the library's function that gets each of Funcs, after its name.
	Register string
	Funcs    []string
}

// libraryPrefix keeps the library's names apart from the study's.
const libraryPrefix = "assay_"

// A merger puts many files into one, under one set of imports.
type merger struct {
	taken   map[string]string // what each top-level name is: an import's path, or "" for a declaration
	imports map[string]bool   // their lines
	body    strings.Builder
}

// Merge returns the package and the tests as the text of one file.
func (p *Package) Merge(t TestFile) ([]byte, error) {
	if slices.Contains(slices.Collect(maps.Values(p.imports)), "C") {
		return nil, errors.New("go test does not allow cgo in a test file; move that code into a package and import it")
	}
	library, err := parseLibrary(t)
	if err != nil {
		return nil, err
	}
	m := &merger{taken: map[string]string{}, imports: map[string]bool{}}
	own := map[string]string{}
	for ident := range p.named {
		m.taken[ident] = ""
		if types.Universe.Lookup(ident) != nil || looksLikeTest(ident) {
			own[ident] = "study_" + ident
		}
	}
	for _, f := range p.files {
		m.add(f, f.syntax.Decls, own)
	}
	m.body.WriteString("\n// What follows is Assay's, and runs the checks.\n\nfunc init() {\n")
	for _, text := range t.Funcs {
		fmt.Fprintf(&m.body, "%s%s(%q, %s)\n", libraryPrefix, t.Register, text, m.expression(p, text, own))
	}
	m.body.WriteString("}\n")
	m.addLibrary(library, t.Register)
	return format.Source(fmt.Appendf(nil, "%s\n\nimport (\n%s\n)\n%s", t.Head, strings.Join(slices.Sorted(maps.Keys(m.imports)), "\n"), &m.body))
}

func looksLikeTest(ident string) bool {
	return slices.ContainsFunc([]string{"Test", "Fuzz", "Benchmark", "Example"}, func(prefix string) bool { return strings.HasPrefix(ident, prefix) })
}

// parseLibrary returns the tests as its first file.
func parseLibrary(t TestFile) (*Package, error) {
	texts := []string{t.Tests}
	for _, files := range t.Library {
		byName := embedded(files)
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			texts = append(texts, byName[name])
		}
	}
	library, _ := Parse(new(doc.Study))
	for _, text := range texts {
		syntax, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		library.add(&file{text: text, syntax: syntax})
	}
	return library, nil
}

func (m *merger) addLibrary(library *Package, register string) {
	library.always = nil
	reached, _ := library.reach(append(identifiers(library.files[0].syntax), register))
	names := map[string]string{}
	for ident := range library.named {
		if !looksLikeTest(ident) && ident != "_" {
			names[ident] = libraryPrefix + ident
		}
	}
	for _, f := range library.files {
		m.add(f, slices.DeleteFunc(slices.Clone(f.syntax.Decls), func(node ast.Decl) bool {
			return !slices.ContainsFunc(reached, func(d *decl) bool { return d.node == node })
		}), names)
	}
}

func (m *merger) expression(p *Package, text string, names map[string]string) string {
	n, _ := p.split(text)
	if n.importPath != "" {
		return m.use(localName(new(ast.ImportSpec), n.importPath), n.importPath, true) + "." + n.ident + n.typeArgs
	}
	return cmp.Or(names[n.ident], n.ident) + n.typeArgs
}

// use imports a package under the wanted name or, if that is taken, a like one.
func (m *merger) use(want, importPath string, explicit bool) string {
	if !token.IsIdentifier(want) {
		want = "imported"
	}
	local := want
	for i := 2; ; i++ {
		if other, taken := m.taken[local]; !taken {
			break
		} else if other == importPath {
			return local
		}
		local = want + strconv.Itoa(i)
	}
	m.taken[local] = importPath
	if local != want || explicit {
		m.imports[local+" "+strconv.Quote(importPath)] = true
	} else {
		m.imports[strconv.Quote(importPath)] = true
	}
	return local
}

// add copies declarations of a file, with new names for some, and their imports.
func (m *merger) add(f *file, decls []ast.Decl, names map[string]string) {
	selectors := map[string][]*ast.SelectorExpr{}
	for _, d := range decls {
		for _, s := range nodes[*ast.SelectorExpr](d) {
			if x, ok := s.X.(*ast.Ident); ok {
				selectors[x.Name] = append(selectors[x.Name], s)
			}
		}
	}
	settled := map[*ast.Ident]string{}
	for _, ident := range members(f.syntax) {
		if f.source == nil && ident.IsExported() { // even if the library declares that name too
			settled[ident] = ident.Name
		}
	}
	for _, spec := range f.syntax.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value)
		local := localName(spec, importPath)
		switch {
		case spec.Name != nil && spec.Name.Name != local:
			m.imports[spec.Name.Name+" "+spec.Path.Value] = true
		case len(selectors[local]) > 0:
			as := m.use(local, importPath, spec.Name != nil)
			for _, s := range selectors[local] {
				settled[s.X.(*ast.Ident)], settled[s.Sel] = as, s.Sel.Name
			}
		case f.source != nil && !token.IsIdentifier(local): // its name cannot be told from its path
			m.imports[spec.Path.Value] = true
		}
	}
	for _, d := range decls {
		if g, ok := d.(*ast.GenDecl); !ok || g.Tok != token.IMPORT {
			m.write(f, d, func(ident *ast.Ident) string { return cmp.Or(settled[ident], names[ident.Name]) })
		}
	}
}

// members lists the names of fields and methods in selectors, struct types and literals.
func members(f *ast.File) (idents []*ast.Ident) {
	for node := range ast.Preorder(f) {
		switch n := node.(type) {
		case *ast.SelectorExpr:
			idents = append(idents, n.Sel)
		case *ast.KeyValueExpr:
			if key, ok := n.Key.(*ast.Ident); ok {
				idents = append(idents, key)
			}
		case *ast.StructType:
			for _, field := range n.Fields.List {
				idents = append(idents, field.Names...)
			}
		}
	}
	return idents
}

func (m *merger) write(f *file, d ast.Decl, rename func(*ast.Ident) string) {
	offset := func(pos token.Pos) int { return int(pos - f.syntax.FileStart) }
	at := offset(d.Pos())
	m.body.WriteString("\n")
	for comment := range strings.Lines(directives(f.text[:at])) {
		if f.source != nil && !strings.HasPrefix(comment, "//line ") {
			m.body.WriteString(comment)
		}
	}
	idents := nodes[*ast.Ident](d)
	slices.SortFunc(idents, func(a, b *ast.Ident) int { return int(a.Pos() - b.Pos()) })
	for _, ident := range idents {
		if name := rename(ident); name != "" {
			m.body.WriteString(f.text[at:offset(ident.Pos())] + name)
			at = offset(ident.End())
		}
	}
	m.body.WriteString(f.text[at:offset(d.End())] + "\n")
}
