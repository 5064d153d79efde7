package result

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// A Proposal is the output of a propose stage.
type Proposal struct {
	Remarks
	Candidates []Candidate      `json:"candidates"`
	Generator  *Code            `json:"generator"`
	Fixed      []FixedCase      `json:"cases"`
	Metrics    []DeclaredMetric `json:"metrics,omitempty"`
	// Argument, if set, draws what each call gets beside its state. Every candidate is a function of its language.
	Argument *Code `json:"argument,omitempty"`
	// Sizeless says that the study gives no sizes, and that nothing in it takes one.
	Sizeless bool `json:"sizeless,omitempty"`
	// Active, if set, names the one candidate that is run, apart from an oracle and from its earlier self.
	Active string `json:"active,omitempty"`
}

// IsActive reports whether a candidate is to be checked and measured.
func (p *Proposal) IsActive(name string) bool {
	isEarlier := func(c Candidate) bool { return c.Name == name && c.Variant.Study != "" }
	return p.Active == "" || p.Active == name || slices.ContainsFunc(p.Candidates, isEarlier)
}

// The languages that a Code can be in.
const (
	Go      = "go"
	Python  = "python"
	Command = "command"
	// Worker, followed by a command line, is the language that this program speaks.
	Worker = "worker:"
	// Bench, followed by packages, is their testing.B benchmarks. The text is a name or a pattern.
	Bench = "bench:"
)

// Code is a function or a command line.
type Code struct {
	Lang string `json:"lang"`
	Text string `json:"text"` // the function's name, or the line
	// Digest changes whenever the code or a file that it depends on does.
	Digest string `json:"digest"`
}

// Line returns the command line that runs the code: its own or its worker's. It
// is "" for a function that Assay runs itself.
func (c Code) Line() string {
	if line, ok := strings.CutPrefix(c.Lang, Worker); ok {
		return line
	}
	if c.Lang == Command {
		return c.Text
	}
	return ""
}

// Packages returns those of code that is testing.B benchmarks, and else "".
func (c Code) Packages() string {
	if packages, ok := strings.CutPrefix(c.Lang, Bench); ok {
		return packages
	}
	return ""
}

// OfBenches reports that the candidates are testing.B benchmarks. Either all are, or none.
func (p *Proposal) OfBenches() bool {
	return len(p.Candidates) > 0 && p.Candidates[0].Code.Packages() != ""
}

// A Candidate is one option of the decision.
type Candidate struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Time        string `json:"time"`  // declared complexity, or ""
	Space       string `json:"space"` // declared complexity, or ""
	Approximate bool   `json:"approximate"`

	Code   Code   `json:"code"`
	Setup  *Code  `json:"setup,omitempty"`
	Decode *Code  `json:"decode,omitempty"`
	Build  *Code  `json:"build,omitempty"`
	Params string `json:"params,omitempty"` // a JSON object
	Facts  Facts  `json:"facts,omitempty"`

	// ExitCodes are those of a command that are no failure, in order. Nil stands for 0 alone.
	ExitCodes []int `json:"exit_codes,omitempty"`

	// Prepare and Teardown run before and after every call, untimed.
	Prepare  *Code `json:"prepare,omitempty"`
	Teardown *Code `json:"teardown,omitempty"`

	Variant Variant `json:"variant,omitzero"`

	// Server, if set, is what Code is a client of. A candidate that is only a server has the zero Code.
	Server *Server `json:"server,omitempty"`
}

// ServerCommand returns the command of the candidate's server, or nil if it has none.
func (c Candidate) ServerCommand() *Code {
	if c.Server == nil {
		return nil
	}
	return &c.Server.Command
}

// Lines returns the command lines of the candidate and of its server, as one script.
func (c Candidate) Lines() string {
	if c.Server == nil {
		return c.Code.Line()
	}
	return strings.TrimSpace(c.Server.Command.Text + "\n" + c.Code.Line())
}

// A Variant says how a candidate is built and started. The zero value is the
// work tree as it stands. Candidates with equal variants share their builds.
type Variant struct {
	Ref        string            `json:"ref,omitempty"`    // as the study names it
	Commit     string            `json:"commit,omitempty"` // that has its code
	Env        map[string]string `json:"env,omitempty"`    // for its build and its processes
	BuildFlags []string          `json:"build_flags,omitempty"`
	Modules    map[string]string `json:"modules,omitempty"` // versions of Go modules, by path
	// Study, if set, is the revision whose version of the study declares the candidate.
	Study string `json:"study,omitempty"`
	// Tests, if set, is the folder of a Go package whose test files the commit takes from the work tree.
	Tests string `json:"tests,omitempty"`
}

// ID is equal for variants that build alike, and "" for the work tree as it stands.
func (v Variant) ID() string {
	v.Ref = ""
	data, _ := json.Marshal(v) // it holds only text
	return strings.Trim(string(data), "{}")
}

// Environ returns the variables as KEY=VALUE, in order.
func (v Variant) Environ() (env []string) {
	for _, name := range slices.Sorted(maps.Keys(v.Env)) {
		env = append(env, name+"="+v.Env[name])
	}
	return env
}

// A FixedCase is an input that the author wrote down.
type FixedCase struct {
	Case
	Input      Datum  `json:"input"`
	Expected   *Datum `json:"expected,omitempty"`
	VerifyOnly bool   `json:"verify_only"`
	// ExpectError says that the right answer is an error.
	ExpectError bool `json:"expect_error,omitempty"`
}

// A Datum is a value written in the study or kept in a file beside it.
type Datum struct {
	File   string `json:"file,omitempty"` // relative to the study's folder
	Inline string `json:"inline,omitempty"`
	JSON   bool   `json:"json"` // the content is JSON, not text or bytes
	Digest string `json:"digest"`
}
