package record

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

const byMedians = `{"design":"rounds","tool":"kept","series":[` +
	`{"candidate":"a","status":"ok","samples_ns":[10,10,70,12,12,90],"sample_rounds":[0,0,0,1,1,1],"median_ns":12},` +
	`{"candidate":"b","status":"failed"}]}`

func TestMedianTimesKeepTheirFigures(t *testing.T) {
	for _, release := range []string{firstRelease, secondRelease} {
		o := Migrate(Output{Kind: "benchmark", Release: release, JSON: []byte(byMedians)})
		var timings result.Timings
		if err := json.Unmarshal(o.JSON, &timings); err != nil {
			t.Fatal(err)
		}
		s := &timings.Series[0]
		if time, rounds := *metric.Time.Of(s), metric.Time.Units(s); time != 12 || !slices.Equal(rounds, []float64{10, 12}) {
			t.Errorf("%s: the time is %v, and the rounds' are %v", release, time, rounds)
		}
		if mean := *metric.Mean.Of(s); mean != 34 || !bytes.Contains(o.JSON, []byte(`"tool":"kept"`)) {
			t.Errorf("%s: something is lost in %s", release, o.JSON)
		}
		if Outdated(o) == "" {
			t.Errorf("%s: the timings are not outdated", release)
		}
		if again := Migrate(o); !bytes.Equal(again.JSON, o.JSON) || again.Release != o.Release {
			t.Errorf("%s: a second migration gives %s", release, again.JSON)
		}
	}
}

func TestMigrationLeavesAloneWhatItCannotRead(t *testing.T) {
	for _, text := range []string{``, `null`, `[1]`, `{"series":7}`, `{"series":[null,{"status":3}]}`} {
		if o := Migrate(Output{Kind: "import", Release: firstRelease, JSON: []byte(text)}); string(o.JSON) != text {
			t.Errorf("%s became %s", text, o.JSON)
		}
	}
}

func TestEntriesOfACorrectedMethodAreRefused(t *testing.T) {
	imported := func(members string) cache.Entry {
		return cache.Entry{Reads: "a list", Data: []byte(`{"series":[{"status":"ok","samples_ns":[1]}],` + members + `}`)}
	}
	for _, c := range []struct {
		kind   string
		entry  cache.Entry
		served bool
	}{
		{"benchmark", cache.Entry{}, false},
		{"benchmark", cache.Entry{Release: exec.Release}, true},
		{"import", cache.Entry{}, false},
		{"import", imported(`"design":"independent","files":["old.csv","new.csv"]`), true},
		{"import", imported(`"design":"forks","files":["jmh.json"]`), true},
		{"import", imported(`"design":"independent","files":["old.txt","new.txt"]`), false},
		{"import", imported(`"design":"independent","files":["hyperfine.json"]`), false},
		{"import", imported(`"design":"forks","files":["1.json","2.json"]`), false},
		{"import", imported(`"design":"independent","files":["t.csv"],"metrics":[{"name":"misses_s","better":"higher"}]`), false},
		{"optimize", cache.Entry{}, true},
	} {
		if _, why := OpenEntry(c.kind, false, c.entry); (why == "") != c.served {
			t.Errorf("%s, %+v: got %q", c.kind, c.entry, why)
		}
	}
}

// A correction that kept its version would have a development build's entries served,
// and one of a later release would not take effect.
func TestEachCorrectionRaisesItsVersion(t *testing.T) {
	last := map[string]int{}
	for _, c := range corrections {
		previous := max(last[c.kind], Version(c.kind, firstRelease))
		next := previous + 1
		if c.spares != nil { // what it spares must keep its key
			next = previous
		}
		if before(exec.Release, c.release) || c.why == "" || before(secondRelease, c.release) && c.version != next {
			t.Errorf("%+v must have a reason, the version %d, and no release after %s", c, next, exec.Release)
		}
		last[c.kind] = c.version
	}
}
