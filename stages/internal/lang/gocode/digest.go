package gocode

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"go/scanner"
	"go/token"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
)

// Digest identifies the code that a function can reach, and adds the files and
// modules among it to the key. Comments and layout do not count.
//
// Reach is judged by names alone, which errs on the safe side: it takes in every
// declaration whose name appears, every method of such a type, and whatever runs
// at start-up.
func (p *Package) Digest(job *exec.Job, text string, key *exec.Key) (string, error) {
	n, _ := p.split(text)
	decls, mentioned := p.reach(append(strings.FieldsFunc(n.typeArgs, notInName), n.ident))

	parts := []string{text}
	for _, d := range decls {
		parts = append(parts, d.digest())
	}
	data := new(exec.Key)
	p.addData(decls, data)
	imports := p.used(mentioned)
	if n.importPath != "" {
		imports = append(imports, n.importPath)
	}
	parts = append(parts, imports...)
	modules, err := modulesOf(job)
	if err != nil {
		return "", err
	}
	if err := modules.add(imports, data); err != nil {
		return "", err
	}
	for _, f := range p.files {
		if slices.Contains(imports, "C") { // its code is in comments
			parts = append(parts, f.source.Code)
		}
	}
	key.Merge(data)
	return string(cache.KeyOf(append(parts, string(data.Sum())))), nil
}

func notInName(r rune) bool { return !token.IsIdentifier("_" + string(r)) }

func (p *Package) reach(roots []string) (decls []*decl, mentioned map[string]bool) {
	mentioned = map[string]bool{}
	seen := map[*decl]bool{}
	var visit func(ds []*decl)
	mention := func(idents []string) {
		for _, ident := range idents {
			if !mentioned[ident] {
				mentioned[ident] = true
				visit(p.named[ident])
			}
		}
	}
	visit = func(ds []*decl) {
		for _, d := range ds {
			if !seen[d] {
				seen[d] = true
				decls = append(decls, d)
				mention(identifiers(d.node))
			}
		}
	}
	visit(p.always)
	mention(roots)
	return decls, mentioned
}

// used lists the imports that the code depends on. One outside the standard
// library counts unless its guessed name is in use elsewhere in the study,
// since otherwise the guess was wrong or it is imported for its effects.
func (p *Package) used(mentioned map[string]bool) []string {
	paths := map[string]bool{}
	for _, f := range p.files {
		for _, spec := range f.syntax.Imports {
			importPath, _ := strconv.Unquote(spec.Path.Value)
			local := localName(spec, importPath)
			bare := spec.Name != nil && spec.Name.Name != local
			if mentioned[local] || bare || !slices.Contains(f.names(), local) {
				paths[importPath] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(paths))
}

// SumTokens hashes Go source without its layout, and without the comments
// that the compiler does not read.
func SumTokens(src []byte) string {
	h := sha256.New()
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(src)), src, nil, scanner.ScanComments)
	separator := "" // held back, since layout decides whether one stands before a closing bracket
	for {
		_, tok, literal := s.Scan()
		switch {
		case tok == token.EOF:
			return hex.EncodeToString(h.Sum(nil))
		case tok == token.SEMICOLON || tok == token.COMMA:
			separator += tok.String()
			continue
		case tok == token.RBRACE || tok == token.RPAREN:
			separator = ""
		case tok == token.COMMENT && !strings.HasPrefix(literal, "//go:"):
			continue
		}
		fmt.Fprintf(h, "%s%s %d %s", separator, tok, len(literal), literal)
		separator = ""
	}
}
