package propose

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/result"
)

// maxCandidates keeps the pairs, and the processes of a round, manageable.
const maxCandidates = 200

// written is the block as the author wrote it.
type written struct {
	Generator *struct {
		build.Ref
		Inputs []string `toml:"inputs"`
	} `toml:"generator"`
	Argument   *writtenArgument   `toml:"argument"`
	Candidates []writtenCandidate `toml:"candidate"`
	Cases      []writtenCase      `toml:"case"`
	Metrics    []writtenMetric    `toml:"metric"`
}

type writtenCandidate struct {
	Name        string    `toml:"name"`
	Description string    `toml:"description"`
	Time        string    `toml:"time"`
	Space       string    `toml:"space"`
	Correctness string    `toml:"correctness" oneof:"exact,approximate"`
	Func        string    `toml:"func"`
	Command     string    `toml:"command"`
	Worker      string    `toml:"worker"`
	Bench       string    `toml:"bench"`
	Package     string    `toml:"package"`
	Setup       string    `toml:"setup"`
	Prepare     string    `toml:"prepare"`
	Teardown    string    `toml:"teardown"`
	Decode      *decoder  `toml:"decode"`
	Build       string    `toml:"build"`
	Inputs      []string  `toml:"inputs"`
	Fingerprint string    `toml:"fingerprint"`
	Params      doc.Value `toml:"params"`

	Server *writtenServer `toml:"server"`

	Facts map[string]doc.Value `toml:"facts"`

	Ref        *string           `toml:"ref"`
	Env        map[string]string `toml:"env"`
	BuildFlags []string          `toml:"build_flags"`
	Modules    map[string]string `toml:"modules"`

	Grid      map[string][]doc.Value `toml:"grid"`
	ExitCodes []int                  `toml:"exit_codes"`
}

// A decoder's short form is a function if one has that name, else a command.
type decoder struct {
	Text    string `toml:"text,short"`
	Func    string `toml:"func"`
	Command string `toml:"command"`
	Worker  string `toml:"worker"`
}

type writtenCase struct {
	Name         string    `toml:"name"`
	Input        doc.Value `toml:"input"`
	File         string    `toml:"file"`
	Size         *int      `toml:"size"`
	Expected     doc.Value `toml:"expected"`
	ExpectedFile string    `toml:"expected_file"`
	VerifyOnly   bool      `toml:"verify_only"`
	ExpectError  bool      `toml:"expect_error"`
}

// Settings is a checked propose block. Its digests, and the sizes of its files,
// are still to be found. It has no JSON form: each thing in it is a part of the
// key by its own name, and the author's words are not.
type Settings struct {
	proposal        result.Proposal
	inputs          [][]string // of each candidate
	fingerprints    []string   // of each candidate, or ""
	paths           []string   // where each candidate is written
	metricInputs    [][]string // of each metric
	generatorInputs []string
	sized           []bool // for each fixed case, whether the author gave its size
	mayLackSize     bool   // only its commands could take one
}

// Declared returns the proposal without digests. It must not be changed.
func (s *Settings) Declared() *result.Proposal { return &s.proposal }

// Activate lets only one candidate be run. All are still built, since one may use
// what another's build makes.
func (s *Settings) Activate(name string) { s.proposal.Active = name }

func check(d *exec.Draft) *Settings {
	var w written
	s := new(Settings)
	names := build.NewNames(d)
	d.Report(names.SyntaxFaults()...)
	if !exec.Settings(d, &w) {
		return s
	}
	switch n := len(w.Candidates); {
	case n == 0:
		d.Fault("", `no candidate; add a [[candidate]] with a name and a func or command`)
	case n > maxCandidates:
		d.Fault("", fmt.Sprintf("%d candidates are more than the limit of %d; split the study", n, maxCandidates))
		return s
	}
	w.checkBenches(d)
	if g := w.Generator; g != nil {
		code := names.Resolve("generator", g.Ref)
		s.proposal.Generator, s.generatorInputs = &code, g.Inputs
		d.CheckEach("generator.inputs", g.Inputs, deps.CheckGlob)
	}
	var declared []result.Metric
	for i, written := range w.Metrics {
		m := written.check(d, names, fmt.Sprintf("metric[%d]", i), declared)
		s.proposal.Metrics, s.metricInputs = append(s.proposal.Metrics, m), append(s.metricInputs, written.Inputs)
		declared = append(declared, m.Metric)
	}
	taken := map[string]bool{}
	for i, c := range w.Candidates {
		path := fmt.Sprintf("candidate[%d]", i)
		if strings.TrimSpace(c.Name) == "" {
			c.Grid = nil // its values are no name
		}
		whole := c.check(d, names, path)
		whole.Facts, whole.ExitCodes = checkFacts(d, path+".facts", c.Facts, declared), c.exitCodes(d, path)
		for _, one := range c.spread(d, path, whole) {
			checkName(d, path, "candidate", one.Name, taken)
			s.proposal.Candidates = append(s.proposal.Candidates, one)
			s.inputs, s.paths = append(s.inputs, c.Inputs), append(s.paths, path)
			s.fingerprints = append(s.fingerprints, c.Fingerprint)
		}
		if n := len(s.paths); n > maxCandidates {
			d.Fault(path, fmt.Sprintf("with the grids, this makes %d candidates, more than the limit of %d; split the study", n, maxCandidates))
			return s
		}
		if c.Fingerprint != "" {
			d.Refuse(path+".fingerprint", deps.Check(c.Fingerprint))
		}
		d.CheckEach(path+".inputs", c.Inputs, deps.CheckGlob)
	}
	clear(taken)
	for i, c := range w.Cases {
		path := fmt.Sprintf("case[%d]", i)
		if c.Name == "" {
			c.Name = cmp.Or(c.File, fmt.Sprint("case ", i+1))
		}
		checkName(d, path, "case", c.Name, taken)
		s.proposal.Fixed = append(s.proposal.Fixed, c.check(d, path))
		s.sized = append(s.sized, c.Size != nil)
	}
	if w.Argument != nil && !s.proposal.OfBenches() {
		s.proposal.Argument = w.Argument.check(d, names, s)
	}
	s.mayLackSize = mayLackSize(d, names, &s.proposal)
	return s
}

