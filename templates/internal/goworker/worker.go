package goworker

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"

	. "github.com/assay/assay/templates/protocol" //nolint:staticcheck // see templates.GoWorker
)

// A worker holds one input, one prepared candidate and one answer.
type worker struct {
	input, answer datum
	candidate     candidate
}

// profiling is set by a file that only a worker for profiles has.
var profiling func(Request, *Reply) error

func (w *worker) do(req Request, rep *Reply) (err error) {
	switch req.Op {
	case "fits":
		return fits(req)
	case "generate":
		return w.generate(req)
	case "load":
		w.input = datum{kind: req.Kind, data: req.Data}
	case "give":
		w.answer = datum{kind: req.Kind, data: req.Data}
	case "input":
		return attach(rep, w.input)
	case "argument":
		argument, err := drawArgument(req.Func, w.input, req.Seed)
		if err != nil {
			return err
		}
		return attach(rep, argument)
	case "answer":
		return attach(rep, w.answer)
	case "digest":
		rep.Digest = digest(w.answer.value)
	case "prepare":
		w.candidate = candidates[req.Name]
		return w.candidate.prepare(w.input, req, rep)
	case "setup":
		return w.candidate.setup(rep)
	case "queue":
		return w.candidate.enqueue(w.input)
	case "time":
		if req.Fresh && req.Func != "" {
			w.input = datum{} // or it would weigh on the collector's pace
		}
		err = w.candidate.time(req, rep)
		rep.Refused = w.candidate.hasRefused()
		w.answer = datum{value: w.candidate.answer()}
	case "drive":
		return w.candidate.drive(req, rep)
	case "step":
		if req.Copy && w.answer.value.IsValid() {
			w.answer.value = clone(w.answer.value)
		}
		rep.Calls = 1
		return step(req.Func, w.candidate.state())
	case "spoiled":
		rep.Spoiled = w.candidate.spoiled()
	case "settle":
		settleBeside(req.Size, req.Phase, rep)
	case "live":
		rep.Live = live()
	case "collect":
		collect()
	case "once":
		err = w.candidate.once(rep)
		rep.Refused = w.candidate.hasRefused()
		if out := w.candidate.answer(); out.Kind() == reflect.String || isBytes(out.Type()) {
			length := int64(out.Len())
			rep.OutputBytes = &length
		}
	case "heap":
		return w.candidate.heap(req, rep)
	case "profile", "profiled":
		return profiling(req, rep)
	case "decode":
		w.answer.value, err = apply(req.Func, w.answer)
	case "check":
		return w.check(req, rep)
	case "metric":
		return w.metric(req, rep)
	case "quality":
		return w.quality(req, rep)
	}
	return err
}

func attach(rep *Reply, d datum) error {
	v, err := d.wire()
	rep.Payload = Carry(v)
	return err
}

func (w *worker) generate(req Request) (err error) {
	w.input = datum{}
	w.input.value, err = generate(req.Func, req.Size, req.Distribution, req.Seed, req.Axes)
	return err
}

func (w *worker) check(req Request, rep *Reply) error {
	if t := functions[req.Func].Type(); w.answer.kind == Raw { // what a command has printed may be anything
		if _, err := w.answer.as(t.In(t.NumIn() - 1)); err != nil {
			rep.Wrong = fmt.Sprintf("argument %d of %s: %v", t.NumIn(), req.Func, err)
			return nil
		}
	}
	_, err := examine(req.Func, w.input, req.Argument, req.Seed, w.answer)
	var f fault
	if err == nil || errors.As(err, &f) {
		return err
	}
	if rep.Wrong = err.Error(); rep.Wrong == "" {
		rep.Wrong = "it does not hold"
	}
	return nil
}

func (w *worker) metric(req Request, rep *Reply) error {
	v, err := examine(req.Func, w.input, req.Argument, req.Seed, w.answer)
	if err != nil {
		return err
	}
	if rep.Value, err = json.Marshal(v.Convert(floatType).Float()); err != nil { // it is not finite
		rep.Value = json.RawMessage("null")
	}
	return nil
}

func (w *worker) quality(req Request, rep *Reply) error {
	v, err := apply(req.Func, datum{kind: req.Kind, data: req.Data}, w.answer)
	if err != nil {
		return err
	}
	if q := v.Float(); !math.IsNaN(q) && !math.IsInf(q, 0) {
		rep.Quality = &q
	}
	return nil
}
