package harness

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/lang/pycode"
	"github.com/assay/assay/stages/result"
)

// A request is one message of the worker protocol; see the manual.
type request struct {
	Op           string          `json:"op"`
	Name         string          `json:"name,omitempty"`
	Func         string          `json:"func,omitempty"`
	Role         Role            `json:"role,omitempty"`
	Setup        string          `json:"setup,omitempty"`
	Params       json.RawMessage `json:"params,omitempty"`
	Size         int             `json:"size,omitempty"`
	Distribution string          `json:"distribution,omitempty"`
	Seed         uint32          `json:"seed,omitempty"`
	Copy         bool            `json:"copy,omitempty"`
	GCOff        bool            `json:"gc_off,omitempty"`
	Calls        int             `json:"calls,omitempty"`
	Lead         int             `json:"lead,omitempty"`
	Kind         Kind            `json:"kind,omitempty"`
	Bytes        int             `json:"bytes,omitempty"`

	payload []byte
}

func (r request) with(v Value) request {
	r.Kind, r.Bytes, r.payload = v.Kind, len(v.Data), v.Data
	return r
}

type reply struct {
	Error string `json:"error"`
	Trace string `json:"trace"`
	Fault string `json:"fault"`
	Wrong string `json:"wrong"`

	NS          float64  `json:"ns"`
	Calls       int      `json:"calls"`
	Spoiled     bool     `json:"spoiled"`
	Quality     *float64 `json:"quality"`
	PeakHeap    *int64   `json:"peak_heap"`
	AllocBytes  *int64   `json:"alloc_bytes"`
	Allocs      *int64   `json:"allocs"`
	OutputBytes *int64   `json:"output_bytes"`
	Kind        Kind     `json:"kind"`
	Bytes       int64    `json:"bytes"`

	payload []byte
}

func (r reply) value() Value { return Value{r.Kind, r.payload} }

// lacks names what a reply must have and does not, lest silence pass for an answer.
func (r reply) lacks(op string) string {
	switch {
	case op == "time" && r.Calls == 0:
		return `"calls"`
	case (op == "input" || op == "answer") && !slices.Contains([]Kind{Text, Bytes, JSON, Raw}, r.Kind):
		return `"kind" of text, bytes or json`
	case (op == "input" || op == "answer") && r.Kind == JSON && r.Bytes == 0:
		return "data"
	}
	return ""
}

func parseReply(line []byte) (reply, error) {
	var rep reply
	err := json.Unmarshal(line, &rep)
	negative := func(n *int64) bool { return n != nil && *n < 0 }
	if err != nil || !bytes.HasPrefix(bytes.TrimSpace(line), []byte("{")) || rep.NS < 0 || rep.Calls < 0 ||
		slices.ContainsFunc([]*int64{&rep.Bytes, rep.PeakHeap, rep.AllocBytes, rep.Allocs, rep.OutputBytes}, negative) {
		return rep, &result.Failure{Cause: result.Crashed, Message: fmt.Sprintf("wrote %.40q into the worker's channel", line)}
	}
	return rep, nil
}

// A worker is a process that runs the functions of one language. It is stopped
// between requests, so that nothing it has left running disturbs a rival.
type worker struct {
	kit   *Kit
	lang  string
	round int
	child *proc.Worker
	input *Input // the one that it holds
	dead  bool
}

// layout returns the placement of code for a round. Studies with other seeds
// start elsewhere in one cycle, so that they can share the links.
func (k *Kit) layout(round int) int {
	const cycle = 128
	if round >= cycle {
		return round
	}
	return (int(uint64(k.job.Step.Config.Seed)*37%cycle) + round) % cycle
}

func (k *Kit) start(lang string, round int) (*worker, error) {
	spec, err := k.runtimes[lang].spec(k.layout(round))
	if err != nil {
		return nil, err
	}
	child, err := proc.StartWorker(k.job.Context, spec)
	if err != nil {
		return nil, fmt.Errorf("cannot start the worker (%s): %s", strings.TrimPrefix(lang, result.Worker), err.Error()) // no result of a candidate
	}
	return &worker{kit: k, lang: lang, round: round, child: child}, nil
}

func (w *worker) close() {
	if w != nil {
		w.dead = true
		w.child.Close()
	}
}

