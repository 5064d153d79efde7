package driver

import (
	"errors"
	"fmt"
	"slices"

	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// An Answer is a candidate's output after its decode, if it has one.
type Answer struct {
	protocol.Value
	// Holder, if set, has the answer as the language's own value until its next call.
	Holder Holder
	Exit   Exit
	// Files are those that a command without a decode has written.
	Files []File
	// History lists the arguments that its state had met, its own last, if it is a timed answer to one.
	History []Stretch
}

// A File is one that a command has left.
type File struct {
	Name string // without this machine's paths
	Data []byte

	Named      bool // by a word of the command's line
	Incidental bool // its path is that of a log, a cache, a temporary or a hidden file
	Edited     bool // the run read it before it wrote it
	ReadBack   bool // the run read it after it wrote it
	Unchanged  bool // it is known to have held the same before the run
	Varies     bool // another run on the same input wrote it anew, and otherwise
}

// A Stretch is consecutive calls, on the arguments from one place on.
type Stretch struct{ Place, Calls int }

// A Holder is a worker in which further functions can look at an answer.
type Holder interface {
	// Serves reports whether it is alive, speaks a language, and makes inputs as the workers of a round do.
	Serves(language string, round int) bool
	// Hold makes an input the worker's own.
	Hold(in *input.Input) error
	// Ask sends a request that is no candidate's doing, and waits for its reply.
	Ask(req protocol.Request) (protocol.Reply, error)
}

// A Decoder turns a candidate's output into its answer.
type Decoder func(in *input.Input, output *Answer) (*Answer, error)

// An Exit is the code with which a command answered, among those that it may have.
type Exit struct {
	Code    int
	Allowed []int
}

// ExitDiff says how an answer's exit code differs from that of the right one, or returns "".
// Codes mean the same only to commands that allow the same ones.
func (a *Answer) ExitDiff(right *Answer) string {
	if a.Exit.Code == right.Exit.Code || !slices.Equal(a.Exit.Allowed, right.Exit.Allowed) {
		return ""
	}
	return fmt.Sprintf("its exit code is %d, not %d", a.Exit.Code, right.Exit.Code)
}

// Refusal returns the answer of a call that gave an error where one is expected.
func Refusal() *Answer { return &Answer{Value: protocol.Value{Kind: protocol.Text}} }

// Unrefused returns the failure of a call that did not.
func Unrefused() *result.Failure {
	return &result.Failure{Cause: result.WrongAnswer, Message: "it gives an answer where an error is expected"}
}

// Numbered notes in a failure which run it was.
func Numbered(err error, run int) error {
	if f, ok := errors.AsType[*result.Failure](err); ok {
		f.Run = run
	}
	return err
}

// GeneratorError turns the failure of an input's generator into an *input.GeneratorError, and leaves other errors alone.
func GeneratorError(site *build.Site, in *input.Input, err error) error {
	if f, ok := errors.AsType[*result.Failure](err); ok {
		message := fmt.Sprintf("the generator failed for %s: %s", in.Label(), site.Locate(f))
		return &input.GeneratorError{Fault: site.Fault(in.Generator.Text, message)}
	}
	return err
}
