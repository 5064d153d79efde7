package decide

import (
	"cmp"
	"slices"

	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// decideByRank chooses the optimizer of the best mean rank among those with no failed trial,
// unless the team chose.
func decideByRank(r *result.Ranking, s *Settings) *result.Decision {
	d := bestRanked(r)
	i := slices.IndexFunc(d.Standings, func(own result.Standing) bool { return own.Name == s.Choose })
	d.Best = d.Winner
	if i < 0 {
		return d
	}
	chosen, found := d.Standings[i], d.Conclusion
	d.Because, d.Decisive = s.Because, false
	if !chosen.Eligible {
		d.Winner, d.Basis = nil, result.NoWinner
		found.Ground, found.Outlook = reason.ChoiceRuledOut.Of(chosen.Name).For(chosen.Grounds...), nil
		return d
	}
	d.Winner, d.Basis, found.Ground = &chosen.Name, result.Chosen, result.Reason{}
	if i > 0 { // the expected rank is that of the best
		found.Outlook = []result.Reason{reason.CoversFunctions}
	}
	return d
}

func bestRanked(r *result.Ranking) *result.Decision {
	eligible, excluded := rankStandings(r)
	d, found := newDecision(), &result.Conclusion{Ranked: true, Cases: r.Functions, Alpha: r.Alpha}
	d.Conclusion, d.Standings = found, append(append(d.Standings, eligible...), excluded...)
	if len(r.Names) < 2 {
		d.Findings = append(d.Findings, reason.TooFewCandidates.Counting(len(r.Names)))
	}
	for _, s := range excluded {
		d.Findings = append(d.Findings, reason.RuledOut.Of(s.Name).For(s.Grounds...))
	}
	if len(eligible) == 0 {
		found.Ground = reason.OptimizersRuledOut
		return d
	}
	first := eligible[0]
	d.Winner = &first.Name
	found.Outlook = []result.Reason{
		reason.ExpectedRank.Of(first.Name).With(float64(r.Functions), *first.MeanRank, float64(len(r.Ranks))), reason.CoversFunctions,
	}
	d.Basis, found.Ground = rankBasis(r, eligible)
	d.Decisive = d.Basis == result.Faster
	if d.Basis == result.Tie {
		d.Findings = append(d.Findings, reason.TieOfRanks.Of(first.Name))
	}
	return d
}

// rankBasis returns how the first of the eligible stands to the others, and why.
func rankBasis(r *result.Ranking, eligible []result.Standing) (basis string, ground result.Reason) {
	if len(eligible) == 1 {
		return result.OnlyEligible, reason.OnlyOptimizer
	}
	tied, weakest := unbeaten(r, eligible)
	if differ(r) && tied == nil {
		return result.Faster, reason.AheadInAllPairs.With(weakest)
	}
	for _, p := range slices.Backward(r.Pairs) {
		if better, worse := outcome(p); worse == eligible[0].Name && slices.Contains(tied, better) {
			return result.Tie, reason.BehindInAPair.Of(better)
		}
	}
	if tooFewFunctions(r) && tied != nil {
		return result.Tie, reason.TooFewToSeparate.Of(tied[0]).Quoting("function")
	}
	if differ(r) {
		return result.Tie, reason.NotSeparated.Of(tied...)
	}
	return result.Tie, reason.NoneDiffer
}

func rankStandings(r *result.Ranking) (eligible, excluded []result.Standing) {
	for _, name := range r.Names {
		s := result.Standing{Name: name, Reasons: []string{}, Requirements: []result.Finding{}}
		if rank, ok := r.Ranks[name]; ok {
			s.MeanRank = &rank
		}
		switch {
		case r.Failed[name] > 0:
			s.Grounds = append(s.Grounds, reason.FailedTrial.Counting(r.Failed[name]))
		case s.MeanRank == nil || r.Functions == 0:
			s.Grounds = append(s.Grounds, reason.NotRanked)
		}
		s.Eligible = len(s.Grounds) == 0
		if s.Eligible {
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
