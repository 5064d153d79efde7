package imports

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func pytestRun(stats string) string { return `{"benchmarks":[{"name":"f","stats":{` + stats + `}}]}` }

func vitestRun(benchmarks string) string {
	return `{"files":[{"filepath":"/a.js","groups":[{"fullName":"a.js > sort","benchmarks":[` + benchmarks + `]}]}]}`
}

func gbenchRun(rows string) string { return `{"context":{},"benchmarks":[` + rows + `]}` }

const lineA = "BenchmarkA-2 \t 10\t 1 ns/op\n"

func event(pkg, output string) string {
	return fmt.Sprintf(`{"Action":"output","Package":%q,"Output":%q}`+"\n", pkg, output)
}

func TestRunsAndNames(t *testing.T) {
	const all = "file = '*.json'"
	for _, c := range []struct {
		name, body   string
		files        fileTexts
		want, caveat string
	}{
		{"one run", "", fileTexts{"in": pytestRun(`"data":[1,2]`)}, "f | all samples | [1e+09 2e+09] forks [0 0]", "each run counts as one value"},
		{
			"runs with samples and without", all, fileTexts{"1.json": pytestRun(`"mean":4,"median":3`), "2.json": pytestRun(`"data":[1,2]`)},
			"f | all samples | [1e+09 2e+09 4e+09] forks [1 1 0]", "whether a test passed",
		},
		{
			"one run saved twice", all, fileTexts{"1.json": pytestRun(`"data":[1,2]`), "2.json": pytestRun(`"data":[1,2]`)},
			"f | all samples | [1e+09 2e+09] forks [0 0]", "counted once",
		},
		{
			"beside a run of hyperfine", all, fileTexts{"1.json": pytestRun(`"data":[1,2]`), "2.json": `{"results":[{"command":"c","times":[3,4]}]}`},
			"f | all samples | [1e+09 2e+09] forks [0 0]\nc | all samples | [3e+09 4e+09] forks [0 0]", "",
		},
		{
			"copies of criterion's folder", "file = 'c'", fileTexts{"c/1/f/new/sample.json": sampleFile, "c/2/f/new/sample.json": `{"iters":[1],"times":[7]}`},
			"f | all samples | [5 10 7] forks [0 0 1]", "",
		},
		{
			"vitest", "candidate = 'name'",
			fileTexts{"in": vitestRun(`{"name":"a","samples":[],"mean":0.002,"median":0.001},{"name":"old","mean":0.003},{"name":"throws","rank":1,"rme":0,"samples":[]}`)},
			"a | all samples | [] median 1000\nold | all samples | [] median 3000\nthrows | all samples | [] failed", "only a summary",
		},
		{
			"vitest twice, with one name twice", all,
			fileTexts{"1.json": vitestRun(`{"name":"a","mean":0.002,"median":0.001},{"name":"a","mean":0.005}`), "2.json": vitestRun(`{"name":"a","mean":0.003}`)},
			"a.js > sort > a (#1) | all samples | [2000 3000] forks [0 1]\na.js > sort > a (#2) | all samples | [] median 5000", "",
		},
		{
			"families of one name, shifted and shuffled", all, fileTexts{
				"1.json": gbenchRun(`{"name":"a","family_index":0,"real_time":1},{"name":"a","family_index":0,"real_time":2},{"name":"a","family_index":1,"real_time":8}`),
				"2.json": gbenchRun(`{"name":"a","family_index":5,"real_time":9},{"name":"a","family_index":1,"real_time":3}`),
			},
			"a (#1) | all samples | [1 2 3] forks [0 0 1]\na (#2) | all samples | [8 9] forks [0 1]", "each run counts",
		},
		{
			"aggregates of two runs", all, fileTexts{
				"1.json": gbenchRun(`{"name":"a_mean","real_time":2},{"name":"a_median","real_time":1}`), "2.json": gbenchRun(`{"name":"a_mean","real_time":3}`),
			},
			"a | all samples | [2 3] forks [0 1]", "",
		},
		{
			"runs with equal means", all, fileTexts{"1.json": pytestRun(`"mean":2,"data":[1,3]`), "2.json": pytestRun(`"mean":2,"data":[2,2]`)},
			"f | all samples | [1e+09 3e+09 2e+09 2e+09] forks [0 0 1 1]", "",
		},
		{
			"each process of go test", "", fileTexts{"in": "goos: linux\n" + lineA + lineA + "PASS \n" + lineA + "ok  \tp\t1s\n" + lineA + "goos: linux\n" + lineA},
			"BenchmarkA | all samples | [1 1 1 1 1] forks [0 0 1 2 3]", "",
		},
		{"a copy of Go's output", "file = '*.txt'", fileTexts{"a.txt": lineA + lineA, "b.txt": lineA + lineA}, "BenchmarkA | all samples | [1 1] forks [0 0]", "b.txt has the very same text"},
		{"no iterations", "", fileTexts{"in": "BenchmarkA-2 \t 0\t 5 ns/op\nBenchmarkB-2 \t 0\t 0 ns/op\n"}, "BenchmarkA | all samples | [5]", "no ns/op"},
		{
			"one processor, and names that end in a number", "file = { old = 'o', new = 'n' }",
			fileTexts{"o": "BenchmarkA/k-64 1 1 ns/op\nBenchmarkB 1 2 ns/op\n", "n": "BenchmarkA/k-64-8 1 3 ns/op\nBenchmarkB-8 1 4 ns/op\n"},
			"old | BenchmarkA/k-64 | [1]\nnew | BenchmarkA/k-64 | [3]\nold | BenchmarkB | [2]\nnew | BenchmarkB | [4]", "GOMAXPROCS",
		},
		{
			"a name that ends as the suffix does", "file = { old = 'o', new = 'n' }",
			fileTexts{"o": "BenchmarkA-8 1 1 ns/op\nBenchmarkA-8-8 1 2 ns/op\n", "n": "BenchmarkA-4 1 3 ns/op\nBenchmarkA-8-4 1 4 ns/op\n"},
			"old | BenchmarkA | [1]\nnew | BenchmarkA | [3]\nold | BenchmarkA-8 | [2]\nnew | BenchmarkA-8 | [4]", "GOMAXPROCS",
		},
		{
			"go test -json, with two packages at once", "format = 'go'",
			fileTexts{"in": "go: downloading x\n" + event("p", "pkg: p\n") + event("q", "pkg: q\n") + event("p", "BenchmarkA-2 \t") +
				event("q", lineA) + event("q", "--- FAIL: BenchmarkB\n") + event("p", " 10\t 7 ns/op\n")},
			"BenchmarkA (p) | all samples | [7]\nBenchmarkA (q) | all samples | [1]\nBenchmarkB | all samples | [] failed", "",
		},
		{"a skip", "", fileTexts{"in": gbenchRun(`{"name":"a","skipped":true,"real_time":0}`)}, "a | all samples | [] failed", ""},
		{
			"scores under other headers", "optimizer = 'classifier'\nfunction = 'Data set'\nscore = 'accuracy'",
			fileTexts{"in": "Results\nClassifier;data set;Accuracy;candidate;score\nsvm;iris;0,9;x;1\nknn;iris;0,8;x;2\n"}, "{iris svm 0 0.9}\n{iris knn 0 0.8}", "",
		},
	} {
		out := imported(t, c.body, c.files)
		if diff := cmp.Diff(c.want, brief(out)); diff != "" || !strings.Contains(strings.Join(out.Caveats, " "), c.caveat) {
			t.Errorf("%s: %s\ncaveats %q, want %q", c.name, diff, out.Caveats, c.caveat)
		}
	}
}

