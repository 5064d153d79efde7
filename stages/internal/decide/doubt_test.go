package decide

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/assay/assay/stages/internal/data/simulate"
	"github.com/assay/assay/stages/result"
)

// A raced case is of identical candidates.
type raced struct {
	noise  float64
	rounds int
	brief  bool
	series []result.Series
}

// wanted races the cases that have no series, and returns the indexes of the brief ones that should be raced again.
func wanted(r *rand.Rand, cases []raced, shares map[result.Case]float64) (t *result.Timings, again []int) {
	var all [][]result.Series
	for i, c := range cases {
		if c.series == nil {
			cases[i].series = simulate.Machine{Rand: r, Rounds: c.rounds, PerRound: 1, Process: c.noise}.Case(i+1, 100, 100)
		}
		all = append(all, cases[i].series)
	}
	t = simulate.Timings(result.Sequential, all...)
	for _, c := range cases {
		t.Effort = append(t.Effort, result.Effort{Case: c.series[0].Case, Brief: c.brief})
	}
	e := gathered(t, shares)
	for _, at := range e.first().wanting(e.entrants[0], e.entrants[1]) {
		if cases[at.Size-1].brief {
			again = append(again, at.Size-1)
		}
	}
	return t, again
}

func TestOnlyCasesThatHoldBackTheTestAreRacedAgain(t *testing.T) {
	calm, noisy := raced{noise: 0.01, rounds: 14, brief: true}, raced{noise: 0.1, rounds: 14, brief: true}
	dear, long := raced{noise: 0.05, rounds: 14}, raced{noise: 0.05, rounds: 60}
	weights := map[result.Case]float64{{Size: 1, Distribution: "random"}: 100, {Size: 2, Distribution: "random"}: 1, {Size: 3, Distribution: "random"}: 1}
	for name, c := range map[string]struct {
		cases  []raced
		shares map[result.Case]float64
		want   []int
	}{
		"all are brief":              {[]raced{calm, noisy, calm}, nil, []int{0, 1, 2}},
		"a dear one sets the units":  {[]raced{calm, noisy, dear}, nil, []int{1}},
		"it has most of the noise":   {[]raced{calm, calm, dear}, nil, nil},
		"the brief ones set them":    {[]raced{calm, calm, long}, nil, []int{0, 1}},
		"a calm one weighs the most": {[]raced{calm, noisy, dear}, weights, []int{0}},
	} {
		if _, got := wanted(rand.New(rand.NewPCG(3, 3)), c.cases, c.shares); !slices.Equal(got, c.want) {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
	}
}

func TestManyBriefCasesTogetherOutweighANoisierOne(t *testing.T) {
	cases := append(slices.Repeat([]raced{{noise: 0.05, rounds: 14, brief: true}}, 20), raced{noise: 0.2, rounds: 14})
	if _, got := wanted(rand.New(rand.NewPCG(3, 3)), cases, nil); len(got) < 5 || len(got) > 15 {
		t.Errorf("%d of 20 are raced again, want about half", len(got))
	}
}

// The cases that are kept look calmer than they are, and the test must bear that.
func TestRacingTheNoisiestAgainKeepsTheTestStrict(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	const studies = 1000
	for _, n := range []int{2, 9} {
		r, decisive, covered := rand.New(rand.NewPCG(4, 4)), 0, 0
		for range studies {
			cases := slices.Repeat([]raced{{noise: 0.05, rounds: 14, brief: true}}, n)
			cases[0].brief = false
			timings, again := wanted(r, cases, nil)
			for again != nil {
				for _, i := range again {
					cases[i] = raced{noise: 0.05, rounds: 56}
				}
				timings, again = wanted(r, cases, nil)
			}
			o := overall(timings, nil)
			if o.Verdict == result.AFaster || o.Verdict == result.BFaster {
				decisive++
			}
			if *o.RatioLow <= 1 && 1 <= *o.RatioHigh {
				covered++
			}
		}
		if t.Logf("%d cases: %d false winners in %d, covered in %d", n, decisive, studies, covered); decisive > studies*15/1000 || covered < 936 {
			t.Error("that is too loose")
		}
	}
}
