package say

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// NothingCompared is the verdict of a race of one side's benchmarks.
const NothingCompared = "Nothing was compared; add --ref to race the work tree against a commit."

// RaceNotes words a stage's caveats for a user of assay race, who has flags and no
// study. It leaves out those on benchmarks that are untouched or that a side lacks, which a race lists in
// full. With lone, the race has one case, which is not worth naming unless it has a size.
// Under a limit, what the tests left undecided is left out: the gate gives its own answer, and its own advice.
func RaceNotes(r result.Remarks, lone, limited bool) (notes []string) {
	omitted := []result.Reason{reason.NoSuchBench, reason.SkippedBench, reason.TestsNotRun, reason.NameChanges, reason.Untouched}
	if limited {
		omitted = append(omitted, reason.Unfinished, reason.Spared, reason.Stricter, reason.TooFewInBudget, reason.TooFewRounds)
	}
	for _, c := range caveats(r, ofFlags) {
		if slices.ContainsFunc(omitted, func(o result.Reason) bool { return o.Kind == c.Kind }) {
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
	Silent []string // they printed nothing, where others printed something

	MinDifference float64
}

// Sentence gives the verdict.
func (f Field) Sentence() string {
	best := "'" + f.Best + "'"
	level := inQuotes(f.Level)
	switch {
	case f.Best == "":
		return "Nothing was timed."
	case len(f.Silent) > 0:
		return "There is no winner: " + printedNothing(f.Silent)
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

func inQuotes(names []string) (quoted []string) {
	for _, name := range names {
		quoted = append(quoted, "'"+name+"'")
	}
	return quoted
}

func printedNothing(names []string) string {
	return some(inQuotes(names)) + " printed nothing, and so may not have done the work. If that is as it should be, end each command with > /dev/null."
}

// An Output is what some commands printed alike.
type Output struct {
	Names []string
	Bytes int64
}

// Outputs are the different ones of a race.
type Outputs []Output

// Sentence says whether they agree.
func (all Outputs) Sentence() string {
	switch {
	case len(all) == 1 && all[0].Bytes == 0:
		return "No command printed anything, so no outputs were compared."
	case len(all) == 1:
		return fmt.Sprintf("The outputs agree (%s).", unit.Size(float64(all[0].Bytes)))
	}
	var each []string
	for _, o := range all {
		each = append(each, fmt.Sprintf("%s from %s", unit.Size(float64(o.Bytes)), some(inQuotes(o.Names))))
	}
	return "The outputs differ: " + some(each) + "."
}

// Named is what a gate held, with its name in a race.
type Named struct {
	Name string
	result.Held
}

// AgainstRef is what a race found of the work tree against one ref.
type AgainstRef struct {
	Ref      string
	Commands bool // were raced, and not benchmarks

	Broken []string // they fail only in the work tree
	Silent []string // they printed nothing, where the other side printed something

	Untouched int // benchmarks

	// With a limit, Held has all that was timed on both sides. Any that is Fresh may be one that is Gone.
	Gate        *result.Gate
	Held        []Named
	Gone, Fresh []result.Case

	// Without one, each is in one of these four. Some are Untested too: they had too few runs for an interval.
	Slower, Faster  []Timed
	Same, Undecided int
	Untested        []string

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
	if a.Gate != nil {
		slower, allocating := a.past()
		add("is more than "+unit.Percent(a.Gate.Share)+" slower in", slower)
		add("allocates more in", allocating)
	}
	if len(a.Silent) > 0 && len(clauses) == 0 {
		return fmt.Sprintf("Cannot tell how the work tree stands to %s: %s", a.Ref, printedNothing(a.Silent))
	}
	add("is slower in", withChanges(a.Slower))
	add("is faster in", withChanges(a.Faster))
	add("had too few runs to judge", a.Untested)
	doubts := strings.TrimSpace(a.doubts() + "\n" + a.renaming())
	switch {
	case len(clauses) > 0:
		return strings.TrimSpace(fmt.Sprintf("Against %s, the work tree %s.\n%s", a.Ref, strings.Join(clauses, "; it "), doubts))
	case doubts != "":
		return doubts
	case len(a.Held) > 0:
		return fmt.Sprintf("Against %s, every %s that was timed keeps the limit of %s.%s%s", a.Ref, a.Noun(), unit.Percent(a.Gate.Share), a.others(), a.margin())
	case a.Same+a.Undecided == 0 && a.Untouched > 0:
		return fmt.Sprintf("Against %s, %s untouched: both sides run the same code on the same data. Nothing was timed; --all times everything.",
			a.Ref, phrase.Agree(a.Untouched, "1 benchmark is", fmt.Sprint(a.Untouched, " benchmarks are")))
	case a.Same+a.Undecided == 0:
		return fmt.Sprintf("No %s was timed both at %s and in the work tree.", a.Noun(), a.Ref)
	}
	return fmt.Sprintf("Against %s, no %s is shown to differ in time: %d the same to within %s, %d undecided.%s",
		a.Ref, a.Noun(), a.Same, unit.Percent(a.MinDifference), a.Undecided, a.others())
}

// margin gives the rule of a limit that is kept, on a line of its own, if an interval reaches past it.
func (a AgainstRef) margin() string {
	if slices.ContainsFunc(a.Held, func(h Named) bool { return h.Relative && h.High != nil && *h.High > 1+a.Gate.Share }) {
		return "\n" + WhenKept(a.Gate.Share)
	}
	return ""
}

// others counts the untouched benchmarks, in a sentence that follows another.
func (a AgainstRef) others() string {
	if a.Untouched == 0 {
		return ""
	}
	return fmt.Sprintf(" %d more %s untouched.", a.Untouched, phrase.Agree(a.Untouched, "is", "are"))
}

// renaming says why a new benchmark beside one that is gone passes no limit.
func (a AgainstRef) renaming() string {
	if a.Gone == nil {
		return ""
	}
	labels := func(cases []result.Case) (names []string) {
		for _, c := range cases {
			names = append(names, c.Label())
		}
		return names
	}
	return fmt.Sprintf("Cannot tell whether %s kept the limit: gone from the work tree, and perhaps renamed to %s with other code. "+
		"Rename a benchmark in one change, and edit it in another.", some(labels(a.Gone)), some(labels(a.Fresh)))
}

// past names those that break the limit in time, and those that do in allocations.
func (a AgainstRef) past() (slower, allocating []string) {
	for _, h := range a.Held {
		switch {
		case h.Answer != result.LimitBroken:
		case h.Metric == metric.Time.Name:
			slower = append(slower, h.Name+" ("+HeldChange(h.Held)+")")
		default:
			allocating = append(allocating, fmt.Sprintf("%s (%s → %s)", h.Name, HeldFigure(h.Held, h.Before), HeldFigure(h.Held, h.Now)))
		}
	}
	return slower, allocating
}

// doubts says what could be seen of the first few limits in doubt, and what would settle them all.
func (a AgainstRef) doubts() string {
	const most = 5
	var lines []string
	var open []result.Judgement
	for _, h := range a.Held {
		if h.Answer == result.CannotTell {
			lines, open = append(lines, CannotTell(h.Name, h.Held, a.Gate.Share)), append(open, h.Judgement)
		}
	}
	if len(lines) == 0 {
		return ""
	}
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("The table has %d more.", len(open)-most))
	}
	return strings.Join(append(lines, Settle(a.Gate.Fixed, open...)), "\n")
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
