package verify

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/call"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/measure/field"
	"github.com/assay/assay/stages/internal/rig"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// Rules are the settings of the verify stages before a benchmark, as far as they
// say what a right answer is. They are nil if nothing does.
type Rules []Settings

// RulesFor returns the rules for the answers that a job times.
func RulesFor(job *exec.Job, p *result.Proposal) (rules Rules, err error) {
	for step := job.Step.Input(result.Checks); step != nil; step = step.Input(result.Checks) {
		s, r := *kind.Settings[Settings](step), job.Result(step)
		v, err := exec.Decode[result.Verification](r)
		if err != nil {
			return nil, err
		}
		if s.Checks, err = s.identified(r.Job, new(exec.Key)); err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(v.Candidates, func(c result.Verified) bool { return judges(s.Oracle, c) }) {
			s.Oracle = ""
		}
		s.Examples, s.Properties = 0, slices.DeleteFunc(s.Properties, func(p Property) bool { return p.Generator != nil })
		if len(checkNames(s.Checks, p)) > 0 {
			rules = append(rules, s)
		}
	}
	return rules, nil
}

// Digests holds, by oracle that is a command, the digest of its verified answer to one input.
type Digests map[string]string

func digest(v protocol.Value) string { return cache.Sum(v.Data)[:16] }

// DigestsFor returns those for the first input of each case that a job times.
func DigestsFor(job *exec.Job) (map[result.Case]Digests, error) {
	all := map[result.Case]Digests{}
	for step := job.Step.Input(result.Checks); step != nil; step = step.Input(result.Checks) {
		v, err := exec.Decode[result.Verification](job.Result(step))
		if err != nil {
			return nil, err
		}
		for _, c := range v.Candidates {
			for _, at := range c.Cases {
				if at.Digest == "" || step.Config.Seed != job.Step.Config.Seed {
					continue
				}
				if all[at.Case] == nil {
					all[at.Case] = Digests{}
				}
				all[at.Case][c.Name] = at.Digest
			}
		}
	}
	return all, nil
}

// Without returns the rules without the oracles that cannot answer.
func (rules Rules) Without(silent func(oracle string) bool) Rules {
	rules = slices.Clone(rules)
	for i, s := range rules {
		if silent(s.Oracle) {
			rules[i].Oracle = ""
		}
	}
	return rules
}

// Uses lists the code that a rig needs to apply the rules.
func (rules Rules) Uses() (uses []build.Use) {
	for _, s := range rules {
		uses = append(uses, s.uses()...)
	}
	return uses
}

// A Referee judges the answers of timed calls in one case. Answers that agree with each
// other and with a first answer in a new process are right; the oracle and the
// properties are asked only about the rest.
type Referee struct {
	// Ruled says that some answer was judged by the rules, and not by its bytes alone.
	Ruled bool

	rules  Rules
	rig    *rig.Rig
	first  *input.Input
	sworn  map[string]*driver.Answer // by oracle that is a command: its answer to first, before the race
	fallen map[string]bool           // the oracles whose answer changes
	poor   map[entry]bool            // the answers of poor quality
	worst  map[string]float64        // the lowest quality, by candidate
	fresh  map[asked]*driver.Answer  // of this round
	spent  time.Duration             // in Judge
}

type asked struct {
	name string
	seed uint32
}

type entry struct {
	name  string
	round int
}

// Referee returns one for the named candidates, in the case whose first input is given.
func (rules Rules) Referee(code *rig.Rig, names []string, first *input.Input, verified Digests) (r *Referee, err error) {
	r = &Referee{rules: rules, rig: code, first: first, sworn: map[string]*driver.Answer{}, fallen: map[string]bool{}, poor: map[entry]bool{}, worst: map[string]float64{}}
	for _, s := range rules {
		if s.Oracle != "" && code.Builds.Candidate(s.Oracle).Code.Lang == result.Command {
			if err := r.swear(s, names, verified[s.Oracle]); err != nil {
				return nil, err
			}
		}
	}
	return r, nil
}

// swear finds the answer that an oracle must go on giving. One that has stopped
// working since it was verified no longer has it, but a rival may. If none has, and
// none agrees with the oracle either, nobody is blamed on its word.
func (r *Referee) swear(s Settings, names []string, verified string) error {
	e := &exam{examSpec: examSpec{Checks: s.Checks}, rig: r.rig}
	own, err := r.settledAnswer(e, s.Oracle, r.first)
	if r.sworn[s.Oracle] = own; own == nil || err != nil || verified == "" || digest(whole(own)) == verified {
		return err
	}
	disputed := false
	for _, name := range names {
		if name == s.Oracle || r.rig.Builds.Candidate(name).Approximate {
			continue
		}
		switch a, err := r.settledAnswer(e, name, r.first); {
		case err != nil:
			return err
		case a == nil:
		case digest(whole(a)) == verified:
			r.sworn[s.Oracle] = a
			return nil
		case s.Rules.Diff(whole(own), whole(a)) == nil:
			return nil
		default:
			disputed = true
		}
	}
	r.fallen[s.Oracle] = disputed
	return nil
}

