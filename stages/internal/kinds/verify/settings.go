package verify

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/kinds/propose"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/answer"
	"github.com/assay/assay/templates/protocol"
)

const maxExamples = 1_000_000

// leastQuality holds unless min_quality is set, also beside a floor in require.
const leastQuality = 0.3

type written struct {
	Oracle     string `toml:"oracle"`
	RoundTrip  bool   `toml:"round_trip"`
	Properties []struct {
		build.Ref
		Name      string     `toml:"name"`
		Generator *build.Ref `toml:"generator"`
		ExactOnly bool       `toml:"exact_only"`
	} `toml:"properties"`
	Examples  int     `toml:"examples"`
	Tolerance float64 `toml:"tolerance"`
	Unordered bool    `toml:"unordered"`
	JSON      bool    `toml:"json"`
	Quality   struct {
		Func   string `toml:"func,short"`
		Worker string `toml:"worker"`
	} `toml:"quality"`
	MinQuality *float64 `toml:"min_quality"`
}

// Settings is a checked verify block.
type Settings struct {
	Checks
	Examples   int
	MinQuality float64
	NoFloor    bool // MinQuality is only the default
}

// Checks say what a right answer is.
type Checks struct {
	Oracle     string
	RoundTrip  bool
	Properties []Property
	Rules      answer.Rules
	Recall     bool         // in place of the overlap
	Quality    *result.Code // a function in the place of both
}

// A Property must hold for every input and its answer.
type Property struct {
	Name      string
	Code      result.Code
	Generator *result.Code // if set, the property is checked on its inputs alone
	ExactOnly bool
}

func check(d *exec.Draft) *Settings {
	w := written{Examples: 100}
	source := d.Need(result.Candidates)
	propose.RefuseBenches(d, "a testing.B benchmark gives no answer to verify; its package's tests check the code")
	d.Want(result.Checks)
	if !exec.Settings(d, &w) {
		return new(Settings)
	}
	s := &Settings{Examples: w.Examples, MinQuality: *cmp.Or(w.MinQuality, new(leastQuality)), NoFloor: w.MinQuality == nil, Checks: Checks{
		Oracle: w.Oracle, RoundTrip: w.RoundTrip, Recall: w.Quality.Func == "recall" && w.Quality.Worker == "",
		Rules: answer.Rules{Tolerance: w.Tolerance, Unordered: w.Unordered, JSON: w.JSON},
	}}
	if w.Examples < 0 || w.Examples > maxExamples {
		d.Fault("examples", fmt.Sprintf("examples is %d; write a number from 0 to %d", w.Examples, maxExamples))
	}
	if w.Tolerance < 0 {
		d.Fault("tolerance", "tolerance is negative; write 0 or more, such as 1e-9")
	}
	if p := kind.Settings[propose.Settings](source); p != nil && w.Oracle != "" {
		checkOracle(d, w.Oracle, p.Declared().Candidates)
	}
	if p := kind.Settings[propose.Settings](source); p != nil && slices.ContainsFunc(p.Declared().Candidates, onlyServes) && (len(w.Properties) > 0 || w.RoundTrip) {
		d.Fault("", "a candidate that is only a server is checked by status and oracle alone; remove properties and round_trip, or give it a client")
	}
	if p := kind.Settings[propose.Settings](source); p != nil && p.Declared().Argument != nil && w.RoundTrip {
		d.Fault("round_trip", "with an argument, an answer is not to be the input; write a property func(in, arg, out) instead")
	}
	builtIn := w.Quality.Worker == "" && slices.Contains([]string{"", "overlap", "recall"}, w.Quality.Func)
	if len(w.Properties) == 0 && builtIn {
		return s
	}
	names := build.NewNames(d)
	for i, p := range w.Properties {
		path := fmt.Sprintf("properties[%d]", i)
		property := Property{Name: cmp.Or(p.Name, p.Func, p.Command), Code: names.Resolve(path, p.Ref), ExactOnly: p.ExactOnly}
		if p.Generator != nil {
			property.Generator = new(names.Resolve(path+".generator", *p.Generator))
		}
		s.Properties = append(s.Properties, property)
	}
	if q := w.Quality; !builtIn {
		s.Quality = new(names.Resolve("quality", build.Ref{Func: q.Func, Worker: q.Worker}))
	}
	return s
}

func checkOracle(d *exec.Draft, oracle string, candidates []result.Candidate) {
	var names []string
	for _, c := range candidates {
		names = append(names, c.Name)
	}
	switch i := slices.Index(names, oracle); {
	case i < 0:
		d.Fault("oracle", fmt.Sprintf("no candidate is named %q; %s", oracle, doc.Suggest(oracle, names)))
	case candidates[i].Approximate:
		d.Fault("oracle", fmt.Sprintf("%q is approximate; name an exact candidate as the oracle", oracle))
	}
}

// identified returns the checks with their digests, and adds those to the key.
func (c Checks) identified(job *exec.Job, key *exec.Key) (Checks, error) {
	var errs []error
	identify := func(code *result.Code) *result.Code {
		if code == nil {
			return nil
		}
		found, err := build.Identify(job, *code, deps.Options{}, key)
		key.Add(exec.Written, fmt.Sprintf("check %q", code.Text), found.Digest)
		errs = append(errs, err)
		return &found
	}
	c.Properties, c.Quality = slices.Clone(c.Properties), identify(c.Quality)
	for i, p := range c.Properties {
		c.Properties[i].Code, c.Properties[i].Generator = *identify(&p.Code), identify(p.Generator)
	}
	return c, errors.Join(errs...)
}

func (c Checks) uses() []build.Use {
	var uses []build.Use
	for _, p := range c.Properties {
		uses = append(uses, build.Use{Role: protocol.Property, Code: p.Code})
		if p.Generator != nil {
			uses = append(uses, build.Use{Role: protocol.Generator, Code: *p.Generator})
		}
	}
	if c.Quality != nil {
		uses = append(uses, build.Use{Role: protocol.Quality, Code: *c.Quality})
	}
	return uses
}
