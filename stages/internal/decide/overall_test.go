package decide

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/assay/assay/stages/internal/data/simulate"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// placed returns two candidates on ten cases whose rounds share their link
// orders. b's time is a's times the case's ratio. Unless rounds are fixed, each
// case is sampled until it is decided.
func placed(r *rand.Rand, design result.Design, ratios []float64) *result.Timings {
	const most = 64
	var luck [most][2]float64
	for i := range luck {
		luck[i] = [2]float64{0.02 * r.NormFloat64(), 0.02 * r.NormFloat64()}
	}
	var cases [][]result.Series
	for i, ratio := range ratios {
		pair := simulate.Machine{}.Case(i+1, 1, 1)
		for round := 0; round < most && (design == result.Sequential || round < 20); round++ {
			input := 0.02 * r.NormFloat64()
			for side, ns := range []float64{100 * float64(i+1), 100 * float64(i+1) * ratio} {
				s := &pair[side]
				s.Samples, s.Rounds = append(s.Samples, ns*math.Exp(luck[round][side]+input+0.01*r.NormFloat64())), append(s.Rounds, round)
			}
			if design == result.Sequential && stats.IsLook(round+1) && verdict.Settled(
				verdict.LogRatios(pair[0].Samples, pair[1].Samples), verdict.Rules{Alpha: 0.05, MinEffect: 0.1, MinDifference: 0.01}, 5*len(ratios), 1) {
				break
			}
		}
		timings.Summarize(&pair[0])
		timings.Summarize(&pair[1])
		cases = append(cases, pair)
	}
	return simulate.Timings(design, cases...)
}

func gathered(t *result.Timings, shares map[result.Case]float64) *evidence {
	e := &evidence{timings: t, terms: terms{shares: shares}}
	e.method = verdict.Method{Rules: verdict.Rules{Alpha: 0.05, MinEffect: 0.1, MinDifference: 0.01}, Design: t.Design, Correction: "holm"}
	e.gather()
	return e
}

// overall tests the first two candidates as a select stage does.
func overall(t *result.Timings, shares map[result.Case]float64) result.Overall {
	e := gathered(t, shares)
	return e.first().testAll(allPairs(e.entrants))[0]
}

func TestCasesThatShareLinkOrdersShareTheirLuck(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	const studies = 1000
	for _, design := range []result.Design{result.Paired, result.Sequential} {
		r, decisive := rand.New(rand.NewPCG(1, 1)), 0
		for range studies {
			if v := overall(placed(r, design, slices.Repeat([]float64{1}, 10)), nil).Verdict; v == result.AFaster || v == result.BFaster {
				decisive++
			}
		}
		if t.Logf("%s: %d false winners in %d", design, decisive, studies); decisive > studies*15/1000 {
			t.Error("that is too many")
		}
	}
}

func TestOverallIntervalCoversTheTruth(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	const studies = 1000
	ratios := []float64{0.5, 0.9, 0.98, 1, 1, 1.02, 1.05, 1.3, 2, 1.01}
	var logs, a, b float64
	shares := map[result.Case]float64{}
	for i, ratio := range ratios {
		share := 1 / float64(1+i*i)
		shares[result.Case{Size: i + 1, Distribution: "random"}] = share
		logs, a, b = logs+math.Log(ratio)/10, a+share*float64(i+1), b+share*float64(i+1)*ratio
	}
	for _, design := range []result.Design{result.Paired, result.Sequential} {
		r, covered := rand.New(rand.NewPCG(2, 2)), [2]int{}
		for range studies {
			timings := placed(r, design, ratios)
			for i, o := range []result.Overall{overall(timings, nil), overall(timings, shares)} {
				if truth := []float64{math.Exp(logs), b / a}[i]; *o.RatioLow <= truth && truth <= *o.RatioHigh {
					covered[i]++
				}
			}
		}
		// 936 is two standard errors below 95%.
		if t.Logf("%s: covered in %d of %d, and with weights in %d", design, covered[0], studies, covered[1]); min(covered[0], covered[1]) < 936 {
			t.Error("that is too few")
		}
	}
}