// settledAnswer returns a candidate's first answer in a new process, with only its outputs among its files.
func (r *Referee) settledAnswer(e *exam, name string, in *input.Input) (*driver.Answer, error) {
	ask := func() (*driver.Answer, error) { return call.Fresh(r.rig, name, in, call.Answer) }
	a, err := ask()
	if err != nil {
		return nil, err
	}
	return e.settled(a, ask)
}

// grouped parts answers into those that must agree. An approximate candidate has only itself to agree with.
func grouped(answers []*field.Timed) (groups [][]*field.Timed) {
	places := map[asked]int{}
	for _, t := range answers {
		key := asked{seed: t.In.Seed}
		if t.Approximate {
			key.name = t.Name
		}
		if _, known := places[key]; !known {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], t)
	}
	return groups
}

// Agreed reports that the digests show all that Judge would find: the answers that
// must agree do, with each other and with first answers, in two processes at least.
func (r *Referee) Agreed(answers []*field.Timed) (_ bool, err error) {
	if slices.ContainsFunc(answers, func(t *field.Timed) bool { return t.Last == nil || r.scores(t) && !likeExact(t, answers) }) {
		return false, nil
	}
	unordered := !slices.ContainsFunc(r.rules, func(s Settings) bool { return !s.Rules.Unordered })
	for _, group := range grouped(answers) {
		digests, err := r.digests(group, answers)
		if err != nil {
			return false, err
		}
		for _, d := range digests {
			if d == nil || d.AnyOrder != digests[0].AnyOrder || d.InOrder != digests[0].InOrder && !unordered {
				return false, nil
			}
			r.Ruled = r.Ruled || d.InOrder != digests[0].InOrder
		}
	}
	return true, nil
}

// digests returns those that must be alike for a group to agree: its last answers, and first answers to that input.
func (r *Referee) digests(group, all []*field.Timed) (digests []*protocol.Digest, err error) {
	witnessed := len(group) > 1
	for _, t := range group {
		digests = append(digests, t.Last)
		if t.First != nil {
			digests = append(digests, t.First)
		}
		witnessed = witnessed && t.First != nil
	}
	// Where each call has its own input, no process has a first answer to the last one.
	// But the oracle's is right by definition if a rival gives it too.
	isOracle := func(t *field.Timed) bool {
		return !slices.ContainsFunc(r.rules, func(s Settings) bool { return s.Oracle != t.Name })
	}
	if witnessed || len(group) > 1 && slices.ContainsFunc(group, isOracle) || likeExact(group[0], all) {
		return digests, nil
	}
	quickest := slices.MinFunc(group, func(a, b *field.Timed) int { return cmp.Compare(a.Estimate, b.Estimate) })
	first, err := call.Fresh(r.rig, quickest.Name, quickest.In, call.Digest)
	return append(digests, first), err
}

// likeExact reports that an approximate answer is the very one that an exact candidate gave, and so has lost nothing.
func likeExact(t *field.Timed, all []*field.Timed) bool {
	return t.Approximate && slices.ContainsFunc(all, func(exact *field.Timed) bool {
		return !exact.Approximate && exact.In.Seed == t.In.Seed && exact.Last != nil && *exact.Last == *t.Last
	})
}

// scores reports that an answer's quality is to be found even if it is the one that a new process gives.
// That ends once judging has taken a while, since each such answer is fetched whole and held against the oracle's.
func (r *Referee) scores(t *field.Timed) bool {
	const patience = 500 * time.Millisecond
	return alwaysScored(t) && r.spent < patience
}

