package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/doc"
)

const sixSquares = "[0,1,4,9,16,25]"

func (t trial) wantOutput(wait func() (string, error), want string) {
	t.Helper()
	if out, err := wait(); err != nil || out != want {
		t.Fatalf("got %s, %v; want %s", out, err, want)
	}
}

func (t trial) wantError(wait func() (string, error), parts ...string) {
	t.Helper()
	_, err := wait()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v; want an error with %q", err, part)
		}
	}
}

func (t trial) wantStarts(unit, want int) {
	t.Helper()
	if got := len(t.starts(unit)); got != want {
		t.Errorf("unit %d was started %d times; want %d", unit, got, want)
	}
}

func TestSameAsLocal(t *testing.T) {
	local := newTrial(t, "count = 200")
	want, err := runStudy(t.Context(), local.dir, nil, "squares.factor=3")
	if err != nil {
		t.Fatal(err)
	}
	tr := newTrial(t, "count = 200")
	tr.wantOutput(tr.start(t.Context(), "squares.factor=3"), want)
	jobs := map[string]bool{}
	for n := range 200 {
		tr.wantStarts(n, 1)
		jobs[tr.starts(n)[0]] = true
	}
	if len(jobs) != 3 {
		t.Errorf("%d tasks; want the cluster's MaxArraySize, 3", len(jobs))
	}
	if left, _ := os.ReadDir(filepath.Join(tr.dir, ".assay", "slurm")); len(left) > 0 {
		t.Errorf("the batch's folder is left: %v", left)
	}
	t.Setenv("PATH", "") // with nothing to do, Slurm is not asked
	tr.wantOutput(tr.start(t.Context(), "squares.factor=3"), want)
}

func TestLostTaskIsRetried(t *testing.T) {
	for name, flags := range map[string][]string{"killed": {"--full", "--signal=KILL"}, "pre-empted": nil} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("SQUEUE_STATES", "failed") // a user's filter must not hide tasks
			tr := newTrial(t, "count = 6", "hold-3")
			wait := tr.start(t.Context())
			tr.slurm("scancel", append(flags, tr.awaitHeld())...)
			tr.await("the second try", func() bool { return len(tr.starts(3)) == 2 })
			tr.remove("hold-3")
			tr.wantOutput(wait, sixSquares)
			tr.wantStarts(0, 1)
		})
	}
}

func TestInterruptCancelsAndNextRunResumes(t *testing.T) {
	tr := newTrial(t, "count = 6\nalone = true", "hold-3")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	wait := tr.start(ctx, "slurm.partition=short", "slurm.account=lab", "slurm.time_limit=90s")
	job := tr.awaitHeld()
	shown := tr.slurm("scontrol", "show", "job", job)
	for _, want := range []string{"Partition=short", "Account=lab", "TimeLimit=00:02:00", "OverSubscribe=NO"} {
		if !strings.Contains(shown, want) {
			t.Errorf("no %s in\n%s", want, shown)
		}
	}
	interrupt()
	if _, err := wait(); !errors.Is(err, context.Canceled) || tr.running(job) {
		t.Fatalf("got %v, and the job runs: %t", err, tr.running(job))
	}
	tr.remove("hold-3")
	tr.wantOutput(tr.start(t.Context()), sixSquares)
	tr.wantStarts(0, 1)
}

func TestOrphansAreCancelled(t *testing.T) {
	tr := newTrial(t, "count = 6", "hold-3")
	killed := osexec.CommandContext(t.Context(), os.Args[0], "run", tr.dir)
	if err := killed.Start(); err != nil {
		t.Fatal(err)
	}
	orphan := tr.awaitHeld()
	_ = killed.Process.Kill()
	_ = killed.Wait()
	wait := tr.start(t.Context())
	tr.await("the second try", func() bool { return len(tr.starts(3)) == 2 })
	if tr.running(orphan) {
		t.Error("the killed run's job still runs")
	}
	tr.remove("hold-3")
	tr.wantOutput(wait, sixSquares)
	tr.wantStarts(0, 1)
}

func TestErrorIsReportedAndNotRetried(t *testing.T) {
	tr := newTrial(t, "count = 6", "fail-3")
	tr.wantError(tr.start(t.Context()), "study.md:1", "unit 3: boom")
	tr.wantStarts(3, 1)
}

func TestRetriesAreBounded(t *testing.T) {
	tr := newTrial(t, "count = 1", "die-0")
	tr.wantError(tr.start(t.Context()), "unit 0", "5 times", "last words")
	tr.wantStarts(0, maxTries)
}

func TestCodeEditedMeanwhileIsNotStored(t *testing.T) {
	tr := newTrial(t, "count = 1", "hold-0", "helper.py")
	wait := tr.start(t.Context())
	tr.await("unit 0", func() bool { return len(tr.starts(0)) == 1 })
	tr.write("helper.py", "x = 1")
	tr.remove("hold-0")
	tr.wantError(wait, "helper.py changed after the jobs were submitted")
	tr.wantOutput(tr.start(t.Context()), "[0]")
	tr.wantStarts(0, 2)
}

func TestBadSettings(t *testing.T) {
	tr := newTrial(t, "count = 1")
	tr.wantError(tr.start(t.Context(), "slurm.partition=nowhere"), "refused", "nowhere")
	tr.wantError(tr.start(t.Context(), "slurm.partition=short", "slurm.time_limit=1h"), "PartitionTimeLimit")
	tr.wantError(tr.start(t.Context(), "slurm.partition=short,short", "slurm.time_limit=1h"), "never start", "PartitionTimeLimit")
	tr.wrap("sbatch", `set -- --cpus-per-task=4 "$@"`)
	tr.wantError(tr.start(t.Context(), "slurm.partition=short"), "never start", "PartitionConfig")
	tr.wantError(tr.start(t.Context(), "slurm.partition=p,short"), "refused", "CPU count")
}

