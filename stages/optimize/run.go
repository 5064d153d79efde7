package optimize

import (
	"context"
	"log/slog"
	"runtime"
	"sync"
	"time"
)

// A task is a trial on its way through a run. All but the trial is set before
// done is closed.
type task struct {
	Trial
	done    chan struct{}
	skipped bool
	trace   *Trace
	wall    time.Duration
	err     error
}

// Run runs the trials that have no trace. If it stops early, for a failure or
// because ctx ends, the finished trials are kept and the next run goes on.
func (b *Benchmark) Run(ctx context.Context, opts Options) error {
	if err := b.Budget.check(); err != nil {
		return err
	}
	if b.traces == nil {
		b.traces = map[ID]*Trace{}
	}
	b.failures = nil
	trials := b.trials()
	tasks, queue := make([]*task, len(trials)), make(chan *task, len(trials))
	for i, t := range trials {
		tasks[i] = &task{Trial: t, done: make(chan struct{}), skipped: b.trace(t) != nil}
		if tasks[i].skipped {
			close(tasks[i].done)
		} else {
			queue <- tasks[i]
		}
	}
	close(queue)

	jobs := max(1, opts.Jobs)
	if opts.Jobs < 0 {
		jobs = runtime.GOMAXPROCS(0)
	}
	running, stop := context.WithCancel(ctx)
	var workers sync.WaitGroup
	for range min(jobs, len(queue)) {
		workers.Go(func() { work(running, queue, b.Catch == Raise) })
	}
	err := b.collect(ctx, tasks, opts.Progress)
	stop()
	workers.Wait()
	for _, t := range tasks {
		b.store(t)
	}
	return err
}

// work runs tasks under one calibration.
func work(ctx context.Context, queue <-chan *task, stopOnFailure bool) {
	unit := Calibrate()
	for t := range queue {
		start := time.Now()
		t.Unit = unit
		t.trace, t.err = t.Run(ctx)
		t.wall = time.Since(start)
		close(t.done)
		if t.err != nil && stopOnFailure {
			return
		}
	}
}

// collect takes the results in order, until one stops the run.
func (b *Benchmark) collect(ctx context.Context, tasks []*task, progress func(Progress)) error {
	for i, t := range tasks {
		<-t.done
		if err := ctx.Err(); err != nil {
			return err
		}
		b.store(t)
		if progress != nil {
			progress(Progress{t.id(), i + 1, len(tasks), t.skipped, t.wall, t.err})
		}
		if t.err == nil {
			continue
		}
		failure := Failure{t.id(), t.err}
		b.failures = append(b.failures, failure)
		if b.Catch == Raise {
			return failure
		}
		if b.Catch == Warn {
			slog.WarnContext(ctx, "a trial failed", "error", failure)
		}
	}
	return nil
}

func (b *Benchmark) store(t *task) {
	if t.trace != nil {
		b.traces[t.id()] = t.trace
	}
}
