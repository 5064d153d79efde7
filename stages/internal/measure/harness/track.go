package harness

import (
	"cmp"
	"time"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/measure/race"
	"github.com/assay/assay/stages/metric"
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

	// The Go workers of a round wait on one core, so that all are timed on it. That lets the other cores
	// fall asleep, and would cost parallel code its gain: so not once any entrant may be that.
	core     int
	parallel bool

	pooled int // the inputs that every candidate under load gets

	undeclared map[string][]string // by candidate
}

// Track returns the track for a case.
func (k *Kit) Track(c result.Case, gcOff bool) *Track {
	return &Track{kit: k, c: c, gcOff: gcOff, undeclared: map[string][]string{}}
}

// Input returns the input that every entrant gets in a round.
func (t *Track) Input(round int) *Input {
	if t.input == nil || t.round != round {
		t.round, t.input, t.core = round, t.kit.Input(t.c, round), proc.Core()
	}
	return t.input
}

// Ready builds what the rounds from..to-1 need.
func (t *Track) Ready(from, to int) error {
	for _, r := range t.runtimes {
		var layouts []int
		for round := from; round < to; round++ {
			layouts = append(layouts, r.kit.layout(round))
		}
		if err := r.ready(layouts); err != nil {
			return err
		}
	}
	return nil
}

// Entrant returns a candidate ready to race, given its profile on this track.
func (t *Track) Entrant(name string, p Profile) race.Entrant {
	c, kit := t.kit.Candidate(name), t.kit.kitOf[name]
	e := race.Entrant{First: p.First, Estimate: p.Estimate, Cold: p.Cold, Untimed: p.Untimed, Varied: t.varies(), Settles: c.Code.Lang == result.Go}
	t.parallel = t.parallel || c.Code.Lang != result.Go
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
	input *Input                 // of the round
	next  func() (*Input, error) // if every run has its own
	used  tally
	runs  int
}

func (r *commandRunner) Start(round int, _ float64) (setup float64, err error) {
	if r.input = r.track.Input(round); r.track.varies() {
		r.next = r.input.following(warming)
	}
	_, err = r.input.file()
	return 0, err
}

func (r *commandRunner) Sample(int, int) (s race.Sample, err error) {
	in := r.input
	if r.next != nil {
		if in, err = r.next(); err != nil {
			return s, err
		}
	}
	r.runs++
	_, err = r.kit.between(r.c, in, func() (err error) {
		s, err = r.time(in)
		return err
	})
	return s, numbered(err, r.runs)
}

func (r *commandRunner) time(in *Input) (race.Sample, error) {
	k := r.kit
	spec, err := k.candidateCommand(r.c, in)
	if err != nil {
		return race.Sample{}, err
	}
	timer, err := proc.NewTimer(spec)
	if err != nil {
		return race.Sample{}, k.failure(err)
	}
	lim := k.limits()
	lim.Output = 0 // it is counted, not kept
	defer proc.MoveTo(r.track.core)()
	outcome, err := timer.Time(k.job.Context, lim)
	r.used.add(protocol.Reply{Calls: 1, CPU: new(int64(outcome.CPU))})
	return race.Sample{NS: float64(outcome.Elapsed), Calls: 1}, k.ended(r.c, in, outcome, err)
}

func (r *commandRunner) Warmed() {
	if r.used = (tally{}); r.next != nil {
		r.next = r.input.following(timed)
	}
}

func (r *commandRunner) Spoiled() (bool, error) { return false, nil }

func (r *commandRunner) Read() (map[string]float64, error) { return r.used.perCall(), nil }

func (r *commandRunner) Stop() {}

type functionRunner struct {
	track  *Track
	kit    *Kit
	c      result.Candidate
	copies bool
	input  *Input // of the round
	worker *worker
	limits proc.Limits
	used   tally
	setup  float64 // nanoseconds, in this round
	call   float64 // nanoseconds of a call in the latest sample
	busy   int     // its samples that never waited, less the others
	runs   int

	headroom int64 // of this round's heap
	warmed   bool
}

