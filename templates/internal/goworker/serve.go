// Package goworker is the harness that Assay links with a study's Go code. It
// speaks the worker protocol of the manual, and uses only what the standard
// library of Go 1.22 has, since the user's toolchain compiles it.
package goworker

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	. "github.com/assay/assay/templates/protocol" //nolint:staticcheck // see templates.GoWorker
)

// A fault is an error in how the study is put together, not in its code.
type fault string

func (f fault) Error() string { return string(f) }

// Serve answers requests until Assay closes the channel.
func Serve() {
	var from, to uintptr
	if _, err := fmt.Sscanf(os.Getenv("ASSAY_CHANNEL"), "%d,%d", &from, &to); err != nil {
		fmt.Fprintln(os.Stderr, "this program is started by Assay")
		os.Exit(2)
	}
	if err := serve(os.NewFile(from, "requests"), os.NewFile(to, "replies")); !errors.Is(err, io.EOF) {
		fmt.Fprintln(os.Stderr, "worker channel:", err)
		os.Exit(2)
	}
}

func serve(requests, replies *os.File) error {
	in, w, out := bufio.NewReader(requests), new(worker), make([]byte, 0, 512)
	var req Request
	var rep Reply
	var repeatable []byte // the latest line, if it may defer its counts
	for {
		rep = Reply{}
		if !skip(in, repeatable) {
			deferred.end(&rep)
			line, err := read(in, &req)
			if err != nil {
				return err
			}
			if repeatable = nil; req.Defer {
				repeatable = line
			}
		}
		w.handle(req, &rep)
		line, err := appendReply(out, &rep)
		if err != nil {
			return err
		}
		if req.Core > 0 && rep.Bytes == 0 && len(line) <= cap(out) {
			line = line[handOver(req.Core-1, replies.Fd(), line, requests.Fd()):]
		}
		for _, data := range [...][]byte{line, rep.Data} {
			if len(data) == 0 {
				continue
			}
			if _, err := replies.Write(data); err != nil {
				return err
			}
		}
	}
}

// handOver writes what it can of a short reply, and awaits the next request on one processor.
var handOver = func(_ int, _ uintptr, _ []byte, _ uintptr) (written int) { return 0 }

// skip passes over the next request if it is the given line.
func skip(in *bufio.Reader, line []byte) bool {
	_, _ = in.Peek(1) // read meets any error again
	if next, _ := in.Peek(in.Buffered()); len(line) == 0 || !bytes.Equal(next, line) {
		return false
	}
	_, _ = in.Discard(len(line))
	return true
}

func read(in *bufio.Reader, req *Request) (line []byte, err error) {
	if line, err = in.ReadBytes('\n'); err != nil {
		return nil, err
	}
	*req = Request{}
	if err := json.Unmarshal(line, req); err != nil {
		return nil, err
	}
	req.Data = make([]byte, req.Bytes)
	_, err = io.ReadFull(in, req.Data)
	return line, err
}

// appendReply allocates nothing while counts are deferred, when the reply is that to a sample.
func appendReply(out []byte, rep *Reply) ([]byte, error) {
	if !deferred.open {
		line, err := json.Marshal(rep)
		return append(line, '\n'), err
	}
	number := func(name string, n *int64) {
		if n != nil {
			out = strconv.AppendInt(append(append(append(out, `,"`...), name...), `":`...), *n, 10)
		}
	}
	ns, calls, collections := int64(rep.NS), int64(rep.Calls), int64(rep.Collections)
	out = strconv.AppendBool(append(out, `{"busy":`...), rep.Busy)
	out = strconv.AppendBool(append(out, `,"refused":`...), rep.Refused)
	out = strconv.AppendBool(append(out, `,"serial":`...), rep.Serial)
	out = strconv.AppendBool(append(out, `,"helped":`...), rep.Helped)
	number("ns", &ns)
	number("calls", &calls)
	number("cpu_ns", rep.CPU)
	number("collections", &collections)
	number("garbage", &rep.Garbage)
	number("counted", &rep.Counted)
	number("allocs", rep.Allocs)
	number("alloc_bytes", rep.AllocBytes)
	return append(out, "}\n"...), nil
}

func (w *worker) handle(req Request, rep *Reply) {
	defer func() {
		if cause := recover(); cause != nil {
			deferred, *rep = window{}, Reply{Error: fmt.Sprint("panic: ", cause), Trace: traceback()}
		}
	}()
	if err := w.do(req, rep); err != nil {
		var f fault
		if deferred, *rep = (window{}), (Reply{Error: "error: " + err.Error()}); errors.As(err, &f) {
			*rep = Reply{Fault: err.Error()}
		}
	}
}

// traceback lists the frames of a panic that are not the runtime's or ours.
func traceback() string {
	pcs := make([]uintptr, 24)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(3, pcs)])
	var b strings.Builder
	for more := true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		file := filepath.Base(f.File)
		ours := strings.Contains(f.Function, "/goworker.") || f.Function == "main.main" || strings.HasPrefix(file, "assay-bind")
		if !ours && !strings.HasPrefix(f.Function, "runtime.") && !strings.HasPrefix(f.Function, "reflect.") {
			fmt.Fprintf(&b, "%s:%d: in %s\n", file, f.Line, strings.TrimPrefix(f.Function, "main."))
		}
	}
	return b.String()
}
