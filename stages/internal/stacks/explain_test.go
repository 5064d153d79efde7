package stacks

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/pprof/profile"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/assay/assay/stages/result"
)

func own(name string) Frame {
	return Frame{Function: name, File: "a.go", Line: 12, Start: 10, Own: true}
}

// A program has the nanoseconds that a call spends in each of its functions.
type program []float64

// library has 40 functions, of which the i-th takes a time in proportion to 1/(i+1).
func library() (p program) {
	for i := range 40 {
		p = append(p, 1000/float64(i+1))
	}
	return p
}

// A machine gives profiles of programs.
type machine struct {
	samples float64 // of one side in a round
	// Each of these is the spread of a factor: on both sides of a round, on one side, and on one function by its link order.
	round, side, layout float64
}

func (m machine) explain(random *rand.Rand, a, b program) result.Explanation {
	factor := func(spread float64) float64 { return math.Exp(spread * random.NormFloat64()) }
	sides := [2]*Recording{{}, {}}
	for range 10 {
		slow := factor(m.round)
		for i, p := range []program{a, b} {
			var reading Reading
			times, own := slices.Clone(p), slow*factor(m.side)
			for f := range times {
				times[f] *= own * factor(m.layout)
				reading.CPU += times[f]
			}
			for f, ns := range times {
				if n := (distuv.Poisson{Lambda: m.samples * ns / reading.CPU, Src: random}).Rand(); n > 0 {
					reading.Time = append(reading.Time, Sample{Frames: frames[f], Weight: Weight{Count: int(n), Amount: n}})
				}
			}
			sides[i].Add(reading)
		}
	}
	e := result.Explanation{A: "a", B: "b"}
	Explain(&e, sides[0], sides[1], 0.05, 100)
	return e
}

var frames = func() (all [][]Frame) {
	for f := range library() {
		all = append(all, []Frame{own(fmt.Sprint("f", f))})
	}
	return all
}()

func TestIdenticalCodeNamesNoFunction(t *testing.T) {
	const trials = 80
	for name, m := range map[string]machine{
		"quiet":       {samples: 800, round: 0.01, side: 0.005, layout: 0.01},
		"noisy":       {samples: 800, round: 0.5, side: 0.1, layout: 0.05},
		"few samples": {samples: 15, round: 0.2, side: 0.02},
	} {
		random, named := rand.New(rand.NewPCG(1, 2)), 0
		for range trials {
			e := m.explain(random, library(), library())
			if slices.ContainsFunc(e.Functions, func(f result.TimeDifference) bool { return f.Significant }) {
				named++
			} else if e.Cause != nil {
				t.Fatalf("%s: %v is the cause, though nothing is significant", name, e.Cause)
			}
		}
		t.Logf("%s: %d of %d", name, named, trials)
		if named > trials/20 {
			t.Errorf("%s: a function differs in %d of %d", name, named, trials)
		}
	}
}

// The function is a quarter of the whole, so the whole is 5% slower, while the machine's speed varies by half.
func TestAFifthMoreInOneFunctionIsFoundOnANoisyMachine(t *testing.T) {
	const trials = 100
	slower := library()
	slower[0] *= 1.2
	random, found, covered := rand.New(rand.NewPCG(3, 4)), 0, 0
	for range trials {
		e := machine{samples: 800, round: 0.5, side: 0.01, layout: 0.01}.explain(random, library(), slower)
		if first := e.Functions[0]; first.Name == "f0" && e.Cause != nil && *e.Cause == first {
			found++
			if scale := e.ANS / 4278.5; first.Low < 200*scale && 200*scale < first.High {
				covered++
			}
		}
	}
	t.Logf("found in %d of %d", found, trials)
	if found < 80 || covered < found-2 {
		t.Errorf("it is found in %d of %d, and %d of those intervals hold the truth", found, trials, covered)
	}
}

