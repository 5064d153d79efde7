package search

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

const (
	commits    = 64
	mostRounds = 64 // as for Go benchmarks
)

// A world is a history with known times, on a machine with known noise. Its samples are judged by the real gate.
type world struct {
	*rand.Rand
	times  []float64 // by commit
	noise  float64   // of one side of a round, as a logarithm
	bursts float64   // the share of those that a load makes up to twice as long

	broken    func(commit int) bool
	untouched func(a, b int) bool
	// misleads is a commit whose first race shows it with the other end's time.
	misleads int
	timed    []int // the commits of the steps
}

func newWorld(seed int, noise, bursts float64) *world {
	return &world{Rand: rand.New(rand.NewPCG(uint64(seed), 27)), times: slices.Repeat([]float64{1000}, commits+1), noise: noise, bursts: bursts}
}

// plant changes the time from a commit on.
func (w *world) plant(commit int, factor float64) *world {
	for i := commit; i <= commits; i++ {
		w.times[i] *= factor
	}
	return w
}

func (w *world) Race(race Race) ([]Change, error) {
	list := race.Commits
	if len(list) == 3 {
		if w.broken != nil && w.broken(list[1]) {
			return nil, ErrSkip
		}
		w.timed = append(w.timed, list[1])
	}
	t, earlier := &result.Timings{Design: result.Sequential}, stages.Rematches{}
	for i := range list {
		t.Series = append(t.Series, result.Series{Candidate: strconv.Itoa(i), Status: result.OK})
		earlier[strconv.Itoa(i+1)] = strconv.Itoa(i)
	}
	gate := stages.Gate{Share: Tolerance, Metrics: []string{"time"}, Subject: earlier}
	for rounds := race.Glance; ; rounds = min(mostRounds, stats.NextLook(rounds)) {
		for i, commit := range list {
			time := w.times[commit]
			if len(list) == 3 && i == 1 && commit == w.misleads && race.Attempt == 0 {
				time = w.times[0] + w.times[commits] - time
			}
			w.extend(&t.Series[i], time, rounds)
		}
		var changes []Change
		for _, h := range gate.Hold(doc.DefaultConfig(), t).Held {
			changes = append(changes, ChangeOf(h, false))
		}
		if rounds == mostRounds || race.Enough(changes) {
			return changes, nil
		}
	}
}

func (w *world) extend(s *result.Series, time float64, rounds int) {
	for len(s.Samples) < rounds {
		sample := time * math.Exp(w.noise*w.NormFloat64())
		if w.Float64() < w.bursts {
			sample *= 1 + w.Float64()
		}
		s.Samples, s.Rounds = append(s.Samples, sample), append(s.Rounds, len(s.Samples))
	}
}

func (w *world) Untouched(a, b int) (bool, error) {
	return w.untouched != nil && w.untouched(a, b), nil
}

func (w *world) Placed(int, int, Position) {}

// bisect does all that the command does.
func (w *world) bisect(t *testing.T) Result {
	t.Helper()
	ends, _ := w.Race(Race{Commits: []int{0, commits}, Glance: ShortGlance, Enough: func(c []Change) bool { return OpenEnds(c) == nil }})
	switch {
	case ends[0].Level():
		return Result{Answer: result.NoChange}
	case !ends[0].Worse():
		return Result{Answer: result.CannotTell}
	}
	r, err := Run(w, commits, ends[0])
	if err != nil {
		t.Fatal(err)
	}
	return r
}

var machines = []struct {
	name          string
	noise, bursts float64
}{{"idle", 0.02, 0}, {"loaded", 0.04, 0.1}}

func TestTenPercentAmongSixtyFourCommits(t *testing.T) {
	for _, m := range machines {
		found := 0
		for culprit := 1; culprit <= commits; culprit++ {
			r := newWorld(culprit, m.noise, m.bursts).plant(culprit, 1.1).bisect(t)
			if r.Answer == result.CommitFound && r.To != culprit {
				t.Errorf("%s: blames %d for %d", m.name, r.To, culprit)
			} else if r.Answer == result.CommitFound {
				found++
			}
		}
		if t.Logf("%s: %d of %d", m.name, found, commits); 20*found < 19*commits {
			t.Errorf("%s: found only %d of %d", m.name, found, commits)
		}
	}
}

func TestGreatNoiseBlamesNoWrongCommit(t *testing.T) {
	for culprit := 1; culprit <= commits; culprit += 3 {
		if r := newWorld(culprit, 0.15, 0.3).plant(culprit, 1.1).bisect(t); r.Answer == result.CommitFound && r.To != culprit {
			t.Errorf("blames %d for %d", r.To, culprit)
		}
	}
}