func TestOnePartitionOfSeveralIsEnough(t *testing.T) {
	tr := newTrial(t, "count = 3")
	tr.wantOutput(tr.start(t.Context(), "slurm.partition=p,short", "slurm.time_limit=1h"), "[0,1,4]")
}

func TestWrongGuessDoesNotCount(t *testing.T) {
	tr := newTrial(t, "count = 2\nchain = true", "hold-0", "fail-1")
	wait := tr.start(t.Context())
	tr.await("unit 1, ahead of its turn", func() bool { return len(tr.starts(1)) == 1 })
	tr.await("a batch without it", func() bool {
		all, _ := os.ReadDir(filepath.Join(tr.dir, ".assay", "slurm"))
		return len(all) == 1 && !exists(folder(filepath.Join(tr.dir, ".assay", "slurm", all[0].Name())).file(1, "parcels"))
	})
	tr.remove("hold-0")
	tr.wantOutput(wait, "[0,0]")
	tr.wantStarts(1, 1)
}

// limitJobs refuses as a cluster with accounting does, which the test cluster lacks.
func (t trial) limitJobs(most int) {
	t.wrap("sbatch", fmt.Sprintf(`
asked=$(echo "$2" | tr , '\n' | wc -l)
if [ $((asked + $(squeue --noheader --array | wc -l))) -gt %d ]; then
	echo "sbatch: error: AssocMaxSubmitJobLimit" >&2
	echo "sbatch: error: Batch job submission failed: Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)" >&2
	exit 1
fi`, most))
}

func TestSubmitsInParts(t *testing.T) {
	tr := newTrial(t, "count = 6")
	tr.limitJobs(2)
	tr.wantOutput(tr.start(t.Context()), sixSquares)
	for n := range 6 {
		tr.wantStarts(n, 1)
	}
	tr.limitJobs(0)
	tr.wantError(tr.start(t.Context(), "squares.factor=2"), "refused", "AssocMaxSubmitJobLimit")
}

func TestLimitThatOneJobExceeds(t *testing.T) {
	defer func(d time.Duration) { maxBarred = d }(maxBarred)
	maxBarred = 0
	tr := newTrial(t, "count = 1")
	tr.wrap("sbatch", `set -- --hold "$@"`)
	tr.wrap("squeue", `case $4 in --name=*) set -- "$@" '--format=%K|%T|QOSMaxCpuPerUserLimit' ;; esac`)
	tr.wantError(tr.start(t.Context()), "never start", "QOSMaxCpuPerUserLimit")
}

func TestEveryCommandAsksTheChosenCluster(t *testing.T) {
	tr := newTrial(t, "count = 1")
	t.Setenv("SBATCH_CLUSTERS", "far")
	for _, name := range []string{"sbatch", "squeue", "scancel", "scontrol", "sinfo"} {
		tr.wrap(name, `[ "$SLURM_CLUSTERS" = far ] || exit 1; unset SLURM_CLUSTERS; echo "CLUSTER: far"`)
	}
	tr.wantOutput(tr.start(t.Context()), "[0]")
	if where := new(Backend).Where(doc.Config{}); !strings.Contains(where, "cluster far") {
		t.Errorf("timings are kept under %q", where)
	}
	t.Setenv("SBATCH_CLUSTERS", "far,near")
	tr.wantError(tr.start(t.Context(), "squares.factor=2"), "needs one cluster")
}

func TestReasons(t *testing.T) {
	for want, reasons := range map[bool]string{
		true: `PartitionConfig, PartitionNodeLimit, MaxMemPerLimit, QOSMaxCpuPerJobLimit, QOSMaxMemoryPerNode, QOSMinGRES,
			AssocMaxCpuMinutesPerJobLimit, AssocMaxWallDurationPerJobLimit, AssocMaxBillingPerJob, QOSMinCpuNotSatisfied,
			ReservationDeleted, launch failed requeued held, Job's QOS not permitted to use this partition (p allows a not b)`,
		false: `None, Priority, Resources, BeginTime, Reservation, PartitionDown, JobHeldUser, JobArrayTaskLimit, AssocMaxJobsLimit,
			QOSMaxJobsPerUserLimit, QOSMaxCpuPerUserLimit, MaxCpuPerAccount, QOSGrpCPUMinutesLimit, AssocGrpCpuLimit,
			ReqNodeNotAvail, Nodes required for job are DOWN`,
	} {
		for reason := range strings.SplitSeq(reasons, ",") {
			if reason = strings.TrimSpace(reason); never.MatchString(reason) != want {
				t.Errorf("%s: never starts is %t", reason, !want)
			}
		}
	}
}

func TestWithoutSlurm(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := New(); err == nil || !strings.Contains(err.Error(), "sbatch is not in PATH") {
		t.Errorf("got %v", err)
	}
}

func TestClusterLimits(t *testing.T) {
	for config, want := range map[string]int{
		"MaxArraySize            = 1001\n": maxTasks,
		"MaxArraySize = 0\n":               0,
		"MaxArraySize = 100\nSchedulerParameters = bf_continue,max_array_tasks=10\n": 10,
	} {
		if got := arrayLimit(config); got != want {
			t.Errorf("arrayLimit(%q) = %d; want %d", config, got, want)
		}
	}
	const nodes = "main* 64\nmain* 32\ngpu 8\n"
	got := [2]int{slots(nodes, ""), slots(nodes, "gpu,main")}
	if want := [2]int{96, 104}; got != want {
		t.Errorf("slots = %v; want %v", got, want)
	}
}
