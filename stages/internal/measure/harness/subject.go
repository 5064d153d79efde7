package harness

import (
	"errors"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// A Subject is a candidate whose answers are wanted.
type Subject struct {
	result.Candidate
	kit    *Kit
	worker *worker
	server *Server
	runs   int
	spoils bool // it has changed an input
}

// An Answer is a candidate's output after its decode, if it has one.
type Answer struct {
	protocol.Value
	// holder has the answer as the language's own value until its next call.
	holder *worker
	exit   exit
}

// Subject returns a candidate to be called. The caller must Close it.
func (k *Kit) Subject(name string) *Subject {
	return &Subject{Candidate: k.Candidate(name), kit: k.kitOf[name]}
}

// Close ends the subject's processes. A later call starts new ones.
func (s *Subject) Close() {
	s.worker.close()
	s.server.Close()
	s.server = nil
}

// served does work on an input with the subject's server, if it has one. Each case has its own.
func (s *Subject) served(in *Input, work func() error) (err error) {
	if s.Server != nil && (s.server == nil || s.server.of != in.Case) {
		s.Close()
		if s.server, err = s.kit.serve(s.Candidate, in.Case, s.kit.job.Observer()); err != nil {
			return err
		}
	}
	if err = s.server.during(work); err != nil && s.server.Alive() != nil {
		s.Close()
	}
	return err
}

// Call runs the candidate once.
func (s *Subject) Call(in *Input) (*Answer, error) {
	if s.Code.Lang == result.Command {
		return s.call(in, s.callCommand)
	}
	return s.call(in, s.callFunction)
}

// Again repeats a function's last Call with the state that it left, as timed
// calls do.
func (s *Subject) Again(in *Input) (*Answer, error) {
	if s.worker.dead {
		return s.Call(in)
	}
	return s.call(in, func(*Input) (*Answer, error) {
		if _, err := s.worker.ask(protocol.Request{Op: "time", Name: s.Name, Calls: 1}, s.worker.roomy()); err != nil {
			return nil, err
		}
		return s.lastAnswer()
	})
}

func (s *Subject) call(in *Input, do func(*Input) (*Answer, error)) (*Answer, error) {
	s.runs++
	var a *Answer
	call := func() (err error) {
		if a, err = do(in); err == nil && s.Decode != nil && a.holder == nil && !in.ExpectsError() {
			ended := a.exit
			if a, err = s.kit.decode(*s.Decode, in, a); err == nil {
				a.exit = ended
			}
		}
		return err
	}
	err := s.served(in, func() error {
		_, err := s.kit.between(s.Candidate, in, call)
		return err
	})
	return a, numbered(err, s.runs)
}

// numbered notes in a failure which run it was.
func numbered(err error, run int) error {
	if f, ok := errors.AsType[*result.Failure](err); ok {
		f.Run = run
	}
	return err
}

func (s *Subject) callCommand(in *Input) (*Answer, error) {
	spec, err := s.kit.candidateCommand(s.Candidate, in)
	if err != nil {
		return nil, err
	}
	var v protocol.Value
	var outcome proc.Outcome
	run := func() (err error) {
		v, outcome, err = s.kit.captureOutcome(spec, s.kit.limits())
		return s.kit.ended(s.Candidate, in, outcome, err)
	}
	if s.runs > 1 {
		err = run()
	} else {
		err = s.kit.noticingEdits(s.Candidate, spec, run)
	}
	if in.ExpectsError() {
		return refusal(), err
	}
	return &Answer{Value: v, exit: exit{outcome.ExitCode, s.ExitCodes}}, err
}

func (s *Subject) callFunction(in *Input) (*Answer, error) {
	if err := s.startAndCall(in); err != nil {
		return nil, err
	}
	return s.lastAnswer()
}

func (s *Subject) startAndCall(in *Input) (err error) {
	if s.worker == nil || s.worker.dead {
		if s.worker, err = s.kit.start(s.Code.Lang, makerOf(s.Code.Lang, in.round)); err != nil {
			return err
		}
	}
	return s.callAsTimed(in)
}

func (s *Subject) lastAnswer() (a *Answer, err error) {
	w := s.worker
	if w.input.ExpectsError() {
		return refusal(), nil
	}
	if s.Decode != nil && s.Decode.Lang == w.lang {
		return w.decode(*s.Decode)
	}
	if a, err = w.answer(s.Name); err == nil && s.Decode != nil {
		a.holder = nil
	}
	return a, err
}

// callAsTimed gives a Go or Python function the input itself, and a copy only if it
// changes the input, as a benchmark does. A copy has other addresses, so code that knows
// a sentinel by its address would otherwise be verified on other data than is timed.
func (s *Subject) callAsTimed(in *Input) error {
	w := s.worker
	if w.lang != result.Go && w.lang != result.Python || s.spoils {
		return s.callOnce(in, true)
	}
	if err := s.callOnce(in, false); err != nil {
		w.input = nil // it may be half changed
		return err
	}
	rep, err := w.ask(protocol.Request{Op: "spoiled"}, s.kit.untimedLimits())
	if err != nil || !rep.Spoiled {
		return err
	}
	w.input, s.spoils = nil, true
	return s.callOnce(in, true)
}

func (s *Subject) callOnce(in *Input, copies bool) error {
	w := s.worker
	if err := w.prepare(s.Candidate, in, copies, false); err != nil {
		return err
	}
	lim := w.roomy()
	if _, err := w.setUp(s.Candidate, lim); err != nil {
		return err
	}
	_, err := w.ask(protocol.Request{Op: "time", Name: s.Name, Calls: 1}, lim)
	return err
}

func (w *worker) answer(name string) (*Answer, error) {
	rep, err := w.ask(protocol.Request{Op: "answer", Name: name}, w.kit.untimedLimits())
	return &Answer{Value: rep.Carried(), holder: w}, err
}

func (w *worker) decode(code result.Code) (*Answer, error) {
	if _, err := w.ask(protocol.Request{Op: "decode", Func: code.Text}, w.kit.untimedLimits()); err != nil {
		return nil, whileDecoding(err)
	}
	return w.answer(code.Text)
}

func whileDecoding(err error) error {
	if f, ok := errors.AsType[*result.Failure](err); ok {
		f.Cause, f.Message = result.Crashed, "its decode failed: "+f.Message
	}
	return err
}

func (k *Kit) decode(code result.Code, in *Input, a *Answer) (_ *Answer, err error) {
	if code.Lang != result.Command {
		w, err := k.holder(code.Lang, 0, a)
		if err != nil {
			return nil, err
		}
		return w.decode(code)
	}
	spec := k.command(code.Text, in)
	if spec.Stdin, err = k.outputFile(a.Value); err != nil {
		return nil, err
	}
	v, err := k.capture(spec, k.untimedLimits())
	return &Answer{Value: v}, whileDecoding(err)
}

// holder returns a worker of a language that holds the answer, and makes inputs as those of a round do.
func (k *Kit) holder(lang string, round int, a *Answer) (*worker, error) {
	if w := a.holder; w != nil && w.lang == lang && !w.dead && (w.round == round || lang == result.Go) {
		return w, nil
	}
	w, err := k.untimedWorkerFor(lang, round)
	if err != nil {
		return nil, err
	}
	_, err = w.ask(protocol.Request{Op: "give", Payload: protocol.Carry(a.Value)}, k.untimedLimits())
	return w, err
}

// Check tests a property and says what is wrong, or "" if it holds. A property
// that fails on an answer, or cannot read it, does not hold for that answer.
func (k *Kit) Check(property result.Code, in *Input, a *Answer) (wrong string, err error) {
	if property.Lang == result.Command {
		_, err = k.examine(property.Text, in, a)
	} else {
		wrong, err = k.checkFunction(property, in, a)
	}
	if f, ok := errors.AsType[*result.Failure](err); ok {
		return strings.Join(strings.Fields(f.Message+" "+f.Stderr), " "), nil
	}
	return k.Scrub(wrong), err
}

// examine runs a command on an input and its answer, and returns what it prints.
func (k *Kit) examine(line string, in *Input, a *Answer, env ...string) (v protocol.Value, err error) {
	input, err := in.file()
	if err != nil {
		return v, err
	}
	output, err := k.outputFile(a.Value)
	if err != nil {
		return v, err
	}
	return k.capture(k.command(line, in, append(env, "ASSAY_INPUT="+input, "ASSAY_OUTPUT="+output)...), k.untimedLimits())
}

func (k *Kit) checkFunction(property result.Code, in *Input, a *Answer) (string, error) {
	w, err := k.holder(property.Lang, in.round, a)
	if err != nil {
		return "", err
	}
	if err := w.hold(in); err != nil {
		return "", err
	}
	rep, err := w.ask(protocol.Request{Op: "check", Func: property.Text}, k.untimedLimits())
	if fault, ok := errors.AsType[doc.Fault](err); ok && a.Kind == protocol.Raw && strings.HasPrefix(fault.Message, "argument 2") {
		return fault.Message, nil
	}
	return rep.Wrong, err
}

// Quality scores an answer against the right one. It is nil if not finite.
func (k *Kit) Quality(function result.Code, want protocol.Value, a *Answer) (*float64, error) {
	w, err := k.holder(function.Lang, 0, a)
	if err != nil {
		return nil, err
	}
	rep, err := w.ask(protocol.Request{Op: "quality", Func: function.Text, Payload: protocol.Carry(want)}, k.untimedLimits())
	if f, ok := errors.AsType[*result.Failure](err); ok {
		return nil, k.fault(function.Text, "the quality function failed: "+k.locate(f))
	}
	return rep.Quality, err
}
