package proc

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

type runner func(context.Context, Spec, Limits) (Outcome, error)

func plainRun(ctx context.Context, spec Spec, lim Limits) (Outcome, error) {
	return Run(ctx, spec, lim, nil)
}

func profiledRun(ctx context.Context, spec Spec, lim Limits) (Outcome, error) {
	outcome, _, err := Profile(ctx, spec, lim)
	return outcome, err
}

func refusePtrace(t *testing.T) {
	setTraceOptions = func(int, int) error { return syscall.EPERM }
	t.Cleanup(func() { setTraceOptions = unix.PtraceSetOptions })
}

// eachWay runs a test under every way to run a command, as all must agree.
func eachWay(t *testing.T, test func(*testing.T, runner)) {
	t.Run("plain", func(t *testing.T) { test(t, plainRun) })
	t.Run("traced", func(t *testing.T) { test(t, profiledRun) })
	t.Run("launched", func(t *testing.T) {
		refusePtrace(t)
		test(t, profiledRun)
	})
	t.Run("without pidfd", func(t *testing.T) {
		pidfdOpen = func(int, int) (int, error) { return 0, syscall.ENOSYS }
		t.Cleanup(func() { pidfdOpen = unix.PidfdOpen })
		test(t, plainRun)
	})
}

func write(t *testing.T, dir, name, text string, mode os.FileMode) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), mode); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRunGivesInputFolderAndEnvironment(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("WORD", "old")
	write(t, dir, "tool", "#!/bin/sh\necho $WORD $1; cat - note", 0o700)
	for _, program := range []string{"./tool", "tool"} {
		write(t, dir, "note", "note", 0o600)
		spec := Spec{Argv: []string{program, "arg"}, Dir: dir, Stdin: write(t, dir, "in", "input ", 0o600)}
		spec.Env = []string{"WORD=new", "PATH=" + dir + ":" + os.Getenv("PATH")}
		var out bytes.Buffer
		outcome, err := Run(t.Context(), spec, Limits{}, &out)
		if err != nil || out.String() != "new arg\ninput note" || outcome.OutputBytes != int64(out.Len()) {
			t.Errorf("%s: got %q, %+v, %v", program, &out, outcome, err)
		}
	}
}

func TestTimerRereadsInputAndWritesToAPipe(t *testing.T) {
	spec := shell("test -p /dev/stdout && cat && sleep 0.02")
	spec.Stdin = write(t, t.TempDir(), "in", strings.Repeat("x", 3*mb), 0o600)
	timer := must(NewTimer(spec))
	for range 3 {
		outcome, err := timer.Time(t.Context(), Limits{Output: 3 * mb, Memory: 100 * mb})
		if err != nil || outcome.OutputBytes != 3*mb || outcome.Elapsed < 20*time.Millisecond {
			t.Fatalf("got %+v, %v", outcome, err)
		}
	}
}

func TestCannotStart(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "text", "echo", 0o600)
	write(t, dir, "bare", "echo", 0o700)
	write(t, dir, "lost", "#!/no/such/shell\n", 0o700)
	eachWay(t, func(t *testing.T, run runner) {
		for program, why := range map[string]string{
			"no-such-program": "not found in PATH", "./none": "not found", "./text": "not executable",
			"./": "not executable", "./bare": "needs a #! line", "./lost": "interpreter",
		} {
			_, err := run(t.Context(), Spec{Argv: []string{program}, Dir: dir}, Limits{})
			if f := wantFailure(t, err, Crash, why); !strings.Contains(f.Message, program) || f.ExitCode != nil {
				t.Errorf("got %#v", f)
			}
		}
	})
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestOwnFaultsAreNoFailures(t *testing.T) {
	for _, spec := range []Spec{{}, {Argv: []string{"true"}, Dir: "/no/such"}, {Argv: []string{"true"}, Stdin: "/no/such"}, {Argv: []string{"yes"}}} {
		_, err := Run(t.Context(), spec, Limits{}, fullDisk{})
		if _, failure := errors.AsType[*Failure](err); err == nil || failure {
			t.Errorf("%+v: got %#v", spec, err)
		}
	}
}

func TestCrash(t *testing.T) {
	eachWay(t, func(t *testing.T, run runner) {
		_, err := run(t.Context(), shell("echo boom >&2; exit 2"), Limits{})
		if f := wantFailure(t, err, Crash, "exit code 2"); *f.ExitCode != 2 || f.Stderr != "boom" {
			t.Errorf("got %#v", f)
		}
		_, err = run(t.Context(), shell("kill -USR1 $$"), Limits{})
		if f := wantFailure(t, err, Crash, "user defined signal 1"); f.ExitCode != nil {
			t.Errorf("got %#v", f)
		}
		_, err = run(t.Context(), shell("trap 'exit 7' TRAP; kill -TRAP $$"), Limits{})
		wantFailure(t, err, Crash, "exit code 7")
	})
}

