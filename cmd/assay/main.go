// Assay turns a Markdown study into a decision record with its evidence.
//
// Run "assay help" for its commands, and see doc/manual for the rest.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/exec/progress"
	"github.com/assay/assay/stages/result"
)

// The exit codes.
const (
	exitDone        = 0
	exitDoesNotHold = 1
	exitError       = 2
	exitCannotTell  = 3
)

// errDoesNotHold ends a check, an audit or a race that has said what it found.
var errDoesNotHold = errors.New("it does not hold")

// errCannotTell ends a check or a race that has said what it could not see.
var errCannotTell = errors.New("cannot tell")

// endOf returns what ends a command whose gate has an answer.
func endOf(answer string) error {
	return map[string]error{result.LimitBroken: errDoesNotHold, result.CannotTell: errCannotTell}[answer]
}

// errAbandoned ends an interrupted command that keeps none of its work.
var errAbandoned = errors.New("interrupted")

func main() {
	postponeFirstCollection()
	leaveGitHook()
	ctx, stop := signal.NotifyContext(context.Background(), interrupts()...)
	context.AfterFunc(ctx, stop) // a second signal ends us at once
	code := assay(ctx, os.Args[1:], os.Stdout, os.Stderr)
	proc.Shutdown()
	os.Exit(code)
}

// interrupts lists the signals that end a run in good order. A closed terminal is one, but for under nohup.
func interrupts() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}

// postponeFirstCollection lets a cached run end before the collector starts,
// which would take a good part of its time. Later cycles are as usual.
func postponeFirstCollection() {
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

// assay is the whole command, as a function of its arguments and streams.
func assay(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return exitDone
	case errors.Is(err, errDoesNotHold):
		return exitDoesNotHold
	case errors.Is(err, errCannotTell):
		return exitCannotTell
	case ctx.Err() != nil && !errors.Is(err, errAbandoned):
		fmt.Fprintln(stderr, "assay: interrupted; finished work is kept, and the same command resumes it")
	default:
		complain(stderr, err)
	}
	return exitError
}

// complain prints an error. One with a file and a line begins with those, as
// editors expect.
func complain(w io.Writer, err error) {
	prefix := "assay: "
	_, one := errors.AsType[doc.Fault](err)
	if _, many := errors.AsType[doc.Faults](err); one || many {
		prefix = ""
	}
	fmt.Fprintln(w, prefix+progress.Printable(err.Error()))
}
