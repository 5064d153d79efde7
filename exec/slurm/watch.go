package slurm

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/assay/assay/exec"
)

// maxTries is how often in a row a task may end without finishing a parcel.
const maxTries = 5

// The pause between two looks at the queue grows with the time spent, from
// minPause to maxPause, since all the cluster's users share its controller.
const (
	minPause = 250 * time.Millisecond
	maxPause = 15 * time.Second
)

// maxSilence is how long the controller may fail to answer, as in a restart.
const maxSilence = 10 * time.Minute

// A watch follows one batch until every parcel is stored.
type watch struct {
	job     *exec.Job
	folder  folder
	parcels []exec.Parcel
	done    func(i int) error

	tasks []task
	left  int    // parcels
	shown string // the last line of progress
}

type task struct {
	parcels  []int // indexes, in the order in which it does them
	received int   // how many of them have gone to done
	tries    int   // submissions since it last stored one
}

func (t *task) finished() bool { return t.received == len(t.parcels) }

func newWatch(job *exec.Job, f folder, parcels []exec.Parcel, tasks int, done func(int) error) *watch {
	w := &watch{job: job, folder: f, parcels: parcels, done: done, left: len(parcels)}
	for i := range tasks {
		w.tasks = append(w.tasks, task{parcels: share(i, tasks, len(parcels)), tries: 1})
	}
	return w
}

func (w *watch) run() error {
	ctx, began := w.job.Context, time.Now()
	w.job.Meter.Detail(fmt.Sprintf("%d units in %d Slurm tasks named %s", len(w.parcels), len(w.tasks), w.folder.jobName()))
	if err := w.submit(share(0, 1, len(w.tasks))); err != nil {
		return err
	}
	for heard := began; ; {
		if err := sleep(ctx, min(maxPause, max(minPause, time.Since(began)/20))); err != nil {
			return err
		}
		// The queue is read first: a task that has left it has written all it will.
		queued, queueErr := queue(ctx, w.folder)
		if err := w.collect(); err != nil || w.left == 0 {
			return err
		}
		if queueErr != nil {
			if time.Since(heard) > maxSilence {
				return fmt.Errorf("the cluster has stopped answering; a new run resumes\n%w", queueErr)
			}
			w.show("waiting for Slurm to answer")
			continue
		}
		heard = time.Now()
		if err := w.review(queued); err != nil {
			return err
		}
	}
}

// collect takes in what the tasks have stored, and returns a parcel's error.
func (w *watch) collect() error {
	for n := range w.tasks {
		t := &w.tasks[n]
		if t.finished() {
			continue
		}
		for marked := w.folder.done(n); t.received < marked && !t.finished(); t.received++ {
			i := t.parcels[t.received]
			if err := w.await(w.parcels[i]); err != nil {
				return err
			}
			if err := w.done(i); err != nil {
				return err
			}
			w.left--
			t.tries = 0
		}
		if err := w.folder.failure(n, w.job.Study); err != nil {
			return err
		}
	}
	return nil
}

// maxLag is how long a network file system may hide a new file.
const maxLag = 70 * time.Second

// await waits for a parcel's entry to show on this machine.
func (w *watch) await(p exec.Parcel) error {
	path := w.job.Cache.Path(p.Key)
	for began := time.Now(); time.Since(began) < maxLag; {
		if dir, err := os.Open(filepath.Dir(path)); err == nil {
			_ = dir.Close() // opening a folder makes NFS look at it anew
		}
		if e, ok := w.job.Cache.Get(p.Key); ok && !e.Stamp.Time.Equal(p.Replaces) {
			break
		}
		if err := sleep(w.job.Context, minPause); err != nil {
			return err
		}
	}
	return nil
}

// review submits again the tasks that left the queue unfinished.
func (w *watch) review(queued map[int]status) error {
	var lost []int
	running, waiting, reason := 0, 0, ""
	for n := range w.tasks {
		switch s, known := queued[n]; {
		case w.tasks[n].finished():
		case !known:
			if err := w.lose(n); err != nil {
				return err
			}
			lost = append(lost, n)
		case s.hopeless():
			return fmt.Errorf("the cluster will never start the job (%s); check partition, account and time_limit under [slurm]", s.reason)
		case s.pending:
			waiting, reason = waiting+1, s.reason
		default:
			running++
		}
	}
	if len(lost) > 0 {
		return w.submit(lost)
	}
	label := fmt.Sprintf("Slurm tasks: %d running, %d waiting", running, waiting)
	if running == 0 && reason != "" && reason != "None" {
		label += " (" + reason + ")"
	}
	w.show(label)
	return nil
}

// lose counts a try against a task.
func (w *watch) lose(n int) error {
	t := &w.tasks[n]
	label := w.parcels[t.parcels[t.received]].Label
	if t.tries < maxTries {
		t.tries++
		w.job.Meter.Print(fmt.Sprintf("%s: a Slurm task was lost at %s; submitting the rest of it again", w.job.Step.ID, label))
		return nil
	}
	hint := "check that it fits slurm.time_limit and the job's memory, and that the nodes see the cache folder"
	if tail := w.folder.logTail(n); tail != "" {
		hint += "\n" + tail
	}
	return fmt.Errorf("%s: its Slurm task ended %d times without a result; %s", label, maxTries, hint)
}

// show updates the progress, if there is news.
func (w *watch) show(label string) {
	if line := fmt.Sprint(label, w.left); line != w.shown {
		w.shown = line
		w.job.Meter.Working(label)
	}
}
