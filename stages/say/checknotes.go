package say

import (
	"fmt"
	"strings"
)

// What a check could not hold.
const (
	RankedAgain   = "The optimizers were ranked again. Only the ranking is held, not their scores or times."
	ImportedAgain = "The results were imported again, not measured, so they are only as fresh as their files. Ratios are not held, since the samples were not interleaved."
)

// SameCode says that a race had the same code on both sides.
func (c Check) SameCode(commit string) string {
	return fmt.Sprintf("The code of %s is the same as at %s.", c.Chosen, commit)
}

// RivalBroken passes on why a rival has failed verification.
func RivalBroken(reason string) string { return "A rival has broken: " + reason }

// SinceRecord lists what has changed, each in words.
func SinceRecord(changes []string) string {
	const most = 10
	if more := len(changes) - most; more > 0 {
		changes = append(changes[:most:most], fmt.Sprintf("and %d more", more))
	}
	return "Since the record: " + strings.Join(changes, "; ") + "."
}

// RenamedSinceRecord lists candidates by their earlier and their present name.
func RenamedSinceRecord(pairs [][2]string) string {
	var said []string
	for _, pair := range pairs {
		said = append(said, pair[0]+" is now called "+pair[1])
	}
	return "Renamed since the record, and held as before: " + strings.Join(said, "; ") + "."
}

// UnrecordedCases says how many cases are new.
func UnrecordedCases(n int) string {
	return fmt.Sprintf("Cases that the record lacks are not held: there are %d. A new run records the study as it is now.", n)
}

// RecordedElsewhere says why a recorded ratio may mislead.
func RecordedElsewhere(machines []string) string {
	return fmt.Sprintf("The record comes from another kind of machine (%s), and another processor can favour another candidate. --against needs no recorded ratio.",
		strings.Join(machines, "; "))
}

// ToBisect introduces the command that finds the commit.
const ToBisect = "To find the commit that did it, run:"