func checkName(d *exec.Draft, path, what, name string, taken map[string]bool) {
	switch {
	case strings.TrimSpace(name) == "":
		d.Fault(path, fmt.Sprintf(`this %s has no name; write name = "..."`, what))
	case taken[name]:
		d.Fault(path+".name", fmt.Sprintf("a second %s is named %q; give each its own name", what, name))
	}
	taken[name] = true
}

func (w writtenCandidate) check(d *exec.Draft, names *build.Names, path string) result.Candidate {
	c := result.Candidate{
		Name: w.Name, Description: w.Description, Time: w.Time, Space: w.Space,
		Approximate: w.Correctness == "approximate", Params: w.Params.JSON,
		Code: w.code(d, names, path), Server: w.server(d, names, path),
	}
	if c.Params != "" && !strings.HasPrefix(c.Params, "{") {
		d.Fault(path+".params", "params is a table; write params = { name = 1 }")
	}
	for _, param := range d.Keys(path + ".params") {
		for axis := range d.Config.Axes {
			if doc.SameParam(param, axis) {
				d.Fault(path+".params."+param, fmt.Sprintf("the param %s clashes with the axis %s, which arrives under the same name; rename one", param, axis))
			}
		}
	}
	if w.Setup != "" && w.Command != "" {
		d.Fault(path+".setup", "setup is for a func, whose state it makes; prepare a command with build, or before every run with prepare")
	}
	// alike resolves code that must be of the candidate's own sort.
	alike := func(key, text string) *result.Code {
		switch {
		case text == "" || w.onlyServes():
			return nil
		case w.Command != "":
			return new(names.Command(path+"."+key, text))
		case w.Worker != "":
			return &result.Code{Lang: c.Code.Lang, Text: text}
		case key != "setup" && strings.Contains(text, " ") && !strings.Contains(text, "["):
			d.Fault(path+"."+key, fmt.Sprintf("the %s of a func is a function, not a command; write its name", key))
			return nil
		}
		code := names.Func(path+"."+key, text)
		if code.Lang != c.Code.Lang {
			d.Fault(path+"."+key, key+" must be in the language of its func")
		}
		return &code
	}
	c.Setup, c.Prepare, c.Teardown = alike("setup", w.Setup), alike("prepare", w.Prepare), alike("teardown", w.Teardown)
	if w.Decode != nil {
		var decode result.Code
		if w.Decode.Text != "" {
			decode = names.Either(path+".decode", w.Decode.Text)
		} else {
			decode = names.Resolve(path+".decode", build.Ref{Func: w.Decode.Func, Command: w.Decode.Command, Worker: w.Decode.Worker})
		}
		c.Decode = &decode
	}
	if w.Build != "" {
		build := names.Command(path+".build", w.Build)
		c.Build = &build
	}
	c.Variant = w.variant(d, path, c)
	return c
}

func (w writtenCase) check(d *exec.Draft, path string) result.FixedCase {
	f := result.FixedCase{Case: result.Case{Name: w.Name}, VerifyOnly: w.VerifyOnly, ExpectError: w.ExpectError}
	if input := datum(d, path, "input", w.Input, "file", w.File); input != nil {
		f.Input = *input
	} else {
		d.Fault(path, `this case has no input; write input = ... or file = "..."`)
	}
	f.Expected = datum(d, path, "expected", w.Expected, "expected_file", w.ExpectedFile)
	if f.ExpectError && f.Expected != nil {
		d.Fault(path+".expect_error", "this case expects both an error and an answer; keep one")
	}
	if w.Size != nil {
		f.Size = *w.Size
		if f.Size < 0 {
			d.Fault(path+".size", "size is negative; write 0 or more")
		}
	}
	return f
}

func datum(d *exec.Draft, path, inlineKey string, inline doc.Value, fileKey, file string) *result.Datum {
	switch {
	case file != "" && !inline.IsZero():
		d.Fault(path+"."+fileKey, fmt.Sprintf("both %s and %s are set; keep one", inlineKey, fileKey))
	case filepath.IsAbs(file):
		d.Fault(path+"."+fileKey, "an absolute path holds on one machine only; write it relative to the study")
	case file == "" && inline.IsZero():
		return nil
	case file == "" && inline.IsString:
		return &result.Datum{Inline: inline.Text}
	case file == "":
		return &result.Datum{Inline: inline.JSON, JSON: true}
	}
	return &result.Datum{File: filepath.ToSlash(filepath.Clean(file)), JSON: strings.EqualFold(filepath.Ext(file), ".json")}
}
