package optimize

import (
	"fmt"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/lang"
	"github.com/assay/assay/stages/result"
)

// code is the study's own function or optimizer, if either field is set.
type code struct {
	Func    string   `toml:"func"`
	Command string   `toml:"command"`
	Inputs  []string `toml:"inputs"`

	Resolved result.Code // set by check
}

func (c code) given() bool { return c.Func != "" || c.Command != "" }

func (c code) id() string { return fmt.Sprintf("%q %q %q", c.Func, c.Command, c.Inputs) }

func (c *code) check(d *draft, path string) {
	d.CheckEach(path+".inputs", c.Inputs, deps.CheckGlob)
	c.Resolved = d.names.Resolve(path, build.Ref{Func: c.Func, Command: c.Command})
	if c.Func != "" {
		d.Report(d.names.SyntaxFaults()...)
	}
}

// codes lists the study's own functions and optimizers.
func (s *Settings) codes() []code {
	var codes []code
	for _, f := range s.Functions {
		codes = append(codes, f.code)
	}
	for _, o := range s.Optimizers {
		codes = append(codes, o.code)
	}
	return slices.DeleteFunc(codes, func(c code) bool { return !c.given() })
}

func (s *Settings) commands() []string {
	var lines []string
	for _, c := range s.codes() {
		if c.Command != "" {
			lines = append(lines, c.Command)
		}
	}
	return lines
}

// digests identifies each piece of code, by its id, and adds it to the key.
func (s *Settings) digests(job *exec.Job, key *exec.Key) (map[string]string, error) {
	digests := map[string]string{}
	for _, c := range s.codes() {
		parts := new(exec.Key)
		identified, err := build.Identify(job, c.Resolved, deps.Options{Inputs: c.Inputs}, parts)
		if err != nil {
			return nil, err
		}
		key.Add(exec.OnDisk, exec.Code.Name(c.Resolved.Text), identified.Digest)
		key.Merge(parts)
		digests[c.id()] = identified.Digest + string(parts.Sum())
	}
	return digests, nil
}

// trialCode lists the study's own functions and optimizers in one language.
func (s *Settings) trialCode(language string) (all []lang.TrialCode) {
	for _, f := range s.Functions {
		if f.Resolved.Lang == language {
			all = append(all, lang.TrialCode{Name: f.Resolved.Text})
		}
	}
	for _, o := range s.Optimizers {
		if o.Resolved.Lang == language {
			all = append(all, lang.TrialCode{Name: o.Resolved.Text, Optimizer: true, Params: !o.Params.IsZero()})
		}
	}
	return all
}
