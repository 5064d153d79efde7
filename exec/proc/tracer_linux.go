package proc

import (
	"errors"
	"os"
	"runtime"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const traceOptions = unix.PTRACE_O_TRACEEXIT | unix.PTRACE_O_TRACEEXEC | unix.PTRACE_O_EXITKILL |
	unix.PTRACE_O_TRACEFORK | unix.PTRACE_O_TRACEVFORK | unix.PTRACE_O_TRACECLONE

// ownTracees makes wait4(-1) see the tasks that the calling thread traces and
// no other child: __WNOTHREAD leaves out those of other threads, and __WCLONE
// the ordinary ones of this thread, but since Linux 4.7 never a traced one.
const ownTracees = unix.WNOTHREAD | unix.WCLONE

var errNoTrace = errors.New("ptrace was refused")

// setTraceOptions is a variable so that tests can refuse it.
var setTraceOptions = unix.PtraceSetOptions

// A tracer is the profiler that follows a tree with ptrace, on a thread of its
// own, and looks at every process whenever one begins, calls exec or exits.
type tracer struct {
	status  syscall.WaitStatus // the child's, once reaped is closed
	reaped  chan struct{}
	running sync.WaitGroup

	mu     sync.Mutex
	ledger *ledger
	tasks  map[int]task // by thread id
	ending bool
	denied bool // a program was denied the privileges that it takes on
}

// A task is a traced thread.
type task struct {
	leader  int
	exiting bool
}

func newTracer() *tracer {
	return &tracer{reaped: make(chan struct{}), ledger: newLedger(), tasks: map[int]task{}}
}

func (t *tracer) start(c *command, attr *syscall.ProcAttr) (pid, exited int, err error) {
	p, err := newPipe()
	if err != nil {
		return 0, 0, err
	}
	started := make(chan error)
	t.running.Go(func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		child, err := t.attach(c, attr)
		pid = child
		started <- err
		if err == nil {
			t.follow(child, sync.OnceFunc(func() { close(t.reaped); closeAll(p.w) }))
		}
	})
	if err := <-started; err != nil {
		closeAll(p.r, p.w)
		return 0, 0, err
	}
	return pid, p.r, nil
}

// attach starts the child, which stops before its first instruction.
func (t *tracer) attach(c *command, attr *syscall.ProcAttr) (int, error) {
	attr.Sys.Ptrace = true
	pid, err := c.fork(*attr, awaitExecs)
	if errors.Is(err, syscall.EPERM) || errors.Is(err, syscall.ENOSYS) || errors.Is(err, syscall.EACCES) {
		return 0, errNoTrace
	} else if err != nil {
		return 0, err
	}
	if setTraceOptions(pid, traceOptions) != nil {
		_ = syscall.Kill(pid, syscall.SIGKILL)
		_, _ = direct{}.reap(pid)
		return 0, errNoTrace
	}
	t.ledger, t.tasks[pid], t.denied = newLedger(), task{leader: pid}, sealed(pid)
	_ = unix.PtraceCont(pid, 0)
	return pid, nil
}

// awaitExecs lets a new tracee run until it has stopped after so many execs.
func awaitExecs(pid, execs int) error {
	for {
		status, err := direct{}.reap(pid)
		if err != nil || !status.Stopped() {
			return errNoTrace
		}
		signal := status.StopSignal()
		if signal == syscall.SIGTRAP {
			if execs, signal = execs-1, 0; execs == 0 {
				return nil
			}
		}
		_ = unix.PtraceCont(pid, int(signal))
	}
}

// sealed reports whether a task runs a program that would have gained privileges.
func sealed(tid int) bool {
	_, err := os.Readlink(procPath(tid, "exe"))
	return errors.Is(err, os.ErrPermission) || privileged(procPath(tid, "exe"))
}

// follow serves the tracees until none is left.
func (t *tracer) follow(child int, childExited func()) {
	defer childExited()
	for {
		var status syscall.WaitStatus
		tid, err := syscall.Wait4(-1, &status, ownTracees, nil)
		switch {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return
		case status.Stopped():
			signal := t.stopped(tid, status)
			births.RLock()                        // nothing goes on while Assay suspends itself
			_ = unix.PtraceCont(tid, int(signal)) // fails if it was killed meanwhile
			births.RUnlock()
		default:
			t.mu.Lock()
			delete(t.tasks, tid)
			t.mu.Unlock()
			if tid == child {
				t.status, child = status, 0
				childExited()
			}
		}
	}
}

// stopped notes why a thread has stopped and returns the signal to pass on.
func (t *tracer) stopped(tid int, status syscall.WaitStatus) syscall.Signal {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ending {
		_ = syscall.Kill(tid, syscall.SIGKILL)
		return 0
	}
	this, known := t.tasks[tid]
	if !known {
		this = task{leader: readStatus(tid).leader}
		t.tasks[tid] = this
		if this.leader == tid {
			t.look()
		}
	}
	switch event := status.TrapCause(); {
	case event == unix.PTRACE_EVENT_EXIT:
		t.look()
		t.tasks[tid] = task{leader: this.leader, exiting: true}
	case event == unix.PTRACE_EVENT_EXEC:
		// The thread that called exec has taken its leader's id.
		if former, err := unix.PtraceGetEventMsg(tid); err == nil {
			delete(t.tasks, int(former))
		}
		t.tasks[tid] = task{leader: tid}
		delete(t.ledger.last, tid)
		t.denied = t.denied || sealed(tid)
	case event <= 0 && (known || status.StopSignal() != syscall.SIGSTOP):
		return status.StopSignal() // a new tracee's SIGSTOP is ptrace's own
	}
	return 0
}

// look measures each process through any thread that still has its memory.
func (t *tracer) look() {
	all := map[int]footprint{}
	for tid, this := range t.tasks {
		if _, done := all[this.leader]; done || this.exiting {
			continue
		}
		if p, ok := readProcess(this.leader); ok {
			if f, ok := readFootprint(p, tid); ok {
				all[this.leader] = f
			}
		}
	}
	t.ledger.record(all)
}

func (t *tracer) measure(*group, int64) (int64, time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	looked := time.Now()
	t.look()
	return t.ledger.peak, t.ledger.pause(looked)
}

func (t *tracer) reap(int) (syscall.WaitStatus, error) {
	<-t.reaped
	return t.status, nil
}

// end kills the tracees that remain, which have left the child's group.
func (t *tracer) end() Usage {
	t.mu.Lock()
	t.ending = true
	for tid := range t.tasks {
		_ = syscall.Kill(tid, syscall.SIGKILL)
	}
	t.mu.Unlock()
	t.running.Wait()
	return t.ledger.usage()
}
