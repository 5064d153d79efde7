package selection

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/data/simulate"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/kinds/compare"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

func under(axis string, value int) result.Case {
	return result.Case{Axes: result.NewAxes(result.Value{Axis: axis, Text: strconv.Itoa(value), Bare: true})}
}

// served takes about ms, but 200 ms in the first stalled(round) of its 500 operations.
func served(name string, rate int, ms float64, stalled func(round int) int) result.Series {
	random := rand.New(rand.NewPCG(uint64(rate), uint64(name[0])))
	return simulate.Turns(name, under(result.RateAxis, rate), 16, 500, func(round, i int) float64 {
		if stalled != nil && i < stalled(round) {
			return 200e6
		}
		return 1e6 * ms * math.Exp(0.1*random.NormFloat64())
	})
}

func TestDecisionsUnderLoad(t *testing.T) {
	failing := func(s []result.Series) {
		s[0].Readings["error_rate"].Values[3], s[0].Turns[3].Errors, s[0].Turns[3].Error = 0.4, 200, "status 503"
	}
	stalls := func(rounds int) func([]result.Series) {
		return func(s []result.Series) {
			for i, rate := range map[int]int{0: 500, 2: 900} {
				s[i] = served("a", rate, 10, func(round int) int { return map[bool]int{true: 100}[round < rounds] })
			}
		}
	}
	for _, c := range []struct {
		name, body, winner, basis string
		change                    func([]result.Series)
		words                     []string
	}{
		{"plain", "", "a", result.BetterOn, nil, []string{"× lower p99 than b", "Expect a to serve 500/s"}},
		{"stalls in every round", "", "b", result.BetterOn, stalls(16), nil},
		{"stalls in a few", "", "b", result.Tie, stalls(2), nil},
		{"errors", "", "b", result.OnlyEligible, failing, []string{`fails the requirement "error_rate <= 1%": 2.5%`, "failed 200 of 8,000", "status 503"}},
		{"errors allowed", `require = ["error_rate < 5%"]`, "a", result.BetterOn, failing, nil},
		{"behind at one rate", "", "a", result.Doubtful, func(s []result.Series) { s[3].Turns[0].Behind = true }, []string{"could not keep the rate", "900"}},
		{"behind at all", "", "", result.NoWinner, func(s []result.Series) { s[0].Turns[0].Behind, s[3].Turns[0].Behind = true, true }, []string{"no winner: the generator"}},
		{"starved", "", "a", result.Doubtful, func(s []result.Series) { s[3].Turns[0].Starved = true }, []string{"hardly contended", "no evidence about contention", "900"}},
		{"starved, but ruled out", "", "b", result.OnlyEligible, func(s []result.Series) { failing(s); s[0].Turns[0].Starved = true }, nil},
		{"too few", `objective = ["p99.9"]`, "", result.NoWinner, nil, []string{"no winner: too few operations were timed for a p99.9, which needs 10,000 in each case.", "needs 10,000 timed operations"}},
		{"too few to require", `require = ["p99.9 < 1s"]`, "", result.NoWinner, nil, []string{"no winner: too few operations were", "needs 10,000 timed operations"}},
		{"too few, and errors", `objective = ["p99.9"]`, "", result.NoWinner, failing, []string{"too few operations of b were", "on other grounds"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			series := []result.Series{served("a", 500, 10, nil), served("b", 500, 20, nil), served("a", 900, 10, nil), served("b", 900, 20, nil)}
			if c.change != nil {
				c.change(series)
			}
			loaded := simulate.Loaded(result.RateAxis, series...)
			d := decision(t, c.body, simulate.Giver("load", result.Times, loaded), compare.Kind(), Kind())
			say.Remark(&d.Remarks, timings.Warnings(loaded)...)
			expect(t, d, c.winner, c.basis, c.words...)
		})
	}
}

