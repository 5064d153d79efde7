package verify

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/measure/field"
	"github.com/assay/assay/stages/internal/rig"
	"github.com/assay/assay/stages/internal/rig/rigtest"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/answer"
	"github.com/assay/assay/templates/protocol"
)

// A timing is what judging the timed answers of four rounds came to.
type timing struct {
	out       map[string]string // the message of each candidate that was put out
	processes int               // beyond those of the rounds
	ruled     bool
	worst     map[string]float64
}

// timed has the answers of rounds of ten calls held to the candidate named "oracle".
func timed(t *testing.T, code result.Code, verified Digests, candidates map[string]answering) (got timing) {
	t.Helper()
	got.out = map[string]string{}
	p, names, programs := proposeFakes(code, candidates)
	rigtest.With(t, p, programs, func(r *rig.Rig) {
		track := r.Track(result.Case{Size: 10}, false, result.RepeatAsked)
		referee, err := Rules{{Checks: Checks{Oracle: "oracle"}, MinQuality: 0.3}}.Referee(r, names, track.Input(0), verified)
		inspection := &field.Inspection{Track: track, Agreed: referee.Agreed, Judge: referee.Judge}
		drivers := map[string]driver.Driver{}
		for _, name := range names {
			drivers[name] = inspection.Add(r.Programs[name].Driver(track, driver.Profile{}), r.Builds.Candidate(name), 1)
		}
		for number := 0; number < 4 && err == nil; number++ {
			got.processes -= len(drivers)
			err = timeRound(number, drivers, got.out)
		}
		if err != nil {
			t.Error(err)
		}
		got.ruled, got.worst = referee.Ruled, referee.worst
	})
	for _, program := range programs {
		got.processes += program.Processes
	}
	return got
}

// timeRound moves the candidates that fail from drivers to out.
func timeRound(number int, drivers map[string]driver.Driver, out map[string]string) error {
	rounds := map[string]driver.Round{}
	for name, d := range drivers {
		round, err := d.Open(number, 0)
		if err != nil {
			return err
		}
		defer round.Close()
		if _, err := round.Time(10, driver.Plain); err != nil {
			return err
		}
		rounds[name] = round
	}
	for name, round := range rounds {
		_, err := round.Read()
		if f, ok := errors.AsType[*result.Failure](err); ok {
			out[name] = f.Message
			delete(drivers, name)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// later returns a candidate whose first answer in a process is right.
func later(otherwise answering) answering {
	return func(in *input.Input, made int) (string, error) {
		if made > 0 {
			return otherwise(in, made)
		}
		return right(in, made)
	}
}

func (got timing) wantOut(t *testing.T, want map[string]string) {
	t.Helper()
	if !maps.EqualFunc(got.out, want, strings.Contains) {
		t.Errorf("out are %q, want %q", got.out, want)
	}
}

func TestAgreeingAnswersTakeOneWitnessARound(t *testing.T) {
	got := timed(t, rigtest.Function, nil, map[string]answering{"oracle": right, "a": right, "b": right})
	if len(got.out) > 0 || got.processes != 4 || got.ruled {
		t.Errorf("got %+v", got)
	}
}

func TestWrongTimedAnswersPutACandidateOut(t *testing.T) {
	inThirdRound := func(in *input.Input, made int) (string, error) {
		if in.Round == 2 {
			return "no", nil
		}
		return right(in, made)
	}
	got := timed(t, rigtest.Function, nil, map[string]answering{
		"oracle": right, "right": right, "stops working": later(gives("")), "rarely": inThirdRound, "crashes": later(fails(result.Crashed)),
	})
	got.wantOut(t, map[string]string{"stops working": `in round 1 it fails "oracle"`, "rarely": `in round 3 it fails "oracle"`, "crashes": result.Crashed})
	if !got.ruled {
		t.Error("the stored timings would hold under any other rules")
	}
}

func TestOracleIsHeldToItsOwnFirstAnswer(t *testing.T) {
	got := timed(t, rigtest.Function, nil, map[string]answering{"oracle": later(gives("")), "rival": right})
	got.wantOut(t, map[string]string{"oracle": `in round 1 it fails "oracle"`})
}

func TestAnswersThatMoveOnForAllAreTheProblemsNature(t *testing.T) {
	counts := func(_ *input.Input, made int) (string, error) { return fmt.Sprint(made), nil }
	timed(t, rigtest.Function, nil, map[string]answering{"oracle": counts, "rival": counts}).wantOut(t, nil)
}

func TestCommandOracleThatHasStoppedWorking(t *testing.T) {
	verified := Digests{"oracle": digest(protocol.Value{Data: []byte("verified")})}
	got := timed(t, rigtest.Command, verified, map[string]answering{"oracle": gives("broken"), "rival": gives("verified")})
	got.wantOut(t, map[string]string{"oracle": checkSteady})

	// If nobody has the verified answer, nobody is blamed on the oracle's word.
	timed(t, rigtest.Command, verified, map[string]answering{"oracle": gives("broken"), "rival": gives("other")}).wantOut(t, nil)
}

func TestTimedQualityIsTheWorst(t *testing.T) {
	const whole = "a\nb\nc\nd\n"
	poorIn := func(round int, poor string) answering {
		return func(in *input.Input, made int) (string, error) {
			if made > 0 && in.Round == round {
				return poor, nil
			}
			return whole, nil
		}
	}
	hardInput := func(in *input.Input, _ int) (string, error) { return poorIn(2, "a\nb\nc\n")(in, 1) }
	got := timed(t, rigtest.Function, nil, map[string]answering{
		"oracle": gives(whole), "~whole": gives(whole), "~dips": poorIn(1, "a\nb\n"), "~collapses": poorIn(3, "x\n"), "~hard input": hardInput,
	})
	got.wantOut(t, nil)
	if want := map[string]float64{"~whole": 1, "~dips": 0.5, "~collapses": 0, "~hard input": 0.75}; !maps.Equal(got.worst, want) {
		t.Errorf("the qualities are %v, want %v", got.worst, want)
	}
}

func TestDigestsSpareFetchingOnlyIfAllAgree(t *testing.T) {
	same, reordered, other := &protocol.Digest{InOrder: 1, AnyOrder: 1}, &protocol.Digest{InOrder: 2, AnyOrder: 1}, &protocol.Digest{InOrder: 3, AnyOrder: 3}
	for _, c := range []struct {
		name        string
		first, last *protocol.Digest // of the second candidate
		unordered   bool
		want        bool
	}{
		{"all the same", same, same, false, true},
		{"another last answer", same, other, true, false},
		{"another first answer", other, same, true, false},
		{"no first answer, but the oracle's last", nil, same, false, true},
		{"no first answer, and not the oracle's last", nil, other, false, false},
		{"no last answer", same, nil, false, false},
		{"another order", same, reordered, false, false},
		{"another order, which is allowed", same, reordered, true, true},
	} {
		in := new(input.Input)
		referee := &Referee{rules: Rules{{Checks: Checks{Oracle: "oracle", Rules: answer.Rules{Unordered: c.unordered}}}}}
		got, err := referee.Agreed([]*field.Timed{{Candidate: result.Candidate{Name: "oracle"}, In: in, First: same, Last: same}, {In: in, First: c.first, Last: c.last}})
		if err != nil || got != c.want {
			t.Errorf("%s: agreed %v, error %v", c.name, got, err)
		}
	}
}
