package slurm

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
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

// maxBarred is how long a limit on all of a user's jobs may hold ours back while
// no other counts against it. Slurm takes a while to notice that one has ended.
var maxBarred = 5 * time.Minute

// firstLook is how long the reason PartitionConfig is borne. A new job has it until
// the scheduler has looked, which may then name the limit that the job exceeds.
const firstLook = 5 * time.Second

// A watch follows one batch until every parcel is stored.
type watch struct {
	job     *exec.Job
	cluster cluster
	folder  folder
	parcels []exec.Parcel
	done    func(i int) error

	tasks []task
	left  int    // parcels
	shown string // the last line of progress

	part      int       // the most tasks to submit at once
	accepted  time.Time // when some last were
	barred    time.Time // since when; see maxBarred
	partition string    // to submit to
	others    []string  // to try singly, if the job cannot start there
}

type task struct {
	parcels  []int // indexes, in the order in which it does them
	received int   // how many of them have gone to done
	sent     bool  // it should be in the queue
	tries    int   // submissions since it last stored one
}

func (t *task) finished() bool { return t.received == len(t.parcels) }

func newWatch(job *exec.Job, c cluster, f folder, parcels []exec.Parcel, tasks int, done func(int) error) *watch {
	w := &watch{job: job, cluster: c, part: tasks, folder: f, parcels: parcels, done: done, left: len(parcels)}
	w.partition = partition(job.Step.Config.Slurm)
	if names := strings.Split(w.partition, ","); len(names) > 1 {
		w.others = names
	}
	for i := range tasks {
		w.tasks = append(w.tasks, task{parcels: share(i, tasks, len(parcels)), tries: 1})
	}
	return w
}

func (w *watch) run() error {
	ctx, began := w.job.Context, time.Now()
	w.job.Meter.Detail(fmt.Sprintf("%d units in %d Slurm tasks named %s", len(w.parcels), len(w.tasks), w.folder.jobName()))
	if err := w.review(nil); err != nil {
		return err
	}
	for heard := began; ; {
		if err := sleep(ctx, min(maxPause, max(minPause, time.Since(began)/20))); err != nil {
			return err
		}
		// The queue is read first: a task that has left it has written all it will.
		queued, queueErr := w.cluster.queue(ctx, w.folder)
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
		failure := w.folder.failure(n, w.job.Study) // read first: the marks before it are then all there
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
		if failure != nil {
			return &exec.ParcelError{Index: t.parcels[min(t.received, len(t.parcels)-1)], Err: failure}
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

// review submits the tasks that are unfinished and not in the queue, and gives up on those that cannot start.
func (w *watch) review(queued map[int]status) error {
	var unsent []int
	running, waiting, reason := 0, 0, ""
	for n := range w.tasks {
		switch s, known := queued[n]; {
		case w.tasks[n].finished():
		case !known:
			if err := w.lose(n); err != nil {
				return err
			}
			unsent = append(unsent, n)
			waiting++
		case !s.pending:
			running++
		case never.MatchString(s.reason) && (s.reason != "PartitionConfig" || time.Since(w.accepted) > firstLook):
			return w.giveUp(s.reason)
		default:
			waiting, reason = waiting+1, s.reason
		}
	}
	full, err := w.submit(unsent)
	if err != nil {
		return err
	}
	if full && reason == "" {
		reason = "the limit on submitted jobs is reached"
	}
	if running > 0 || !perUser.MatchString(reason) || !w.cluster.idle(w.job.Context, "running,suspended,completing") {
		w.barred = time.Time{}
	} else if w.barred.IsZero() {
		w.barred = time.Now()
	} else if time.Since(w.barred) > maxBarred {
		return w.giveUp(reason)
	}
	label := fmt.Sprintf("Slurm tasks: %d running, %d waiting", running, waiting)
	if running == 0 && reason != "" && reason != "None" {
		label += " (" + reason + ")"
	}
	w.show(label)
	return nil
}

// giveUp answers a reason for which tasks will never start. If the job names several
// partitions, the reason may hold in only one, so the tasks are sent to the next alone.
func (w *watch) giveUp(reason string) error {
	if len(w.others) == 0 {
		return fmt.Errorf("the cluster will never start the job (%s); check partition, account and time_limit under [slurm], and any SBATCH_ variables", reason)
	}
	w.partition, w.others, w.barred = w.others[0], w.others[1:], time.Time{}
	w.job.Meter.Print(fmt.Sprintf("a partition cannot start the job (%s); trying %s alone", reason, w.partition))
	for n := range w.tasks {
		w.tasks[n].sent = false // this is no lost try
	}
	_, err := w.cluster.call(w.job.Context, "scancel", "--state=PENDING", "--name="+w.folder.jobName())
	return err
}

// submit queues as many of the tasks as the limits on submitted jobs allow, and
// reports whether some are left. Only a refusal tells of those limits.
func (w *watch) submit(tasks []int) (full bool, err error) {
	for idle := false; len(tasks) > 0; {
		part := tasks[:min(len(tasks), w.part)]
		switch err := w.sbatch(part); {
		case err == nil:
			for _, n := range part {
				w.tasks[n].sent = true
			}
			tasks, w.accepted, idle = tasks[len(part):], time.Now(), false
		case !tooMany.MatchString(err.Error()) && len(w.others) > 0 && !strings.Contains(w.partition, ","):
			w.partition, w.others = w.others[0], w.others[1:]
		case idle || !tooMany.MatchString(err.Error()):
			return false, err
		case len(part) > 1:
			w.part = len(part) / 2
		case !w.accepted.IsZero() || !w.cluster.idle(w.job.Context, "pending,running,suspended,completing"):
			return true, nil
		default:
			idle = true // one more try, as the user's last job may have ended just now
		}
	}
	return false, nil
}

// lose counts a try against a task that is not in the queue, if it was sent.
func (w *watch) lose(n int) error {
	t := &w.tasks[n]
	if !t.sent {
		return nil
	}
	t.sent = false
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
	err := fmt.Errorf("%s: its Slurm task ended %d times without a result; %s", label, maxTries, hint)
	return &exec.ParcelError{Index: t.parcels[t.received], Err: err}
}

// show updates the progress, if there is news.
func (w *watch) show(label string) {
	if line := fmt.Sprint(label, w.left); line != w.shown {
		w.shown = line
		w.job.Meter.Working(label)
	}
}
