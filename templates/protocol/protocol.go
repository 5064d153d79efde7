// Package protocol defines the messages between Assay and a worker, which
// worker-protocol.md in the manual describes. Members and requests are only ever
// added, so a worker written for an earlier release keeps working.
//
// The Go worker is compiled with these files, so they use only the standard
// library of Go 1.22. The package is Assay's own; its API may change in any release.
package protocol

import (
	"bytes"
	"encoding/json"
	"slices"
)

// The kinds of a Value.
const (
	Text   = "text"
	Binary = "bytes"
	JSON   = "json"
	Raw    = "raw" // a file or a command's output, which may be any of those
)

// A Value is an input or an answer as it passes between processes.
type Value struct {
	Kind string
	Data []byte
}

// A Role is what a function is used as.
type Role string

// The roles.
const (
	Candidate Role = "candidate"
	Generator Role = "generator"
	Argument  Role = "argument"
	Setup     Role = "setup"
	Step      Role = "step" // a candidate's prepare or teardown
	Decoder   Role = "decode"
	Property  Role = "property"
	Quality   Role = "quality"
	Metric    Role = "metric"
)

// A Payload is the data that follows a message's line, and the members that announce it.
type Payload struct {
	Kind  string `json:"kind,omitempty"`
	Bytes int64  `json:"bytes,omitempty"`
	Data  []byte `json:"-"`
}

// Carry returns the payload that holds v.
func Carry(v Value) Payload { return Payload{v.Kind, int64(len(v.Data)), v.Data} }

// Carried returns the value in the payload.
func (p Payload) Carried() Value { return Value{p.Kind, p.Data} }

// A Request is a message from Assay. Only the Go worker gets Phase and Core, and the
// requests "digest", "settle" (which readies the heap, as if Size more bytes were live) and "drive" (which runs a turn under load).
// The workers of Go and Python also get "profile", which begins one of the timed calls that follow, and
// "profiled", which ends it. With a Size it is one of allocations, with a record for every so many bytes.
type Request struct {
	Op           string          `json:"op"`
	Name         string          `json:"name,omitempty"`
	Func         string          `json:"func,omitempty"`
	Role         Role            `json:"role,omitempty"`
	Setup        string          `json:"setup,omitempty"`
	Argument     string          `json:"argument,omitempty"` // the function that draws each call's argument from the input
	Params       json.RawMessage `json:"params,omitempty"`
	Axes         json.RawMessage `json:"axes,omitempty"` // only to the workers of Go and Python
	Size         int             `json:"size,omitempty"`
	Distribution string          `json:"distribution,omitempty"`
	Seed         uint32          `json:"seed,omitempty"`
	Copy         bool            `json:"copy,omitempty"`
	Keep         bool            `json:"keep,omitempty"`
	GCOff        bool            `json:"gc_off,omitempty"`
	ExpectError  bool            `json:"expect_error,omitempty"`
	Calls        int             `json:"calls,omitempty"`
	Fresh        bool            `json:"fresh,omitempty"`  // call i gets the input, or the argument, of the seed NthSeed(Seed, i)
	Queued       bool            `json:"queued,omitempty"` // each call takes the next input from the queue
	Count        bool            `json:"count,omitempty"`
	Each         bool            `json:"each,omitempty"`  // the calls are timed one by one
	Phase        float64         `json:"phase,omitempty"` // the share of its headroom that the heap is to have used
	Core         int             `json:"core,omitempty"`  // from 1: the processor on which to await the next request
	Payload
}

// NthSeed returns the seed i places after another; i may be negative. Seeds have 31 bits, so that any language can take them.
func NthSeed(seed uint32, i int) uint32 { return (seed + uint32(i)) & (1<<31 - 1) }

// ArgumentSeed returns the seed of an input's i-th argument. It is far from the input's own,
// with which the argument would repeat the generator's draws: a random key would always be found.
func ArgumentSeed(input uint32, i int) uint32 { return NthSeed(input, 1<<30+i) }

// How many arguments are verified on each small input, and on that of a case. An exported test tries as many.
const ExampleArguments, CaseArguments = 8, 64

