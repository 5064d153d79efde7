package harness

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// ExpectsError reports whether the right answer to the input is an error. A call that
// gives one has an empty Answer, and one that does not fails as a result.WrongAnswer.
func (in *Input) ExpectsError() bool { return in != nil && in.invalid }

func refusal() *Answer { return &Answer{Value: protocol.Value{Kind: protocol.Text}} }

func unrefused() *result.Failure {
	return &result.Failure{Cause: result.WrongAnswer, Message: "it gives an answer where an error is expected"}
}

// exits lists the codes that end a command's run on an input in good order.
func exits(c result.Candidate, in *Input) (codes []int) {
	if !in.ExpectsError() {
		return c.ExitCodes
	}
	for code := range 256 {
		if NoOwnExit(code) == "" {
			codes = append(codes, code)
		}
	}
	return codes
}

// panicked matches what Go and Rust print on a panic, which they end with an ordinary exit code.
var panicked = regexp.MustCompile(`(?m)^goroutine \d+ .*\[running.*\]:|^thread '.*'.* panicked at `)

// ended returns the error of a command's run on an input, given the run's own.
func (k *Kit) ended(c result.Candidate, in *Input, outcome proc.Outcome, err error) error {
	switch code := outcome.ExitCode; {
	case err != nil || !in.ExpectsError():
		return k.failure(err)
	case code == 0 || slices.Contains(c.ExitCodes, code):
		return unrefused()
	case panicked.MatchString(outcome.Stderr):
		return k.failure(&proc.Failure{Cause: proc.Crash, Message: fmt.Sprintf("a panic, with exit code %d", code), ExitCode: &code, Stderr: outcome.Stderr})
	}
	return nil
}

// refused returns a failure if a reply lacks the error that its calls had to give.
func (w *worker) refused(req protocol.Request, rep protocol.Reply) error {
	if req.Op != "time" && req.Op != "once" || !w.input.ExpectsError() || rep.Refused {
		return nil
	}
	f := unrefused()
	if strings.HasPrefix(w.lang, result.Worker) {
		f.Message += `, or its worker does not know "expect_error"`
	}
	return f
}
