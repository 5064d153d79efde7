package say

import (
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// A Bisection is what a search for a commit has found.
type Bisection struct {
	Answer    string // see result.CommitFound
	Good, Bad result.Commit
	// Subject is the candidate or the command, or "" for Go benchmarks. Cases says that it has several.
	Subject string
	Cases   bool

	// Range has the commits that are left, oldest first, and From is the one before them. It is empty if there was no search.
	From  result.Commit
	Range []result.Commit
	// Change is that over the range or, without one, between the ends. Whole is that between the ends, where a search followed it.
	Change, Whole *Named
	// Share is the part of the whole change that the range has, if it was found to have most.
	Share float64
	// Fault, if set, is what was searched for in place of a change.
	Fault *BisectFault
	// Untouched says that the ends run the same code, so that nothing was timed.
	Untouched bool
	// Why is the explanation of a commit's change, or "".
	Why string

	Steps   []BisectStep
	Others  []Named // that are worse too
	Untimed string  // a benchmark that fails at the bad end only
	Forked  string  // the revision that was named as good, if it is not the good end
	Dirty   bool    // the work tree has changes
}

// A BisectFault is how a candidate fails at a commit.
type BisectFault struct{ Reason, Detail string }

// A BisectStep is what was found of one commit.
type BisectStep struct {
	result.Commit
	Bad bool `json:"bad"` // it resembles the bad end
	// Between says that it differs from both ends.
	Between bool `json:"between,omitempty"`
	// Rise is its change from the good end, if it was timed. If it is untouched, Like is the commit whose code it runs.
	Rise *result.Held `json:"change,omitempty"`
	Like string       `json:"same_as,omitempty"`
	// Skipped says why it could not be judged, or is "".
	Skipped string `json:"skipped,omitempty"`
}

// Line reports the step as it ends.
func (s BisectStep) Line() string {
	state, detail, subject := "good", "", s.Subject
	switch {
	case s.Skipped != "":
		state = "skipped"
	case s.Between:
		state = "between"
	case s.Bad:
		state = "bad"
	}
	switch {
	case s.Like != "":
		detail = "untouched"
		subject += fmt.Sprintf(" (not timed, since it runs the same code as %s)", result.Commit{Hash: s.Like}.Short())
	case s.Rise != nil:
		detail = HeldChange(*s.Rise)
	}
	return fmt.Sprintf("%s  %-7s  %9s  %s", s.Short(), state, detail, subject)
}

// BisectUnexplained stands for an explanation that names no function.
const BisectUnexplained = "Profiles of the two show no one function that differs by more than noise."

// BisectBegins says what a search is about to follow.
func BisectBegins(whole Named, commits int) string {
	return fmt.Sprintf("%s %s. Searching %s.", whole.Name, changed(whole.Held), counted(commits, "commit"))
}

// BisectFailed words the failure of a candidate that stands for a commit.
func BisectFailed(s *result.Series) string {
	if sizeless(s.Case) && s.Name == "" {
		return fmt.Sprintf("%s fails: %s", s.Candidate, s.Failure.Message)
	}
	return fmt.Sprintf("%s fails at %s: %s", s.Candidate, s.Label(), s.Failure.Message)
}

// BisectWrongAtBoth says why there is nothing to search.
func BisectWrongAtBoth(good result.Commit, f BisectFault) string {
	return fmt.Sprintf("it fails at the good end too, %s; name an earlier commit with --good\n%s", good.Short(), f.Reason)
}

// BisectFailsOtherwise says why a commit that fails is not taken for a bad one.
func BisectFailsOtherwise(f BisectFault) string {
	return "it fails in another way than the bad end: " + f.Reason
}

// CommandLine spells some words so that they can be pasted into a shell.
func CommandLine(words []string) string {
	spelled := make([]string, len(words))
	for i, word := range words {
		var err error
		if spelled[i], err = syntax.Quote(word, syntax.LangBash); err != nil {
			spelled[i] = word
		}
	}
	return strings.Join(spelled, " ")
}

// changed completes "it ...": "changes by +10.2% (+8.9% to +11.6%), from 12 µs to 13.2 µs".
func changed(h result.Held) string {
	figures := fmt.Sprintf("from %s to %s", HeldFigure(h, h.Before), HeldFigure(h, h.Now))
	if HeldChange(h) == "" {
		return "changes" + In(h.Metric) + " " + figures
	}
	return fmt.Sprintf("changes%s by %s (%s), %s", In(h.Metric), HeldChange(h), HeldInterval(h), figures)
}

// Account words all that was found, the answer first.
func (b Bisection) Account() string {
	paragraphs := []string{b.headline(), b.commits(), b.evidence(), b.Why}
	for _, note := range b.notes() {
		paragraphs = append(paragraphs, "Note: "+note)
	}
	var account strings.Builder
	for _, p := range paragraphs {
		if p != "" {
			account.WriteString("\n" + strings.TrimRight(p, "\n") + "\n")
		}
	}
	return account.String()[1:]
}

// worse is the word for what has happened to the subject.
func (b Bisection) worse() string {
	if b.Change == nil || b.Change.Metric == metric.Time.Name {
		return "slower"
	}
	return "worse" + In(b.Change.Metric)
}

func (b Bisection) headline() string {
	ends := fmt.Sprintf("at %s than at %s", b.Bad.Short(), b.Good.Short())
	switch {
	case b.Untouched:
		return fmt.Sprintf("Nothing is slower %s: they differ in nothing that it runs or reads.", ends)
	case b.Answer == result.NoChange:
		return fmt.Sprintf("Nothing is %s %s, so there is no commit to find.", b.worse(), ends)
	case len(b.Range) == 0:
		return fmt.Sprintf("Cannot tell whether %s is %s %s.", b.Change.Name, b.worse(), ends)
	}
	what := b.Subject + " fail"
	if b.Fault == nil {
		what = b.Change.Name + " " + b.worse()
	}
	last := b.Range[len(b.Range)-1]
	span := fmt.Sprintf("the %s in %s..%s", counted(len(b.Range), "commit"), b.From.Short(), last.Short())
	switch {
	case b.Answer == result.CommitFound:
		return fmt.Sprintf("%s is the first bad commit: it made %s.", last.Hash, what)
	case b.Answer == result.CommitHidden:
		return fmt.Sprintf("Cannot tell which of %s made %s: all but the last were skipped.", span, what)
	case b.Answer == result.ChangeSpread:
		return fmt.Sprintf("No single commit made %s: the change is spread over %s.", what, span)
	case b.Fault != nil:
		return fmt.Sprintf("Cannot tell which commit made %s: the failure comes and goes.", what)
	}
	return fmt.Sprintf("Cannot tell which commit made %s. The search led to %s, but the noise is too great to confirm one; try --set budget=30s.", what, span)
}

// commits lists the range. A long one loses its middle.
func (b Bisection) commits() string {
	const most = 20
	var lines []string
	for i, c := range b.Range {
		switch left := len(b.Range) - most; {
		case i < most/2 || i >= most/2+left:
			lines = append(lines, fmt.Sprintf("  %s  %s  %s (%s)", c.Short(), c.Date, c.Subject, c.Author))
		case i == most/2:
			lines = append(lines, fmt.Sprintf("  … %d more", left))
		}
	}
	return strings.Join(lines, "\n")
}

func (b Bisection) evidence() string {
	switch {
	case b.Fault != nil:
		return b.Fault.Reason + "\n" + indented(b.Fault.Detail)
	case b.Change == nil:
		return ""
	case len(b.Range) == 0 && b.Answer == result.CannotTell:
		return fmt.Sprintf("It %s. %s", changed(b.Change.Held), Settle(false, b.Change.Judgement))
	case len(b.Range) == 0:
		return fmt.Sprintf("%s %s.", b.Change.Name, changed(b.Change.Held))
	}
	text := fmt.Sprintf("Against its parent, it %s.", changed(b.Change.Held))
	if len(b.Range) > 1 {
		text = fmt.Sprintf("Over these commits it %s.", changed(b.Change.Held))
	}
	if whole := HeldChange(b.Whole.Held); whole != "" {
		text += fmt.Sprintf(" From %s to %s the change is %s.", b.Good.Short(), b.Bad.Short(), whole)
	}
	return text
}

func indented(text string) (out string) {
	for line := range strings.Lines(text) {
		out += "    " + line
	}
	return out
}

func (b Bisection) notes() (notes []string) {
	const nearlyAll = 0.75
	if b.Share > 0 && b.Share < nearlyAll {
		notes = append(notes, fmt.Sprintf("That is about %s of the whole change. To find the rest, search before it and after it.", unit.Percent(float64(int(b.Share*10+0.5))/10)))
	}
	if b.Answer == result.CommitHidden {
		for _, s := range b.Steps {
			if s.Skipped != "" && s.Hash == b.Range[0].Hash {
				notes = append(notes, fmt.Sprintf("%s was skipped: %s", s.Short(), s.Skipped))
			}
		}
	}
	if len(b.Others) > 0 {
		var others []string
		for _, other := range b.Others {
			others = append(others, strings.TrimSpace(other.Name+In(other.Metric)+" "+HeldChange(other.Held)))
		}
		notes = append(notes, fmt.Sprintf("Also worse at %s, perhaps through other commits: %s.", b.Bad.Short(), some(others)))
	}
	if b.Untimed != "" {
		notes = append(notes, fmt.Sprintf("%s fails at %s, so it was not timed.", b.Untimed, b.Bad.Short()))
	}
	if b.Forked != "" {
		notes = append(notes, fmt.Sprintf("%s is on another branch, so the good end is %s, where that branch began.", b.Forked, b.Good.Short()))
	}
	if b.Dirty && b.Answer == result.NoChange {
		notes = append(notes, "Only commits are measured, and the work tree has changes that are not committed.")
	}
	return notes
}
