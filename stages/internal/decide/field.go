package decide

import (
	"slices"

	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// A Field is what the first screen of a decision among optimizers reads of a rank stage's output.
type Field struct {
	result.Ranking
	Summary []Placing `json:"summary"`
}

// A Placing is the rank of one optimizer on one function. It is nil where there is none.
type Placing struct {
	Function  string   `json:"function"`
	Optimizer string   `json:"optimizer"`
	Rank      *float64 `json:"rank"`
}

// Tally counts the functions on which a ranks ahead of b, and those on which it ranks behind.
func (f *Field) Tally(a, b string) (won, lost int) {
	other := map[string]*float64{}
	for _, p := range f.Summary {
		if p.Optimizer == b {
			other[p.Function] = p.Rank
		}
	}
	for _, p := range f.Summary {
		switch rival := other[p.Function]; {
		case p.Optimizer != a || p.Rank == nil || rival == nil:
		case *p.Rank < *rival:
			won++
		case *p.Rank > *rival:
			lost++
		}
	}
	return won, lost
}

// Footing returns how one optimizer stands to another.
func (f *Field) Footing(a, b string) Footing {
	for _, p := range f.Pairs {
		switch better, worse := outcome(p); {
		case !differ(&f.Ranking):
		case better == a && worse == b:
			return Ahead
		case better == b && worse == a:
			return Behind
		}
	}
	if tooFewFunctions(&f.Ranking) {
		return Unconfirmed
	}
	return Close
}

// differ reports that the tests of pairs may be believed. Two optimizers have only their pair's test.
func differ(r *result.Ranking) bool { return r.Friedman == nil || r.Friedman.FP < r.Alpha }

// tooFewFunctions reports that no outcome could have separated two optimizers.
func tooFewFunctions(r *result.Ranking) bool {
	return slices.ContainsFunc(r.Findings, func(f result.Reason) bool { return f.Kind == reason.TooFewFunctions.Kind })
}
