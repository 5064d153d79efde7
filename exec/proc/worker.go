package proc

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"time"
)

const (
	// exitGrace is the time to exit for a worker whose channel has closed.
	exitGrace = time.Second
	// pipeGrace is the wait for the end of a dead worker's pipe, which a
	// process that has left its group may hold open.
	pipeGrace = 250 * time.Millisecond
)

// ErrClosed is the error of a request to a worker that has been closed.
var ErrClosed = errors.New("the worker is closed")

// A Worker is a long-lived child that answers requests.
//
// Send, ReadLine and ReadFull are for one goroutine at a time; the other
// methods may be called from any. Each of the three is bounded by its own
// Limits. If the worker dies or passes a limit, it is ended and that call and
// all later ones return the same *Failure; or the context's error, once the
// context that started it is cancelled.
type Worker struct {
	ctx     context.Context
	group   *group
	channel channel
	dog     watchdog

	exited chan struct{}      // closed when the worker has been reaped
	status syscall.WaitStatus // set by then
	stderr tail
	heard  chan struct{} // closed at the end of stderr

	mu     sync.Mutex
	reason error // why it was ended, if it did not end by itself

	failed error // the answer to every further request
	close  func()
}

// StartWorker starts a worker that reads requests from one extra pipe and
// writes replies to another. Their descriptors are in its environment, as in
// ASSAY_CHANNEL=3,4; on Windows these are inherited handles. Its stdout is
// discarded and only an excerpt of its stderr is kept, so it may flood either.
// The caller must Close it.
func StartWorker(ctx context.Context, spec Spec) (*Worker, error) {
	return startWorker(ctx, spec, passChannel)
}

// StartFilter is like StartWorker for a program that reads requests from stdin
// and writes replies to stdout. It ignores spec.Stdin.
func StartFilter(ctx context.Context, spec Spec) (*Worker, error) {
	spec.Stdin = ""
	return startWorker(ctx, spec, func(cmd *exec.Cmd, requests, replies *os.File) error {
		cmd.Stdin, cmd.Stdout = requests, replies
		return nil
	})
}

// A connector gives a command its ends of the channel.
type connector func(cmd *exec.Cmd, requests, replies *os.File) error

func startWorker(ctx context.Context, spec Spec, connect connector) (*Worker, error) {
	c, err := prepareUnlessDone(ctx, spec)
	if err != nil {
		return nil, err
	}
	guard()
	stdin, errIn := os.Open(c.stdin)
	requests, requestsOut, errRequests := os.Pipe()
	repliesIn, replies, errReplies := os.Pipe()
	stderrIn, stderr, errStderr := os.Pipe()
	defer closeFiles(stdin, requests, replies, stderr)
	w := &Worker{ctx: ctx, exited: make(chan struct{}), heard: make(chan struct{})}
	if err = errors.Join(errIn, errRequests, errReplies, errStderr); err == nil {
		enlarge(requests.Fd())
		enlarge(replies.Fd())
		err = whileBusy(func() error {
			cmd := c.cmd()
			cmd.Stdin, cmd.Stderr = stdin, stderr
			if err := connect(cmd, requests, replies); err != nil {
				return err
			}
			first, socket, entered := c.usherIn(3 + len(cmd.ExtraFiles))
			if socket != nil {
				cmd.Path, cmd.Env, cmd.ExtraFiles = first.path, append(cmd.Env, first.env[len(c.env):]...), append(cmd.ExtraFiles, socket)
			}
			err := w.start(cmd, c.mark)
			if failed := entered(); failed != nil && err == nil {
				<-w.exited
				w.exited = make(chan struct{})
				return failed
			}
			return err
		})
		if err != nil {
			err = c.startError(err)
		}
	}
	if err != nil {
		closeFiles(requestsOut, repliesIn, stderrIn)
		return nil, err
	}
	w.channel = channel{requests: requestsOut, replies: repliesIn}
	w.dog.worker = w
	go func() {
		_, _ = io.Copy(&w.stderr, stderrIn)
		close(w.heard)
	}()
	unhook := context.AfterFunc(ctx, func() { w.end(ctx.Err()) })
	w.close = sync.OnceFunc(func() {
		unhook()
		w.end(ErrClosed)
		<-w.exited
		closeFiles(stderrIn)
	})
	return w, nil
}

func closeFiles(files ...*os.File) {
	for _, f := range files {
		_ = f.Close() // a nil or closed file only returns an error
	}
}

