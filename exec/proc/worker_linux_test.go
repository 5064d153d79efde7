package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

var patient = Limits{Timeout: time.Minute}

func serving(t testing.TB) *Worker {
	spec := act("serve")
	spec.Env = []string{"GOTRACEBACK=all"}
	w := must(StartWorker(t.Context(), spec))
	t.Cleanup(w.Close)
	if err := ask(w, "nothing", patient); err != nil {
		t.Fatal(err)
	}
	return w
}

func filter(t *testing.T, script string) *Worker {
	w := must(StartFilter(t.Context(), shell(script)))
	t.Cleanup(w.Close)
	return w
}

func ask(w *Worker, step string, lim Limits) error {
	if err := w.Send([]byte(step+"\n"), lim); err != nil {
		return err
	}
	line, err := w.ReadLine(lim)
	if err == nil && string(line) != "ok" {
		return errors.New("reply " + string(line))
	}
	return err
}

func TestWorkerPanicSurvivesAFlood(t *testing.T) {
	w := serving(t)
	if err := ask(w, "flood=5", Limits{Timeout: time.Minute, Output: 2}); err != nil {
		t.Fatal(err)
	}
	err := ask(w, "panic=boom", patient)
	f := wantFailure(t, err, Crash, "exit code 2")
	if !strings.Contains(f.Stderr, "panic: boom") || !strings.Contains(f.Stderr, "proc.perform") || len(f.Stderr) > 8<<10 {
		t.Errorf("stderr: %s", f.Stderr)
	}
	if again := ask(w, "nothing", patient); !errors.Is(again, err) {
		t.Errorf("then: %v", again)
	}
}

func TestWorkerFailures(t *testing.T) {
	for _, c := range []struct {
		step    string
		lim     Limits
		cause   Cause
		message string
	}{
		{"sleep=60000", Limits{Timeout: 30 * time.Millisecond}, Timeout, "> 30 ms"},
		{"grow", Limits{Memory: 60 * mb}, Memory, "memory > 60.0MB"},
		{"nothing", Limits{Output: 1}, Flood, "output > 1B"},
		{"exit=0", patient, Crash, "exit code 0 before it replied"},
	} {
		w := serving(t)
		wantFailure(t, ask(w, c.step, c.lim), c.cause, c.message)
		if alive(int64(w.group.pid)) {
			t.Errorf("%s: the worker lives on", c.step)
		}
	}
}

func TestGrowthAcrossShortRequests(t *testing.T) {
	w := serving(t)
	var err error
	for i := 0; i < 1000 && err == nil; i++ {
		err = ask(w, "hold=1", Limits{Memory: 60 * mb})
	}
	wantFailure(t, err, Memory, "memory >")
}

func TestFilterEchoesMoreThanItsPipesHold(t *testing.T) {
	w := filter(t, "cat")
	long := bytes.Repeat([]byte("0123456789"), mb)
	for range 2 {
		if err := w.Send(append(bytes.Clone(long), "\r\n\nraw\nbytes"...), patient); err != nil {
			t.Fatal(err)
		}
		first, second, raw := must(w.ReadLine(patient)), must(w.ReadLine(patient)), must(w.ReadFull(9, patient))
		if !bytes.Equal(first, long) || len(second) != 0 || string(raw) != "raw\nbytes" {
			t.Fatalf("got %d bytes, %q, %q", len(first), second, raw)
		}
	}
}

func TestFilterFaults(t *testing.T) {
	brief := Limits{Timeout: 30 * time.Millisecond}
	wantFailure(t, filter(t, "sleep 60").Send(make([]byte, 4*mb), brief), Timeout, "> 30 ms")
	wantFailure(t, filter(t, "exit 3").Send(make([]byte, 4*mb), patient), Crash, "exit code 3")
	wantFailure(t, filter(t, "yes").Send(make([]byte, 4*mb), Limits{Output: mb}), Flood, "output >")
	_, err := filter(t, "cat /dev/zero").ReadLine(Limits{Output: mb})
	wantFailure(t, err, Flood, "output >")
	_, err = filter(t, "echo short").ReadFull(1<<50, patient)
	wantFailure(t, err, Crash, "exit code 0")
	_, err = filter(t, "cat").ReadFull(-1, patient)
	wantFailure(t, err, Crash, "-1 bytes")
	_, err = filter(t, "exec >&-; sleep 60").ReadLine(Limits{})
	wantFailure(t, err, Crash, "closed its pipe")
	_, err = StartFilter(t.Context(), Spec{Argv: []string{"no-such-program"}})
	wantFailure(t, err, Crash, "not found")
}

func TestDeathIsNoticedThoughADaemonHoldsThePipe(t *testing.T) {
	w := filter(t, `setsid sh -c 'echo $$; exec sleep 60' & read go; echo last; exit 4`)
	daemon := number(must(w.ReadLine(patient)))
	if err := w.Send([]byte("\n"), patient); err != nil {
		t.Fatal(err)
	}
	wantGone(t, int64(w.group.pid))
	if line, err := w.ReadLine(patient); string(line) != "last" {
		t.Errorf("got %q, %v", line, err)
	}
	_, err := w.ReadLine(Limits{})
	wantFailure(t, err, Crash, "exit code 4")
	Sweep()
	wantGone(t, daemon)
}

