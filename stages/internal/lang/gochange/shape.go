package gochange

import (
	"go/scanner"
	"go/token"
	"path/filepath"
	"strings"

	"github.com/assay/assay/exec/cache"
)

// Shapes identifies the code of each top-level benchmark of a package, whatever it and its
// sub-benchmarks are called: without its own name, and without the text of its strings.
func (s *Side) Shapes(importPath string) (map[string]string, error) {
	shapes := map[string]string{}
	b := s.binary(importPath)
	if b == nil {
		return shapes, nil
	}
	for _, p := range b.local {
		for _, name := range p.GoFiles {
			if !strings.HasSuffix(name, "_test.go") {
				continue
			}
			f, err := s.file(filepath.Join(p.Dir, name))
			if err != nil {
				return nil, err
			}
			for _, d := range f.decls {
				if d.isBenchmark() {
					shapes[d.name] = d.shape()
				}
			}
		}
	}
	return shapes, nil
}

func (d *decl) shape() string {
	src := d.file.text(d.node.Pos(), d.node.End())
	var scan scanner.Scanner
	scan.Init(token.NewFileSet().AddFile("", -1, len(src)), src, nil, 0)
	var parts []string
	for _, tok, literal := scan.Scan(); tok != token.EOF; _, tok, literal = scan.Scan() {
		if tok == token.STRING || literal == d.name {
			literal = ""
		}
		if tok != token.SEMICOLON {
			parts = append(parts, tok.String()+literal)
		}
	}
	return string(cache.KeyOf(parts))
}
