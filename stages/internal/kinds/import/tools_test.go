package imports

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/say"
)

// The texts follow what go test 1.26 and hyperfine 1.15 wrote, and the source of JMH's writers.

func TestGoOutputThatIsNotOnlyResults(t *testing.T) {
	const (
		head   = "goos: linux\npkg: m\nBenchmarkA-2   \t      10\t         1.00 ns/op\n"
		trace  = "panic: boom\n\ngoroutine 7 [running]:\nm.BenchmarkB(0x1?)\n\t/m/a_test.go:4 +0x25\ntesting.(*B).runN(0x1, 0x1)\n"
		end    = "exit status 2\nFAIL\tm\t0.028s\n"
		b, two = "BenchmarkB-2   \t", "      10\t         2.00 ns/op\n"
		failed = "\nBenchmarkB | all samples | [] failed"
		read   = "\nBenchmarkB | all samples | [2]"
	)
	for _, c := range []struct{ name, text, want, caveat string }{
		{"a panic after the name", b + trace + end, failed, "cut short"},
		{"a panic before the name", trace + end, failed, "cut short"},
		{"a panic with no go test around it", b + trace, failed, "cut short"},
		{"a panic in the second count", b + two + b + "       0\t               NaN ns/op\n" + trace + end, failed, "cut short"},
		{"a panic under -v", "BenchmarkB\n" + b + two + trace + end, failed, "cut short"},
		{"a panic in a part", "BenchmarkB\nBenchmarkB/x\n" + trace + end, "\nBenchmarkB/x | all samples | [] failed", "cut short"},
		{"a panic after a skip", "BenchmarkS-2 \t       0\t NaN ns/op\n" + trace + end, failed, "cut short"},
		{"log.Fatal", b + "2026/01/02 03:04:05 bye\n" + end, failed, "cut short"},
		{"an exit by no known benchmark", end, "", "cut short"},
		{"another package follows", trace + end + "goos: linux\npkg: n\n" + b + two + "PASS\n", "\nBenchmarkB (n) | all samples | [2]\nBenchmarkB (m) | all samples | [] failed", "cut short"},
		{"a failure is no cut", b + "hi\n--- FAIL: BenchmarkB-2\n    a_test.go:18: no\nFAIL\n" + end, failed, ""},
		{"lines before the figures", b + "hello 10\npanic: recovered\npkg: x\nBenchmarkB took long\nexit status 1\n" + two + "PASS\n", read, ""},
		{"text with no line end", "dots." + b + "dots." + two, read, ""},
		{"numbers", b + "5 6" + two, read, ""},
		{"a long line", b + strings.Repeat("x", 1e5) + "\n" + two, read, ""},
		{"b.Log", b + two + "--- BENCH: BenchmarkB-2\n    a_test.go:16: panic: no\n        BenchmarkZ 1 2 ns/op\n", read, ""},
		{"a late skip", b + "hi\n       0\t               NaN ns/op\nPASS\n", "", "no ns/op"},
		{"a name with no figures", b + "hi\nPASS\n", "", "could not be told"},
		{"figures with no name", two, "", "could not be told"},
	} {
		t.Run(c.name, func(t *testing.T) {
			out := imported(t, "", fileTexts{"in": head + c.text})
			if diff := cmp.Diff("BenchmarkA | all samples | [1]"+c.want, brief(out)); diff != "" {
				t.Error(diff)
			}
			if got := strings.Join(slices.DeleteFunc(out.Caveats[1:], func(c string) bool { return c == say.Words(reason.FewRuns) }), " "); !strings.Contains(got, c.caveat) || c.caveat == "" && got != "" {
				t.Errorf("caveats %q, want %q", got, c.caveat)
			}
		})
	}
	if got := imported(t, "", fileTexts{"in": head + trace + end}).Series[1].Failure.Message; got != "panic: boom" {
		t.Errorf("the failure says %q", got)
	}
}

