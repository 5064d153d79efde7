package harness

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/doc/saved"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/stages/internal/measure/race"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// ofMetric marks the tools in a key that only a metric needs, which no answer depends on.
const ofMetric = "for a metric, "

// IdentifyMetric is Identify for a metric's code.
func IdentifyMetric(job *exec.Job, code result.Code, opts deps.Options, key *exec.Key) (result.Code, error) {
	own := new(exec.Key)
	code, err := Identify(job, code, opts, own)
	for _, part := range own.Parts() {
		if part.Scope == exec.Local {
			part.Name = ofMetric + part.Name
		}
		key.Put(part)
	}
	return code, err
}

// MeteredKey is the MeasuredKey of a stage that reads the declared metrics too.
func MeteredKey[S any](job *exec.Job, s *S, key *exec.Key) error {
	for _, part := range job.Result(job.Step.Input(result.Candidates)).Parts {
		if part.Scope == exec.Local && strings.HasPrefix(part.Name, ofMetric) {
			key.Put(part)
		}
	}
	return MeasuredKey(job, s, key)
}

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
func (k *Kit) ReadOnce(name string) (map[string]float64, error) {
	return k.readEach(Metrics(k.proposal, true), fmt.Sprintf("%q", name), func(code result.Code) (float64, error) {
		spec := k.kitOf[name].shell(code.Text, "ASSAY_CANDIDATE="+name) // where its products are
		return printed(k.capture(spec, k.untimedLimits()))
	})
}

