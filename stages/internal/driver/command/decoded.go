package command

import (
	"os"
	"slices"

	"github.com/assay/assay/exec/proc"
)

// This file keeps a decode from passing off what a rival has left as its own candidate's answer.

// namedByDecode lists the files that the candidate's decode names.
func (p *Program) namedByDecode() []string {
	if p.c.Decode == nil || p.c.Decode.Line() == "" {
		return nil
	}
	return p.site.Named(p.c.Decode.Line())
}

// notingProducts makes an untimed run of a candidate that has a decode, and notes the files that it made.
func (p *Program) notingProducts(spec proc.Spec, run func(proc.Spec) error) error {
	if len(p.namedByDecode()) == 0 {
		return run(spec)
	}
	_, products, err := p.collect(spec, run)
	p.edits().newlyShared(p.c.Name, products)
	return err
}

// emptyForDecode empties the files that the decode names and that a rival has made, so that only this
// candidate's run can fill them. As in collecting, restore puts back those that the run leaves empty.
func (p *Program) emptyForDecode() (restore func()) {
	emptied := map[string][]byte{}
	for _, path := range p.namedByDecode() {
		if !p.edits().madeByRival(p.c.Name, path) {
			continue
		}
		if data, err := os.ReadFile(path); err == nil && os.Truncate(path, 0) == nil {
			emptied[path] = data
		}
	}
	return func() {
		for path, data := range emptied {
			refill(path, data)
		}
	}
}

func (e *edits) madeByRival(candidate, path string) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.ContainsFunc(e.makers[path], func(maker string) bool { return maker != candidate })
}
