package worker

import (
	"errors"
	"fmt"
	"slices"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/lang/languages"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// CheckSignatures returns a fault for each function of the site that does not fit its role.
func (p *Pool) CheckSignatures() error {
	var faults doc.Faults
	for language, req := range p.signatures {
		w, err := p.sharedWorker(language, 0)
		if err != nil {
			return err
		}
		if argument := p.site.Proposal.Argument; argument != nil && argument.Lang == language {
			req.Argument = argument.Text
		}
		_, err = w.Ask(w.placed(req, input.AnyCombination(p.site.Job.Step.Config)))
		switch fault, ok := errors.AsType[doc.Fault](err); {
		case !ok && err != nil:
			return fmt.Errorf("the study's code failed as it was loaded: %s", p.site.Locate(err))
		case ok && !slices.Contains(faults, fault):
			faults = append(faults, fault)
		}
	}
	return faults.Err()
}

// signatures yields a language and a request for each function to be checked.
// A compiler has checked its own candidates.
func (p *Pool) signatures(yield func(string, protocol.Request) bool) {
	for _, use := range p.site.Uses() {
		if use.Code.Lang != result.Command && use.Role != protocol.Step && !yield(use.Code.Lang, protocol.Request{Op: "fits", Func: use.Code.Text, Role: use.Role}) {
			return
		}
	}
	for _, c := range p.site.Proposal.Candidates {
		req := about(c)
		req.Op, req.Role = "fits", protocol.Candidate
		if c.Code.Lang != "" && c.Code.Lang != result.Command && !languages.Can(c.Code.Lang).Compiled && c.Code.Packages() == "" && !yield(c.Code.Lang, req) {
			return
		}
		for _, step := range []*result.Code{c.Prepare, c.Teardown} {
			if step != nil && step.Lang != result.Command && !yield(step.Lang, protocol.Request{Op: "fits", Func: step.Text, Role: protocol.Step, Setup: req.Setup}) {
				return
			}
		}
	}
}
