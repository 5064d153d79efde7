package say

import (
	"github.com/assay/assay/stages/internal/decide"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
)

// The labels of the notes below a recommendation.
const (
	sureLabel  = "How sure"
	priceLabel = "Price"
)

// footings has the winner's eligible rivals by how it stands to them.
type footings map[decide.Footing][]string

// words says what the tests show against each rival. Two within sameWithin of each other are the same.
// Scope follows the rivals that it beats, where it does not beat them in each case.
func (f footings) words(alpha, sameWithin float64, scope string) text {
	confidence := plain(phrase.Confidence(alpha))
	var sentences []text
	switch ahead := f[decide.Ahead]; {
	case len(ahead) > 1 && len(f) == 1:
		sentences = append(sentences, fill("At {} confidence, it beats every other eligible option{}.", confidence, plain(scope)))
	case ahead != nil:
		sentences = append(sentences, fill("At {} confidence, it beats {}{}.", confidence, names(ahead), plain(scope)))
	}
	if rivals := f[decide.Behind]; rivals != nil {
		sentences = append(sentences, fill("At {} confidence, it is behind {}.", confidence, names(rivals)))
	}
	if rivals := f[decide.Same]; rivals != nil {
		sentences = append(sentences, fill("It is within {} of {}, which counts as no difference.", plain(setting(sameWithin)), names(rivals)))
	}
	if rivals := f[decide.Close]; rivals != nil {
		sentences = append(sentences, fill("Against {} it is too close to call: either may be the better.", names(rivals)))
	}
	if rivals := f[decide.Unconfirmed]; rivals != nil {
		sentences = append(sentences, fill("Against {} there are too few measurements to tell.", names(rivals)))
	}
	return join(sentences, " ")
}

// sure says how firm a decision on timings is.
func (s *screen) sure() text {
	rivals := s.rivals()
	switch {
	case s.Basis == result.Doubtful:
		return plain("Not sure: settle the doubt above before you act on this.")
	case len(rivals) == 0:
		return plain("Every other option is ruled out, so the choice is as sure as the grounds for that.")
	case s.Decisive && len(s.Objective) == 0 && len(s.Cases) > 1:
		return fill("Against each other eligible option it wins more cases than it loses, at {} confidence.", plain(phrase.Confidence(s.Alpha)))
	}
	stands := footings{}
	for _, rival := range rivals {
		footing := s.Footing(rival.Name)
		stands[footing] = append(stands[footing], rival.Name)
	}
	scope := ""
	if worstCase(s.Decision) != nil {
		scope = " over all cases together"
	}
	words := stands.words(s.Alpha, s.MinDifference, scope)
	// Where the recommendation speaks of the baseline, it leaves the runner-up to this note.
	if c := s.Conclusion; s.Decisive && c != nil && c.Gain != nil && c.Quoted != nil && c.Quoted.Of != s.Baseline {
		lead := c.Quoted.Turned()
		words = fill("{} It {}.", words, versus(lead, fill("the runner-up, {}", called(lead.Against)), s.Alpha).toGap(s.gapRow(lead)))
	}
	return words
}
