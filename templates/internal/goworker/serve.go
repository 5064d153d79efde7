// Package goworker is the harness that Assay links with a study's Go code. It
// speaks the worker protocol of the manual, and uses only what the standard
// library of Go 1.22 has, since the user's toolchain compiles it.
package goworker

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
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
	in, w := bufio.NewReader(requests), new(worker)
	for {
		req, err := read(in)
		if err != nil {
			return err
		}
		var rep Reply
		w.handle(req, &rep)
		line, err := json.Marshal(rep)
		if err != nil {
			return err
		}
		line = append(line, '\n')
		if req.Core > 0 && rep.Bytes == 0 && len(line) <= shortReply {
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

// shortReply is a length that a pipe takes without making its writer wait.
const shortReply = 512

// handOver writes what it can of a short reply, and awaits the next request on one processor.
var handOver = func(_ int, _ uintptr, _ []byte, _ uintptr) (written int) { return 0 }

func read(in *bufio.Reader) (req Request, err error) {
	line, err := in.ReadBytes('\n')
	if err != nil {
		return req, err
	}
	if err := json.Unmarshal(line, &req); err != nil {
		return req, err
	}
	req.Data = make([]byte, req.Bytes)
	_, err = io.ReadFull(in, req.Data)
	return req, err
}

func (w *worker) handle(req Request, rep *Reply) {
	defer func() {
		if cause := recover(); cause != nil {
			*rep = Reply{Error: fmt.Sprint("panic: ", cause), Trace: traceback()}
		}
	}()
	if err := w.do(req, rep); err != nil {
		*rep = Reply{Error: "error: " + err.Error()}
		if errors.As(err, new(fault)) {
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
		// The file counts too, since the runtime has no name for whichever function a link order puts first.
		ours := strings.Contains(f.Function, "/goworker.") || strings.Contains(f.File, "/goworker/") || f.Function == "main.main" || strings.HasPrefix(file, "assay-bind")
		if !ours && !strings.HasPrefix(f.Function, "runtime.") && !strings.HasPrefix(f.Function, "reflect.") {
			fmt.Fprintf(&b, "%s:%d: in %s\n", file, f.Line, strings.TrimPrefix(f.Function, "main."))
		}
	}
	return b.String()
}
