package say

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
)

// Explanation says what the profiles of two candidates have shown.
func Explanation(e result.Explanation) string {
	switch e.Finding {
	case result.NothingToExplain:
		return "There is nothing to explain: no case that was asked for has two candidates that ran."
	case result.NotProfiled:
		return fmt.Sprintf("There is no profile%s, since %s failed: %s", phrase.At(e.Case), e.Failed, cmp.Or(e.Failure, new(result.Failure)).Message)
	}
	sentences := []string{
		fmt.Sprintf("Under the profiler, a call%s costs %s in %s and %s in %s.", phrase.At(e.Case), unit.Time(e.BNS), e.B, unit.Time(e.ANS), e.A),
		Cause(e),
	}
	if len(e.Waits) > 0 {
		verb := phrase.Agree(len(e.Waits), "waits", "wait")
		sentences = append(sentences, fmt.Sprintf("%s mostly %s, and a profile cannot say for what.", phrase.List(e.Waits), verb))
	}
	return strings.Join(sentences, " ")
}

// Cause is the one sentence of an Explanation that says where the difference is.
func Cause(e result.Explanation) string {
	switch {
	case e.Finding == result.NoCommonCode:
		return "They have no code in common, so their largest costs are shown side by side."
	case e.Finding == result.SpreadOut:
		return "No one function is shown to account for the difference: it is spread over many, or needs a larger budget."
	case e.Cause == nil:
		return "No function differs by more than noise."
	}
	dearer := e.B
	if e.Cause.Difference < 0 {
		dearer = e.A
	}
	var clauses []string
	opening := fmt.Sprintf("%.0f%% of the difference", 100*e.Share)
	switch {
	case e.Share > 1.1 || e.Share < 0.005: // others make up for a part of it, or the whole is not known
		opening = "The largest difference"
		clauses = append(clauses, fmt.Sprintf("takes %s more in %s", unit.Time(math.Abs(e.Cause.Difference)), dearer))
	case e.Share > 0.995:
		opening = "All of the difference"
	}
	if a := e.CauseAllocates; a != nil && a.Difference*e.Cause.Difference > 0 {
		clauses = append(clauses, allocatesMore(*a))
	}
	sentence := opening + " is " + placeName(e.Cause.Place)
	if clauses != nil {
		sentence += ", which " + strings.Join(clauses, " and ")
	}
	return sentence + "."
}

func allocatesMore(a result.AllocationDifference) string {
	objects := math.Round((a.BObjects - a.AObjects) * math.Copysign(1, a.Difference))
	if objects < 1 {
		return fmt.Sprintf("allocates %s more a call", unit.Size(math.Abs(a.Difference)))
	}
	return fmt.Sprintf("allocates %s more %s a call", unit.Count(int64(objects)), phrase.Agree(int(objects), "object", "objects"))
}

func placeName(p result.Place) string {
	switch {
	case slices.Contains([]string{result.Collector, result.Runtime}, p.Kind):
		return "in the " + p.Name
	case p.Kind == result.Waiting:
		return "time spent waiting"
	}
	return "in " + p.Name + ", " + Position(p)
}

// AllocationFigures is the note of a table of allocations that has no caption.
const AllocationFigures = "Each figure is what one call allocates there: bytes, in so many objects. " + TinyObjects

// TinyObjects says why a profile may have fewer objects than the metric allocs.
const TinyObjects = "Go packs objects of under 16 bytes together, and a profile counts each pack as one."

// ProcessorTime says why the figures of a profile may add up to more than a timing.
const ProcessorTime = "The figures are processor time on all threads, under a profiler, so their sum can differ from a timing."

// Position spells where a function begins, "sku.go:41", or is "" for a place that is none.
func Position(p result.Place) string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprint(p.File, ":", p.Line)
}

// Differs is the verdict on one row of an Explanation.
func Differs(difference float64, significant bool) string {
	switch {
	case significant && difference > 0:
		return "more"
	case significant:
		return "less"
	case difference == 0:
		return "same"
	}
	return "may be noise"
}