func TestCancelEndsAWorker(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	w := must(StartFilter(ctx, shell("sleep 60")))
	defer w.Close()
	time.AfterFunc(10*time.Millisecond, cancel)
	if _, err := w.ReadLine(Limits{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestPauseAndClose(t *testing.T) {
	w := filter(t, "sleep 60 & echo $!; while read line; do echo ok; done")
	child := number(must(w.ReadLine(patient)))
	w.Pause()
	eventually(t, "the worker's child stops", func() bool { p, _ := readProcess(int(child)); return p.state == 'T' })
	w.Resume()
	if err := ask(w, "", patient); err != nil {
		t.Fatal(err)
	}
	w.Pause()
	w.Close()
	w.Close()
	if err := ask(w, "", patient); !errors.Is(err, ErrClosed) || alive(child) || alive(int64(w.group.pid)) || w.RSS() != 0 {
		t.Errorf("after Close: %v, RSS %d", err, w.RSS())
	}
}

func TestWatchForgetsEarlierPeaks(t *testing.T) {
	w := serving(t)
	for _, c := range []struct {
		step string
		adds int64
	}{{"spike=200", 200 * mb}, {"spike=5", 5 * mb}, {"nothing", 0}, {"hold=30", 30 * mb}} {
		before, stop := w.RSS(), w.Watch()
		if err := ask(w, c.step, patient); err != nil {
			t.Fatal(err)
		}
		usage := stop()
		wantSamples(t, usage)
		wantPeak(t, usage, before+c.adds)
	}
}

func TestWatchCountsDescendants(t *testing.T) {
	w := filter(t, "read go; $ACT hold=30 say=ok sleep=60000 | (read line; $ACT spike=50 say=ok sleep=60000)")
	stop := w.Watch()
	if err := ask(w, "", patient); err != nil {
		t.Fatal(err)
	}
	wantBetween(t, stop(), 80*mb, w.RSS()+52*mb)
}

func TestSweepSparesLiveWorkers(t *testing.T) {
	Sweep()
	dir := t.TempDir()
	w := filter(t, "while read line; do echo ok; done")
	// With no mark, and beside a worker that runs, it could be either's.
	must(Run(t.Context(), shellIn(dir, `env -i setsid sh -c 'echo $$ >pid; exec sleep 60' & until [ -s pid ]; do :; done`), patient, nil))
	daemon := numbers(t, dir, "pid", 1)[0]
	if n := Sweep(); n != 1 || alive(daemon) {
		t.Errorf("swept %d", n)
	}
	if err := ask(w, "", patient); err != nil {
		t.Error(err)
	}
	guardian := onDuty.Load().cmd.Process.Pid
	Shutdown()
	if _, unreaped := readProcess(guardian); unreaped {
		t.Error("the guardian remains")
	}
	wantGone(t, int64(w.group.pid))
	if must(NewTimer(shell(":"))); Sweep() != 0 || onDuty.Load() != nil {
		t.Error("a guardian started with no child to guard")
	}
}

func TestNothingSurvivesKillNine(t *testing.T) {
	const family = `sleep 60 & echo $$ $! >>pids; env -i sleep 60 & echo $! >>pids
(setsid sh -c 'echo $$ >>pids; exec sleep 60' &); until [ $(wc -w <pids) = 4 ]; do :; done; echo; wait`
	for name, step := range map[string]string{
		"command": "run=" + family, "paused worker": "paused=" + family, "profile": "profile=" + family,
		"nested run": `run=$ACT "run=$FAMILY"`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("FAMILY", family)
			assay := exec.Command(self(), "act", step, "sleep=60000")
			assay.Dir = t.TempDir()
			if err := assay.Start(); err != nil {
				t.Fatal(err)
			}
			defer func() { _, _ = assay.Process.Kill(), assay.Wait() }()
			pids := numbers(t, assay.Dir, "pids", 4)
			if name == "paused worker" {
				eventually(t, "the pause", func() bool { p, _ := readProcess(int(pids[0])); return p.state == 'T' })
			}
			all := newTree(assay.Process.Pid, func(process) bool { return false })
			for _, p := range all.members() { // the guardians too
				pids = append(pids, int64(p.pid))
			}
			_ = assay.Process.Kill()
			wantGone(t, pids...)
		})
	}
}

func BenchmarkWorkerRoundTrip(b *testing.B) {
	w := serving(b)
	for b.Loop() {
		if err := ask(w, "nothing", Limits{Timeout: time.Minute, Memory: 1024 * mb}); err != nil {
			b.Fatal(err)
		}
	}
}

func TestOnlyTheMonitorIsCalmed(t *testing.T) {
	w := serving(t)
	w.CalmMonitor()
	var batch []string
	for _, task := range must(os.ReadDir(fmt.Sprintf("/proc/%d/task", w.group.pid))) {
		if must(unix.SchedGetAttr(must(strconv.Atoi(task.Name())), 0)).Policy == unix.SCHED_BATCH {
			batch = append(batch, task.Name())
		}
	}
	if len(batch) != 1 || batch[0] == strconv.Itoa(w.group.pid) {
		t.Errorf("the batch threads of %d are %v", w.group.pid, batch)
	}
}
