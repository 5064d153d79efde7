// Package declared reads the metrics for which a study gives a function or a command.
package declared

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/assay/assay/stages/internal/call"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/driver/command"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/rig"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// Metrics returns the metrics that are read per candidate, or those that are
// read per round, without what only says how to show them.
func Metrics(p *result.Proposal, perCandidate bool) (metrics []result.DeclaredMetric) {
	for _, m := range p.Metrics {
		if m.PerCandidate == perCandidate {
			m.Unit, m.Better = "", ""
			metrics = append(metrics, m)
		}
	}
	return metrics
}

// ReadOnce returns a candidate's finite figures of the metrics that are read per candidate.
func ReadOnce(r *rig.Rig, name string) (map[string]float64, error) {
	return readEach(r, Metrics(r.Builds.Tree.Proposal, true), fmt.Sprintf("%q", name), func(code result.Code) (float64, error) {
		spec := r.Builds.Site(name).Shell(code.Text, "ASSAY_CANDIDATE="+name) // where its products are
		return printed(command.Output(r.Builds.Tree, spec))
	})
}

// readEach keeps the finite figures. A metric that fails is the study's fault, and no result of a candidate.
func readEach(r *rig.Rig, metrics []result.DeclaredMetric, of string, read func(result.Code) (float64, error)) (map[string]float64, error) {
	figures := map[string]float64{}
	for _, m := range metrics {
		x, err := read(*m.Code)
		if f, ok := errors.AsType[*result.Failure](err); ok {
			return nil, r.Builds.Tree.Fault(m.Name, fmt.Sprintf("the metric %s failed for %s: %s", m.Name, of, r.Builds.Tree.Locate(f)))
		} else if err != nil {
			return nil, err
		}
		if result.Finite(x) != nil {
			figures[m.Name] = x
		}
	}
	return figures, nil
}

// printed returns the one number in a command's output.
func printed(v protocol.Value, err error) (float64, error) {
	if err != nil {
		return 0, err
	}
	text := strings.TrimSpace(string(v.Data))
	x, ok := driver.Number(text)
	if !ok {
		return 0, &result.Failure{Cause: result.Crashed, Message: fmt.Sprintf("it printed %.60q; make it print one number and nothing else", text)}
	}
	return x, nil
}

// computed lists the metrics that code works out from a round's input and answer.
func computed(r *rig.Rig) []result.DeclaredMetric {
	return slices.DeleteFunc(Metrics(r.Builds.Tree.Proposal, false), func(m result.DeclaredMetric) bool { return m.Code == nil })
}

func compute(r *rig.Rig, name string, in *input.Input, a *driver.Answer) (map[string]float64, error) {
	if in.ExpectsError() { // there is no answer to measure
		return nil, nil
	}
	return readEach(r, computed(r), fmt.Sprintf("%q (%s)", name, in.Label()), func(code result.Code) (float64, error) {
		if code.Lang == result.Command {
			return printed(command.Examine(r.Builds.Tree, code.Text, in, a, "ASSAY_CANDIDATE="+name))
		}
		w, err := r.Workers(r.Builds.Tree).Holder(code.Lang, in.Round, a)
		if err != nil {
			return 0, err
		}
		if err := w.Hold(in); err != nil {
			return 0, err
		}
		rep, err := w.Ask(call.Examining("metric", code, in))
		x := math.NaN() // which null leaves as it is
		if err == nil && json.Unmarshal(rep.Value, &x) != nil {
			err = &result.Failure{Cause: result.Crashed, Message: fmt.Sprintf("its worker gave %.60s, which is no number", rep.Value)}
		}
		return x, err
	})
}

// readers lists the languages of the computed metrics.
func readers(r *rig.Rig) (languages []string) {
	for _, m := range computed(r) {
		languages = append(languages, m.Code.Lang)
	}
	return languages
}

// Try reads a candidate's metrics once, so that a faulty one is found before anything is timed.
func Try(r *rig.Rig, name string, in *input.Input) error {
	if len(computed(r)) == 0 {
		return nil
	}
	s := call.NewSubject(r, name)
	defer s.Close()
	a, err := call.Read(s, in, func(c driver.Caller) (*driver.Answer, error) {
		if keeper, ok := c.(driver.Keeper); ok {
			if kept := keeper.Kept(readers(r)); kept != nil {
				return kept, nil
			}
		}
		return c.Answer()
	})
	if _, failed := errors.AsType[*result.Failure](err); failed {
		return nil // the race will meet it
	} else if err != nil {
		return err
	}
	if !r.Builds.Site(name).IsTree() { // another variant's worker lacks these functions
		a.Holder = nil
	}
	_, err = compute(r, name, in, a)
	return err
}
