package imports

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/data/datafile"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/result"
)

// fileTexts are files by name. "in" is the one that a stage reads by default.
type fileTexts map[string]string

func runImport(t testing.TB, dir, body string, files fileTexts) (*exec.Result, error) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if !strings.Contains(body, "file") {
		body = "file = 'in'\n" + body
	}
	study, faults := doc.Parse(filepath.Join(dir, "s.md"), []byte("```toml stage=import\n"+body+"\n```\n"), nil)
	plan, more := exec.NewPlan(study, []*exec.Kind{Kind()})
	if err := append(faults, more...).Err(); err != nil {
		return nil, err
	}
	results, err := exec.Run(t.Context(), plan, exec.Options{Cache: cache.At(filepath.Join(dir, ".assay"))})
	if err != nil {
		return nil, err
	}
	_, err = kind.Present(results[0])
	return results[0], err
}

func imported(t *testing.T, body string, files fileTexts) *output {
	t.Helper()
	r, err := runImport(t, t.TempDir(), body, files)
	if err != nil {
		t.Fatal(err)
	}
	out, err := exec.Decode[output](r)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// brief words each series as "candidate | case | samples". It leaves out the fork of a lone sample.
func brief(out *output) string {
	var lines []string
	for _, s := range out.Series {
		line := fmt.Sprintf("%s | %s | %v", s.Candidate, s.Label(), s.Samples)
		switch {
		case s.Failure != nil:
			line += " " + s.Status
		case len(s.Samples) == 0:
			line += fmt.Sprint(" median ", *s.Median)
		case len(s.Rounds) > 1 || len(s.Rounds) == 1 && out.Design != result.Forks:
			line += fmt.Sprint(" ", out.Design, " ", s.Rounds)
		}
		lines = append(lines, line)
	}
	for _, s := range out.Scores.Scores {
		lines = append(lines, fmt.Sprint(s))
	}
	return strings.Join(lines, "\n")
}

func TestResultsOfRealTools(t *testing.T) {
	dir, _ := filepath.Abs("../../../../../shared/data/results")
	data, err := os.ReadFile(filepath.Join(dir, "expected.json"))
	if err != nil && os.Getenv("ASSAY_TEST_REQUIRE") != "1" {
		t.Skip("the files of other tools are not here:", err)
	}
	var expected map[string]struct {
		Format string
		Series []struct {
			Name    string
			Samples int
			Median  float64 `json:"median_ns"`
		}
	}
	if err := json.Unmarshal(data, &expected); err != nil || len(expected) == 0 {
		t.Fatal("expected.json:", err)
	}
	for _, file := range slices.Sorted(maps.Keys(expected)) {
		want := expected[file]
		for _, format := range []string{"", "format = '" + want.Format + "'"} {
			out := imported(t, fmt.Sprintf("file = '%s'\n%s", filepath.Join(dir, file), format), nil)
			if len(out.Series) != len(want.Series) {
				t.Fatalf("%s: %d series, want %d", file, len(out.Series), len(want.Series))
			}
			for i, w := range want.Series {
				s := out.Series[i]
				if !strings.Contains(s.Candidate, w.Name) || len(s.Samples) != w.Samples || math.Abs(*s.Median/w.Median-1) > 1e-12 {
					t.Errorf("%s: got %s, %d samples, median %v; want %+v", file, s.Candidate, len(s.Samples), *s.Median, w)
				}
			}
			if (out.Design == result.Forks) != (want.Series[0].Samples > 0) || !out.Imported || !strings.Contains(out.Caveats[0], "not interleaved") {
				t.Errorf("%s: design %s, caveats %q", file, out.Design, out.Caveats)
			}
		}
	}
}

const (
	sorts = "pkg: p\nBenchmarkSort/algo=a/size=1K/in=rev-8 1 10 ns/op\nBenchmarkSort/algo=b/size=1K/in=rev-8 1 20 ns/op\n" +
		"BenchmarkSort/algo=a/size=1K/in=asc-8 1 30 ns/op\nBenchmarkSort/algo=a/size=4kB/in=asc-8 1 0.5 ns/op\n"
	sortsSplit = "a | n = 1,000, in=rev | [10]\nb | n = 1,000, in=rev | [20]\na | n = 1,000, in=asc | [30]\na | n = 4,096, in=asc | [0.5]"
	jmhFile    = `[{"benchmark":"x.f","mode":"thrpt","params":{"n":"10"},"primaryMetric":{"scoreError":"NaN","scoreUnit":"ops/us","rawData":[[2,4],[5]]}},
{"benchmark":"x.f","mode":"sample","params":{"n":"10"},"primaryMetric":{"scoreUnit":"us/op","rawDataHistogram":[[[[1,3],[5,1]]]]}}]`
	hyperfineFile = `{"results":[{"command":"gzip -1 f1","times":[1],"parameters":{"n":"1"}},{"command":"xz f1","times":[2],"exit_codes":[null],"parameters":{"n":"1"}},
{"command":"gzip -1 f2","times":[3],"exit_codes":[0],"parameters":{"n":"2"}},{"command":"xz f2","median":4,"parameters":{"n":"2"}}]}`
	gbenchFile = `{"context":{},"benchmarks":[{"name":"a/n:8_mean","real_time":3,"time_unit":"us"},{"name":"a/n:8_median","real_time":2,"time_unit":"us"},
{"name":"b/n:8","run_type":"iteration","error_occurred":true,"real_time":0},{"name":"c_mean/n:8","run_type":"iteration","real_time":7,"x":-Infinity},{"name":"a_BigO"}]}`
	pytestFile = `{"benchmarks":[{"fullname":"t.py::f[quick-5]","param":"quick-5","params":{"fn":"UNSERIALIZABLE[<f>]","n":5},"stats":{"data":[0.5]}}]}`
	sampleFile = `{"iters":[2,4],"times":[10,40]}`
)

var readings = []struct {
	name, body string
	files      fileTexts
	want       string
}{
	{"parameters", "candidate = 'algo'\nsize = 'size'", fileTexts{"in": sorts}, sortsSplit},
	{"a pattern never pools", `pattern = 'algo=(?P<candidate>\w+)/size=(?P<size>\w+)'`, fileTexts{"in": sorts}, sortsSplit},
	{"a pattern selects", `pattern = '=(?P<candidate>\w)/size=1K/in=rev-8'`, fileTexts{"in": sorts}, "a | all samples | [10]\nb | all samples | [20]"},
	{"a pattern with no candidate", `pattern = '/(?P<size>\d+)$'`, fileTexts{"in": "BenchmarkA/10-2 1 1 ns/op\nBenchmarkB/10-2 1 2 ns/op\n"}, "BenchmarkA | n = 10 | [1]\nBenchmarkB | n = 10 | [2]"},
	{
		"old against new", "file = { old = 'o', new = ['n*', 'n1'] }",
		fileTexts{"o": "BenchmarkA-8 1 1 ns/op\nBenchmarkB-8 1 2 ns/op\n", "n1": "BenchmarkB-4 1 3 ns/op\n", "n2": "BenchmarkB-4 1 4 ns/op\n"},
		"old | BenchmarkA | [1]\nold | BenchmarkB | [2]\nnew | BenchmarkB | [3 4] forks [0 1]",
	},
	{
		"one command a side", "file = { old = 'o', new = 'n' }",
		fileTexts{"o": `{"results":[{"command":"./old","times":[1]}]}`, "n": `{"results":[{"command":"./new","times":[2]}]}`},
		"old | all samples | [1e+09]\nnew | all samples | [2e+09]",
	},
	{"two packages", "", fileTexts{"in": "pkg: p\nBenchmarkA-8 1 1 ns/op\npkg: q\nBenchmarkA-8 1 2 ns/op\n"}, "BenchmarkA (p) | all samples | [1]\nBenchmarkA (q) | all samples | [2]"},
	{"-cpu 1,4", "", fileTexts{"in": "BenchmarkA 1 1 ns/op\nBenchmarkA-4 1 2 ns/op\n"}, "BenchmarkA | all samples | [1]\nBenchmarkA-4 | all samples | [2]"},
	{
		"go test failures and noise", "",
		fileTexts{"in": "Benchmarking now\n" + strings.Repeat("x", 1e5) + "\nBenchmarkA\nBenchmarkA-8 1 1 ns/op\nBenchmarkA-8 \t--- FAIL: BenchmarkA-8\n" +
			"--- FAIL: BenchmarkB/x\n--- FAIL: BenchmarkB\n  BenchmarkB/y-8 1 2 ns/op"},
		"BenchmarkA | all samples | [] failed\nBenchmarkB/y | all samples | [2]\nBenchmarkB/x | all samples | [] failed",
	},
	{"jmh", "size = 'n'", fileTexts{"in": jmhFile}, "x.f (thrpt) | n = 10 | [500 250 200] forks [0 0 1]\nx.f (sample) | n = 10 | [2000]"},
	{
		"hyperfine", "size = 'n'", fileTexts{"in": hyperfineFile},
		"gzip -1 f{n} | n = 1 | [1e+09]\nxz f{n} | n = 1 | [] failed\ngzip -1 f{n} | n = 2 | [3e+09]\nxz f{n} | n = 2 | [] median 4e+09",
	},
	{"a command twice", "", fileTexts{"in": `{"results":[{"command":"a","times":[1]},{"command":"a","times":[2]}]}`}, "a | all samples | [1e+09]\na #2 | all samples | [2e+09]"},
	{"gbench", "size = 'n'", fileTexts{"in": gbenchFile}, "a | n = 8 | [] median 2000\nb | n = 8 | [] failed\nc_mean | n = 8 | [7]"},
	{"pytest", "candidate = 'fn'\nsize = 'n'", fileTexts{"in": pytestFile}, "quick | n = 5 | [5e+08]"},
	{
		"criterion's folder", "file = 'c'\ncandidate = 'function'\nsize = 'value'",
		fileTexts{"c/g/f/8/new/sample.json": sampleFile, "c/g/f/8/base/sample.json": "{", "c/g/f/8/new/benchmark.json": `{"group_id":"g","function_id":"f","value_str":"8","full_id":"g/f/8"}`},
		"f | n = 8 | [5 10] forks [0 0]",
	},
	{
		"criterion's baselines", "file = '**/*.json'", fileTexts{"f/new/sample.json": sampleFile, "f/base/sample.json": sampleFile, "f/new/estimates.json": "{}"},
		"f (base) | all samples | [5 10] forks [0 0]\nf (new) | all samples | [5 10] forks [0 0]",
	},
	{"a parameter as an axis", "axes = ['t']", fileTexts{"in": "BenchmarkA/t=1 1 1 ns/op\nBenchmarkA/t=4 1 2 ns/op\n"}, "BenchmarkA | t = 1 | [1]\nBenchmarkA | t = 4 | [2]"},
	{"a column as an axis", "axes = ['v']", fileTexts{"in": "candidate,V,time_ns\na,1.1,1\na,1.10,2\n"}, "a | v = 1.1 | [1]\na | v = 1.10 | [2]"},
	{"rounds", "", fileTexts{"in": "candidate,round,time_us,status\na,1,2,\na,2,3,OK\nb,1,,timeout\n"}, "a | all samples | [2000 3000] rounds [1 2]\nb | all samples | [] timeout"},
	{"throughput", "candidate = 'server'\ntime = 'req per s'", fileTexts{"in": "server,req per s\na,1000\nb,2000\n"}, "a | all samples | [1e+06]\nb | all samples | [500000]"},
	{"a stated decimal mark", "decimal = '.'", fileTexts{"in": "candidate;time_ns\na;1,234\n"}, "a | all samples | [1234]"},
	{"scores", "", fileTexts{"in": "Function;Optimizer;Score\nf;a;-0,5\nf;a;1\nf;b;2\n"}, "{f a 0 -0.5}\n{f a 1 1}\n{f b 0 2}"},
}

func TestReadings(t *testing.T) {
	for _, c := range readings {
		t.Run(c.name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, brief(imported(t, c.body, c.files))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func asUTF16(text string) string {
	data := []byte{0xff, 0xfe}
	for _, u := range utf16.Encode([]rune(text)) {
		data = append(data, byte(u), byte(u>>8))
	}
	return string(data)
}

var spreadsheets = []string{
	"candidate,size,time_ns\né,1000,1234\né,1000,2500.5\n",
	"\ufeffcandidate,size,time_ns\r\né,1000,1234\r\né,1000,2500.5",
	"candidate,size,time_ns\ré,1000,1234\ré,1000,2500.5\r",
	asUTF16("candidate\tsize\ttime_ns\r\né\t1000\t1234\r\né\t1000\t2500,5\r\n"),
	"sep=;\ncandidate;size;time_ns\né;1.000;1.234\né;1.000;2.500,5\n",
	"sep=:\ncandidate:size:time_ns\né:1.000:1.234\né:1.000:2.500,5\n",
	"Run of 3 May, \"cold\" cache,,\n,,\n Candidate , Size ,Time (ns),\n\né, \"1,000\",\"1,234\",\n,,,\né,1000,\"2,500.5\",\n",
	"```csv\ncandidate,size,time_ns\né,1000,1234\né,1000,2500.5\nTotal,,3734.5\n```\n",
	"time_ns;note;candidate;size\n1 234;a, b;é;1K\ntime_ns;note;candidate;size\n# again\n2\u00a0500,50;;é;1e3\n",
}

func TestCSVAsSpreadsheetsSaveIt(t *testing.T) {
	for _, text := range spreadsheets {
		if got := brief(imported(t, "", fileTexts{"in": text})); got != "é | n = 1,000 | [1234 2500.5]" {
			t.Errorf("%q gives %s", text, got)
		}
	}
}

var refusals = []struct{ body, text, want string }{
	{"", "", "in: it is empty"},
	{"", "Running\n{\n}", "in:1: there is text before the JSON on line 2"},
	{"", "hello\n", "in: this is neither"},
	{"", event("p", lineA) + `{"Action":"out`, "in:2: this is not a whole event of go test -json"},
	{"", event("p", "BenchmarkA-2 \t") + event("p", "1\t 1 ns/op\n") + event("p", "BenchmarkB-2 \t"), "in:3: "},
	{"", `{"Title":"t","HostEnvironmentInfo":{},"Benchmarks":[{"FullName":"a","Statistics":{"Mean":1}}]}`, "in:1: this is BenchmarkDotNet's JSON; export"},
	{"", "goos: linux\n,old.txt,,new.txt,,,\n,sec/op,CI,sec/op,CI,vs base,P\nA-8,1e-06,1%,2e-06,1%,+100.00%,p=0.000 n=10\n", "in:3: this is benchstat's CSV"},
	{"", "goos: linux\n    │ old.txt │\n    │ sec/op  │\nA-8   1.7µ ± 1%\n", "in:3: this is benchstat's table"},
	{"", "Benchmarking fib: Analyzing\nfib      time:   [26.0 µs 26.2 µs 26.5 µs]\n", "in:2: this is criterion's console text"},
	{"", hyperfineFile, `write axes = ["n"] to compare the commands, or candidate = "n"`},
	{"", "command,median,user,system,parameter_a,parameter_b\nx 1 p,1,0,0,1,p\nx 2 q,1,0,0,2,q\n", "hyperfine varied a and b, and nothing says which is the candidate"},
	{"", "PK\x03\x04", "in: this is not text"},
	{"format = 'jmh'", hyperfineFile, `in: this is hyperfine's JSON, not JMH's JSON; write format = "hyperfine"`},
	{"format = 'csv'", sorts, `write format = "go"`},
	{"format = 'go'", "candidate,time_ns\na,1\n", "in: it has no result lines"},
	{"", jmhFile[:len(jmhFile)-9], "in:2: column 122: the JSON ends too soon"},
	{"", "{\"results\":\n[{\"times\":7}]}", "in:2: column 11: the value Results.Times is a JSON number where a list belongs"},
	{"", `{"results":[{"command":"a","times":[1,null]}]}`, `in: sample 2 of "a" is not a time`},
	{"", `{"iters":[1],"times":[1,2]}`, `2 "times" and 1 "iters"`},
	{"", sorts[:len(sorts)-2], "in:5: the file ends within a benchmark result"},
	{"", sorts + "BenchmarkX-8 \thello\n", "in:6: this is not a whole benchmark result"},
	{"", "title\ncandidate,time\na,1\n", `in:2: the column time_ns is missing from the header "candidate,time"`},
	{"", "function,score\na,1\n", "in:1: the column optimizer is missing"},
	{"", "candidate,time_ns\n", "in:1: there are no rows"},
	{"", "candidate,time_ns\na,1\nb", `in:3: the row ends before the column "time_ns"`},
	{"", "candidate,time_ns\na,1,5\n", "in:2: the row has 3 cells and the header 2"},
	{"", "candidate,time_ns\n\"a,1\nb,2\n", "in:2: a quote is misplaced"},
	{"", "candidate,time_ns\na,\n", "in:2: time_ns is empty"},
	{"", "candidate,time_ns\na,NaN\n", `in:2: time_ns: "NaN" is not a number`},
	{"", "candidate,time_ns\na,-1\n", `in:2: sample 1 of "a" is not a time`},
	{"", "candidate,time_ns\n\xe9,1\n", "in:2: \"\\xe9\" is not UTF-8"},
	{"", "candidate;time_ns\na;7\na;1,234\n", `in:3: "1,234" could be 1.234 or 1234; say which mark the decimals have with decimal = ","`},
	{"", "candidate;time_ns\na;1,5\na;1.5\n", `in:3: time_ns: "1.5" does not have the decimal mark ","`},
	{"", "candidate,time_ns,round\na,1,1\na,1,\n", "in:3: some samples have a round"},
	{"", "function,optimizer,score,seed\nf,a,1,1\nf,a,2,1\n", "in:3: a second score"},
	{"pattern = 'zzz'", sorts, "s.md:3: pattern matches none of the names"},
	{"pattern = '(?P<sise>.)'", sorts, `s.md:3: pattern has the unknown group "sise"; did you mean "size"?`},
	{"size = 'n'", sorts, "has algo, size, in"},
	{"size = 'algo'", sorts, `gives the size "a"`},
	{"file = 'gone*'", "", `s.md:2: no file matches "gone*"`},
	{"file = '$ASSAY_WORK/x'", "", "s.md:2: no source block has file=x"},
	{"axes = ['size']", sorts, `s.md:3: "size" cannot be a further axis`},
	{"axes = ['t']", "candidate,time_ns\na,1\n", "the column t is missing"},
	{"[[metric]]\nname = 'hit'", "candidate,time_ns,hits\na,1,2\n", `no figure "hit"; did you mean "hits"?`},
	{"[[metric]]\nname = 'allocs'", sorts, "allocs is built in"},
	{"[[metric]]\nname = 'x'\nbetter = 'more'", sorts, "higher"},
	{"file = 3", "", "s.md:2: file: write a path"},
}

func TestRefusals(t *testing.T) {
	for _, c := range refusals {
		if _, err := runImport(t, t.TempDir(), c.body, fileTexts{"in": c.text}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %s", c.text, err, c.want)
		}
	}
}

func TestCaveats(t *testing.T) {
	for _, c := range []struct {
		body  string
		files fileTexts
		want  string
	}{
		{"", fileTexts{"in": "candidate,time_ns\nQuick,1\nquick,2\n"}, "differ only in letter case"},
		{"", fileTexts{"in": "candidate,time_ns,hits\na,1,2\na,1,many\n"}, `"hits" was left out: "many" is not a number`},
		{"", fileTexts{"in": "Unit x assume=exact\nBenchmarkA 1 1 ns/op 1 x\nBenchmarkA 1 1 ns/op 2 x\n"}, "its values differ"},
		{"", fileTexts{"in": gbenchFile}, "1 of 3 imported series have only a summary"},
		{"", fileTexts{"in": sorts}, "different values of size are compared as candidates"},
		{"pattern = 'rev'", fileTexts{"in": sorts}, "2 of 4 imported series did not match"},
		{"file = { a = 'a', b = 'b' }", fileTexts{"a": "cpu: x\nBenchmarkA 1 1 ns/op", "b": "cpu: y\nBenchmarkA 1 1 ns/op"}, "different machines (x and y)"},
		{"file = { a = 'a', b = 'b' }", fileTexts{"a": "BenchmarkA-2 1 1 ns/op", "b": "BenchmarkA-8 1 1 ns/op"}, "GOMAXPROCS"},
	} {
		if got := strings.Join(imported(t, c.body, c.files).Caveats, " "); !strings.Contains(got, c.want) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestOnlyTheTextIsInTheKey(t *testing.T) {
	dir := t.TempDir()
	for _, c := range []struct {
		name, text string
		cached     bool
	}{
		{"a.txt", sorts, false},
		{"a.txt", asUTF16(strings.ReplaceAll(sorts, "\n", "\r\n")), true},
		{"a.txt", sorts + sorts, false},
		{"b.txt", sorts, false},
		{"s.report.txt", "", true},
	} {
		if r, err := runImport(t, dir, "file = '*.txt'", fileTexts{c.name: c.text}); err != nil || r.Cached != c.cached {
			t.Fatalf("after writing %s: error %v, want cached %v", c.name, err, c.cached)
		}
	}
}

// FuzzRead holds every reader to an error or to series that can be stored.
func FuzzRead(f *testing.F) {
	formats := []string{"", "go", "csv", "hyperfine", "gbench", "jmh", "pytest", "criterion", "vitest"}
	seeds := slices.Clone(spreadsheets)
	for _, c := range readings {
		seeds = slices.AppendSeq(seeds, maps.Values(c.files))
	}
	for _, c := range refusals {
		seeds = append(seeds, c.text)
	}
	for _, text := range seeds {
		f.Add(text[:min(len(text), 2000)], uint8(0), "")
		f.Add(text[:min(len(text), 2000)], uint8(0), "n")
	}
	f.Fuzz(func(t *testing.T, text string, format uint8, size string) {
		s := &settings{Format: formats[int(format)%len(formats)], Size: size}
		h, err := gather(s, []source{{File: datafile.OfText("in", text)}})
		if err != nil {
			return
		}
		out, err := h.output()
		if err != nil {
			return
		}
		stored, _ := json.Marshal(out)
		var back *output
		if err := json.Unmarshal(stored, &back); err != nil || !cmp.Equal(out, back) {
			t.Fatal("a cached run would differ:", err, cmp.Diff(out, back))
		}
		for _, s := range out.Series {
			if s.Status == result.OK && s.Median == nil || len(s.Rounds) > 0 && len(s.Rounds) != len(s.Samples) || s.Candidate == "" {
				t.Fatalf("unsound series %+v", s)
			}
		}
		if _, err := show(nil, s, out); err != nil || len(rows(out).Cells) == 0 {
			t.Fatal("nothing to show:", err)
		}
	})
}