// Judge gives a Failure to each wrong answer of a round.
func (r *Referee) Judge(round int, answers []*field.Timed) error {
	began := time.Now()
	defer func() { r.spent += time.Since(began) }()
	r.fresh = map[asked]*driver.Answer{}
	for _, group := range grouped(answers) {
		agreed, err := r.agree(group)
		for i := 0; i < len(r.rules) && !agreed && err == nil; i++ {
			r.Ruled, err = true, r.apply(r.rules[i], round+1, group, answers)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *Referee) firstAnswer(name string, in *input.Input) (a *driver.Answer, err error) {
	a, known := r.fresh[asked{name, in.Seed}]
	if !known {
		a, err = call.Fresh(r.rig, name, in, call.Answer)
		r.fresh[asked{name, in.Seed}] = a
	}
	return a, err
}

// agree reports whether answers to one input are alike, and have a witness: the
// quickest function in a new process or, among commands, each other.
func (r *Referee) agree(group []*field.Timed) (bool, error) {
	if r.scores(group[0]) {
		return false, nil
	}
	witness := group[0].Answer
	if functions := slices.DeleteFunc(slices.Clone(group), isCommand); len(functions) > 0 {
		quickest := slices.MinFunc(functions, func(a, b *field.Timed) int { return cmp.Compare(a.Estimate, b.Estimate) })
		var err error
		if witness, err = r.firstAnswer(quickest.Name, quickest.In); witness == nil || err != nil {
			return false, err
		}
	} else if len(group) == 1 {
		return false, nil
	}
	return !slices.ContainsFunc(group, func(t *field.Timed) bool {
		exitDiffers := func(other *field.Timed) bool { return t.Answer.ExitDiff(other.Answer) != "" }
		return !r.alike(witness.Value, t.Answer.Value) || !sameOutputs(witness, t.Answer) || slices.ContainsFunc(group, exitDiffers)
	}), nil
}

func isCommand(t *field.Timed) bool { return t.Code.Lang == result.Command }

func (r *Referee) alike(a, b protocol.Value) bool {
	if bytes.Equal(a.Data, b.Data) {
		return true
	}
	r.Ruled = true
	return !slices.ContainsFunc(r.rules, func(s Settings) bool { return s.Rules.Diff(a, b) != nil })
}

// apply holds answers to one input to the rules of one stage.
func (r *Referee) apply(s Settings, round int, group, all []*field.Timed) error {
	e := &exam{examSpec: examSpec{Checks: s.Checks, Case: &r.first.Case}, rig: r.rig}
	right, err := r.oracleAnswer(e, round, group[0].In, all)
	if err != nil {
		return err
	}
	for _, t := range group {
		if t.Failure != nil {
			continue
		}
		right, err := r.rightAfter(e, t, right)
		if err != nil {
			return err
		}
		judge := func(a *driver.Answer) (mark, error) {
			given := func(*input.Input) (*driver.Answer, error) { return a, nil }
			return e.judgeCall(source{properties: s.Properties, compared: true}, &subject{Subject: call.NewSubject(r.rig, t.Name)}, given, t.In, right)
		}
		m, err := judge(t.Answer)
		if err == nil && m.check == "" && m.quality != nil {
			err = r.noteQuality(t, round, *m.quality, judge)
		}
		if err != nil {
			return err
		}
		if m.check != "" {
			m.message += e.naming(t.In)
			t.Failure = e.wrongIn(round, m)
		}
	}
	return nil
}

// rightAfter returns the answer that a timed one is held against, given the oracle's first. An answer to an argument
// may depend on the calls before it, as in a cache, and each rival has made other calls. So before one is blamed,
// the oracle makes the same. If they then agree, that is the problem's nature, and later rounds are spared the cost.
func (r *Referee) rightAfter(e *exam, t *field.Timed, first *driver.Answer) (*driver.Answer, error) {
	oracle := e.Checks.Oracle
	if first == nil || t.Answer.History == nil || t.Approximate || e.diff(first.Value, t.Answer.Value) == "" {
		return first, nil
	}
	after, err := call.Replay(r.rig, oracle, t.In, t.Answer.History)
	if after == nil || err != nil {
		return first, err
	}
	if e.diff(after.Value, t.Answer.Value) == "" {
		r.fallen[oracle] = true
	}
	return after, nil
}

func (e *exam) wrongIn(round int, m mark) *result.Failure {
	return &result.Failure{Cause: result.WrongAnswer, Message: fmt.Sprintf("in round %d it fails %q: %s", round, m.check, m.message), Diff: e.publicDiff(m.diff)}
}

// oracleAnswer returns the oracle's first answer to an input, or nil if none may be held against timed ones.
func (r *Referee) oracleAnswer(e *exam, round int, in *input.Input, all []*field.Timed) (*driver.Answer, error) {
	name := e.Checks.Oracle
	if name == "" || r.fallen[name] {
		return nil, nil
	}
	own := slices.IndexFunc(all, func(t *field.Timed) bool { return t.Name == name })
	if before := r.sworn[name]; before != nil {
		now, err := r.settledAnswer(e, name, r.rig.Inputs.Input(r.first.Case, 0))
		if now == nil || err != nil {
			return nil, err
		}
		if diff := cmp.Or(e.diff(whole(before), whole(now)), now.ExitDiff(before)); diff != "" && e.differ(before, now) {
			if r.fallen[name] = true; own >= 0 {
				all[own].Failure = e.wrongIn(round, mark{check: checkSteady, message: "the oracle no longer gives its first answer", diff: diff})
			}
			return nil, nil
		}
	}
	right, err := r.firstAnswer(name, in)
	if err == nil {
		right, err = e.settled(right, func() (*driver.Answer, error) { return call.Fresh(r.rig, name, in, call.Answer) })
	}
	if right == nil || err != nil {
		return nil, err
	}
	// If the oracle's answer has moved on with its state, and every rival's too, that is the problem's nature.
	exact := slices.DeleteFunc(slices.Clone(all), func(t *field.Timed) bool { return t.Approximate })
	for _, t := range exact {
		first, err := r.firstAnswer(name, t.In)
		if own < 0 || len(exact) < 2 || first == nil || err != nil || e.diff(first.Value, t.Answer.Value) == "" {
			return right, err
		}
	}
	r.fallen[name] = true
	return nil, nil
}
