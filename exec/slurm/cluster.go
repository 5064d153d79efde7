package slurm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	osexec "os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/proc"
)

// callWait bounds one of Slurm's commands. They retry by themselves while the
// controller is busy.
const callWait = 2 * time.Minute

// A cluster is the name of the one that gets the jobs, or empty for the login node's own.
type cluster string

// chosenCluster returns the cluster that sbatch would submit to. Of the two
// variables, Slurm's other commands know only the first.
func chosenCluster() cluster {
	return cluster(cmp.Or(os.Getenv("SLURM_CLUSTERS"), os.Getenv("SBATCH_CLUSTERS")))
}

// call runs one of Slurm's commands and returns its output.
func (c cluster) call(ctx context.Context, name string, args ...string) (string, error) {
	limited, cancel := context.WithTimeout(ctx, callWait)
	defer cancel()
	proc.BeforeExec()
	cmd := osexec.CommandContext(limited, name, args...)
	// A user's own filters would hide our tasks, which would then count as lost.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		prefix, _, _ := strings.Cut(name, "_")
		return slices.Contains([]string{"SQUEUE", "SINFO", "SCANCEL", "SCONTROL"}, prefix) ||
			slices.Contains([]string{"SBATCH_WAIT", "SBATCH_CLUSTERS", "SLURM_CLUSTERS"}, name)
	})
	if c != "" {
		cmd.Env = append(cmd.Env, "SLURM_CLUSTERS="+string(c))
	}
	var stderr bytes.Buffer
	cmd.Stderr, cmd.WaitDelay = &stderr, time.Second
	out, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case limited.Err() != nil:
		return "", fmt.Errorf("%s gave no answer in %s", name, callWait)
	case err != nil:
		return "", errors.New(cmp.Or(strings.TrimSpace(stderr.String()), name+": "+err.Error()))
	}
	return string(out), nil
}

// maxTasks keeps an array below the usual limits on one user's jobs.
const maxTasks = 256

// taskCount says over how many tasks to spread the parcels. One that takes a
// node has its own, so that the first are done first. Others share two tasks for
// each that the partition can run at once, since starting one takes seconds.
func (c cluster) taskCount(ctx context.Context, settings doc.Slurm, parcels []exec.Parcel) (int, error) {
	if strings.Contains(string(c), ",") || c == "all" {
		return 0, fmt.Errorf("--backend slurm needs one cluster, but SLURM_CLUSTERS or SBATCH_CLUSTERS is %q", c)
	}
	config, err := c.call(ctx, "scontrol", "show", "config")
	if err != nil {
		return 0, fmt.Errorf("--backend slurm cannot reach a Slurm cluster; check that sinfo works here, or use --backend local\n%w", err)
	}
	limit := arrayLimit(config)
	if limit == 0 {
		return 0, errors.New("this Slurm cluster allows no job arrays (MaxArraySize is 0); use --backend local within an allocation")
	}
	if parcels[0].Alone {
		return min(len(parcels), limit), nil
	}
	nodes, err := c.call(ctx, "sinfo", "--noheader", "--all", "--Node", "--format=%P %c")
	if err != nil {
		return 0, err
	}
	return min(len(parcels), limit, 2*max(1, slots(nodes, partition(settings)))), nil
}

// arrayLimit reads the most tasks in an array from "scontrol show config".
func arrayLimit(config string) int {
	limit := maxTasks
	for _, m := range regexp.MustCompile(`(?:MaxArraySize|max_array_tasks)\s*=\s*(\d+)`).FindAllStringSubmatch(config, -1) {
		if n, err := strconv.Atoi(m[1]); err == nil {
			limit = min(limit, n)
		}
	}
	return limit
}

// slots counts the CPUs of partitions in a listing with a
// line for each node. A star marks the default partition.
func slots(nodes, partitions string) int {
	count, wanted := 0, strings.Split(partitions, ",")
	for line := range strings.Lines(nodes) {
		name, cpus, _ := strings.Cut(strings.TrimSpace(line), " ")
		name, isDefault := strings.CutSuffix(name, "*")
		n, _ := strconv.Atoi(cpus)
		if slices.Contains(wanted, name) || partitions == "" && isDefault {
			count += n
		}
	}
	return count
}

// script is a task. It takes the folder as an argument and opens its own log,
// so no path passes through the shell's parser or Slurm's % patterns.
const script = `#!/bin/sh
exec "$1/assay" task "$1" "$SLURM_ARRAY_TASK_ID" >"$1/$SLURM_ARRAY_TASK_ID.log" 2>&1
`

// sbatch queues tasks of a batch as one array.
func (w *watch) sbatch(tasks []int) error {
	f, settings := w.folder, w.job.Step.Config.Slurm
	indexes := make([]string, len(tasks))
	for i, task := range tasks {
		indexes[i] = strconv.Itoa(task)
	}
	args := []string{
		"--job-name=" + f.jobName(), "--array=" + strings.Join(indexes, ","), "--nodes=1", "--ntasks=1",
		"--no-requeue", "--export=ALL", "--chdir=/", "--output=/dev/null", "--error=/dev/null",
	}
	if w.parcels[0].Alone {
		args = append(args, "--exclusive")
	}
	if w.partition != "" {
		args = append(args, "--partition="+w.partition)
	}
	if settings.Account != "" {
		args = append(args, "--account="+settings.Account)
	}
	if limit := time.Duration(settings.TimeLimit); limit > 0 {
		args = append(args, fmt.Sprintf("--time=%d", int64((limit-1)/time.Minute+1)))
	}
	if _, err := w.cluster.call(w.job.Context, "sbatch", append(args, f.path(scriptFile), string(f))...); err != nil {
		return fmt.Errorf("the cluster refused the job; check partition, account and time_limit under [slurm]\n%w", err)
	}
	return nil
}
