package gocode

import (
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"
)

// A Harness is the code that turns a study's package into a program.
type Harness struct {
	// Package is a package of its own, made of Files, whose Serve is the program. The
	// bindings know it as "assayHarness". It may import only the standard library.
	Package  string
	Files    fs.FS
	Bindings []Binding
}

// A Binding is code of package main that ties one function to the harness.
type Binding struct {
	Func string // as the study spells it
	// Code returns declarations, given an expression for the function.
	Code func(expr string) string
	// Hint says what to write if that code does not compile.
	Hint string
}

// folderName is the folder, beside the study, in which the compiler is made to
// see the package. It exists only in an overlay, so the module is not touched,
// and the code may import the module's internal packages.
const folderName = "assay_study"

const bindPrefix = "assay-bind-"

// sources returns the program's files by their path within its folder.
func (p *Package) sources(h Harness, importPath string) map[string]string {
	// The constraint gives our files the language that they need in an older module.
	const modern = "//go:build go1.22\n\n"
	files := map[string]string{}
	for name, text := range embedded(h.Files) {
		files[path.Join(h.Package, name)] = modern + text
	}

	var imports, body strings.Builder
	fmt.Fprintf(&imports, "import assayHarness %q\n", path.Join(importPath, h.Package))
	uses := map[string]string{} // an expression that uses each imported package
	for i, b := range h.Bindings {
		n, _ := p.split(b.Func)
		expr, at := n.ident+n.typeArgs, fmt.Sprintf("//line /%s%d:1\n", bindPrefix, i)
		if n.importPath != "" {
			uses[n.importPath] = expr
			fmt.Fprintf(&imports, "%simport assayImport%d %q\n", at, i, n.importPath)
			expr = fmt.Sprintf("assayImport%d.%s", i, expr)
		}
		fmt.Fprintf(&body, "%s%s\n", at, b.Code(expr))
	}
	files["main.go"] = fmt.Sprintf("%spackage main\n%sfunc main() { assayHarness.Serve() }\n%s", modern, &imports, &body)

	for i, f := range p.files {
		var text strings.Builder
		text.WriteString(f.text)
		for _, spec := range f.syntax.Imports { // an import may be there only for func = "pkg.Name"
			importPath, _ := strconv.Unquote(spec.Path.Value)
			if local := localName(spec, importPath); uses[importPath] != "" && (spec.Name == nil || spec.Name.Name == local) {
				fmt.Fprintf(&text, "var _ = %s.%s\n", local, uses[importPath])
			}
		}
		files[fmt.Sprintf("source%03d.go", i)] = text.String()
	}
	return files
}

// embedded returns the texts of files within Assay, which can always be read, by name.
func embedded(files fs.FS) map[string]string {
	texts := map[string]string{}
	entries, _ := fs.ReadDir(files, ".")
	for _, entry := range entries {
		data, _ := fs.ReadFile(files, entry.Name())
		texts[entry.Name()] = string(data)
	}
	return texts
}
