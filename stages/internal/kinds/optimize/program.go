package optimize

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/optimize"
)

// A program is a function or an optimizer that speaks the line protocol, which
// the manual's page on optimizers describes.
type program struct {
	session *session
	role    string
	name    string // of the function, or the command line
	lang    string
	spec    proc.Spec
	limits  proc.Limits
	// harness marks one of Assay's own. It has a channel apart from stdout, and
	// ends each line with "@" and the nanoseconds that the study's code took,
	// so that the pipe is charged to nobody.
	harness bool

	worker  *proc.Worker
	request []byte
	numbers []float64
}

// An opening is the first line that an optimizer reads.
type opening struct {
	Dimension  int             `json:"dimension"`
	Lower      []float64       `json:"lower"`
	Upper      []float64       `json:"upper"`
	Seed       int64           `json:"seed"`
	BudgetIter int             `json:"budget_iter"`
	BudgetCU   float64         `json:"budget_cu"`
	Params     json.RawMessage `json:"params"`
}

// minimize evaluates the points that the program asks for, until it exits or
// the budget ends this goroutine.
func (p *program) minimize(problem *optimize.Problem) error {
	line, err := json.Marshal(opening{
		len(problem.Lower), problem.Lower, problem.Upper, problem.Seed,
		problem.Budget.Iter, problem.Budget.CU, json.RawMessage(p.session.Optimizer.params()),
	})
	if err != nil {
		return &programError{p.role, err}
	}
	p.request = append(line, '\n')
	for began := time.Now(); ; {
		point, err := p.exchange(began, len(problem.Lower))
		if finished(err) {
			return nil
		} else if err != nil {
			return &programError{p.role, err}
		}
		score := problem.Eval(point)
		began = time.Now()
		p.request = appendLine(p.request[:0], score)
	}
}

// evaluate asks the program for the score of a point. One that has answered
// and exited is started again, so it may serve a single point.
func (p *program) evaluate(x []float64) float64 {
	began, first := time.Now(), p.worker == nil
	p.request = appendLine(p.request[:0], x...)
	score, err := p.exchange(began, 1)
	if !first && finished(err) && !p.harness {
		p.worker = nil
		score, err = p.exchange(began, 1)
	}
	if err != nil {
		panic(&programError{p.role, err}) // the trial catches it
	}
	if first && !p.harness {
		p.session.waived += time.Since(began) // it cannot be told from the start-up
	}
	return score[0]
}

func finished(err error) bool {
	failure, ok := errors.AsType[*proc.Failure](err)
	return ok && failure.Cause == proc.Crash && failure.ExitCode != nil && *failure.ExitCode == 0
}

// exchange sends the request, and returns the n numbers of the reply.
func (p *program) exchange(began time.Time, n int) (numbers []float64, err error) {
	if p.worker == nil {
		if p.worker, err = p.session.start(p); err != nil {
			return nil, err
		}
	}
	if err := p.worker.Send(p.request, p.limits); err != nil {
		return nil, err
	}
	line, err := p.worker.ReadLine(p.limits)
	if err != nil {
		return nil, err
	}
	if words, ok := bytes.CutPrefix(line, []byte("!")); ok && p.harness {
		return nil, p.raised(words)
	}
	var stamp []byte
	if p.harness {
		line, stamp, _ = bytes.Cut(line, []byte("@"))
	}
	if p.numbers, err = appendNumbers(p.numbers[:0], line); err != nil || len(p.numbers) != n {
		want := "a score"
		if p.role == optimizerRole {
			want = fmt.Sprintf("a point of %d numbers", n)
		}
		return nil, &proc.Failure{Cause: proc.Crash, Message: fmt.Sprintf("wrote %.80q where %s was due; print anything else to stderr", line, want)}
	}
	if own, err := strconv.ParseUint(string(stamp), 10, 63); err == nil {
		p.session.waived += max(0, time.Since(began)-time.Duration(own))
	}
	return p.numbers, nil
}

// appendLine writes each number with the fewest digits that give it back.
func appendLine(line []byte, numbers ...float64) []byte {
	for i, x := range numbers {
		if i > 0 {
			line = append(line, ' ')
		}
		line = strconv.AppendFloat(line, x, 'g', -1, 64)
	}
	return append(line, '\n')
}

// appendNumbers reads numbers parted by spaces or commas, perhaps in brackets.
func appendNumbers(numbers []float64, line []byte) ([]float64, error) {
	parts := func(r rune) bool { return r <= ' ' || r == ',' || r == '[' || r == ']' }
	for field := range bytes.FieldsFuncSeq(line, parts) {
		x, err := strconv.ParseFloat(string(field), 64)
		if err != nil {
			return nil, err
		}
		numbers = append(numbers, x)
	}
	return numbers, nil
}
