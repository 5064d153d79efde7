package load

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/measure/harness"
	"github.com/assay/assay/stages/internal/measure/request"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/drive"
)

// A target is a candidate as load meets it: a Go function, a server, or a function
// that is a server's client. Its processes live only for its own turn, so they
// cannot disturb a rival. With Sample and Read it is a race.Runner.
type target struct {
	job    *exec.Job
	kit    *harness.Kit
	spec   *raceSpec
	name   string
	driver *harness.Driver // nil if it is only a server
	round  int

	opened bool
	server *harness.Server
	client *request.Client
}

func newTarget(job *exec.Job, k *harness.Kit, track *harness.Track, spec *raceSpec, name string) *target {
	t := &target{job: job, kit: k, spec: spec, name: name}
	if !onlyServer(k.Candidate(name)) {
		t.driver = track.Driver(name)
	}
	return t
}

func (t *target) Start(round int, _ float64) (float64, error) { t.round = round; return 0, nil }
func (t *target) Warmed()                                     {}
func (t *target) Spoiled() (bool, error)                      { return false, nil }
func (t *target) Stop()                                       { t.close() }

// try does each operation once, untimed, so that the cache sees what it reads.
// One that merely fails is left for the turns to count.
func (t *target) try(in *harness.Input) (err error) {
	if t.driver != nil {
		_, err = t.kit.Profile(t.name, in)
		if f, ok := errors.AsType[*result.Failure](err); ok && f.Cause != result.TimedOut && f.Cause != result.OverBudget {
			return nil
		}
		return err
	}
	defer t.close()
	if t.server, err = t.kit.ServeUntimed(t.name, t.spec.Base); err != nil {
		return err
	}
	if t.client, err = request.NewClient(t.server.Port, t.spec.Requests, t.spec.Turn.Timeout); err != nil {
		return err
	}
	for i := range t.spec.Requests {
		began := time.Now()
		client, done := t.client, make(chan error, 1)
		go func() { _, _, err := client.Fetch(i); done <- err }()
		select {
		case <-t.job.Context.Done():
			return t.job.Context.Err()
		case err := <-done:
			if err != nil && time.Since(began) >= t.spec.Turn.Timeout {
				return t.hung(err.Error())
			}
		}
	}
	return cmp.Or(t.job.Context.Err(), t.server.Alive())
}

// open starts fresh processes, and warms them with the plan's load.
func (t *target) open(plan drive.Plan) (err error) {
	t.close()
	if t.server, err = t.kit.Serve(t.name, t.spec.Base, t.round); err != nil {
		return err
	}
	port := 0
	if t.opened = true; t.server != nil {
		port = t.server.Port
	}
	if t.driver != nil {
		err = t.driver.Start(t.round, port)
	} else {
		t.client, err = request.NewClient(port, t.spec.Requests, plan.Timeout)
	}
	if plan.Duration = t.spec.WarmUp; err == nil && plan.Duration > 0 {
		_, err = t.drive(plan)
	}
	return err
}

func (t *target) close() {
	if t.client != nil {
		t.client.Close()
	}
	if t.opened && t.driver != nil {
		t.driver.Stop()
	}
	t.server.Close()
	t.opened, t.server, t.client = false, nil, nil
}

// An outcome is a turn, and what it cost.
type outcome struct {
	drive.Outcome
	generatorCPU, candidateCPU time.Duration
	peakRSS                    int64
}

func (t *target) drive(plan drive.Plan) (o outcome, err error) {
	before, _ := t.usage()
	if t.driver != nil {
		o.Outcome, err = t.driver.Drive(plan)
	} else {
		own := drive.CPUTime()
		o.Outcome = drive.Run(t.job.Context, plan, t.client.Do)
		o.generatorCPU = time.Duration(drive.CPUTime() - own)
	}
	// A server's end explains whatever its clients made of it.
	if err := cmp.Or(t.job.Context.Err(), t.server.Alive(), err); err != nil {
		return o, err
	}
	// A timeout shorter than a turn costs no waiting, so it only counts as an error.
	if o.Errors > 0 && plan.Timeout > t.spec.Turn.Duration && o.Elapsed >= max(plan.Timeout, plan.Duration*11/10) {
		return o, t.hung(o.Error)
	}
	o.candidateCPU, o.peakRSS = t.usage()
	o.candidateCPU -= before
	return o, nil
}

func (t *target) usage() (time.Duration, int64) {
	cpu, peak := t.server.Usage()
	if t.driver == nil {
		return cpu, peak
	}
	ownCPU, ownPeak := t.driver.Usage()
	return cpu + ownCPU, peak + ownPeak
}

func (t *target) hung(first string) *result.Failure {
	return &result.Failure{Cause: result.TimedOut, Message: fmt.Sprintf("no answer within %s (%s)", unit.Time(float64(t.spec.Turn.Timeout)), first)}
}
