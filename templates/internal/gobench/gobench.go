// Package gobench runs one testing.B benchmark again and again in a test binary,
// a run for each request. The testing package does all the running and counting.
// This one leads it to the benchmark, and holds it there between two runs of -test.count,
// so that TestMain and the benchmark's parents do their set-up once.
//
// On the way, each earlier benchmark that -test.bench matches makes one call, so
// that it leaves behind what it does under go test.
//
// It is compiled within the user's module, so it keeps to the oldest Go syntax.
package gobench

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

// A request asks for one run.
type request struct {
	Name  string  // of the benchmark, as go test prints it
	Solo  bool    // the run has GOMAXPROCS at 1
	Calls int     // 0 for no more
	Call  float64 // the nanoseconds that one is expected to take, or 0
	// Probe asks whether the run is Serial, which may disturb it.
	Probe   bool
	Profile *profileRequest
}

// A reply has the figures of one run as go test prints them, or else what it printed of a failure.
type reply struct {
	// Passing and Arrived are no answer yet. They say that an earlier benchmark begins, or the one that is wanted.
	Passing, Arrived bool

	Figures, Failure string
	Headroom         uint64 // bytes that may be allocated from one collection to the next
	account
	Profile profileReply
}

type driver struct {
	t        *testing.T
	requests *bufio.Reader
	replies  *json.Encoder
	patterns map[string]*regexp.Regexp

	request
	place     place
	above     []*testing.B // the sub-benchmarks that may hold the wanted one
	answered  bool
	run       run
	profiling profiling
}

// A place says where the testing package is in its list of benchmarks.
type place int

const (
	listing place = iota // it picks the top-level benchmarks, before any runs
	before
	near // the next is the wanted one, unless its name goes on
	at
	past
)

// serving is the process's one driver, once it has a request.
var serving *driver

var allProcs = runtime.GOMAXPROCS(0)

// channel stays open until the process ends, which is how Assay knows that it has.
var channel [2]*os.File

var figures = regexp.MustCompile(`^ *\d+\t`)

// Serve answers requests, all for one benchmark. After one for no calls it returns, so that TestMain can clean up.
func Serve(t *testing.T, benchmarks []testing.InternalBenchmark) {
	var from, to uintptr
	if _, err := fmt.Sscanf(os.Getenv("ASSAY_CHANNEL"), "%d,%d", &from, &to); err != nil {
		t.Skip("this test is started by Assay")
	}
	_ = os.Unsetenv("ASSAY_CHANNEL") // a benchmark may start this program again
	channel = [2]*os.File{os.NewFile(from, "requests"), os.NewFile(to, "replies")}
	d := &driver{t: t, requests: bufio.NewReader(channel[0]), replies: json.NewEncoder(channel[1]), patterns: map[string]*regexp.Regexp{}}
	d.answer(reply{})
	serving = d
	if d.Solo { // -test.cpu=1 is meant only for the wanted benchmark
		runtime.GOMAXPROCS(allProcs)
	}
	d.set("bench", listener+"|"+flag.Lookup("test.bench").Value.String())
	d.set("skip", strings.TrimSuffix(signpost(d.Name)+"|"+flag.Lookup("test.skip").Value.String(), "|"))
	d.set("benchmem", "true")
	benchmarks = append([]testing.InternalBenchmark{{Name: "Assay", F: d.listen}}, benchmarks...)
	for d.Calls > 0 {
		d.set("benchtime", fmt.Sprint(d.Calls, "x"))
		d.set("count", "0") // which leaves a benchmark its first call
		d.place, d.answered, d.above = listing, false, nil
		testing.RunBenchmarks(d.match, benchmarks)
		if !d.answered {
			d.answer(reply{Failure: "it did not run again: it skips itself, or its name changes from run to run"})
		}
	}
	d.set("bench", "")
}

func (d *driver) set(name, value string) {
	if err := flag.Set("test."+name, value); err != nil {
		d.t.Fatal(err)
	}
}

// listener is the pattern for the benchmark that runs listen.
const listener = "^Assay$"

// The parts of a signpost that match does not take for regular expressions.
const lastPart, furtherPart = "assay-last-part", "assay-further-part"

// signpost returns a pattern for -test.skip that skips nothing, but shows match when a benchmark's turn has come.
func signpost(name string) string {
	parts := strings.Split(name, "/")
	for i, part := range parts {
		parts[i] = "^" + regexp.QuoteMeta(part) + "$"
	}
	parts[len(parts)-1] = lastPart
	return strings.Join(append(parts, furtherPart), "/")
}

// match is asked about each part of each benchmark's name, before that benchmark begins.
func (d *driver) match(pattern, part string) (bool, error) {
	switch {
	case d.place == past || d.place > before && pattern == listener: // any that follows begins with that question
		d.place = past
		return false, nil
	case pattern == lastPart:
		if d.place == listing || part != d.Name[strings.LastIndex(d.Name, "/")+1:] {
			return false, nil
		}
		d.place = near
		d.set("count", "1000000000")
		for _, parent := range d.above {
			setCount(parent, d.Calls) // for the wanted one to inherit
		}
		d.tell(reply{Arrived: true})
		d.run = run{}
		return true, nil
	case pattern == furtherPart:
		if d.place == near {
			d.place = before
			d.set("count", "0")
		}
		return false, nil
	}
	if d.patterns[pattern] == nil {
		compiled, err := regexp.Compile(pattern)
		if err != nil {
			return false, err
		}
		d.patterns[pattern] = compiled
	}
	return d.patterns[pattern].MatchString(part), nil
}

// listen has the benchmarks that follow report to d, apart from whatever they print.
func (d *driver) listen(b *testing.B) {
	*(*io.Writer)(address(field(b, "parent").Elem().FieldByName("w"))) = d
	d.place = before
	b.SkipNow()
}

// Write is called by the testing package between runs.
func (d *driver) Write(p []byte) (int, error) {
	text := string(p)
	const failed = "--- FAIL: "
	switch {
	case d.place == past:
	case strings.HasPrefix(text, failed):
		if d.place > before || d.isParent(strings.Fields(text[len(failed):])[0]) {
			d.answer(reply{Failure: text})
		}
	case figures.MatchString(text):
		var m runtime.MemStats
		runtime.ReadMemStats(&m)
		d.place = at
		d.answer(reply{Figures: text, Headroom: m.NextGC / 2, account: d.run.close()})
	}
	return len(p), nil
}

// isParent reports whether a benchmark holds the wanted one.
func (d *driver) isParent(name string) bool { return strings.HasPrefix(d.Name, name+"/") }

func (d *driver) tell(r reply) { _ = d.replies.Encode(r) } // without Assay, no request follows

// answer replies, and waits for the next request. Another number of calls ends the count, unless See can change it.
func (d *driver) answer(r reply) {
	calls, steered := d.Calls, d.run.seen
	d.answered = true
	for d.exchange(r); d.Profile != nil; {
		d.exchange(d.profiling.answer(*d.Profile))
	}
	d.run = run{warm: true}
	if d.Calls == 0 || d.Calls != calls && !steered {
		d.place = past
		d.set("count", "0")
	}
}

func (d *driver) exchange(r reply) {
	d.tell(r)
	d.request = request{Name: d.Name}
	if line, err := d.requests.ReadBytes('\n'); err == nil {
		_ = json.Unmarshal(line, &d.request) // Assay wrote it
	}
}
