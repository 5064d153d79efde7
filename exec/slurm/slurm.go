// Package slurm does a stage's units of work as job arrays on a Slurm cluster.
//
// The run that submits them and the tasks that do them speak only through a
// folder in the shared cache. Slurm is asked no more than which tasks it still
// knows, so the cluster needs no accounting.
//
// The package is Assay's own; its API may change in any release.
package slurm

import (
	"cmp"
	"context"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
)

// A Backend is an exec.Backend. The program that uses it must call Task when
// it is started with the arguments "task DIR INDEX".
type Backend struct {
	mu sync.Mutex // one batch at a time, so any other in the cache is an orphan
}

// New returns a Backend, or an error if Slurm's commands are not installed. It
// starts no process: a run with nothing to do needs no cluster.
func New() (*Backend, error) {
	for _, name := range []string{"sbatch", "squeue", "scancel", "scontrol", "sinfo"} {
		if _, err := osexec.LookPath(name); err != nil {
			return nil, fmt.Errorf("--backend slurm needs Slurm, but %s is not in PATH; run on a login node of the cluster, or use --backend local", name)
		}
	}
	return &Backend{}, nil
}

// Where names the nodes by what selects them.
func (*Backend) Where(config doc.Config) string {
	where := "Slurm, default partition"
	if name := partition(config.Slurm); name != "" {
		where = "Slurm, partition " + name
	}
	if c := chosenCluster(); c != "" {
		where += ", cluster " + string(c)
	}
	if constraint := os.Getenv("SBATCH_CONSTRAINT"); constraint != "" {
		where += ", constraint " + constraint
	}
	return where
}

func partition(settings doc.Slurm) string {
	return cmp.Or(settings.Partition, os.Getenv("SBATCH_PARTITION"))
}

// Run submits the parcels and waits for them. However it ends, it leaves no job.
func (b *Backend) Run(job *exec.Job, parcels []exec.Parcel, done func(i int) error) error {
	if len(parcels) == 0 {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	c := chosenCluster()
	tasks, err := c.taskCount(job.Context, job.Step.Config.Slurm, parcels)
	if err != nil {
		return err
	}
	parent, err := job.Cache.Folder("slurm")
	if err != nil {
		return err
	}
	if err := clearOrphans(job, parent); err != nil {
		return err
	}
	f, err := newFolder(parent, job, parcels, tasks)
	if err != nil {
		return err
	}
	err = newWatch(job, c, f, parcels, tasks, done).run()
	if stopErr := c.stop(context.WithoutCancel(job.Context), f); stopErr != nil {
		job.Meter.Print(fmt.Sprintf("jobs may be left (%v); the next run cancels them, as does: scancel --name=%s", stopErr, f.jobName()))
	}
	return cmp.Or(job.Context.Err(), err)
}

// clearOrphans cancels the jobs of runs that were killed. The caller holds the
// cache's lock, so no batch in it has a living owner.
func clearOrphans(job *exec.Job, parent string) error {
	entries, err := os.ReadDir(parent)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		f := folder(filepath.Join(parent, entry.Name()))
		m, err := readJSON[manifest](f.path(manifestFile))
		if err != nil {
			continue // the cache may lie among a user's own files
		}
		job.Meter.Print("cancelling the Slurm jobs of a run that was killed")
		if err := m.Cluster.stop(job.Context, f); err != nil {
			return err
		}
	}
	return nil
}

// stopWait bounds the wait for cancelled tasks to leave the queue.
const stopWait = 10 * time.Second

// stop cancels a batch's jobs and removes its folder. If they cannot be
// cancelled the folder stays, for a later run to find.
func (c cluster) stop(ctx context.Context, f folder) error {
	if _, err := c.call(ctx, "scancel", "--name="+f.jobName()); err != nil {
		return err
	}
	for began := time.Now(); time.Since(began) < stopWait; {
		if left, err := c.queue(ctx, f); err != nil || len(left) == 0 || sleep(ctx, minPause) != nil {
			break
		}
	}
	_ = os.RemoveAll(string(f)) // what is left of it is an orphan without jobs
	return nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