// ask sends a request and waits for its reply. If the study's code fails the
// error is a *result.Failure, and if the study is put together wrongly a doc.Fault.
func (w *worker) ask(req request, lim proc.Limits) (reply, error) {
	w.child.Resume()
	rep, err := w.exchange(req, lim)
	switch {
	case err != nil:
		w.close()
		return rep, w.kit.failure(err)
	case rep.Fault != "" && rep.Trace != "" && w.lang == result.Python:
		err = pycode.Of(w.kit.job).LoadFault(w.kit.Scrub(rep.Fault), rep.Trace)
	case rep.Fault != "":
		err = w.kit.fault(cmp.Or(req.Func, req.Name), w.kit.Scrub(rep.Fault))
	case rep.Error != "":
		message, more, _ := strings.Cut(w.kit.Scrub(rep.Error), "\n")
		err = &result.Failure{
			Cause:   result.Crashed,
			Message: Shorten(message, 300),
			Stderr:  Shorten(strings.TrimSpace(more+"\n"+w.kit.Scrub(rep.Trace)), 4000),
		}
	case rep.lacks(req.Op) != "":
		err = w.kit.fault(cmp.Or(req.Func, req.Name), fmt.Sprintf("the worker's reply to %q has no %s", req.Op, rep.lacks(req.Op)))
	}
	w.child.Pause()
	return rep, err
}

func (w *worker) exchange(req request, lim proc.Limits) (rep reply, err error) {
	line, err := json.Marshal(req)
	if err != nil {
		return rep, err
	}
	if err := w.child.Send(append(append(line, '\n'), req.payload...), lim); err != nil {
		return rep, err
	}
	if line, err = w.child.ReadLine(lim); err != nil {
		return rep, err
	}
	if rep, err = parseReply(line); err == nil && rep.Bytes > 0 {
		rep.payload, err = w.child.ReadFull(rep.Bytes, lim)
	}
	return rep, err
}

// hold makes an input the worker's own. A worker in the generator's language
// makes it itself, so any data arrives whole.
func (w *worker) hold(in *Input) error {
	if w.input == in {
		return nil
	}
	w.input = nil
	if g := w.kit.generatorOf(in); g != nil && g.Lang == w.lang {
		req := request{Op: "generate", Func: g.Text, Size: in.Size, Distribution: in.Distribution, Seed: in.Seed}
		if _, err := w.ask(req, w.kit.untimedLimits()); err != nil {
			return w.kit.generatorError(in, err)
		}
	} else {
		v, err := in.Value()
		if err != nil {
			return err
		}
		if in.generator == nil && in.datum == nil {
			v = Value{JSON, fmt.Append(nil, in.Size)}
		}
		if _, err := w.ask(request{Op: "load"}.with(v), w.kit.untimedLimits()); err != nil {
			return err
		}
	}
	w.input = in
	return nil
}

// prepare readies a candidate on an input, apart from its set-up.
func (w *worker) prepare(c result.Candidate, in *Input, copies, gcOff bool) error {
	if err := w.hold(in); err != nil {
		return err
	}
	req := about(c)
	req.Op, req.Copy, req.GCOff = "prepare", copies, gcOff
	_, err := w.ask(req, w.kit.untimedLimits())
	return err
}

// about returns the members of a request that describe a candidate.
func about(c result.Candidate) request {
	req := request{Name: c.Name, Func: c.Code.Text, Params: json.RawMessage(c.Params)}
	if c.Setup != nil {
		req.Setup = c.Setup.Text
	}
	return req
}

// setUp runs the candidate's set-up, if it has one, and returns its time.
func (w *worker) setUp(c result.Candidate, lim proc.Limits) (float64, error) {
	if c.Setup == nil {
		return 0, nil
	}
	rep, err := w.ask(request{Op: "setup", Func: c.Setup.Text}, lim)
	return rep.NS, err
}

// roomy returns the candidate's limits for a worker that holds copies of the
// input and earlier garbage too. The memory pass applies the budget exactly.
func (w *worker) roomy() proc.Limits {
	lim := w.kit.limits()
	lim.Memory += 2 * w.child.RSS()
	return lim
}

// Shorten cuts text to about n bytes, and marks the cut.
func Shorten(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return strings.ToValidUTF8(text[:n], "") + "…"
}
