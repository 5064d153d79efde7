package proc

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// pipeSize is the largest pipe that Linux grants anyone by default. A child
// that writes less never waits for its reader.
const pipeSize = 1 << 20

// buffers hold a whole pipe, so that one read empties it.
var buffers = sync.Pool{New: func() any { return new([pipeSize]byte) }}

type pipe struct{ r, w int }

// newPipe returns a pipe whose reading end does not block.
func newPipe() (pipe, error) {
	var fds [2]int
	if err := unix.Pipe2(fds[:], unix.O_CLOEXEC); err != nil {
		return pipe{-1, -1}, os.NewSyscallError("pipe2", err)
	}
	_, _ = unix.FcntlInt(uintptr(fds[0]), unix.F_SETFL, unix.O_NONBLOCK) // cannot fail on a new pipe
	return pipe{fds[0], fds[1]}, nil
}

// enlarge grows a pipe if the user's quota allows; a small one is only slower.
func enlarge(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, pipeSize) }

func closeAll(fds ...int) {
	for _, fd := range fds {
		if fd >= 0 {
			_ = unix.Close(fd)
		}
	}
}

// streams are the standard files of one run. The writing ends stay open here
// too: the child's exit, not the end of its output, ends a run.
type streams struct {
	in, null int
	out, err pipe
	buffer   *[pipeSize]byte
	lim      Limits
	stdout   io.Writer // nil discards
	written  int64
	stderr   tail
}

func openStreams(stdin string, stdout io.Writer, lim Limits) (*streams, error) {
	s := &streams{lim: lim, stdout: stdout, buffer: buffers.Get().(*[pipeSize]byte)}
	var errs [4]error
	s.in, errs[0] = openFile(stdin, unix.O_RDONLY)
	s.null, errs[1] = openFile(os.DevNull, unix.O_WRONLY)
	s.out, errs[2] = newPipe()
	s.err, errs[3] = newPipe()
	if err := errors.Join(errs[:]...); err != nil {
		s.close()
		return nil, err
	}
	enlarge(uintptr(s.out.r))
	enlarge(uintptr(s.err.r))
	return s, nil
}

func openFile(path string, mode int) (int, error) {
	fd, err := unix.Open(path, mode|unix.O_CLOEXEC, 0)
	if err != nil {
		return -1, &os.PathError{Op: "open", Path: path, Err: err}
	}
	return fd, nil
}

func (s *streams) childEnds() []uintptr {
	return []uintptr{uintptr(s.in), uintptr(s.out.w), uintptr(s.err.w)}
}

func (s *streams) close() {
	closeAll(s.in, s.null, s.out.r, s.out.w, s.err.r, s.err.w)
	buffers.Put(s.buffer)
}

// readStdout empties the pipe. Output that nobody wants is never copied.
func (s *streams) readStdout() error {
	if s.stdout == nil {
		if n, err := unix.Splice(s.out.r, nil, s.null, nil, pipeSize, unix.SPLICE_F_NONBLOCK); err == nil {
			return s.count(int64(n)) //nolint:unconvert // an int on 32-bit systems
		}
	}
	data := s.read(s.out)
	if err := s.count(int64(len(data))); err != nil || s.stdout == nil || len(data) == 0 {
		return err
	}
	if _, err := s.stdout.Write(data); err != nil {
		return fmt.Errorf("keeping a command's output: %w", err)
	}
	return nil
}

func (s *streams) count(n int64) error {
	if s.written += n; s.lim.Output > 0 && s.written > s.lim.Output {
		return flooded(s.lim)
	}
	return nil
}

func (s *streams) readStderr() { _, _ = s.stderr.Write(s.read(s.err)) }

// read returns what is in p. The only error of such a read is that p is empty.
func (s *streams) read(p pipe) []byte {
	n, _ := unix.Read(p.r, s.buffer[:])
	return s.buffer[:max(n, 0)]
}
