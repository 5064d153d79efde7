package harness

import (
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/measure/race"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// A Track is one case, on which the kit's candidates are timed round by round.
type Track struct {
	kit      *Kit
	c        result.Case
	gcOff    bool
	round    int
	input    *Input
	runtimes []*runtime // of its entrants, if they need readying

	undeclared map[string][]string // by candidate
}

// Track returns the track for a case.
func (k *Kit) Track(c result.Case, gcOff bool) *Track {
	return &Track{kit: k, c: c, gcOff: gcOff, undeclared: map[string][]string{}}
}

// Input returns the input that every entrant gets in a round.
func (t *Track) Input(round int) *Input {
	if t.input == nil || t.round != round {
		t.round, t.input = round, t.kit.Input(t.c, round)
	}
	return t.input
}

// Ready builds what the rounds from..to-1 need.
func (t *Track) Ready(from, to int) error {
	var layouts []int
	for round := from; round < to; round++ {
		layouts = append(layouts, t.kit.layout(round))
	}
	for _, r := range t.runtimes {
		if err := r.ready(layouts); err != nil {
			return err
		}
	}
	return nil
}

// Entrant returns a candidate ready to race, given its profile on this track.
func (t *Track) Entrant(name string, p Profile) race.Entrant {
	c, kit := t.kit.Candidate(name), t.kit.kitOf[name]
	e := race.Entrant{First: p.First, Estimate: p.Estimate}
	if c.Code.Lang == result.Command {
		e.Runner, e.Command = &commandRunner{track: t, kit: kit, c: c, runs: 1}, true
	} else {
		e.Runner = &functionRunner{track: t, kit: kit, c: c, copies: p.Spoils, runs: 1}
		if r := kit.runtimes[c.Code.Lang]; r.ready != nil {
			t.runtimes = append(t.runtimes, r)
		}
	}
	return t.meter(name, e)
}

type commandRunner struct {
	track *Track
	kit   *Kit
	c     result.Candidate
	timer *proc.Timer
	runs  int
}

func (r *commandRunner) Start(round int) (setup float64, err error) {
	spec, err := r.kit.candidateCommand(r.c, r.track.Input(round))
	if err != nil {
		return 0, err
	}
	r.timer, err = proc.NewTimer(spec)
	return 0, r.kit.failure(err)
}

func (r *commandRunner) Sample(int, int) (race.Sample, error) {
	k := r.kit
	lim := k.limits()
	lim.Output = 0 // it is counted, not kept
	r.runs++
	outcome, err := r.timer.Time(k.job.Context, lim)
	return race.Sample{NS: float64(outcome.Elapsed), Calls: 1}, numbered(k.failure(err), r.runs)
}

func (r *commandRunner) Spoiled() (bool, error) { return false, nil }

func (r *commandRunner) Read() (map[string]float64, error) { return nil, nil }

func (r *commandRunner) Stop() {}

type functionRunner struct {
	track  *Track
	kit    *Kit
	c      result.Candidate
	copies bool
	worker *worker
	limits proc.Limits
	runs   int
}

func (r *functionRunner) Start(round int) (setup float64, err error) {
	k := r.kit
	if r.worker, err = k.start(r.c.Code.Lang, round); err != nil {
		return 0, err
	}
	if err := r.worker.prepare(r.c, r.track.Input(round), r.copies, r.track.gcOff); err != nil {
		return 0, err
	}
	// Many calls leave more garbage than one, before the collector comes round.
	r.limits = r.worker.roomy()
	r.limits.Memory += k.limits().Memory + 32<<20
	if setup, err = r.worker.setUp(r.c, r.limits); err != nil {
		return 0, numbered(err, r.runs+1)
	}
	return setup, nil
}

func (r *functionRunner) Sample(calls, lead int) (race.Sample, error) {
	r.runs++
	rep, err := r.worker.ask(protocol.Request{Op: "time", Name: r.c.Name, Calls: calls, Lead: lead}, r.limits)
	return race.Sample{NS: rep.NS, Calls: max(1, rep.Calls)}, numbered(err, r.runs)
}

// Spoiled catches a candidate that changes only some inputs, such as a sort
// that leaves sorted data alone. It gets copies from then on.
func (r *functionRunner) Spoiled() (bool, error) {
	if r.copies {
		return false, nil
	}
	rep, err := r.worker.ask(protocol.Request{Op: "spoiled"}, r.kit.untimedLimits())
	r.copies = rep.Spoiled
	return rep.Spoiled, err
}

func (r *functionRunner) Read() (map[string]float64, error) { return nil, nil }

func (r *functionRunner) Stop() { r.worker.close() }
