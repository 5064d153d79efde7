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

func serve(requests io.Reader, replies io.Writer) error {
	in, w := bufio.NewReader(requests), new(worker)
	for {
		line, err := in.ReadBytes('\n')
		if err != nil {
			return err
		}
		var req Request
		if err := json.Unmarshal(line, &req); err != nil {
			return err
		}
		req.Data = make([]byte, req.Bytes)
		if _, err := io.ReadFull(in, req.Data); err != nil {
			return err
		}
		rep := w.handle(req)
		if line, err = json.Marshal(rep); err != nil {
			return err
		}
		if _, err := replies.Write(append(line, '\n')); err != nil {
			return err
		}
		if rep.Bytes > 0 {
			if _, err := replies.Write(rep.Data); err != nil {
				return err
			}
		}
	}
}

func (w *worker) handle(req Request) (rep Reply) {
	defer func() {
		if cause := recover(); cause != nil {
			rep = Reply{Error: fmt.Sprint("panic: ", cause), Trace: traceback()}
		}
	}()
	var f fault
	switch err := w.do(req, &rep); {
	case errors.As(err, &f):
		return Reply{Fault: err.Error()}
	case err != nil:
		return Reply{Error: "error: " + err.Error()}
	}
	return rep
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
