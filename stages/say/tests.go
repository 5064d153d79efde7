package say

import (
	"fmt"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
)

// Friedman words the test that all optimizers rank alike.
func Friedman(r *result.Ranking) string {
	f := r.Friedman
	if f == nil {
		return "Friedman's test takes at least three optimizers on three functions, so only pairs are tested."
	}
	shows, k := "shows that the optimizers differ", len(r.Ranks)
	if f.FP >= r.Alpha {
		shows = "does not show that the optimizers differ, so a difference between two has little support"
	}
	statistic := "every function gives the same order"
	if f.F != nil {
		statistic = fmt.Sprintf("Iman-Davenport F(%d, %d) = %s", k-1, (k-1)*(r.Functions-1), unit.Number(*f.F))
	}
	p := pIs(f.FP)
	if f.Exact {
		p = "exact " + p
	}
	return fmt.Sprintf("Friedman's test %s: %s, %s (χ² = %.3f, %s).", shows, statistic, p, f.Chi2, pIs(f.P))
}

func pIs(p float64) string {
	if p < phrase.LeastP {
		return "p " + phrase.P(p)
	}
	return "p = " + phrase.P(p)
}

// PairVerdict words the verdict of a pair for a table whose columns name A and B.
func PairVerdict(p result.Pair) exhibit.Cell {
	ahead := " faster"
	if p.Metric != "" {
		ahead = " better"
	}
	switch p.Verdict {
	case result.AFaster:
		return exhibit.Cell{Text: "A" + ahead, Tone: exhibit.Good}
	case result.BFaster:
		return exhibit.Cell{Text: "B" + ahead, Tone: exhibit.Good}
	case result.Undecided:
		return exhibit.Cell{Text: p.Verdict, Tone: exhibit.Muted}
	}
	return exhibit.Cell{Text: p.Verdict}
}

// PairOrder is PairVerdict for a metric whose direction is unknown. Its test took the lower figure for the better.
func PairOrder(p result.Pair) exhibit.Cell {
	switch p.Verdict {
	case result.AFaster:
		return exhibit.Cell{Text: "A lower"}
	case result.BFaster:
		return exhibit.Cell{Text: "B lower"}
	}
	return PairVerdict(p)
}
