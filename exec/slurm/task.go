package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
)

// settle is how long a result is held back. Slurm ends a job by signalling each
// of its processes, so a candidate can die just before we hear of it; that is no
// crash of the candidate, and must not stay in the cache as one.
const settle = 250 * time.Millisecond

// Task does what is left of one task of the batch in dir. It runs on a node.
func Task(ctx context.Context, dir string, index int, kinds []*exec.Kind) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	f := folder(dir)
	m, err := readJSON[manifest](f.path(manifestFile))
	if err != nil {
		return err
	}
	parcels, err := readJSON[[]exec.Parcel](f.file(index, "parcels"))
	if err != nil {
		return err
	}
	w := &worker{manifest: m, folder: f, index: index, parcels: parcels, marked: min(f.done(index), len(parcels))}
	err = w.work(ctx, kinds)
	if ctx.Err() != nil {
		return errors.New("the task was cancelled, pre-empted or out of time")
	}
	if err != nil {
		return errors.Join(err, f.markFailed(index, err))
	}
	return nil
}

type worker struct {
	manifest
	folder  folder
	index   int
	parcels []exec.Parcel

	stored atomic.Int64 // how many parcels are in the cache
	marked int          // how many the submitting run has been told of
}

func (w *worker) work(ctx context.Context, kinds []*exec.Kind) error {
	study, faults := doc.Parse(w.Study, []byte(w.Text), w.Overrides)
	if len(faults) > 0 {
		return faults
	}
	if _, err := os.Stat(study.Dir); err != nil {
		return fmt.Errorf("a node cannot see the study's folder, which must be shared: %w", err)
	}
	plan, faults := exec.NewPlan(study, kinds)
	if len(faults) > 0 {
		return faults
	}
	unchanged := w.Code.checker(study.Dir)
	if err := unchanged(); err != nil {
		return err
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c, first := cache.At(w.Cache), w.marked
	w.stored.Store(int64(first))
	var served error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		served = exec.Serve(ctx, plan, w.Stage, c, nil, w.parcels[first:], func(int) error {
			w.stored.Add(1)
			return nil
		})
	}()
	err := w.report(ctx, ended, unchanged)
	cancel()
	<-ended
	for _, p := range w.parcels[w.marked:w.stored.Load()] {
		c.Remove(p.Key)
	}
	if err == nil && served != nil && w.marked < len(w.parcels) {
		return fmt.Errorf("%s: %w", w.parcels[w.marked].Label, served)
	}
	return errors.Join(err, served)
}

// report marks parcels as done once they have settled, until the work ends.
func (w *worker) report(ctx context.Context, ended <-chan struct{}, unchanged func() error) error {
	for last := false; !last; {
		select {
		case <-ended:
			last = true
		default:
		}
		stored := int(w.stored.Load())
		if err := sleep(ctx, settle); err != nil {
			return err
		}
		if stored == w.marked {
			continue
		}
		if err := unchanged(); err != nil {
			return err
		}
		if err := w.folder.markDone(w.index, stored); err != nil {
			return err
		}
		w.marked = stored
	}
	return nil
}
