package say

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// NothingCompared is the verdict of a race of one side's benchmarks.
const NothingCompared = "Nothing was compared; add --ref to race the work tree against a commit."

// RaceNotes words a stage's caveats for a user of assay race, who has flags and no
// study. It leaves out those on benchmarks that a side lacks, which a race lists in
// full. With lone, the race has one case, which is not worth naming unless it has a size.
func RaceNotes(r result.Remarks, lone bool) (notes []string) {
	for _, c := range caveats(r, ofFlags) {
		if c.Kind == reason.NoSuchBench.Kind || c.Kind == reason.SkippedBench.Kind {
			continue
		}
		if lone && len(c.Cases) > 0 && sizeless(c.Cases[0]) {
			c.text = wordOr(c.At(), ofFlags, c.text.String())
		}
		notes = append(notes, c.text.String())
	}
	return notes
}

func sizeless(c result.Case) bool { return c.Name != "" || c.Size == 0 && c.Axes == "" }

// Timed is a command or a benchmark, with its time over that of what it is held against.
type Timed struct {
	Name  string
	Ratio *float64
}

// A Field is what a race found of some commands in one case.
type Field struct {
	Best   string   // "" if nothing was timed
	Time   float64  // of the best
	Rivals []Timed  // the closest first, each with a ratio
	Level  []string // the rivals that the best is not shown to beat
	Alike  bool     // each of those is shown to be within MinDifference

	MinDifference float64
}

// Sentence gives the verdict.
func (f Field) Sentence() string {
	best := "'" + f.Best + "'"
	var level []string
	for _, name := range f.Level {
		level = append(level, "'"+name+"'")
	}
	switch {
	case f.Best == "":
		return "Nothing was timed."
	case len(f.Rivals) == 0:
		return fmt.Sprintf("%s takes %s.", best, unit.Time(f.Time))
	case len(level) > 0 && f.Alike:
		return fmt.Sprintf("%s is as fast as %s, to within %s.", best, some(level), unit.Percent(f.MinDifference))
	case len(level) > 0:
		return fmt.Sprintf("There is no winner: the runs do not separate %s from %s.", best, some(level))
	}
	closest := f.Rivals[0]
	return fmt.Sprintf("%s is %s: '%s' takes %s as long.", best, phrase.Agree(len(f.Rivals), "faster", "fastest"), closest.Name, Times(*closest.Ratio))
}

// AgainstRef is what a race found of the work tree against one ref.
type AgainstRef struct {
	Ref      string
	Commands bool     // were raced, and not benchmarks
	Limit    *float64 // on worsening, or nil

	Broken []string // they fail only in the work tree
	// Each that was timed on both sides is in one of these five.
	Past, Slower, Faster []Timed // Past are slower by more than the limit
	Same, Undecided      int
	// Some of them are also in one of these.
	Unsure   []Timed  // neither shown to keep the limit nor to pass it
	Untested []string // too few runs for an interval

	MinDifference float64
}

// Noun names one of what was raced.
func (a AgainstRef) Noun() string {
	if a.Commands {
		return "command"
	}
	return "benchmark"
}

// Sentence gives the verdict.
func (a AgainstRef) Sentence() string {
	var clauses []string
	add := func(what string, names []string) {
		if len(names) > 0 {
			clauses = append(clauses, what+" "+some(names))
		}
	}
	add("fails in", a.Broken)
	if a.Limit != nil {
		add("is more than "+unit.Percent(*a.Limit)+" slower in", withChanges(a.Past))
	}
	add("is slower in", withChanges(a.Slower))
	add("is faster in", withChanges(a.Faster))
	add("had too few runs to judge", a.Untested)
	switch {
	case len(clauses) > 0:
		return fmt.Sprintf("Against %s, the work tree %s.", a.Ref, strings.Join(clauses, "; it "))
	case a.Same+a.Undecided == 0:
		return fmt.Sprintf("No %s was timed both at %s and in the work tree.", a.Noun(), a.Ref)
	}
	return fmt.Sprintf("Against %s, no %s is shown to differ in time: %d the same to within %s, %d undecided.",
		a.Ref, a.Noun(), a.Same, unit.Percent(a.MinDifference), a.Undecided)
}

// Notes returns what a reader must know beside the verdict.
func (a AgainstRef) Notes() []string {
	if len(a.Unsure) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("The limit of %s is neither shown to be passed nor to be kept by %s. --runs 200 narrows the intervals.",
		unit.Percent(*a.Limit), some(withChanges(a.Unsure)))}
}

func withChanges(all []Timed) (names []string) {
	for _, t := range all {
		names = append(names, t.Name+" ("+phrase.Or(t.Ratio, Change, "")+")")
	}
	return names
}

// Times spells a ratio for a race: "1.25×".
func Times(ratio float64) string { return fmt.Sprintf("%.2f×", ratio) }

// Change spells a ratio as a change: "+25.0%".
func Change(ratio float64) string { return fmt.Sprintf("%+.1f%%", 100*(ratio-1)) }

// Speed says in a word how B stands to A.
func Speed(p result.Pair) string {
	return cmp.Or(map[string]string{result.AFaster: "slower", result.BFaster: "faster", result.Equivalent: "same"}[p.Verdict], "undecided")
}

// some names the first few.
func some(names []string) string {
	const most = 3
	if len(names) > most+1 {
		names = append(names[:most:most], fmt.Sprint(len(names)-most, " more"))
	}
	return phrase.List(names)
}
