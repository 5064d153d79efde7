// Package gocode treats a study's "go source" blocks as one package: it finds
// what they depend on without starting the toolchain, and builds them with a
// harness into a program.
//
// A function's digest is the same on any machine, and ignores comments and layout.
package gocode

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"strconv"
	"strings"
	"sync"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
)

// A Package is the Go code of a study. A block with file= is no part of it.
type Package struct {
	study   *doc.Study
	files   []*file
	named   map[string][]*decl // by the name that each declares; a method under its type's
	always  []*decl            // what runs at start-up, whoever is called
	imports map[string]string  // path by local name
}

type file struct {
	source *doc.Source
	text   string // as compiled: package main, under the block's SourceName
	syntax *ast.File
	names  func() []string // every identifier in it
}

// A decl is one top-level declaration.
type decl struct {
	node   ast.Decl
	digest func() string
}

// Of returns the study's package, parsed once for the run.
func Of(job *exec.Job) (*Package, error) {
	return exec.Shared(job, "go package", func() (*Package, error) {
		p, faults := Parse(job.Study)
		return p, faults.Err()
	})
}

// Parse reads the study's Go blocks. With faults, it holds what could be read.
func Parse(study *doc.Study) (*Package, doc.Faults) {
	p := &Package{study: study, named: map[string][]*decl{}, imports: map[string]string{}}
	var faults doc.Faults
	for _, source := range study.Sources {
		if source.Lang != "go" || source.File != "" {
			continue
		}
		set := token.NewFileSet()
		f := &file{source: source, text: asMain(source.Code, study.SourceName(source))}
		var err error
		f.syntax, err = parser.ParseFile(set, "", f.text, parser.SkipObjectResolution)
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			list.RemoveMultiples()
			for _, e := range list[:min(len(list), 3)] {
				faults = append(faults, doc.Fault{File: study.Path, Line: source.Line + e.Pos.Line, Message: e.Msg})
			}
		}
		p.add(f)
	}
	return p, faults
}

// asMain puts code in package main, whatever package it names, and keeps every
// line's number.
func asMain(code, name string) string {
	var s scanner.Scanner
	f := token.NewFileSet().AddFile("", -1, len(code))
	s.Init(f, []byte(code), nil, 0)
	if start, first, _ := s.Scan(); first == token.PACKAGE {
		if at, second, own := s.Scan(); second == token.IDENT {
			from, to := f.Offset(start), f.Offset(at)+len(own)
			code = code[:from] + strings.Repeat("\n", strings.Count(code[from:to], "\n")) + strings.TrimPrefix(code[to:], ";")
		}
	}
	return fmt.Sprintf("package main\n//line /%s:1\n%s\n", name, code)
}

func (p *Package) add(f *file) {
	p.files = append(p.files, f)
	f.names = sync.OnceValue(func() []string { return identifiers(f.syntax) })
	for _, spec := range f.syntax.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value)
		p.imports[localName(spec, importPath)] = importPath
	}
	for _, node := range f.syntax.Decls {
		start, end := int(node.Pos()-f.syntax.FileStart), int(node.End()-f.syntax.FileStart)
		if start < 0 || end > len(f.text) || start > end {
			continue // after a syntax error
		}
		text := directives(f.text[:start]) + f.text[start:end]
		d := &decl{node, sync.OnceValue(func() string { return SumTokens([]byte(text)) })}
		for _, name := range declared(node) {
			p.named[name] = append(p.named[name], d)
		}
		if runsAtStart(node) {
			p.always = append(p.always, d)
		}
	}
}

// directives returns the comment lines at the end of text, where a directive
// such as go:noinline stands.
func directives(text string) string {
	start := len(text)
	for start > 0 {
		line := strings.LastIndexByte(text[:start-1], '\n') + 1
		if !strings.HasPrefix(text[line:], "//") {
			break
		}
		start = line
	}
	return text[start:]
}

// localName guesses the name of an imported package from its path.
func localName(spec *ast.ImportSpec, importPath string) string {
	if spec.Name != nil && spec.Name.Name != "_" && spec.Name.Name != "." {
		return spec.Name.Name
	}
	name := path.Base(importPath)
	if version, ok := strings.CutPrefix(name, "v"); ok && version != "" && strings.Trim(version, "0123456789") == "" {
		name = path.Base(path.Dir(importPath))
	}
	return name
}

func declared(node ast.Decl) []string {
	var names []string
	switch d := node.(type) {
	case *ast.FuncDecl:
		if d.Recv == nil || len(d.Recv.List) == 0 {
			return []string{d.Name.Name}
		}
		names = identifiers(d.Recv.List[0].Type)
		return names[:min(1, len(names))]
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			switch s := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, s.Name.Name)
			case *ast.ValueSpec:
				for _, name := range s.Names {
					names = append(names, name.Name)
				}
			}
		}
	}
	return names
}

func runsAtStart(node ast.Decl) bool {
	if f, ok := node.(*ast.FuncDecl); ok {
		return f.Recv == nil && f.Name.Name == "init"
	}
	d, ok := node.(*ast.GenDecl)
	return ok && d.Tok == token.VAR && len(nodes[*ast.CallExpr](d)) > 0
}

func nodes[N ast.Node](root ast.Node) []N {
	var found []N
	for node := range ast.Preorder(root) {
		if n, ok := node.(N); ok {
			found = append(found, n)
		}
	}
	return found
}

func identifiers(root ast.Node) []string {
	var names []string
	for _, ident := range nodes[*ast.Ident](root) {
		names = append(names, ident.Name)
	}
	return names
}