// readEach keeps the finite figures. A metric that fails is the study's fault, and no result of a candidate.
func (k *Kit) readEach(metrics []result.DeclaredMetric, of string, read func(result.Code) (float64, error)) (map[string]float64, error) {
	figures := map[string]float64{}
	for _, m := range metrics {
		x, err := read(*m.Code)
		if f, ok := errors.AsType[*result.Failure](err); ok {
			return nil, k.fault(m.Name, fmt.Sprintf("the metric %s failed for %s: %s", m.Name, of, k.locate(f)))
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
	x, ok := number(text)
	if !ok {
		return 0, &result.Failure{Cause: result.Crashed, Message: fmt.Sprintf("it printed %.60q; make it print one number and nothing else", text)}
	}
	return x, nil
}

// number also reads what is not finite, as C prints it.
func number(text string) (float64, bool) {
	if strings.EqualFold(text, "-nan") {
		return math.NaN(), true
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil || errors.Is(err, strconv.ErrRange)
}

// computed lists the metrics that code works out from a round's input and answer.
func (k *Kit) computed() []result.DeclaredMetric {
	return slices.DeleteFunc(Metrics(k.proposal, false), func(m result.DeclaredMetric) bool { return m.Code == nil })
}

func (k *Kit) compute(name string, in *Input, a *Answer) (map[string]float64, error) {
	if in.ExpectsError() { // there is no answer to measure
		return nil, nil
	}
	if a.holder != nil && a.holder.kit != k { // another variant's worker lacks these functions
		a.holder = nil
	}
	return k.readEach(k.computed(), fmt.Sprintf("%q (%s)", name, in.Label()), func(code result.Code) (float64, error) {
		if code.Lang == result.Command {
			return printed(k.examine(code.Text, in, a, "ASSAY_CANDIDATE="+name))
		}
		w, err := k.holder(code.Lang, in.round, a)
		if err != nil {
			return 0, err
		}
		if err := w.hold(in); err != nil {
			return 0, err
		}
		rep, err := w.ask(protocol.Request{Op: "metric", Func: code.Text}, k.untimedLimits())
		x := math.NaN() // which null leaves as it is
		if err == nil && json.Unmarshal(rep.Value, &x) != nil {
			err = &result.Failure{Cause: result.Crashed, Message: fmt.Sprintf("its worker gave %.60s, which is no number", rep.Value)}
		}
		return x, err
	})
}

// TryMetrics reads a candidate's metrics once, so that a faulty one is found before anything is timed.
func (t *Track) TryMetrics(name string) error {
	if len(t.kit.computed()) == 0 {
		return nil
	}
	s, in := t.kit.Subject(name), t.Input(0)
	defer s.Close()
	a, err := s.call(in, func(in *Input) (*Answer, error) {
		if s.Code.Lang == result.Command {
			return s.callCommand(in)
		}
		if err := s.startAndCall(in); err != nil {
			return nil, err
		}
		return t.kit.answerOf(s)
	})
	if _, failed := errors.AsType[*result.Failure](err); failed {
		return nil // the race will meet it
	} else if err != nil {
		return err
	}
	_, err = t.kit.compute(name, in, a)
	return err
}

// answerOf returns a function's last answer. It need not be data if only its own worker reads it.
func (k *Kit) answerOf(s *Subject) (*Answer, error) {
	foreign := func(m result.DeclaredMetric) bool { return m.Code.Lang != s.Code.Lang }
	if s.kit == k && s.Decode == nil && !slices.ContainsFunc(k.computed(), foreign) {
		return &Answer{holder: s.worker}, nil
	}
	return s.lastAnswer()
}

// A meter adds the study's own metrics to what a runner reads.
type meter struct {
	race.Runner
	track   *Track
	subject *Subject
	input   *Input
	last    *Answer              // of the round, if an Inspection has fetched it
	runs    []map[string]float64 // what each timed run of the round reported

	serverCPU time.Duration // during the round's timed calls
	calls     int
}

func (t *Track) meter(name string, e race.Entrant) race.Entrant {
	m := &meter{Runner: e.Runner, track: t, subject: t.kit.Subject(name)}
	e.Runner = m
	return e
}

func (m *meter) Warmed() {
	m.runs, m.serverCPU, m.calls = nil, 0, 0
	m.Runner.Warmed()
}

func (m *meter) Start(round int, phase float64) (setup float64, err error) {
	s := m.subject
	m.input = m.track.Input(round)
	s.server.Close()
	if s.server, err = m.track.kit.Serve(s.Name, m.input.Case, round); err != nil {
		return 0, err
	}
	err = s.server.during(func() (err error) {
		setup, err = m.Runner.Start(round, phase)
		return err
	})
	return setup, err
}

func (m *meter) Spoiled() (spoiled bool, err error) {
	err = m.subject.server.during(func() (err error) {
		spoiled, err = m.Runner.Spoiled()
		return err
	})
	return spoiled, err
}

func (m *meter) Stop() {
	m.Runner.Stop()
	m.subject.server.Close()
	m.subject.server = nil
}

func (m *meter) Sample(calls, lead int) (s race.Sample, err error) {
	server := m.subject.server
	before, _ := server.Usage()
	err = server.during(func() (err error) {
		s, err = m.sample(calls, lead)
		return err
	})
	after, _ := server.Usage()
	m.serverCPU, m.calls = m.serverCPU+after-before, m.calls+s.Calls
	if m.subject.Code.Lang != result.Command {
		m.calls += lead
	}
	return s, err
}

// used returns what the runner read, with the processor time of its server.
func (m *meter) used() (map[string]float64, error) {
	read, err := m.Runner.Read()
	if _, ok := read[metric.CPUTime.Name]; ok && m.calls > 0 {
		read[metric.CPUTime.Name] += float64(m.serverCPU) / float64(m.calls)
	}
	return read, err
}

func (m *meter) sample(calls, lead int) (race.Sample, error) {
	if m.subject.Code.Lang != result.Command {
		return m.Runner.Sample(calls, lead)
	}
	path, err := m.subject.kit.freshReport()
	if err != nil {
		return race.Sample{}, err
	}
	s, err := m.Runner.Sample(calls, lead)
	if err != nil {
		return s, err
	}
	reported, err := m.track.reported(m.subject.Name, path)
	m.runs = append(m.runs, reported)
	return s, err
}

func (m *meter) Read() (map[string]float64, error) {
	// The runner's own readings come first, while its process is as the samples left it.
	own, err := m.used()
	figures := m.means()
	maps.Copy(figures, own)
	k, s := m.track.kit, m.subject
	if err != nil || len(k.computed()) == 0 {
		return figures, err
	}
	a := m.last
	if a == nil {
		a, err = s.call(m.input, func(in *Input) (*Answer, error) {
			if r, ok := m.Runner.(*functionRunner); ok {
				s.worker = r.worker
				return k.answerOf(s)
			}
			return s.callCommand(in) // a timed run's output is not kept
		})
	}
	if err != nil {
		return nil, err
	}
	computed, err := k.compute(s.Name, m.input, a)
	maps.Copy(figures, computed)
	return figures, err
}

// means returns the mean of each metric that every timed run reported.
func (m *meter) means() map[string]float64 {
	figures := map[string]float64{}
	if len(m.runs) == 0 {
		return figures
	}
	for name, first := range m.runs[0] {
		var offsets float64 // from the first, so that equal figures have just that mean
		for _, run := range m.runs {
			x, ok := run[name]
			if !ok {
				x = math.NaN()
			}
			offsets += x - first
		}
		if mean := result.Finite(first + offsets/float64(len(m.runs))); mean != nil {
			figures[name] = *mean
		}
	}
	return figures
}

// freshReport returns $ASSAY_METRICS, with nothing left there by an earlier run.
func (k *Kit) freshReport() (string, error) {
	path := filepath.Join(k.scratch, "metrics")
	return path, os.RemoveAll(path)
}

// The most bytes of $ASSAY_METRICS, and the most undeclared names that are remembered.
const maxReport, maxUndeclared = 1 << 20, 5

// reported reads what a run wrote to $ASSAY_METRICS. Of two lines with one name the last counts.
func (t *Track) reported(candidate, path string) (map[string]float64, error) {
	k := t.kit
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err == nil && (!info.Mode().IsRegular() || info.Size() > maxReport) {
		return nil, k.fault(candidate, fmt.Sprintf("%q must leave $ASSAY_METRICS a plain file of at most 1MB", candidate))
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	figures := map[string]float64{}
	for line := range strings.Lines(saved.Text(data)) {
		fields := strings.Fields(line)
		if len(fields) == 0 {
			continue
		}
		x, ok := number(fields[len(fields)-1])
		if !ok || len(fields) != 2 {
			return nil, k.fault(candidate, fmt.Sprintf("%q wrote %.60q to $ASSAY_METRICS; write lines of a name, a space and a number", candidate, strings.TrimSpace(line)))
		}
		i := slices.IndexFunc(k.proposal.Metrics, func(m result.DeclaredMetric) bool { return m.Code == nil && strings.EqualFold(m.Name, fields[0]) })
		if name, seen := Shorten(fields[0], 40), t.undeclared[candidate]; i >= 0 {
			figures[k.proposal.Metrics[i].Name] = x
		} else if len(seen) < maxUndeclared && !slices.Contains(seen, name) {
			t.undeclared[candidate] = append(seen, name)
		}
	}
	return figures, nil
}

// Undeclared lists some names that a candidate reported, and that are no metric for it to report.
func (t *Track) Undeclared(candidate string) []string { return t.undeclared[candidate] }
