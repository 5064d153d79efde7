package main

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	osexec "os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

var (
	signalCount = flag.Int("signals", 10, "how many interrupts, and how many suspensions, to send at random moments")
	signalTime  = flag.Duration("signal-time", 3*time.Minute, "the time after which to send no more of them")
)

// A foreground is Assay as a shell starts it: the leader of a process group, to
// all of which the terminal's signals go.
type foreground struct {
	rig
	cmd    *osexec.Cmd
	stderr bytes.Buffer
	temp   string
	ended  chan struct{}
}

// endless starts children as fast as it can, for longer than any test.
var endless = []string{"race", "true", "true", "--quiet", "--runs", "100000"}

// hearSignals keeps children from inheriting a signal that is ignored, as in a background job or under nohup.
var hearSignals = sync.OnceFunc(func() {
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGHUP} {
		if signal.Ignored(s) {
			signal.Notify(make(chan os.Signal, 1), s)
		}
	}
})

func (b rig) foreground(args ...string) *foreground {
	f := &foreground{rig: b, cmd: osexec.Command("assay", args...), temp: b.TempDir(), ended: make(chan struct{})}
	f.cmd.Dir, f.cmd.Env = b.dir, append(os.Environ(), "STURDY="+b.dir, "TMPDIR="+f.temp)
	f.cmd.Stderr, f.cmd.SysProcAttr = &f.stderr, &syscall.SysProcAttr{Setpgid: true}
	hearSignals()
	if err := f.cmd.Start(); err != nil {
		b.Fatal(err)
	}
	go func() {
		_ = f.cmd.Wait()
		close(f.ended)
	}()
	b.Cleanup(func() { _ = f.cmd.Process.Kill() })
	return f
}

func (f *foreground) running() bool {
	select {
	case <-f.ended:
		return false
	default:
		return true
	}
}

func (f *foreground) send(s syscall.Signal) {
	if f.running() {
		_ = syscall.Kill(-f.cmd.Process.Pid, s)
	}
}

func (f *foreground) await(what string, done func() bool) {
	f.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatalf("waited in vain for %s", what)
		}
	}
}

func (f *foreground) stopped() bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", f.cmd.Process.Pid))
	return bytes.Contains(stat, []byte(") T "))
}

// end sends a signal that must end the run without a crash, and leave nothing.
func (f *foreground) end(s syscall.Signal) {
	f.Helper()
	f.send(s)
	f.await("the end after "+s.String(), func() bool { return !f.running() })
	status := f.cmd.ProcessState.Sys().(syscall.WaitStatus)
	orderly := status.ExitStatus() == exitError && f.stderr.String() == "assay: interrupted\n"
	if tooSudden := status.Signal() == s && f.stderr.Len() == 0; !orderly && !tooSudden {
		f.Fatalf("after %v: %v\n%s", s, f.cmd.ProcessState, &f.stderr)
	}
	f.awaitNoChild()
	if left, _ := os.ReadDir(f.temp); len(left) > 0 {
		f.Fatalf("after %v, the temporary folder holds %v", s, left)
	}
}

// moment returns a time up to most, with as many in each halving of it, since a run's first moments differ most.
func moment(random *rand.Rand, most time.Duration) time.Duration {
	half := most >> (1 + random.IntN(5))
	return half + time.Duration(random.Int64N(int64(half)))
}

func TestInterruptsAtRandomMoments(t *testing.T) {
	t.Parallel()
	b, random := newRig(t), rand.New(rand.NewPCG(3, 4))
	sent := 0
	for began := time.Now(); sent < *signalCount && time.Since(began) < *signalTime; sent++ {
		f := b.foreground(endless...)
		time.Sleep(moment(random, 160*time.Millisecond))
		f.end(syscall.SIGINT)
	}
	t.Logf("%d interrupts", sent)
}

func TestSuspensionsAtRandomMoments(t *testing.T) {
	t.Parallel()
	const perRun = 5 // a run gives up on work that is suspended ten times
	b, random := newRig(t), rand.New(rand.NewPCG(5, 6))
	sent := 0
	for began := time.Now(); sent < *signalCount && time.Since(began) < *signalTime; {
		f := b.foreground(endless...)
		for range perRun {
			time.Sleep(40*time.Millisecond + moment(random, 40*time.Millisecond))
			f.send(syscall.SIGTSTP)
			// A shell continues a job once it has stopped; a script may not wait for that.
			if sent%2 == 0 {
				time.Sleep(moment(random, 20*time.Millisecond))
			} else {
				f.awaitStop()
			}
			f.send(syscall.SIGCONT)
			sent++
		}
		f.end(syscall.SIGINT)
	}
	t.Logf("%d suspensions", sent)
}

// awaitStop presses Ctrl-Z again now and then, since one that comes right after fg is passed over.
func (f *foreground) awaitStop() {
	f.Helper()
	pressed := time.Now()
	f.await("the stop", func() bool {
		if time.Since(pressed) > time.Second {
			f.send(syscall.SIGTSTP)
			pressed = time.Now()
		}
		return f.stopped()
	})
}

func TestNoCheckoutOutlivesARun(t *testing.T) {
	t.Parallel()
	if _, err := osexec.LookPath("git"); err != nil {
		skipOrFail(t, "needs git")
	}
	b := newRig(t)
	for _, line := range []string{"init -q", "add .", "-c user.name=t -c user.email=t@example.invalid commit -qm first"} {
		if out, err := osexec.Command("git", append([]string{"-C", b.dir}, strings.Fields(line)...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	for _, s := range []syscall.Signal{syscall.SIGHUP, syscall.SIGKILL} {
		f := b.foreground("race", "sleep 60", "--ref", "HEAD", "--quiet")
		f.await("the checkout", func() bool {
			copies, _ := filepath.Glob(filepath.Join(f.temp, "*", "tree", "study.md"))
			return len(copies) > 0
		})
		f.end(s)
	}
}
