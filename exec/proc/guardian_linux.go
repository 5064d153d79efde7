package proc

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Assay starts its own binary in three roles, chosen by these variables before
// main runs, so that any program that holds this package can play them.
const (
	guardianRole = "ASSAY_GUARDIAN" // holds the run's mark
	launcherRole = "ASSAY_LAUNCHER" // holds the program's path
	usherRole    = "ASSAY_USHER"    // holds a descriptor and the program's path
	ownBinary    = "/proc/self/exe"
)

func init() {
	if mark := os.Getenv(guardianRole); mark != "" {
		keepGuard(mark)
		syscall.Exit(0)
	}
	if role := os.Getenv(usherRole); role != "" {
		usher(role)
		syscall.Exit(1)
	}
	if path := os.Getenv(launcherRole); path != "" {
		launch(path)
		syscall.Exit(0)
	}
}

// A guardian is a process that outlives Assay, even after kill -9, just long
// enough to end every child. It has a session of its own and none of Assay's
// standard files, and sleeps until its stdin, which only Assay holds, closes.
// Then it kills the groups on the roll and every process that carries the
// run's mark. One that has both left its group and cleared its environment is
// known only as Assay's descendant, and so escapes if Assay is killed outright.
// Last it removes the temporary folders that were named on its stdin.
type guardian struct {
	cmd      *exec.Cmd // nil if it could not start
	lifeline io.WriteCloser
	roll     *os.File // a sparse file in memory: byte N is 1 while group N lives
	alarm    *alarm
}

var (
	guardianMu sync.Mutex // held to start or stop it
	onDuty     atomic.Pointer[guardian]
)

// guard starts the guardian, once, and waits until it is idle. Without one,
// direct children still die with Assay.
func guard() {
	guardianMu.Lock()
	defer guardianMu.Unlock()
	if onDuty.Load() == nil {
		_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
		BeforeExec()
		births.RLock()
		defer births.RUnlock()
		g := &guardian{alarm: newAlarm()}
		g.start()
		onDuty.Store(g)
	}
}

func (g *guardian) start() {
	if fd, err := unix.MemfdCreate("assay-groups", unix.MFD_CLOEXEC); err == nil {
		g.roll = os.NewFile(uintptr(fd), "roll")
	}
	cmd := &exec.Cmd{
		Path: ownBinary, Args: []string{"assay-guardian"}, Dir: "/",
		Env:        append(os.Environ(), guardianRole+"="+runMark()),
		ExtraFiles: []*os.File{g.roll, g.alarm.timer}, SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	lifeline, err := cmd.StdinPipe()
	if err != nil {
		return
	}
	ready, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		return
	}
	_, _ = io.Copy(io.Discard, ready)
	g.cmd, g.lifeline = cmd, lifeline
}

func isGuardian(pid int) bool {
	g := onDuty.Load()
	return g != nil && g.cmd != nil && g.cmd.Process.Pid == pid
}

// enrol records whether a group lives, without waking the guardian.
func enrol(group int, alive bool) {
	if g := onDuty.Load(); g != nil && g.roll != nil {
		var entry [1]byte
		if alive {
			entry[0] = 1
		}
		_, _ = g.roll.WriteAt(entry[:], int64(group))
	}
}

// bequeath has the guardian remove a folder once Assay has ended.
func bequeath(dir string) error {
	path, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	guard()
	if g := onDuty.Load(); g != nil && g.lifeline != nil {
		_, _ = io.WriteString(g.lifeline, path+"\x00") // without a guardian, only a kill leaves it
	}
	return nil
}

// revoked starts a path on the guardian's stdin that it is not to remove after all.
const revoked = "-"

// revoke undoes bequeath.
func revoke(dir string) {
	path, err := filepath.Abs(dir)
	if g := onDuty.Load(); err == nil && g != nil && g.lifeline != nil {
		_, _ = io.WriteString(g.lifeline, revoked+path+"\x00")
	}
}

// keepGuard is the life of the guardian process.
func keepGuard(mark string) {
	signal.Ignore(syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM) // meant for Assay
	const alarmFD = 4
	go attendBirths(os.NewFile(alarmFD, "alarm"), os.Getppid())
	_ = os.Stdout.Close()
	folders, _ := io.ReadAll(os.Stdin)
	roll, _ := os.ReadFile("/proc/self/fd/3")
	for group, entry := range roll {
		if entry == 1 && group > 1 {
			_ = syscall.Kill(-group, syscall.SIGKILL)
		}
	}
	killMarked(mark, func(process) bool { return false })
	// A path that was cut short has no end mark, and could name another folder.
	paths := strings.Split(string(folders), "\x00")
	left := map[string]bool{}
	for _, path := range paths[:len(paths)-1] {
		if spared, ok := strings.CutPrefix(path, revoked); ok {
			delete(left, spared)
		} else {
			left[path] = true
		}
	}
	for path := range left {
		_ = os.RemoveAll(path)
	}
}

// Sweep kills the processes that finished children have left behind and that
// could not be told to be theirs, and returns how many there were. Commands and
// workers that are still running are spared, with their descendants.
// Off Linux it does nothing.
func Sweep() int {
	if onDuty.Load() == nil {
		return 0
	}
	return killMarked(runMark(), inUse)
}

// Shutdown kills every process of this run and reaps the guardian. A child
// started later gets a new guardian. Off Linux it does nothing.
func Shutdown() {
	guardianMu.Lock()
	defer guardianMu.Unlock()
	g := onDuty.Swap(nil)
	if g == nil {
		return
	}
	defer closeFiles(g.roll) // the alarm is left to the collector, since a birth may still hold it
	if g.cmd != nil && g.lifeline.Close() == nil {
		_ = g.cmd.Wait()
	}
	killMarked(runMark(), func(process) bool { return false })
}

// inUse reports whether p belongs to a child that Assay has not yet reaped.
func inUse(p process) bool {
	first, ours := forebear(p)
	return ours && !orphan(first)
}

// killMarked kills the caller's orphans and the processes with mark in their
// environment, until none is left or a second has passed, and counts them. It
// reads the environment of none that is older than the caller.
func killMarked(mark string, spare func(process) bool) int {
	self, _ := readProcess(os.Getpid())
	entry, killed := []byte(mark+"="), map[int]bool{}
	for began := time.Now(); time.Since(began) < time.Second; time.Sleep(time.Millisecond) {
		again := false
		for _, pid := range listPIDs() {
			p, ok := readProcess(pid)
			if !ok || p.started < self.started {
				continue
			}
			// The first process of a container also adopts what is not Assay's.
			adopted := self.pid != 1 && orphan(p)
			if p.dying() {
				if adopted {
					bury(p)
					again = again || killed[pid] // its children come next
				}
				continue
			}
			env, err := os.ReadFile(procPath(pid, "environ"))
			if bytes.Contains(env, []byte(guardianRole+"=")) {
				continue // a nested run's: it has groups of its own to end, and then exits
			}
			if (adopted || bytes.Contains(env, entry) && !spare(p)) && syscall.Kill(pid, syscall.SIGKILL) == nil {
				killed[pid], again = true, true
			}
			// In the middle of exec a process has no environment yet.
			if err == nil && len(env) == 0 && p.group != 0 && p.state != 'S' && time.Since(began) < settleTime {
				again = true
			}
		}
		if !again {
			break
		}
	}
	return len(killed)
}