func TestTenCommitsOfOnePercent(t *testing.T) {
	const first, trials = 21, 20
	for _, m := range machines {
		held := 0
		for seed := range trials {
			w := newWorld(seed, m.noise, m.bursts)
			for i := range 10 {
				w.plant(first+i, 1.01)
			}
			r := w.bisect(t)
			if r.Answer != result.ChangeSpread && r.Answer != result.CannotTell {
				t.Errorf("%s: %+v", m.name, r)
			}
			held += max(0, min(r.To, first+9)-max(r.From, first-1))
		}
		if t.Logf("%s: the range holds %.1f of the 10", m.name, float64(held)/trials); held < 8*trials {
			t.Errorf("%s: the range holds only %.1f of the 10", m.name, float64(held)/trials)
		}
	}
}

func TestNoChange(t *testing.T) {
	const trials = 100
	for _, m := range machines {
		answers := map[string]int{}
		for seed := range trials {
			answers[newWorld(seed, m.noise, m.bursts).bisect(t).Answer]++
		}
		if t.Logf("%s: %v", m.name, answers); answers[result.CommitFound] > 0 || answers[result.NoChange] < 97 {
			t.Errorf("%s: %v", m.name, answers)
		}
	}
}

func TestHistories(t *testing.T) {
	within := func(from, to int) func(int) bool {
		return func(commit int) bool { return from <= commit && commit <= to }
	}
	for _, c := range []struct {
		name     string
		shape    func(*world)
		answer   string
		from, to int
	}{
		{"a broken stretch elsewhere", func(w *world) { w.plant(50, 1.2).broken = within(10, 40) }, result.CommitFound, 49, 50},
		{"the culprit does not build", func(w *world) { w.plant(33, 1.2).broken = within(30, 35) }, result.CommitHidden, 29, 36},
		{"its parent does not build", func(w *world) { w.plant(33, 1.2).broken = within(32, 32) }, result.CommitHidden, 31, 33},
		{"a slowdown that was reverted", func(w *world) { w.plant(20, 2).plant(40, 0.5).plant(55, 1.2) }, result.CommitFound, 54, 55},
		{"one that was partly mended", func(w *world) { w.plant(20, 2).plant(40, 0.6) }, result.CommitFound, 19, 20},
		{"a gain that was reverted", func(w *world) { w.plant(20, 0.5).plant(40, 2).plant(55, 1.2) }, result.CommitFound, 54, 55},
		{"a small one and a large one", func(w *world) { w.plant(10, 1.05).plant(45, 1.3) }, result.CommitFound, 44, 45},
		{"a step errs", func(w *world) { w.plant(9, 1.2).misleads = 32 }, result.CommitFound, 8, 9},
		{"a commit only seems untouched", func(w *world) {
			w.plant(9, 1.2).untouched = func(a, b int) bool { return a < 50 == (b < 50) }
		}, result.CommitFound, 8, 9},
	} {
		w := newWorld(1, 0.01, 0)
		c.shape(w)
		if r := w.bisect(t); r.Answer != c.answer || r.From != c.from || r.To != c.to {
			t.Errorf("%s: %s in %d..%d, want %s in %d..%d", c.name, r.Answer, r.From, r.To, c.answer, c.from, c.to)
		}
	}
}

func TestUntouchedCommitsAreNotTimed(t *testing.T) {
	w := newWorld(1, 0.01, 0).plant(23, 1.2)
	w.untouched = func(a, b int) bool { return w.times[a] == w.times[b] }
	if r := w.bisect(t); r.Answer != result.CommitFound || r.To != 23 || w.timed != nil {
		t.Errorf("%s at %d, after timing %v", r.Answer, r.To, w.timed)
	}
}

func TestAFailureThatComesAndGoesNamesNoCommit(t *testing.T) {
	steady, _ := First(commits, func(commit int, _ bool) (bool, error) { return commit >= 17, nil })
	flaky, _ := First(commits, func(commit int, again bool) (bool, error) { return commit >= 17 && !again, nil })
	if steady.Answer != result.CommitFound || steady.To != 17 || flaky.Answer != result.CannotTell {
		t.Errorf("got %+v and %+v", steady, flaky)
	}
}

func TestAFigureThatRisesFromZeroHasWorsened(t *testing.T) {
	rise := result.Held{Before: 0, Now: 3, Judgement: result.Judgement{Estimate: new(3.0), Low: new(3.0), High: new(3.0)}}
	if !ChangeOf(rise, false).Worse() || !ChangeOf(rise, true).Level() {
		t.Errorf("got %+v", ChangeOf(rise, false))
	}
}
