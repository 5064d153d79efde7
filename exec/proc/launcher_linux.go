package proc

import (
	"encoding/binary"
	"errors"
	"os"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

var errNoLauncher = errors.New("the launcher did not run")

// A launcher is the profiler for what cannot be traced. A child's
// ru_maxrss starts at the size of its parent, so the command is given a small
// one: a fresh copy of Assay's binary, which does nothing else.
type launcher struct {
	ledger  *ledger
	reports int // the pipe on which the report arrives
	report  launchReport
}

// A launchReport is what the launcher process writes to descriptor 3.
type launchReport struct {
	Errno, Status int64
	Peak, Floor   int64 // bytes
}

func newLauncher() *launcher { return &launcher{ledger: newLedger()} }

// launch is the life of the launcher process.
func launch(path string) {
	const reportFD = 3
	syscall.CloseOnExec(reportFD)
	_ = os.Unsetenv(launcherRole)
	var report launchReport
	var status syscall.WaitStatus
	var used syscall.Rusage
	pid, err := syscall.ForkExec(path, os.Args, &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2}})
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		report.Errno = int64(errno)
	} else {
		for err = syscall.EINTR; errors.Is(err, syscall.EINTR); {
			_, err = syscall.Wait4(pid, &status, 0, &used)
		}
	}
	report.Status, report.Peak, report.Floor = int64(status), int64(used.Maxrss)<<10, readStatus(os.Getpid()).mark //nolint:unconvert // 32 bits on some systems
	_ = binary.Write(os.NewFile(reportFD, "report"), binary.NativeEndian, report)
}

func (l *launcher) start(c *command, attr *syscall.ProcAttr) (pid, exited int, err error) {
	p, err := newPipe()
	if err != nil {
		return 0, 0, err
	}
	defer closeAll(p.w)
	through := *c
	through.path, through.env = ownBinary, slices.Concat(c.env, []string{launcherRole + "=" + c.path})
	attr.Files = append(attr.Files, uintptr(p.w))
	if pid, exited, err = (direct{}).start(&through, attr); err != nil {
		closeAll(p.r)
		return 0, 0, errNoLauncher
	}
	l.ledger, l.reports = newLedger(), p.r
	return pid, exited, nil
}

func (l *launcher) measure(g *group, _ int64) (int64, time.Duration) {
	looked := time.Now()
	all := g.footprints()
	delete(all, g.pid)
	l.ledger.record(all)
	return l.ledger.peak, l.ledger.pause(looked)
}

// reap returns the command's status, or the launcher's if that was killed.
func (l *launcher) reap(pid int) (syscall.WaitStatus, error) {
	defer closeAll(l.reports)
	status, err := direct{}.reap(pid)
	if err != nil || status.Signaled() {
		return status, err
	}
	data := make([]byte, binary.Size(l.report))
	n, _ := unix.Read(l.reports, data)
	if _, err := binary.Decode(data[:max(n, 0)], binary.NativeEndian, &l.report); err != nil {
		return status, errNoLauncher
	}
	if l.report.Errno != 0 {
		return status, syscall.Errno(l.report.Errno)
	}
	return syscall.WaitStatus(l.report.Status), nil
}

func (l *launcher) end() Usage {
	l.ledger.peak = max(l.ledger.peak, l.report.Peak, l.report.Floor)
	usage := l.ledger.usage()
	usage.Floor, usage.Untraced = l.report.Floor, true
	return usage
}
