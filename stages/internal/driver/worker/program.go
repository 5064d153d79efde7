package worker

import (
	"slices"

	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/lang"
	"github.com/assay/assay/stages/internal/lang/languages"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// A Program is a candidate that is a function.
type Program struct {
	c      result.Candidate
	can    lang.Abilities
	pool   *Pool
	site   *build.Site
	decode driver.Decoder // nil if it has none
}

// Program returns a candidate of the pool's site.
func (p *Pool) Program(c result.Candidate, decode driver.Decoder) *Program {
	return &Program{c: c, can: languages.Can(c.Code.Lang), pool: p, site: p.site, decode: decode}
}

// A running is a program in a worker of its own, which holds its latest answer.
type running struct {
	*Program
	worker *process
}

// Answer decodes in the function's own worker, if that speaks the decoder's language.
func (r *running) Answer() (*driver.Answer, error) {
	in := r.worker.answered()
	if in.ExpectsError() {
		return driver.Refusal(), nil
	}
	if r.c.Decode != nil && r.c.Decode.Lang == r.c.Code.Lang {
		return decodeIn(r.worker, *r.c.Decode)
	}
	a, err := fetch(r.worker, r.c.Name)
	if err != nil || r.c.Decode == nil {
		return a, err
	}
	a.Holder = nil
	return r.decode(in, a)
}

func (r *running) Digest() (*protocol.Digest, error) {
	if !r.can.Digests || r.c.Decode != nil || r.worker.input.ExpectsError() {
		return nil, nil
	}
	rep, err := r.worker.Ask(protocol.Request{Op: "digest"})
	return rep.Digest, err
}

// Kept is nil in another variant than the work tree, whose worker lacks the metrics' functions.
func (r *running) Kept(readers []string) *driver.Answer {
	foreign := func(language string) bool { return language != r.c.Code.Lang }
	if !r.site.IsTree() || r.c.Decode != nil || slices.ContainsFunc(readers, foreign) {
		return nil
	}
	return &driver.Answer{Holder: r.worker}
}

func (r *running) Close() { r.worker.close() }

// KeepsState reports that the function has a set-up, or a server.
func (p *Program) KeepsState() bool { return p.c.Setup != nil || p.c.Server != nil }
