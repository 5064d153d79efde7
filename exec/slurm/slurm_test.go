package slurm

import (
	"context"
	"errors"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"testing"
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
	got := [3]int{slots(nodes, "", false), slots(nodes, "", true), slots(nodes, "gpu,main", false)}
	if want := [3]int{96, 2, 104}; got != want {
		t.Errorf("slots = %v; want %v", got, want)
	}
}
