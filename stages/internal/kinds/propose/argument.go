package propose

import (
	"fmt"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/result"
)

type writtenArgument struct {
	Func   string `toml:"func,short"`
	Worker string `toml:"worker"`
}

// check returns the function that draws arguments. It runs in each candidate's own
// process, between the timed batches, so all must be functions of its language.
func (w writtenArgument) check(d *exec.Draft, names *build.Names, s *Settings) *result.Code {
	if w.Func == "" {
		d.Fault("argument", `argument names the function that draws one; write argument = "Name"`)
		return nil
	}
	for i, f := range s.proposal.Fixed {
		if f.Expected != nil || f.ExpectError {
			d.Fault(fmt.Sprintf("case[%d]", i), "with an argument, each call on a case has another answer, so none can be expected; "+
				"check them with an oracle or a property")
		}
	}
	code := names.Resolve("argument", build.Ref{Func: w.Func, Worker: w.Worker})
	if w.Worker == "" && !names.Knows(w.Func) {
		return nil // its language is unknown too
	}
	for i, c := range s.proposal.Candidates {
		switch {
		case c.Code.Lang == result.Command || c.Code.Lang == "":
			d.Fault(s.paths[i], fmt.Sprintf("%q is no function, so it keeps no state to call with an argument; "+
				"remove argument, and let the generator make the queries too", c.Name))
		case c.Code.Lang != code.Lang:
			d.Fault(s.paths[i], fmt.Sprintf("%q is not in the language or worker of the argument, %s, which runs in its process; "+
				"write both in one, or remove argument", c.Name, code.Text))
		}
	}
	return &code
}