func TestACounterMayHaveAnyName(t *testing.T) {
	for _, name := range []string{"Skipped", "skipped", "error_occurred", "Name", "name", "Real_Time", "real_time", "threads", "time_unit", "Stats"} {
		out := imported(t, "", fileTexts{"in": gbenchRun(`{"name":"a","threads":1,"real_time":2,"time_unit":"us","` + name + `":3}`)})
		if brief(out) != "a | all samples | [2000]" || len(out.Metrics) != 1 || out.Series[0].Readings[out.Metrics[0].Name].Values[0] != 3 {
			t.Errorf("%s: %s, %v", name, brief(out), out.Series[0].Readings)
		}
	}
}

func TestPytestIDs(t *testing.T) {
	const f, g = `"UNSERIALIZABLE[<function f at 0x1>]"`, `"UNSERIALIZABLE[<function g at 0x2>]"`
	const x, y = `"UNSERIALIZABLE[<X object at 0x1>]"`, `"UNSERIALIZABLE[<Y object at 0x2>]"`
	for _, test := range [][][3]string{ // the id, the params, the parts
		{{"quick-one-merge-sort--1", `"fn":` + f + `,"algo":"merge-sort","n":-1`, "fn=quick-one/algo=merge-sort/n=-1"}},
		{{"None-True-1e-07-a-b-data0", `"k":null,"b":true,"e":1e-07,"fn":` + x + `,"data":{"value":1}`, "k=None/b=true/e=1e-07/fn=a-b/data=data0"}},
		{{"a[b]-f", `"k":"a[b]","fn":` + f, "k=a[b]/fn=f"}},
		{{"my-own", `"fn":` + f + `,"n":1`, "fn=f/n=1"}, {"other", `"fn":` + x + `,"n":1`, "fn=other/n=1"}},
		{{"a-small", `"fn":` + x + `,"n":1`, "fn=a/n=1"}, {"b-small", `"fn":` + y + `,"n":1`, "fn=b/n=1"}, {"c-d-small", `"fn":` + g + `,"n":1`, "fn=g/n=1"}},
	} {
		var results []pytestResult
		for _, c := range test {
			results = append(results, pytestResult{Name: fmt.Sprintf("t[%s]", c[0]), Param: c[0], Params: []byte("{" + c[1] + "}")})
		}
		for i, r := range results {
			if got := joinParts(r.split(sharedIDs(results))); got != "t/"+test[i][2] {
				t.Errorf("%s gives %s, want %s", r.Param, got, test[i][2])
			}
		}
	}
}

func TestScoreKeysRefuse(t *testing.T) {
	for _, c := range []struct{ body, text, want string }{
		{"score = 'acc'", "function,optimizer,score\nf,a,1\n", "in:1: the column acc is missing"},
		{"score = 'acc'", sorts, "in: it has timings"},
		{"score = 'acc'\nsize = 'n'", "", "s.md:4: size is for timings"},
		{"score = 'Function'", "", "function and score are both the column"},
		{"", "classifier,dataset,accuracy\na,f,1\n", "for scores, name the optimizer, function and score"},
	} {
		if _, err := runImport(t, t.TempDir(), c.body, fileTexts{"in": c.text}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.body, err, c.want)
		}
	}
}
