package propose

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/result"
)

// sizeVariable is how a command takes the size.
const sizeVariable = "ASSAY_SIZE"

// mayLackSize reports that the study would have the default sizes, and that each function which is given one ignores it.
func mayLackSize(d *exec.Draft, names *build.Names, p *result.Proposal) bool {
	onlyFixed := p.Generator == nil && len(p.Fixed) > 0
	if d.Study.SizesGiven || len(d.Study.Config.Axes) > 0 || onlyFixed || p.OfBenches() {
		return false
	}
	takes := func(code *result.Code, parameter int) bool {
		return code != nil && code.Lang != "" && code.Lang != result.Command && !names.Ignores(*code, parameter)
	}
	if p.Generator != nil {
		return !takes(p.Generator, 0)
	}
	// Without a generator the size is the input.
	for _, c := range p.Candidates {
		switch {
		case takes(c.Setup, 0):
			return false
		case c.Setup == nil && takes(&c.Code, 0):
			return false
		case c.Setup != nil && p.Argument == nil && takes(&c.Code, 1):
			return false
		}
	}
	return !takes(p.Argument, 0) && !slices.ContainsFunc(p.Metrics, func(m result.DeclaredMetric) bool { return takes(m.Code, 0) })
}

// namesSize reports whether the variable is in a command line, a source block or a file that the code depends on.
// Programs of this machine are not read, so that an audit elsewhere finds the same.
func (id *identity) namesSize() bool {
	study := id.job.Study
	declared, _ := json.Marshal(id.proposal) // it is the stage's output
	inFile := func(part exec.Part) bool {
		return part.Scope == exec.OnDisk && deps.Mentions(filepath.Join(study.Dir, part.Name), sizeVariable)
	}
	return bytes.Contains(declared, []byte(sizeVariable)) ||
		slices.ContainsFunc(study.Sources, func(s *doc.Source) bool { return strings.Contains(s.Code, sizeVariable) }) ||
		slices.ContainsFunc(id.key.Parts(), inFile)
}