// Six rounds decide one test, but not two. Each level's copy of capacity is no further test.
func TestCapacityCountsOnce(t *testing.T) {
	for _, axis := range []string{result.RateAxis, result.ClientsAxis} {
		var series []result.Series
		for _, level := range []int{10, 20} {
			for i, name := range []string{"a", "b"} {
				at := under(axis, level)
				at.Distribution = "random"
				s := simulate.Turns(name, at, 6, 20, func(int, int) float64 { return 1e6 })
				s.Readings["capacity"] = result.Readings{Values: [][]float64{{400, 410, 420, 430, 440, 450}, {5900, 5100, 5700, 5300, 5500, 6100}}[i], Rounds: s.Rounds}
				series = append(series, s)
			}
		}
		loaded := simulate.Loaded(axis, series...)
		loaded.Design, loaded.Load.SLO = result.Paired, &result.SLO{Metric: "p99", Limit: 2e7}
		d := decision(t, `objective = "capacity"`, simulate.Giver("load", result.Times, loaded), compare.Kind(), Kind())
		expect(t, d, "b", result.BetterOn, "up to about 5,600/s, on")

		c, _, err := simulate.Run[result.Comparison](nil, simulate.Giver("load", result.Times, loaded), compare.Kind())
		if err != nil || strings.Contains(strings.Join(c.Caveats, " "), "nothing was tested") {
			t.Fatalf("with too few operations for p99: %v, %v", c, err)
		}
		won := slices.DeleteFunc(c.MetricPairs, func(p result.Pair) bool { return p.Metric != "capacity" || p.Faster() != "b" })
		if len(won) != 2 {
			t.Errorf("b has the higher capacity at both levels, but wins %v", won)
		}
	}
}

// p99 separates the candidates at both rates, and capacity has too few rounds to.
func TestCaveatsFollowWhatDecides(t *testing.T) {
	var series []result.Series
	for _, rate := range []int{500, 900} {
		for i, name := range []string{"a", "b"} {
			s := served(name, rate, float64(10+10*i), nil)
			s.Readings["capacity"] = result.Readings{Values: [][]float64{{900, 950, 990}, {940, 930, 1000}}[i], Rounds: []int{0, 1, 2}}
			series = append(series, s)
		}
	}
	loaded := simulate.Loaded(result.RateAxis, series...)
	loaded.Design, loaded.Load.SLO = result.Sequential, &result.SLO{Metric: "p99", Limit: 2e7}
	loaded.Effort = []result.Effort{{Case: series[0].Case, Settled: true}, {Case: series[2].Case, Settled: true}}
	keys := map[cache.Key]bool{}
	for objective, want := range map[string]int{"p99": 0, "capacity": 1} {
		_, r, err := simulate.Run[result.Decision](map[string]string{"select": "objective = " + strconv.Quote(objective)},
			simulate.Giver("load", result.Times, loaded), compare.Kind(), Kind())
		if err != nil {
			t.Fatal(err)
		}
		compared := r.Job.Result(r.Step.Source())
		remarks, err := kind.Remarks(compared)
		caveats := remarks.Caveats
		if t.Log(caveats); err != nil || len(caveats) != want || strings.Contains(strings.Join(caveats, " "), "rate =") {
			t.Errorf("by %s the caveats are %q, %v", objective, caveats, err)
		}
		keys[compared.Key] = true
	}
	if len(keys) != 2 {
		t.Error("the cache would serve one objective's caveats for the other")
	}
}

func TestClosedLoopDecidesByThroughput(t *testing.T) {
	at := under(result.ClientsAxis, 4)
	loaded := simulate.Loaded(result.ClientsAxis,
		simulate.Turns("a", at, 10, 200, func(int, int) float64 { return 1e6 }), simulate.Turns("b", at, 10, 400, func(int, int) float64 { return 2e6 }))
	expect(t, decision(t, "", simulate.Giver("load", result.Times, loaded), compare.Kind(), Kind()), "b", result.BetterOn, "2.00× the throughput of a")

	loaded.Series[1].Turns[2].Latency = "HISTFAAA"
	_, _, err := simulate.Run[result.Decision](nil, simulate.Giver("load", result.Times, loaded), compare.Kind(), Kind())
	if err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("a damaged histogram gives %v", err)
	}
}

// Three candidates at four rates in 30 rounds, with latencies that span three decades.
func TestTenMillionOperationsStaySmall(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	one := simulate.Turns("a", under(result.RateAxis, 28_000), 30, 28_000, func(int, int) float64 { return 1e6 * math.Exp(random.NormFloat64()) })
	stored, err := json.Marshal(slices.Repeat([]result.Series{one}, 12))
	if t.Log(len(stored)); err != nil || len(stored) > 600_000 {
		t.Errorf("%d bytes, %v", len(stored), err)
	}
}
