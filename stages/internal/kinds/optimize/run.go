package optimize

import (
	"cmp"
	"fmt"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

func addKey(job *exec.Job, s *Settings, key *exec.Key) error {
	if s.BudgetCU > 0 && !job.Replaying() {
		key.Add(exec.Local, "the kind of machine", job.Where())
	}
	_, err := s.digests(job, key)
	return err
}

// pieces lists the trials by function, then optimizer, then seed.
func (s *Settings) pieces(job *exec.Job) ([]exec.Piece[trialSpec], error) {
	digests, err := s.digests(job, new(exec.Key))
	if err != nil {
		return nil, err
	}
	setting := fmt.Sprint(s.BudgetCU, s.BudgetIter, s.Trace)
	if s.BudgetCU > 0 {
		setting += job.Where()
	}
	var pieces []exec.Piece[trialSpec]
	for _, f := range s.functions {
		// Neither the label nor the optimum changes what a trial does.
		function := cache.KeyOf([]string{f.Name, digests[f.id()], fmt.Sprint(f.Dim, f.Instance, f.Bounds.Pairs)})
		for _, o := range s.Optimizers {
			for i := range int64(s.Seeds) {
				in := trialSpec{Function: f, Optimizer: o, Seed: job.Step.Config.Seed + i}
				key := cache.KeyOf([]string{string(function), o.Name, o.Builtin, digests[o.id()], o.params(), fmt.Sprint(in.Seed), setting})
				in.Entry = job.UnitKey(key)
				pieces = append(pieces, exec.Piece[trialSpec]{Label: in.id().String(), Key: key, In: in})
			}
		}
	}
	return pieces, nil
}

func (id ID) String() string {
	return fmt.Sprintf("%s on %s, seed %d", id.Optimizer, id.Function, id.Seed)
}

func run(job *exec.Job, s *Settings) (*Output, error) {
	pieces, err := s.pieces(job)
	if err != nil {
		return nil, err
	}
	out := s.newOutput()
	job.Meter.Expect(len(pieces))
	batch := exec.Batch[trialSpec, outcome]{
		Pieces: pieces, Do: do, Parallel: true,
		Valid: func(i int, o outcome) bool {
			if o.Failure != nil {
				return s.Catch != raise && o.Limits == limits(job)
			}
			return intact(storedTrace(job.Cache, pieces[i].In.Entry, o.Checksum), o.Checksum)
		},
	}
	err = deps.Watch(job, func() error {
		outcomes, err := exec.Map(job, batch)
		for i, o := range outcomes {
			out.add(&out.Functions[i/(len(s.Optimizers)*s.Seeds)], pieces[i].In, o)
		}
		return err
	}, s.commands()...)
	if err != nil {
		return nil, err
	}
	if s.Catch == warn {
		for _, f := range out.Failed {
			job.Meter.Print(fmt.Sprintf("warning: %s failed: %s", f.ID, job.Study.Locate([]byte(f.Message))))
		}
	}
	out.remark()
	return out, out.readCurves(job)
}

func (s *Settings) newOutput() *Output {
	out := &Output{Budget: s.budget(), Seeds: s.Seeds, Serves: s.queries, Trials: []Trial{}, Failed: []Failed{}}
	for _, f := range s.functions {
		out.Functions = append(out.Functions, Function{Name: f.Label, Family: f.Name, Dimension: f.Dim, Optimum: f.Optimum})
	}
	for _, o := range s.Optimizers {
		out.Optimizers = append(out.Optimizers, Optimizer{o.Name, cmp.Or(o.Builtin, o.Func, o.Command), o.params()})
	}
	return out
}

func (o *Output) add(f *Function, in trialSpec, got outcome) {
	f.Optimum = cmp.Or(f.Optimum, got.Optimum)
	id := in.id()
	if got.Failure != nil {
		o.Failed = append(o.Failed, Failed{id, *got.Failure})
		return
	}
	o.addTrial(f, Trial{ID: id, Totals: got.Totals, Key: in.Entry})
}

func (o *Output) addTrial(f *Function, t Trial) {
	if f.BestSeen == nil || t.Best < *f.BestSeen {
		f.BestSeen = new(t.Best)
	}
	o.Trials = append(o.Trials, t)
	o.Scores.Scores = append(o.Scores.Scores, result.Score{Function: t.Function, Optimizer: t.Optimizer, Seed: t.Seed, Score: t.Best})
}

func (o *Output) readCurves(job *exec.Job) error {
	grid, sieves := o.Grid(), map[string]sieve{}
	for _, f := range o.Functions {
		sieves[f.Name] = o.sieve(f, grid)
	}
	for i, t := range o.Trials {
		curve, err := sieves[t.Function].curve(storedTrace(job.Cache, t.Key, t.Checksum), t.Totals)
		if err = cmp.Or(job.Context.Err(), err); err != nil {
			return fmt.Errorf("%s: %w", t.ID, err)
		}
		o.Trials[i].Curve = curve
	}
	return nil
}

// fewEvaluations is too few for a search to have got under way.
const fewEvaluations = 20

func (o *Output) remark() {
	if n := len(o.Failed); n > 0 {
		say.Remark(&o.Remarks, reason.TrialsFailed.Counting(n, n+len(o.Trials)).Quoting(o.Failed[0].String(), o.Failed[0].Message))
	}
	var starved []Trial
	for _, t := range o.Trials {
		if o.InCU() && t.Evaluations < fewEvaluations && t.Evaluations != o.Budget.Iter {
			starved = append(starved, t)
		}
	}
	if starved != nil {
		say.Remark(&o.Remarks, reason.TrialsStarved.Counting(len(starved), fewEvaluations).Quoting(starved[0].String()))
	}
	for _, f := range o.Functions {
		if f.Optimum != nil && f.BestSeen != nil && *f.BestSeen < *f.Optimum-1e-8*max(1, *f.Optimum, -*f.Optimum) {
			say.Remark(&o.Remarks, reason.BelowOptimum.With(*f.BestSeen, *f.Optimum).Quoting(f.Name))
		}
	}
}
