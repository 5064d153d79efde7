package memory

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/render"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
	"github.com/assay/assay/templates/protocol"
)

func TestShape(t *testing.T) {
	for _, c := range []struct {
		kind       string
		data, want string
	}{
		{protocol.JSON, `[1,2,3]`, "[3] n=3"},
		{protocol.JSON, `[]`, "[0] n=0"},
		{protocol.JSON, `[[1,2,3],[4,5,6]]`, "[2,3] n=6"},
		{protocol.JSON, `[[[1],[2]],[[3],[4]]]`, "[2,2,1] n=4"},
		{protocol.JSON, `{"lists":[[1,4,5],[1,3,4],[2,6]]}`, "lists:[3] n=8"},
		{protocol.JSON, `{"a":[1,2],"k":7,"s":"x\"]"}`, "a:[2] s:[3] n=5"},
		{protocol.JSON, `[{"x":1,"y":[2,3]},{"x":1,"y":[]}]`, "[2] n=4"},
		{protocol.JSON, `{"x":1,"y":2}`, "[2] n=2"},
		{protocol.JSON, `["a,b","]"]`, "[2] n=2"},
		{protocol.JSON, `42`, "n=1"},
		{protocol.JSON, strings.Repeat("[", 20000) + strings.Repeat("]", 20000), ""},
		{protocol.Raw, " [ [ 1 , 2 ] ,\r\n [ 3 , 4 ] ]\n", "[2,2] n=4"},
		{protocol.Raw, "[not json", "[9] n=9"},
		{protocol.Raw, "12\n", "[3] n=3"},
		{protocol.Raw, "", ""},
		{protocol.Text, "[1]", "[1] n=1"},
		{protocol.Binary, "[1]", "[3] n=3"},
	} {
		if got := shapeOf(protocol.Value{Kind: c.kind, Data: []byte(c.data)}); got != c.want {
			t.Errorf("shape of %.40q is %q, want %q", c.data, got, c.want)
		}
	}
}

func watched(peak int64, step time.Duration, samples ...int64) reading {
	u := proc.Usage{Peak: peak}
	for i, rss := range samples {
		u.Samples = append(u.Samples, proc.Reading{At: time.Duration(i+1) * step, RSS: rss})
	}
	return sampled(u)
}

func TestResident(t *testing.T) {
	steady := slices.Repeat([]int64{10}, 200)
	for name, c := range map[string]struct {
		readings          []reading
		peak, p95, median int64
	}{
		"a spike between two looks": {[]reading{watched(90, 1, steady...)}, 90, 10, 10},
		"a very short call":         {[]reading{watched(12, 1, 3, 8)}, 12, 12, 3},
		"no sample at all":          {[]reading{watched(12, 1)}, 12, 12, 12},
		"cases count by their time": {[]reading{watched(10, 1, steady...), watched(50, 300, 50), {}}, 50, 50, 50},
	} {
		got := resident(c.readings)
		if *got.Peak != c.peak || *got.P95 != c.p95 || *got.Median != c.median {
			t.Errorf("%s: peak %d, P95 %d, median %d; want %+v", name, *got.Peak, *got.P95, *got.Median, c)
		}
		if len(got.Trace) != traceLength || slices.Max(got.Trace) != c.peak || slices.Min(got.Trace) == 0 {
			t.Errorf("%s: trace %v lacks the peak or has a gap", name, got.Trace)
		}
	}
}

func viewOf(methods map[string]reading, names ...string) View {
	v := View{Proposal: new(result.Proposal), Timings: new(result.Timings), Memory: &result.Memory{Top: 5}}
	for _, name := range names {
		r := []reading{methods[name]}
		v.Proposal.Candidates = append(v.Proposal.Candidates, result.Candidate{Name: name})
		v.Timings.Series = append(v.Timings.Series, result.Series{Candidate: name, Samples: []float64{1e6, 3e6}})
		v.Memory.Methods = append(v.Memory.Methods, method(name, r))
		v.Memory.Cases = append(v.Memory.Cases, result.CaseMemory{Candidate: name, Resident: resident(r), Failure: r[0].Failure})
	}
	return v
}

func shows(t *testing.T, exhibits []exhibit.Exhibit, wants ...string) {
	t.Helper()
	var out strings.Builder
	if err := render.Terminal(&out, exhibits, render.TerminalOptions{}); err != nil {
		t.Fatal(err)
	}
	for _, want := range wants {
		if !strings.Contains(strings.Join(strings.Fields(out.String()), " "), want) {
			t.Errorf("no %q in\n%s", want, &out)
		}
	}
}

func TestRanking(t *testing.T) {
	usually := func(p95, peak float64) reading {
		return watched(int64(peak*unit.MB), 1, slices.Repeat([]int64{int64(p95 * unit.MB)}, 100)...)
	}
	crashed := usually(1, 1)
	crashed.Failure = &result.Failure{Message: "exit code 3"}
	v := viewOf(map[string]reading{
		"a": usually(100, 115.2), "b": usually(100, 115), "c": usually(100, 105), "d": usually(100, 104.9), "e": crashed,
	}, "e", "a", "b", "c", "d")
	shows(t, v.Comparison(),
		"1 d 104.9MB 100.0MB +0.0MB (0%) stable (Δ=4.9%) lowest peak",
		"2 c 105.0MB 100.0MB +102KB (+0%) moderate (Δ=5.0%) level with the lowest; higher spikes",
		"3 b 115.0MB 100.0MB +10.1MB (+10%) moderate (Δ=15.0%) higher spikes",
		"4 a 115.2MB 100.0MB +10.3MB (+10%) spiky (Δ=15.2%) higher spikes",
		"N/A e 1.0MB 1.0MB N/A N/A failed at all samples: exit code 3")
}

func TestFailedReadingLeavesTheTimings(t *testing.T) {
	none := sampled(proc.Usage{Unavailable: "no /proc"})
	v := viewOf(map[string]reading{"a": none, "b": none}, "a", "b")
	shows(t, v.Summary(), "a 2 ms N/A Undeclared Unavailable Unavailable")
	shows(t, v.Traces(), "a: Peak RSS: Unavailable P95 RSS: Unavailable")
	shows(t, v.Comparison(), "N/A a Unavailable Unavailable N/A N/A no reading", "b : Unavailable")
	shows(t, v.PerCase(), "[RSS] cases=0 | Peak=Unavailable", "[Alloc] cases=0 | Peak=N/A")
	if charts := overTime(v.Memory); charts != nil {
		t.Errorf("drew %v", charts)
	}
}

func TestFloorIsStated(t *testing.T) {
	v := viewOf(map[string]reading{
		"low": sampled(proc.Usage{Peak: 2 * unit.MB, Floor: 2 * unit.MB}), "high": sampled(proc.Usage{Peak: 9 * unit.MB, Floor: 2 * unit.MB}),
	}, "low", "high")
	want := "Peak RSS cannot read below 2.0MB on this machine, so low may use less than is shown."
	if got := caveats(v.Memory); len(got) != 1 || say.Words(got[0]) != want {
		t.Errorf("caveats are %v", got)
	}
}
