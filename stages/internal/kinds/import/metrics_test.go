package imports

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestEveryFigureIsKept(t *testing.T) {
	for _, c := range []struct {
		name, body string
		files      fileTexts
		want       string
	}{
		{
			"go", "", fileTexts{"in": "Unit tests passed\nUnit hit-rate better=higher assume=exact\nBenchmarkA 1 5 ns/op 2.5 MB/s 0.9 hit-rate 7 p99 NaN x 16 B/op 0 allocs/op\n"},
			"map[MB_s:{[2.5] [0] false} alloc_bytes:{[16] [0] false} allocs:{[0] [0] false} hit_rate:{[0.9] [] true} reported_p99:{[7] [0] false}] " +
				"[{MB_s MB/s higher false} {hit_rate  higher false} {reported_p99  lower true}]",
		},
		{
			"the stage has the last word", "[[metric]]\nname = 'errors/s'\nbetter = 'lower'", fileTexts{"in": "BenchmarkA 1 5 ns/op 2 errors/s\n"},
			"map[errors_s:{[2] [0] false}] [{errors_s errors/s lower false}]",
		},
		{
			"a rate that is no throughput", "", fileTexts{"in": "BenchmarkA 1 5 ns/op 2 misses/s\n"},
			"map[misses_s:{[2] [0] false}] [{misses_s misses/s lower true}]",
		},
		{"hyperfine", "", fileTexts{"in": `{"results":[{"command":"a","times":[1],"user":0.5,"system":0.25,"memory_usage_byte":[9]}]}`}, "map[cpu_time:{[7.5e+08] [0] false}] []"},
		{
			"hyperfine's second schema", "",
			fileTexts{"in": `{"results":[{"command":"a","measurements":[{"time_wall_clock":{"value":1},"time_user":{"value":2,"unit":"second"},"time_system":{"value":1}}]}]}`},
			"map[cpu_time:{[3e+09] [0] false}] []",
		},
		{
			"gbench", "", fileTexts{"in": `{"benchmarks":[{"name":"a","iterations":9,"real_time":3,"cpu_time":2,"time_unit":"us","items_per_second":4,"x":NaN},{"name":"a_mean","real_time":3,"cpu_time":8}]}`},
			"map[cpu_time:{[2000] [0] false} items_per_second:{[4] [0] false}] [{items_per_second  higher false}]",
		},
		{
			"jmh", "", fileTexts{"in": `[{"benchmark":"f","primaryMetric":{"scoreUnit":"ns/op","rawData":[[1],[2]]},"secondaryMetrics":{` +
				`"·gc.alloc.rate":{"scoreUnit":"MB/sec","rawData":[[3],[4]]},"gc.alloc.rate.norm":{"scoreUnit":"B/op","score":8},"get":{"scoreUnit":"us/op","score":2}}}]`},
			"map[alloc_bytes:{[8] [] false} gc_alloc_rate:{[3 4] [0 1] false} gc_alloc_rate_norm:{[8] [] false} get:{[2000] [] false}] " +
				"[{gc_alloc_rate_norm B/op lower false} {get ns lower true} {gc_alloc_rate MB/sec lower false}]",
		},
		{"pytest", "", fileTexts{"in": `{"benchmarks":[{"name":"f","extra_info":{"rows":3,"v":"1"},"stats":{"data":[1]}}]}`}, "map[rows:{[3] [0] false}] [{rows  lower true}]"},
		{
			"criterion", "file = 'c'", fileTexts{"c/f/new/sample.json": sampleFile, "c/f/new/benchmark.json": `{"throughput":{"BytesDecimal":10}}`},
			"map[bytes_per_second:{[2e+09 1e+09] [0 0] false}] [{bytes_per_second  higher false}]",
		},
		{
			"csv", "", fileTexts{"in": "candidate;round;time_ns;CPU time (us);Req/s;host\na;1;5;1,500;7;x1\na;1;6;2,5;7;x1\na;2;5;NA;8;x2\n"},
			"map[cpu_time:{[1500 2500] [1 1] false} req_s:{[7 8] [1 2] false}] [{req_s  higher false}]",
		},
	} {
		out := imported(t, c.body, c.files)
		if diff := cmp.Diff(c.want, fmt.Sprint(out.Series[0].Readings, out.Metrics)); diff != "" {
			t.Errorf("%s: %s", c.name, diff)
		}
	}
}