func TestStemsAreTheTypedCommands(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"{a}", "{b}", "1", "0", " ", "10", "é"}
	for range 500 {
		typed := "x"
		for range 6 {
			typed += pieces[random.IntN(len(pieces))]
		}
		var commands []*command
		for _, a := range []string{"1", "9", ""} {
			for _, b := range []string{"10", "20"} {
				commands = append(commands, &command{text: strings.NewReplacer("{a}", a, "{b}", b).Replace(typed), params: []part{{"a", a}, {"b", b}}})
			}
		}
		if n := findStems(commands); n != 1 || commands[0].stem != typed || commands[5].stem != typed {
			t.Fatalf("%q gives %d stems, such as %q", typed, n, commands[0].stem)
		}
	}
}

func TestParametersAndSummariesOfTools(t *testing.T) {
	const (
		header    = "command,mean,stddev,median,user,system,min,max,parameter_lvl,parameter_n\n"
		one       = header + "gzip 1 10,9,0,1,0,0,0,9,1,10\ngzip 9 10,9,0,2,0,0,0,9,9,10\ngzip 1 20,9,0,3,0,0,0,9,1,20\ngzip 9 20,9,0,4,0,0,0,9,9,20\n"
		two       = header + "gzip 1 10,9,0,1,0,0,0,9,1,10\nxz -1 10,9,0,2,0,0,0,9,1,10\ngzip 9 20,9,0,3,0,0,0,9,9,20\nxz -1 20,9,0,4,0,0,0,9,9,20\n"
		jmhHeader = `"Benchmark","Mode","Threads","Samples","Score","Score Error (99.9%)","Unit","Param: n"` + "\r\n"
	)
	threads := func(name string, n int) string {
		return fmt.Sprintf(`{"benchmark":%q,"mode":"thrpt","threads":%d,"primaryMetric":{"scoreUnit":"ops/us","rawData":[[2]]}}`, name, n)
	}
	scaled := "[" + threads("f", 1) + "," + threads("f", 4) + "]"
	for _, c := range []struct{ name, body, text, want, caveat string }{
		{
			"commands over two lists", "", two,
			"gzip {lvl} {n} | lvl = 1, n = 10 | [] median 1e+09\nxz -1 {n} | lvl = 1, n = 10 | [] median 2e+09\n" +
				"gzip {lvl} {n} | lvl = 9, n = 20 | [] median 3e+09\nxz -1 {n} | lvl = 9, n = 20 | [] median 4e+09", "whether a command failed",
		},
		{
			"one list is the size", "size = 'n'\nformat = 'hyperfine'", two,
			"gzip {lvl} {n} | n = 10, lvl = 1 | [] median 1e+09\nxz -1 {n} | n = 10, lvl = 1 | [] median 2e+09\n" +
				"gzip {lvl} {n} | n = 20, lvl = 9 | [] median 3e+09\nxz -1 {n} | n = 20, lvl = 9 | [] median 4e+09", "",
		},
		{
			"the values of one command compete", "size = 'n'\nformat = 'csv'", one,
			"gzip {lvl} {n}/lvl=1 | n = 10 | [] median 1e+09\ngzip {lvl} {n}/lvl=9 | n = 10 | [] median 2e+09\n" +
				"gzip {lvl} {n}/lvl=1 | n = 20 | [] median 3e+09\ngzip {lvl} {n}/lvl=9 | n = 20 | [] median 4e+09", "",
		},
		{
			"a name that leaves a parameter out", "", header + "z1,9,0,1,0,0,0,9,1,10\nz1,9,0,2,0,0,0,9,1,20\n",
			"z1/n=10 | all samples | [] median 1e+09\nz1/n=20 | all samples | [] median 2e+09", "",
		},
		{
			"all compete", "pattern = '(?P<candidate>.+)'", one,
			"gzip 1 10 | all samples | [] median 1e+09\ngzip 9 10 | all samples | [] median 2e+09\n" +
				"gzip 1 20 | all samples | [] median 3e+09\ngzip 9 20 | all samples | [] median 4e+09", "",
		},
		{
			"hyperfine's csv from a spreadsheet", "size = 'n'", "Command,Median,User,System,Parameter n\na 1,1,0,0,1\na 2,2,0,0,2\nTotal,3,0,0,3\n",
			"a {n} | n = 1 | [] median 1e+09\na {n} | n = 2 | [] median 2e+09", "",
		},
		{
			"jmh's csv from a spreadsheet", "size = 'n'", "Benchmark,Mode,Threads,Score,Unit,Param n\nf,Avgt,1,1,ns/op,1\nf,avgt,1,2,ns/op,2\nTotal,,2,3,,3\n",
			"f | n = 1 | [] median 1\nf | n = 2 | [] median 2", "",
		},
		{"a log in JSON before Go's output", "", `{"msg":"start"}` + "\ngoos: linux\nBenchmarkA-2 \t 10\t 1.00 ns/op\n", "BenchmarkA | all samples | [1]", ""},
		{"scores with a name in two spellings", "", "function,optimizer,score\nIris,a,1\niris,b,2\n", "{Iris a 0 1}\n{iris b 0 2}", `"Iris" and "iris" differ only`},
		{"the second schema", "", "command,time_wall_clock_unit,time_wall_clock_mean,time_wall_clock_median\na,ms,9,8\n", "a | all samples | [] median 8e+06", ""},
		{"threads are an axis", "", scaled, "f | threads = 1 | [500]\nf | threads = 4 | [2000]", ""},
		{"threads compete", "candidate = 'threads'", scaled, "1 | all samples | [500]\n4 | all samples | [2000]", ""},
		{
			"each benchmark has its own threads", "", "[" + threads("f", 1) + "," + threads("g", 4) + "]",
			"f | all samples | [500]\ng | all samples | [2000]", "different numbers of threads",
		},
		{
			"jmh with no raw data", "", `[{"benchmark":"f","primaryMetric":{"score":9,"scorePercentiles":{"50.0":2},"scoreUnit":"ns/op","rawData":[]}}]`,
			"f | all samples | [] median 2", "",
		},
		{
			"jmh's csv", "", jmhHeader + `"f","thrpt",4,5,2.000000,NaN,"ops/us",10` + "\r\n" + `"f:·stack","thrpt",4,1,NaN,NaN,"---",10` + "\r\n" + `"g","avgt",4,5,3.500000,0.1,"us/op",` + "\r\n",
			"f/n=10 | all samples | [] median 2000\ng | all samples | [] median 3500", "a mean",
		},
		{"jmh's scsv in German", "size = 'n'", strings.ReplaceAll(jmhHeader, ",", ";") + `"f";"avgt";1;5;1,500000;NaN;"us/op";10`, "f | n = 10 | [] median 1500", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			out := imported(t, c.body, fileTexts{"in": c.text})
			if diff := cmp.Diff(c.want, brief(out)); diff != "" {
				t.Error(diff)
			}
			if got := strings.Join(out.Caveats, " "); !strings.Contains(got, c.caveat) {
				t.Errorf("caveats %q, want %q", got, c.caveat)
			}
		})
	}
	out := imported(t, "", fileTexts{"in": scaled})
	if got := fmt.Sprint(out.Series[1].Readings, out.Metrics); got != "map[throughput:{[2e+06] [0] false}] [{throughput ops/s higher false}]" {
		t.Error(got)
	}
	for text, want := range map[string]string{
		jmhHeader + `"f","avgt",1,5,1.0,NaN,"B",`:                                 `in:2: the unit "B" is not`,
		"Running ./b\nname,iterations,real_time,cpu_time,time_unit\nf,1,2,2,ns\n": "in:2: this is Google Benchmark's CSV",
		header + "a,1,1,x,1,1,1,1,1,1\n":                                          `in:2: median: "x" is not a number`,
		jmhHeader + `"f:gc","avgt",1,5,1.0,NaN,"ns/op",`:                          `in:2: "f:gc" does not follow`,
	} {
		if _, err := runImport(t, t.TempDir(), "", fileTexts{"in": text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
