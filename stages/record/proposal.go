package record

import (
	"github.com/assay/assay/stages/result"
)

// A Proposal is what a key holds of a [result.Proposal]: all that can change what a
// candidate does, and none of the words that only describe it.
type Proposal struct {
	Candidates []Candidate `json:"candidates"`
	Generator  *Code       `json:"generator"`
	Fixed      []FixedCase `json:"cases"`
	Metrics    []Metric    `json:"metrics,omitempty"`
	Argument   *Code       `json:"argument,omitempty"`
	Sizeless   bool        `json:"sizeless,omitempty"`
}

// ProposalOf returns a proposal's part in a key.
func ProposalOf(p *result.Proposal) Proposal {
	return Proposal{
		Candidates: each(p.Candidates, CandidateOf),
		Generator:  CodeOf(p.Generator),
		Fixed:      each(p.Fixed, FixedCaseOf),
		Metrics:    each(p.Metrics, MetricOf),
		Argument:   CodeOf(p.Argument),
		Sizeless:   p.Sizeless,
	}
}

// Code is what a key holds of a [result.Code].
type Code struct {
	Lang   string `json:"lang"`
	Text   string `json:"text"`
	Digest string `json:"digest"`
}

// CodeOf returns the part of some code in a key, or nil for nil.
func CodeOf(c *result.Code) *Code {
	if c == nil {
		return nil
	}
	return &Code{Lang: c.Lang, Text: c.Text, Digest: c.Digest}
}

// A Candidate is what a key holds of a [result.Candidate].
type Candidate struct {
	Name        string  `json:"name"`
	Description blank   `json:"description"`
	Time        blank   `json:"time"`
	Space       blank   `json:"space"`
	Approximate bool    `json:"approximate"`
	Code        *Code   `json:"code"`
	Setup       *Code   `json:"setup,omitempty"`
	Decode      *Code   `json:"decode,omitempty"`
	Build       *Code   `json:"build,omitempty"`
	Params      string  `json:"params,omitempty"`
	ExitCodes   []int   `json:"exit_codes,omitempty"`
	Prepare     *Code   `json:"prepare,omitempty"`
	Teardown    *Code   `json:"teardown,omitempty"`
	Variant     variant `json:"variant,omitzero"`
	Server      *server `json:"server,omitempty"`
}

// A blank is a text that is empty in every key. It stays because stored keys have it.
type blank string

type variant struct {
	Ref        string            `json:"ref,omitempty"`
	Commit     string            `json:"commit,omitempty"`
	Env        map[string]string `json:"env,omitempty"`
	BuildFlags []string          `json:"build_flags,omitempty"`
	Modules    map[string]string `json:"modules,omitempty"`
	Study      string            `json:"study,omitempty"`
	Tests      string            `json:"tests,omitempty"`
}

type server struct {
	Command *Code  `json:"command"`
	Ready   string `json:"ready,omitempty"`
}

// CandidateOf returns a candidate's part in a key.
func CandidateOf(c result.Candidate) Candidate {
	v := c.Variant
	keyed := Candidate{
		Name:        c.Name,
		Approximate: c.Approximate,
		Code:        CodeOf(&c.Code),
		Setup:       CodeOf(c.Setup),
		Decode:      CodeOf(c.Decode),
		Build:       CodeOf(c.Build),
		Params:      c.Params,
		ExitCodes:   c.ExitCodes,
		Prepare:     CodeOf(c.Prepare),
		Teardown:    CodeOf(c.Teardown),
		Variant:     variant{Ref: v.Ref, Commit: v.Commit, Env: v.Env, BuildFlags: v.BuildFlags, Modules: v.Modules, Study: v.Study, Tests: v.Tests},
	}
	if c.Server != nil {
		keyed.Server = &server{Command: CodeOf(&c.Server.Command), Ready: c.Server.Ready}
	}
	return keyed
}

// A Case is what a key holds of a [result.Case].
type Case struct {
	Size         int         `json:"size"`
	Distribution string      `json:"distribution"`
	Name         string      `json:"case"`
	Axes         result.Axes `json:"axes,omitempty"`
	Sizeless     bool        `json:"sizeless,omitempty"`
}

// CaseOf returns a case's part in a key.
func CaseOf(c result.Case) Case {
	return Case{Size: c.Size, Distribution: c.Distribution, Name: c.Name, Axes: c.Axes, Sizeless: c.Sizeless}
}

// A FixedCase is what a key holds of a [result.FixedCase].
type FixedCase struct {
	Case
	Input       *datum `json:"input"`
	Expected    *datum `json:"expected,omitempty"`
	VerifyOnly  bool   `json:"verify_only"`
	ExpectError bool   `json:"expect_error,omitempty"`
}

// FixedCaseOf returns a fixed case's part in a key.
func FixedCaseOf(f result.FixedCase) FixedCase {
	return FixedCase{
		Case:        CaseOf(f.Case),
		Input:       datumOf(&f.Input),
		Expected:    datumOf(f.Expected),
		VerifyOnly:  f.VerifyOnly,
		ExpectError: f.ExpectError,
	}
}

type datum struct {
	File   string `json:"file,omitempty"`
	Inline string `json:"inline,omitempty"`
	JSON   bool   `json:"json"`
	Digest string `json:"digest"`
}

func datumOf(d *result.Datum) *datum {
	if d == nil {
		return nil
	}
	return &datum{File: d.File, Inline: d.Inline, JSON: d.JSON, Digest: d.Digest}
}

// A Metric is what a key holds of a [result.DeclaredMetric].
type Metric struct {
	Name         string `json:"name"`
	Unit         string `json:"unit"`
	Better       string `json:"better"`
	Code         *Code  `json:"code,omitempty"`
	PerCandidate bool   `json:"per_candidate,omitempty"`
}

// MetricOf returns a declared metric's part in a key.
func MetricOf(m result.DeclaredMetric) Metric {
	return Metric{Name: m.Name, Unit: m.Unit, Better: m.Better, Code: CodeOf(m.Code), PerCandidate: m.PerCandidate}
}

// each converts a list. It keeps nil apart from empty, since the two hash apart.
func each[From, To any](list []From, convert func(From) To) []To {
	if list == nil {
		return nil
	}
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
