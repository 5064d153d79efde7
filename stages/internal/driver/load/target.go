package load

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/driver/server"
	"github.com/assay/assay/stages/internal/driver/worker"
	"github.com/assay/assay/stages/internal/measure/request"
	"github.com/assay/assay/stages/internal/profile"
	"github.com/assay/assay/stages/internal/rig"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/drive"
)

// A target is a function, a server, or a function that is a server's client.
type target struct {
	rig      *rig.Rig
	job      *exec.Job
	track    *driver.Track
	plan     Plan
	c        result.Candidate
	function *worker.Loaded // nil if it is only a server

	server *server.Server
	client *request.Client
}

// NewTarget readies a candidate for load on a track, given what Try has found.
func NewTarget(r *rig.Rig, track *driver.Track, name string, plan Plan, found driver.Profile) Target {
	return newTarget(r, track, name, plan, found)
}

func newTarget(r *rig.Rig, track *driver.Track, name string, plan Plan, found driver.Profile) *target {
	t := &target{rig: r, job: r.Builds.Tree.Job, track: track, plan: plan, c: r.Builds.Candidate(name)}
	if t.c.Code.Lang != "" {
		t.function = r.Workers(r.Builds.Site(name)).Loaded(t.c, track, found)
	}
	return t
}

// Try does each of a candidate's operations once, untimed, so that the cache sees what it
// reads. It reports whether the candidate changes its input.
func Try(r *rig.Rig, track *driver.Track, name string, plan Plan) (spoils bool, err error) {
	if t := newTarget(r, track, name, plan, driver.Profile{}); t.function == nil {
		return false, t.tryServer()
	}
	found, err := profile.Of(r, name, track.Input(0))
	if f, ok := errors.AsType[*result.Failure](err); ok && f.Cause != result.TimedOut && f.Cause != result.OverBudget {
		return false, nil // an operation that merely fails is left for the turns to count
	}
	return err == nil && found.Spoils, err
}

func (t *target) Link(from, to int) error {
	return t.rig.Builds.Site(t.c.Name).Link(t.c.Code.Lang, from, to)
}

func (t *target) tryServer() (err error) {
	defer t.Stop()
	if t.server, err = server.StartUntimed(t.rig.Builds, t.c.Name, t.track.Case); err != nil {
		return err
	}
	if t.client, err = request.NewClient(t.server.Port, t.plan.Requests, t.plan.Turn.Timeout); err != nil {
		return err
	}
	for i := range t.plan.Requests {
		began := time.Now()
		client, done := t.client, make(chan error, 1)
		go func() { _, _, err := client.Fetch(i); done <- err }()
		select {
		case <-t.job.Context.Done():
			return t.job.Context.Err()
		case err := <-done:
			if err != nil && time.Since(began) >= t.plan.Turn.Timeout {
				return t.hung(err.Error())
			}
		}
	}
	return cmp.Or(t.job.Context.Err(), t.server.Alive())
}

func (t *target) Start(round int, plan drive.Plan) (err error) {
	t.Stop()
	if t.server, err = server.Start(t.rig.Builds, t.c.Name, t.track.Case); err != nil {
		return err
	}
	port := 0
	if t.server != nil {
		port = t.server.Port
	}
	if t.function != nil {
		err = t.function.Start(round, port)
	} else {
		t.client, err = request.NewClient(port, t.plan.Requests, plan.Timeout)
	}
	plan.Duration = t.plan.WarmUp
	if err == nil && plan.Duration > 0 {
		_, err = t.Drive(plan)
	}
	if t.function != nil {
		t.function.Warmed()
	}
	return err
}

func (t *target) Stop() {
	if t.client != nil {
		t.client.Close()
	}
	if t.function != nil {
		t.function.Stop()
	}
	t.server.Close()
	t.server, t.client = nil, nil
}

func (t *target) Drive(plan drive.Plan) (o Outcome, err error) {
	before, _ := t.usage()
	if t.function != nil {
		o.Outcome, err = t.function.Drive(plan)
		o.First = t.function.First()
	} else {
		o.Outcome = drive.Run(t.job.Context, plan, t.client.Do)
		o.GeneratorCPU, o.Bodies = o.CPU, t.client.Bodies()
	}
	// A server's end explains whatever its clients made of it.
	if err := cmp.Or(t.job.Context.Err(), t.server.Alive(), err); err != nil {
		return o, err
	}
	// A timeout shorter than a turn costs no waiting, so it only counts as an error.
	if o.Errors > 0 && plan.Timeout > t.plan.Turn.Duration && o.Elapsed >= max(plan.Timeout, plan.Duration*11/10) {
		return o, t.hung(o.Error)
	}
	o.CandidateCPU, o.PeakRSS = t.usage()
	o.CandidateCPU -= before
	return o, nil
}

func (t *target) usage() (time.Duration, int64) {
	cpu, peak := t.server.Usage()
	if t.function == nil {
		return cpu, peak
	}
	ownCPU, ownPeak := t.function.Usage()
	return cpu + ownCPU, peak + ownPeak
}

func (t *target) hung(first string) *result.Failure {
	return &result.Failure{Cause: result.TimedOut, Message: fmt.Sprintf("no answer within %s (%s)", unit.Time(float64(t.plan.Turn.Timeout)), first)}
}