// start starts cmd and reaps it on one thread, since a child is killed when
// the thread that started it ends.
func (w *Worker) start(cmd *exec.Cmd, mark string) error {
	started := make(chan error)
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		endBirth := beginBirth()
		err := cmd.Start()
		if err == nil {
			w.group = newGroup(cmd.Process.Pid, mark)
		}
		endBirth()
		if started <- err; err != nil {
			return
		}
		_ = cmd.Wait()
		if cmd.ProcessState != nil {
			w.status = cmd.ProcessState.Sys().(syscall.WaitStatus)
		}
		w.group.release()
		close(w.exited)
	}()
	return <-started
}

// end kills the worker and wakes a request that waits. The first reason stands.
func (w *Worker) end(reason error) {
	w.mu.Lock()
	first := w.reason == nil
	if first {
		w.reason = reason
	}
	w.mu.Unlock()
	if first {
		w.group.kill()
		closeFiles(w.channel.requests, w.channel.replies)
	}
}

func (w *Worker) endedFor() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.reason
}

// errDied is the reason of a worker that ended by itself.
var errDied = errors.New("the worker died")

// fail ends the worker after a request went wrong, and explains it.
func (w *Worker) fail(cause error) error {
	if _, ok := errors.AsType[*Failure](cause); !ok {
		cause = errDied
		if !closesWithin(w.exited, exitGrace) {
			cause = &Failure{Cause: Crash, Message: "stopped answering: it closed its pipe but did not exit"}
		}
	}
	w.end(cause)
	<-w.exited
	closesWithin(w.heard, pipeGrace)
	w.close()
	if err := interruption(w.ctx, w.status); err != nil {
		return err
	}
	err := w.endedFor()
	if errors.Is(err, errDied) {
		failure := crashed(w.status)
		if w.status.ExitStatus() == 0 {
			failure.Message += " before it replied"
		}
		err = failure
	}
	if failure, ok := errors.AsType[*Failure](err); ok {
		failure.Stderr = w.stderr.String()
	}
	return err
}

func closesWithin(c <-chan struct{}, limit time.Duration) bool {
	select {
	case <-c:
		return true
	case <-time.After(limit):
		return false
	}
}

// request does one exchange under lim.
func (w *Worker) request(lim Limits, exchange func() ([]byte, error)) ([]byte, error) {
	if w.failed != nil {
		return nil, w.failed
	}
	w.dog.begin(lim)
	reply, err := exchange()
	w.dog.end()
	if err != nil || w.endedFor() != nil || w.ctx.Err() != nil {
		w.failed = w.fail(err)
		return nil, w.failed
	}
	return reply, nil
}

// Send writes data to the worker. Replies that come meanwhile are kept, so a
// filter may begin to answer a large request before it has read it all.
func (w *Worker) Send(data []byte, lim Limits) error {
	_, err := w.request(lim, func() ([]byte, error) { return nil, w.channel.send(data, lim) })
	return err
}

// ReadLine returns the next line, without its "\n" or "\r\n". The caller owns it.
func (w *Worker) ReadLine(lim Limits) ([]byte, error) {
	return w.request(lim, func() ([]byte, error) { return w.channel.readLine(lim) })
}

// ReadFull returns the next n bytes. The caller owns them. Memory is taken as
// they arrive, so n may come from the worker.
func (w *Worker) ReadFull(n int64, lim Limits) ([]byte, error) {
	return w.request(lim, func() ([]byte, error) { return w.channel.readFull(n, lim) })
}

// Pause stops the worker's group, so that an idle worker's collector cannot
// disturb a rival. It does nothing on Windows.
func (w *Worker) Pause() {
	w.group.pause()
	w.dog.pausing.Store(true)
	w.dog.catchUp()
}

// Resume undoes Pause.
func (w *Worker) Resume() { w.group.resume() }

// RSS returns the bytes that the worker's tree holds now, or 0 if unknown.
func (w *Worker) RSS() int64 { return w.group.rss() }

// Watch measures the worker's tree until stop is called, which must be before
// Close. It resets the kernel's high-water marks, so the peak includes what the
// worker holds now and any spike from now on, but nothing earlier. A descendant
// that exits meanwhile counts as it was last seen, at most 2 ms before.
func (w *Worker) Watch() (stop func() Usage) { return w.group.watch() }

// Close kills the worker's tree, paused or not, and reaps the worker. It may be
// called more than once.
func (w *Worker) Close() { w.close() }
