package decide

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// decideByRank chooses the optimizer of the best mean rank among those with no failed trial,
// unless the team chose.
func decideByRank(r *result.Ranking, s *Settings) *result.Decision {
	d := bestRanked(r)
	i := slices.IndexFunc(d.Standings, func(own result.Standing) bool { return own.Name == s.Choose })
	if d.Best = d.Winner; i < 0 {
		return d
	}
	chosen := d.Standings[i]
	if d.Because, d.Decisive = s.Because, false; !chosen.Eligible {
		d.Winner, d.Basis, d.Recommendation, d.Consequences = nil, result.NoWinner, choiceRuledOut(chosen), []string{}
		return d
	}
	d.Winner, d.Basis = &chosen.Name, result.Chosen
	if d.Recommendation = fmt.Sprintf("The team chooses %s, which also has the best mean rank.", chosen.Name); i > 0 {
		d.Recommendation = fmt.Sprintf("The team chooses %s, whose mean rank is %s against %s for %s.",
			chosen.Name, unit.Number(*chosen.MeanRank), unit.Number(*d.Standings[0].MeanRank), *d.Best)
		d.Consequences = d.Consequences[1:]
	}
	return d
}

func bestRanked(r *result.Ranking) *result.Decision {
	eligible, excluded := rankStandings(r)
	d := newDecision()
	d.Standings = append(append(d.Standings, eligible...), excluded...)
	if len(r.Names) < 2 {
		say.Remark(&d.Remarks, reason.TooFewCandidates.Counting(len(r.Names)))
	}
	for _, s := range excluded {
		say.Remark(&d.Remarks, reason.RuledOut.Of(s.Name).For(s.Grounds...))
	}
	if len(eligible) == 0 {
		d.Recommendation = "There is no winner: every optimizer is ruled out."
		return d
	}
	first := eligible[0]
	d.Winner = &first.Name
	functions := phrase.Count(r.Functions, "function")
	d.Consequences = []string{
		fmt.Sprintf("Over %s, %s has a mean rank of %s among %s; a rank says how often it is ahead, not by how much.",
			functions, first.Name, unit.Number(*first.MeanRank), phrase.Count(len(r.Ranks), "optimizer")),
		"The evidence covers these functions at this budget; run the study again for problems or budgets unlike them.",
	}
	if len(eligible) == 1 {
		d.Basis, d.Recommendation = result.OnlyEligible, fmt.Sprintf("Choose %s, the only optimizer that is not ruled out.", first.Name)
		return d
	}
	lead := fmt.Sprintf("its mean rank over %s is %s against %s for %s",
		functions, unit.Number(*first.MeanRank), unit.Number(*eligible[1].MeanRank), eligible[1].Name)
	tied, weakest := unbeaten(r, eligible)
	overall := r.Friedman == nil || r.Friedman.FP < r.Alpha // two optimizers have only their pair's test
	if overall && tied == nil {
		d.Basis, d.Decisive = result.Faster, true
		d.Recommendation = fmt.Sprintf("Choose %s: %s, and the tests put it ahead of every rival (largest adjusted p: %s).", first.Name, lead, phrase.P(weakest))
		return d
	}
	doubt := "Friedman's test does not show that the optimizers differ"
	if overall {
		doubt = "the evidence does not separate it from " + phrase.List(tied)
	}
	for _, p := range r.Pairs {
		if better, worse := outcome(p); worse == first.Name && slices.Contains(tied, better) {
			doubt = "a pairwise test puts it behind " + better
		}
	}
	link := "yet"
	if *first.MeanRank == *eligible[1].MeanRank {
		lead, link = fmt.Sprintf("its mean rank over %s is %s, the same as that of %s", functions, unit.Number(*first.MeanRank), eligible[1].Name), "and"
	}
	d.Basis, d.Recommendation = result.Tie, fmt.Sprintf("Choose %s, though it is no clear winner: %s, %s %s.", first.Name, lead, link, doubt)
	say.Remark(&d.Remarks, reason.TieOfRanks.Of(first.Name))
	return d
}

func rankStandings(r *result.Ranking) (eligible, excluded []result.Standing) {
	for _, name := range r.Names {
		s := result.Standing{Name: name, Reasons: []string{}, Requirements: []result.Finding{}}
		if rank, ok := r.Ranks[name]; ok {
			s.MeanRank = &rank
		}
		switch {
		case r.Failed[name] > 0:
			exclude(&s, reason.FailedTrial.Counting(r.Failed[name]))
		case s.MeanRank == nil || r.Functions == 0:
			exclude(&s, reason.NotRanked)
		}
		if s.Eligible = len(s.Reasons) == 0; s.Eligible {
			eligible = append(eligible, s)
		} else {
			excluded = append(excluded, s)
		}
	}
	byName := map[string]*result.Standing{}
	for i := range eligible {
		byName[eligible[i].Name] = &eligible[i]
	}
	for _, p := range r.Pairs {
		if better, worse := outcome(p); byName[better] != nil && byName[worse] != nil {
			byName[better].Wins++
			byName[better].Score++
			byName[worse].Losses++
			byName[worse].Score--
		}
	}
	slices.SortFunc(eligible, func(a, b result.Standing) int {
		return cmp.Or(cmp.Compare(*a.MeanRank, *b.MeanRank), b.Score-a.Score, cmp.Compare(a.Name, b.Name))
	})
	return eligible, excluded
}

// outcome returns a pair's names, the better first, or nothing if it is undecided.
func outcome(p result.RankPair) (better, worse string) {
	switch p.Verdict {
	case result.AFaster:
		return p.A, p.B
	case result.BFaster:
		return p.B, p.A
	}
	return "", ""
}

// unbeaten lists the rivals that the first did not beat, and gives the largest adjusted p of those it did.
func unbeaten(r *result.Ranking, eligible []result.Standing) (rivals []string, weakest float64) {
	wins := map[string]float64{}
	for _, p := range r.Pairs {
		if better, worse := outcome(p); better == eligible[0].Name {
			wins[worse] = p.PAdjusted
		}
	}
	for _, rival := range eligible[1:] {
		if p, won := wins[rival.Name]; won {
			weakest = max(weakest, p)
		} else {
			rivals = append(rivals, rival.Name)
		}
	}
	return rivals, weakest
}