// A Reply is a worker's message. Each request gets one.
type Reply struct {
	Error string `json:"error,omitempty"` // the study's code failed
	Trace string `json:"trace,omitempty"`
	Fault string `json:"fault,omitempty"` // the study is put together wrongly
	Wrong string `json:"wrong,omitempty"` // a property does not hold

	NS          float64   `json:"ns,omitempty"`
	Calls       int       `json:"calls,omitempty"`
	Each        []float64 `json:"each_ns,omitempty"`
	Fresh       bool      `json:"fresh,omitempty"`  // to "prepare": the worker obeys Fresh
	Queues      bool      `json:"queues,omitempty"` // likewise Queued, and the request "queue"
	Spoiled     bool      `json:"spoiled,omitempty"`
	Refused     bool      `json:"refused,omitempty"` // every call gave the error that was expected
	Quality     *float64  `json:"quality,omitempty"`
	PeakHeap    *int64    `json:"peak_heap,omitempty"`
	PeakRSS     int64     `json:"peak_rss,omitempty"` // of the worker, after a turn under load
	AllocBytes  *int64    `json:"alloc_bytes,omitempty"`
	Allocs      *int64    `json:"allocs,omitempty"`
	OutputBytes *int64    `json:"output_bytes,omitempty"`

	Value       json.RawMessage `json:"value,omitempty"` // of a metric: a number, or null if it is not finite
	CPU         *int64          `json:"cpu_ns,omitempty"`
	Busy        bool            `json:"busy,omitempty"`    // the calls never waited for anything but a processor
	Helped      bool            `json:"helped,omitempty"`  // other goroutines, or C, may have worked for them
	Serial      bool            `json:"serial,omitempty"`  // they are known to have had no such help
	Counted     int64           `json:"counted,omitempty"` // the calls that Allocs and AllocBytes are of
	Collections int             `json:"collections,omitempty"`
	Garbage     int64           `json:"garbage,omitempty"`  // bytes that the timed calls allocated, roughly
	Headroom    int64           `json:"headroom,omitempty"` // bytes allocated from one collection to the next
	// Live is the bytes of the heap that a collection leaves, from any fixed origin. Only the workers of Go and Python get the request "live".
	Live        int64   `json:"live,omitempty"`
	Uncollected bool    `json:"uncollected,omitempty"` // to "settle": no collection will ever come
	Idle        float64 `json:"idle,omitempty"`        // to "profiled": the share of the calls' time in which they wanted no processor
	Digest      *Digest `json:"digest,omitempty"`
	Payload
}

// A Digest stands for an answer. The second hash ignores the order of the outermost list.
type Digest struct {
	InOrder  uint64 `json:"in_order"`
	AnyOrder uint64 `json:"any_order"`
}

// ParseReply reads a reply's line, and reports whether it is one.
func ParseReply(line []byte) (rep Reply, ok bool) {
	err := json.Unmarshal(line, &rep)
	negative := func(n *int64) bool { return n != nil && *n < 0 }
	return rep, err == nil && bytes.HasPrefix(bytes.TrimSpace(line), []byte("{")) && rep.NS >= 0 && rep.Calls >= 0 &&
		!slices.ContainsFunc(rep.Each, func(ns float64) bool { return ns < 0 }) &&
		!slices.ContainsFunc([]*int64{&rep.Bytes, &rep.Counted, rep.CPU, rep.PeakHeap, rep.AllocBytes, rep.Allocs, rep.OutputBytes}, negative)
}

// Lacks names what a reply to op must have and does not, lest silence pass for an answer.
func (r Reply) Lacks(op string) string {
	switch {
	case op == "metric" && len(r.Value) == 0:
		return `"value"`
	case (op == "time" || op == "step") && r.Calls == 0:
		return `"calls"`
	case (op == "input" || op == "answer" || op == "argument") && !slices.Contains([]string{Text, Binary, JSON, Raw}, r.Kind):
		return `"kind" of text, bytes or json`
	case (op == "input" || op == "answer" || op == "argument") && r.Kind == JSON && r.Bytes == 0:
		return "data"
	}
	return ""
}