func (r *functionRunner) Start(round int, phase float64) (setup float64, err error) {
	k := r.kit
	if r.worker, err = k.startWith(nil, r.c.Code.Lang, round); err != nil {
		return 0, err
	}
	r.input, r.warmed = r.track.Input(round), false
	inGo := r.c.Code.Lang == result.Go
	if inGo {
		r.worker.late = &r.used
	}
	r.meet()
	if err := r.worker.prepare(r.c, r.input, r.copies, r.track.gcOff); err != nil {
		return 0, err
	}
	// The monitor starts threads for code that waits, and they would be as calm as itself.
	if inGo && r.busy >= 0 {
		r.worker.child.CalmMonitor()
	}
	r.worker.singly = r.track.singly()
	r.worker.varyFrom(r.input)
	// Many calls leave more garbage than one, before the collector comes round.
	r.limits = r.worker.roomy()
	r.limits.Memory += k.limits().Memory + 32<<20
	if setup, err = r.worker.setUp(r.c, r.limits); err != nil {
		return 0, numbered(err, r.runs+1)
	}
	if r.setup = setup; inGo {
		var rep protocol.Reply
		rep, err = r.worker.ask(protocol.Request{Op: "settle", Phase: phase}, k.untimedLimits())
		if !r.track.gcOff {
			r.headroom = rep.Headroom
		}
	}
	return setup, err
}

func (r *functionRunner) meet() {
	if r.worker.core = r.track.core; r.track.parallel {
		r.worker.core = 0
	}
}

func (r *functionRunner) Sample(calls, lead int) (race.Sample, error) {
	r.runs++
	lim := r.limits
	// The timeout is for one call, and a sample that covers a period has many.
	if expected := time.Duration(float64(calls-1) * r.call); lim.Timeout > 0 && 20*expected > lim.Timeout {
		lim.Timeout += (20 * expected).Round(time.Millisecond)
	}
	req := protocol.Request{Op: "time", Name: r.c.Name, Calls: calls, Lead: lead, Count: true}
	if r.c.Code.Lang == result.Go && !r.worker.singly {
		req.Count, req.Defer = r.warmed, !r.copies && !r.track.gcOff
	}
	r.meet()
	rep, err := r.worker.ask(req, lim)
	r.used.add(rep)
	r.track.parallel = r.track.parallel || err == nil && !rep.Serial
	s := race.Sample{
		NS: rep.NS, Calls: max(1, rep.Calls), CPU: float64(*cmp.Or(rep.CPU, new(int64))), Busy: rep.Busy, Helped: rep.Helped,
		Collections: rep.Collections, Garbage: float64(rep.Garbage), Headroom: float64(cmp.Or(rep.Headroom, r.headroom)),
	}
	if r.c.Code.Lang != result.Go && rep.Counted > 0 && rep.AllocBytes != nil {
		s.Garbage = float64(*rep.AllocBytes) / float64(rep.Counted) * float64(s.Calls)
	}
	if r.call = s.NS / float64(s.Calls); s.Busy {
		r.busy++
	} else {
		r.busy--
	}
	return s, numbered(err, r.runs)
}

func (r *functionRunner) Warmed() {
	if r.used, r.warmed = (tally{}), true; r.worker.next != nil {
		r.worker.next = r.input.following(timed)
	}
}

// Spoiled catches a candidate that changes only some inputs, such as a sort
// that leaves sorted data alone. It gets copies from then on.
func (r *functionRunner) Spoiled() (bool, error) {
	if err := r.worker.conclude(r.input, r.limits); err != nil {
		return false, numbered(err, r.runs+1)
	}
	if r.copies {
		return false, nil
	}
	rep, err := r.worker.ask(protocol.Request{Op: "spoiled"}, r.kit.untimedLimits())
	r.copies = rep.Spoiled
	return rep.Spoiled, err
}

func (r *functionRunner) Read() (map[string]float64, error) {
	read := r.used.perCall()
	if r.setup > 0 {
		read[metric.Setup.Name] = r.setup
	}
	return read, nil
}

func (r *functionRunner) Stop() { r.worker.close() }
