package gate

import (
	"testing"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/stages/internal/data/simulate"
	"github.com/assay/assay/stages/result"
)

func TestStarvedTurnsSettleNoLimit(t *testing.T) {
	steady := func(round, _ int) float64 { return 1e6 + float64(round) }
	timings := simulate.Loaded(result.ClientsAxis, simulate.Turns("a", result.Case{}, 20, 10, steady), simulate.Turns("b", result.Case{}, 20, 10, steady))
	for _, want := range []string{result.LimitKept, result.CannotTell} {
		if got := onTime(Rematches{"b": "a"}).Hold(doc.DefaultConfig(), timings).Answer; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		timings.Series[0].Turns[3].Starved = true
	}
}

func TestANegativeFigureMayWorsenByAShareOfItsSize(t *testing.T) {
	scored := func(name string, x float64) result.Series {
		return result.Series{Candidate: name, Status: result.OK, Readings: map[string]result.Readings{"score": {Values: []float64{x}, Exact: true}}}
	}
	for _, c := range []struct {
		better string
		now    float64
		want   string
	}{
		{result.Higher, -10, result.LimitKept}, {result.Higher, -10.4, result.LimitKept}, {result.Higher, -11, result.LimitBroken},
		{result.Lower, -10, result.LimitKept}, {result.Lower, -9.6, result.LimitKept}, {result.Lower, -9, result.LimitBroken},
	} {
		timings := &result.Timings{Metrics: []result.Metric{{Name: "score", Better: c.better}}, Series: []result.Series{scored("a", -10), scored("b", c.now)}}
		found := Gate{Share: 0.05, Metrics: []string{"score"}, Subject: Rematches{"b": "a"}}.Hold(doc.DefaultConfig(), timings)
		if found.Answer != c.want || len(found.Held) != 1 {
			t.Errorf("from -10 to %g, where %s is better: %+v, want %s", c.now, c.better, found, c.want)
		}
	}
}

func TestPrice(t *testing.T) {
	within := func(ratio, by float64) result.Overall {
		return result.Overall{Ratio: &ratio, RatioLow: new(ratio / by), RatioHigh: new(ratio * by)}
	}
	for _, c := range []struct {
		then, now result.Overall
		want      string
	}{
		{within(1.1, 1.5), within(1.1, 1.5), result.LimitKept},
		{within(1.1, 1.01), within(1.12, 1.01), result.LimitKept},
		{within(1.1, 1.01), within(1.3, 1.01), result.LimitBroken},
		{within(1.1, 1.5), within(1.5, 1.01), result.CannotTell},
	} {
		if got := Price(c.then, c.now, 0.05).Answer; got != c.want {
			t.Errorf("from %g to %g: %s, want %s", *c.then.Ratio, *c.now.Ratio, got, c.want)
		}
	}
}
