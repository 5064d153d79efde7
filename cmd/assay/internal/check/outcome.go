package check

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/summary"
	"github.com/assay/assay/exec/mask"
	"github.com/assay/assay/render"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// An Outcome is all that a check found. Its strings are plain text.
type Outcome struct {
	Title, File string // of the study
	Chosen      string
	VerifyOnly  bool
	Findings    []Finding
	Ratios      *exhibit.Table // nil if none were held
	Notes       []string
	// Bisect is the command that finds the commit at fault, or "".
	Bisect string
}

// A Finding is one thing that must be true of the chosen candidate.
type Finding struct {
	Name                     say.Claim
	Broken, InDoubt, Skipped bool
	Reason                   string // a sentence, if it is any of those
	Detail                   string // a diff or a traceback

	tabled bool // Ratios shows it
}

func (o *Outcome) add(findings ...Finding) { o.Findings = append(o.Findings, findings...) }

func (o *Outcome) note(text string) { o.Notes = append(o.Notes, text) }

// mask takes the secrets from what no stored result has given, such as the study's words and errors.
func (o *Outcome) mask(m *mask.Masker) {
	o.Title, o.Bisect = m.Text(o.Title), m.Text(o.Bisect)
	for i := range o.Findings {
		f := &o.Findings[i]
		f.Reason, f.Detail = m.Text(f.Reason), m.Text(f.Detail)
	}
	for i := range o.Notes {
		o.Notes[i] = m.Text(o.Notes[i])
	}
}

// Answer says whether the decision is kept, broken, or in doubt.
func (o *Outcome) Answer() string {
	switch {
	case slices.ContainsFunc(o.Findings, func(f Finding) bool { return f.Broken }):
		return result.LimitBroken
	case slices.ContainsFunc(o.Findings, func(f Finding) bool { return f.InDoubt }):
		return result.CannotTell
	}
	return result.LimitKept
}

func (o *Outcome) headline() string {
	words := say.Check{Chosen: o.Chosen}
	if o.VerifyOnly && o.Answer() == result.LimitKept {
		return words.OnlyVerified(!slices.ContainsFunc(o.Findings, func(f Finding) bool { return f.Skipped }))
	}
	return words.Headline(o.Answer())
}

// listed returns the findings that an account spells out, the gravest first.
func (o *Outcome) listed() []Finding {
	var broken, doubts, others []Finding
	for _, f := range o.Findings {
		switch {
		case f.Broken:
			broken = append(broken, f)
		case f.InDoubt:
			doubts = append(doubts, f)
		case !f.tabled:
			others = append(others, f)
		}
	}
	return slices.Concat(broken, doubts, others)
}

// line words a finding, after the one word for its state.
func (f Finding) line() (state, text string) {
	switch {
	case f.Broken:
		return "FAIL", f.Reason
	case f.InDoubt:
		return "OPEN", f.Reason
	case f.Skipped:
		return "skip", f.Name.Unknown(f.Reason)
	}
	return "ok", f.Name.Holds()
}

// Print writes a plain account. The caller must make it safe for a terminal.
func (o *Outcome) Print(w io.Writer) error {
	fmt.Fprintf(w, "%s\n\n", o.headline())
	for _, f := range o.listed() {
		state, text := f.line()
		fmt.Fprintf(w, "%-4s  %s\n", state, text)
		for line := range strings.Lines(f.Detail) {
			fmt.Fprintf(w, "        %s\n", strings.TrimRight(line, "\n"))
		}
	}
	if o.Ratios != nil {
		fmt.Fprintln(w)
		if err := render.Terminal(w, []exhibit.Exhibit{{Table: o.Ratios}}, render.TerminalOptions{}); err != nil {
			return err
		}
	}
	for _, note := range o.Notes {
		fmt.Fprintf(w, "\nNote: %s\n", note)
	}
	if o.Bisect != "" {
		fmt.Fprintf(w, "\n%s\n\n    %s\n", say.ToBisect, o.Bisect)
	}
	return nil
}

// Markdown returns a summary for a pull request.
func (o *Outcome) Markdown() []byte {
	var items []summary.Item
	for _, f := range o.listed() {
		state, text := f.line()
		items = append(items, summary.Item{State: state, Text: text, Detail: f.Detail})
	}
	page := summary.New(o.Title, o.headline())
	page.List(items)
	if o.Ratios != nil {
		page.Table(o.Ratios, "ratios")
	}
	if o.Bisect != "" {
		return page.End(append(slices.Clip(o.Notes), say.ToBisect+" "+o.Bisect))
	}
	return page.End(o.Notes)
}