// exact explains two sides whose rounds are all alike, with so many samples that they have no noise.
func exact(a, b Reading) (e result.Explanation) {
	sides := [2]*Recording{{}, {}}
	for i, reading := range []Reading{a, b} {
		for _, s := range reading.Time {
			reading.CPU += s.Amount
		}
		for range 3 {
			sides[i].Add(reading)
		}
	}
	e.A, e.B = "a", "b"
	Explain(&e, sides[0], sides[1], 0.05, 2)
	return e
}

func spends(ns float64, frames ...Frame) Sample {
	return Sample{Frames: frames, Weight: Weight{Count: int(1000 * ns), Amount: ns}}
}

func TestFindings(t *testing.T) {
	lower, malloc := Frame{Function: "strings.ToLower"}, Frame{Function: "runtime.mallocgc", Runtime: true}
	before, after, shared := own("before"), own("after"), own("shared")
	collecting := func(ns float64) Sample {
		s := spends(ns, malloc, shared, before)
		s.Collector = true
		return s
	}
	of := func(samples ...Sample) Reading { return Reading{Time: samples} }
	for name, c := range map[string]struct {
		a, b           Reading
		finding, cause string
		share          float64
		waits          []string
	}{
		"a library's time is its caller's": {
			a: of(spends(50, shared, before), spends(50, before)), b: of(spends(50, shared, before), spends(80, malloc, lower, shared, before), spends(70, before)),
			finding: result.InOnePlace, cause: "shared", share: 0.8,
		},
		"functions that stand in for each other are no cause": {
			a: of(spends(500, before), spends(100, shared, before)), b: of(spends(510, after), spends(190, shared, after)),
			finding: result.InOnePlace, cause: "shared", share: 0.9,
		},
		"the second may be the faster": {
			a: of(spends(300, shared)), b: of(spends(100, shared)), finding: result.InOnePlace, cause: "shared", share: 1,
		},
		"the collector, also where a function helps it": {
			a: of(spends(100, shared, before)), b: of(spends(100, shared, before), collecting(50)),
			finding: result.InOnePlace, cause: "garbage collector", share: 1,
		},
		"no common code": {a: of(spends(100, lower, before)), b: of(spends(300, lower, after)), finding: result.NoCommonCode},
		"waiting": {
			a: of(spends(100, before)), b: Reading{Time: []Sample{spends(100, after)}, Waiting: 9000},
			finding: result.InOnePlace, cause: "waiting", share: 1, waits: []string{"b"},
		},
		"a side without samples clears no function": {a: of(spends(100, shared)), b: Reading{CPU: 100}, finding: result.NoDifference},
		"the same": {a: of(spends(100, shared)), b: of(spends(100, shared)), finding: result.NoDifference},
	} {
		e, cause := exact(c.a, c.b), ""
		if e.Cause != nil {
			cause = e.Cause.Name
		}
		if e.Finding != c.finding || cause != c.cause || math.Abs(e.Share-c.share) > 1e-4 || !slices.Equal(e.Waits, c.waits) {
			t.Errorf("%s: %s in %q, with a share of %v; waiting: %v", name, e.Finding, cause, e.Share, e.Waits)
		}
	}
}

func TestPprofKeepsAllTimeOfManyStacks(t *testing.T) {
	var reading Reading
	for line := range 3 * wholeStacks {
		reading.Time = append(reading.Time, spends(2, Frame{Function: "leaf"}, Frame{Function: "between", Line: line}, own("payer"), own("entry")))
	}
	data, err := Pprof(exact(reading, reading).AProfile)
	if err != nil {
		t.Fatal(err)
	}
	p, err := profile.ParseData(data)
	if err != nil {
		t.Fatal(err)
	}
	var ns int64
	for _, s := range p.Sample {
		if slices.ContainsFunc(s.Location, func(l *profile.Location) bool { return l.Line[0].Function.Name == "payer" }) {
			ns += s.Value[2]
		}
	}
	if want := int64(2 * 3 * wholeStacks * PprofCalls); ns != want || len(p.Sample) != wholeStacks+1 {
		t.Errorf("%d stacks have %d ns in the function that pays, not %d", len(p.Sample), ns, want)
	}
}
