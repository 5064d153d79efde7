// Package gobench runs one testing.B benchmark again and again in a test binary,
// a run for each request. The testing package does all the running and counting.
// This one only holds it between two runs of -test.count, so that TestMain and
// the benchmark's parents do their set-up once.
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
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"unsafe"
)

// A reply has the figures of one run as go test prints them, or else what it printed of a failure.
type reply struct {
	Figures, Failure string
	Headroom         uint64 // bytes that may be allocated from one collection to the next
	// Allocs and Bytes are the run's totals, which Figures has rounded down. They are of the latest benchmark that was seen.
	Allocs, Bytes uint64
}

var seen *testing.B

// See is called as each benchmark's function begins, since the testing package gives no other way to a sub-benchmark.
func See(b *testing.B) { seen = b }

// total reads a count of the latest run, or gives 0.
func total(name string) uint64 {
	if seen == nil {
		return 0
	}
	if count := reflect.ValueOf(seen).Elem().FieldByName(name); count.Kind() == reflect.Uint64 {
		return count.Uint()
	}
	return 0
}

type driver struct {
	t        *testing.T
	requests *bufio.Reader
	replies  *json.Encoder
	calls    int // of the run that is wanted; 0 for no more
	answered bool
}

// channel stays open until the process ends, which is how Assay knows that it has.
var channel [2]*os.File

var figures = regexp.MustCompile(`^ *\d+\t`)

// Serve answers requests, each a number of calls, for the benchmark that
// -test.bench names. After a 0 it returns, so that TestMain can clean up.
func Serve(t *testing.T, benchmarks []testing.InternalBenchmark) {
	var from, to uintptr
	if _, err := fmt.Sscanf(os.Getenv("ASSAY_CHANNEL"), "%d,%d", &from, &to); err != nil {
		t.Skip("this test is started by Assay")
	}
	_ = os.Unsetenv("ASSAY_CHANNEL") // a benchmark may start this program again
	channel = [2]*os.File{os.NewFile(from, "requests"), os.NewFile(to, "replies")}
	d := &driver{t: t, requests: bufio.NewReader(channel[0]), replies: json.NewEncoder(channel[1])}
	pattern := flag.Lookup("test.bench").Value.String()
	d.set("bench", "^Assay$|"+pattern)
	d.set("skip", pattern+"/^") // a sibling whose name goes on after a slash
	d.set("benchmem", "true")
	benchmarks = append([]testing.InternalBenchmark{{Name: "Assay", F: d.listen}}, benchmarks...)
	for d.answer(reply{}); d.calls > 0; {
		d.set("benchtime", fmt.Sprint(d.calls, "x"))
		d.set("count", "1000000000")
		d.answered = false
		testing.RunBenchmarks(regexp.MatchString, benchmarks)
		if !d.answered {
			d.answer(reply{Failure: "it was skipped or did not run"})
		}
	}
	d.set("bench", "")
}

func (d *driver) set(name, value string) {
	if err := flag.Set("test."+name, value); err != nil {
		d.t.Fatal(err)
	}
}

// listen has the benchmarks that follow report to d, apart from whatever they print.
func (d *driver) listen(b *testing.B) {
	w := reflect.ValueOf(b).Elem().FieldByName("parent").Elem().FieldByName("w")
	*reflect.NewAt(w.Type(), unsafe.Pointer(w.UnsafeAddr())).Interface().(*io.Writer) = d
	b.SkipNow()
}

// Write is called by the testing package between runs.
func (d *driver) Write(p []byte) (int, error) {
	switch text := string(p); {
	case d.calls == 0:
	case strings.HasPrefix(text, "--- FAIL"):
		d.answer(reply{Failure: text})
	case figures.MatchString(text):
		var m runtime.MemStats
		runtime.ReadMemStats(&m)
		d.answer(reply{Figures: text, Headroom: m.NextGC / 2, Allocs: total("netAllocs"), Bytes: total("netBytes")})
	}
	return len(p), nil
}

// answer replies, and waits for the next request. Another number of calls ends the count.
func (d *driver) answer(r reply) {
	before := d.calls
	d.answered, d.calls = true, 0
	if d.replies.Encode(r) == nil {
		_, _ = fmt.Fscanln(d.requests, &d.calls) // without a request there is no more to do
	}
	if d.calls != before {
		d.set("count", "0")
	}
}