func TestLimits(t *testing.T) {
	eachWay(t, func(t *testing.T, run runner) {
		_, err := run(t.Context(), shell("sleep 60 | sleep 60"), Limits{Timeout: 50 * time.Millisecond})
		wantFailure(t, err, Timeout, "> 50 ms")
		_, err = run(t.Context(), shell("yes >&2"), Limits{Timeout: 50 * time.Millisecond})
		wantFailure(t, err, Timeout, "> 50 ms")
		_, err = run(t.Context(), shell("yes"), Limits{Output: 5 * mb})
		wantFailure(t, err, Flood, "output > 5.0MB")
		_, err = run(t.Context(), shell("printf abc"), Limits{Output: 2})
		wantFailure(t, err, Flood, "output > 2B")
		_, err = run(t.Context(), shell("$ACT grow | cat"), Limits{Memory: 50 * mb})
		if f := wantFailure(t, err, Memory, "memory > 50.0MB"); f.RSS <= 50*mb || f.RSS > 1024*mb {
			t.Errorf("ended at %d MB", f.RSS/mb)
		}
	})
}

func TestLeftover(t *testing.T) {
	eachWay(t, func(t *testing.T, run runner) {
		for _, script := range []string{"sleep 60", "sleep 60 >/dev/null 2>&1", "while :; do :; done"} {
			dir := t.TempDir()
			_, err := run(t.Context(), shellIn(dir, script+" & echo $! >pid"), Limits{})
			wantFailure(t, err, Leftover, "left a process running")
			if alive(numbers(t, dir, "pid", 1)[0]) {
				t.Errorf("%q lives on", script)
			}
		}
		for _, script := range []string{"yes | head -1", "true & exec sleep 0.01", "true &"} {
			if _, err := run(t.Context(), shell(script), Limits{}); err != nil {
				t.Errorf("%q: %v", script, err)
			}
		}
	})
}

func TestCancelKillsTheTree(t *testing.T) {
	eachWay(t, func(t *testing.T, run runner) {
		dir := t.TempDir()
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		done := make(chan error)
		go func() {
			_, err := run(ctx, shellIn(dir, `sleep 60 & echo $$ $! >pids; setsid sh -c 'echo $$ >>pids; exec sleep 60' & wait`), Limits{})
			done <- err
		}()
		pids := numbers(t, dir, "pids", 3)
		cancel()
		if err := <-done; !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		wantGone(t, pids...)
	})
}

// onWrite is a writer that calls itself.
type onWrite func()

func (f onWrite) Write(p []byte) (int, error) { f(); return len(p), nil }

func TestInterruptThatReachesTheChildFirst(t *testing.T) {
	for _, script := range []string{"echo; kill -TERM $$", "echo; exit 130"} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := Run(ctx, shell(script), Limits{}, onWrite(func() { time.AfterFunc(20*time.Millisecond, cancel) }))
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%q: got %v", script, err)
		}
		cancel()
	}
}

func TestParallelChildrenKeepTheirOwnResults(t *testing.T) {
	descriptors := func() int { return len(must(os.ReadDir("/proc/self/fd"))) }
	must(plainRun(t.Context(), shell(":"), Limits{}))
	before := descriptors()
	var all sync.WaitGroup
	for i := range 6 {
		all.Go(func() {
			for range 10 {
				spec := shell(fmt.Sprintf("true | cat; exit %d", i+1))
				foreign := exec.Command("true")
				errStart := foreign.Start()
				_, err := []runner{plainRun, profiledRun}[i%2](t.Context(), spec, Limits{})
				if f, ok := errors.AsType[*Failure](err); !ok || f.ExitCode == nil || *f.ExitCode != i+1 {
					t.Errorf("child %d: %v", i+1, err)
				}
				if err := errors.Join(errStart, foreign.Wait()); err != nil {
					t.Errorf("another's child: %v", err)
				}
			}
		})
	}
	all.Wait()
	if after := descriptors(); after > before {
		t.Errorf("%d descriptors leaked", after-before)
	}
}

// BenchmarkTimer reports the median time read for /bin/true, and its ratio to
// what hyperfine reads if that is in PATH.
func BenchmarkTimer(b *testing.B) {
	timer := must(NewTimer(Spec{Argv: []string{"/bin/true"}}))
	var times []time.Duration
	for b.Loop() {
		times = append(times, must(timer.Time(b.Context(), Limits{Timeout: time.Minute, Memory: 1024 * mb})).Elapsed)
	}
	slices.Sort(times)
	median := times[len(times)/2]
	b.ReportMetric(float64(median), "read-ns")

	export := filepath.Join(b.TempDir(), "peer.json")
	if exec.Command("hyperfine", "-N", "--style=none", fmt.Sprint("--runs=", len(times)), "--export-json", export, "/bin/true").Run() == nil {
		var peer struct{ Results []struct{ Median float64 } }
		if err := json.Unmarshal(must(os.ReadFile(export)), &peer); err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(median.Seconds()/peer.Results[0].Median, "x-hyperfine")
	}
}
