package export

import (
	"encoding/csv"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
)

var awkward = []string{"=1+1", "'=quoted", "@SUM(A1)", "-2+3", "gzip -9", "a/b=c%20", `say "hi", twice`, "two\nlines;\t日本語\u2003x", "# --- FAIL: BenchmarkX"}

func samples(column string) string {
	var text strings.Builder
	w := csv.NewWriter(&text)
	_ = w.Write([]string{"candidate", "size", "distribution", column, "time_ns", "status"})
	for _, name := range awkward {
		for round, ns := range []string{"12766912345678", "0.1234567890123456", "1.234"} {
			_ = w.Write([]string{result.Guard(name), "1000", "x-8", fmt.Sprint(round), ns, "ok"})
		}
	}
	_ = w.Write([]string{"broken", "1000", "x-8", "", "", "failed"})
	_ = w.Write([]string{"median", "1000", "x-8", "", "5", "summary"})
	w.Flush()
	return text.String()
}

// pass imports a text and exports it.
func pass(t *testing.T, text, format string) (*result.Timings, string) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "in"), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	study, _ := doc.Parse(filepath.Join(dir, "s.md"), []byte("```toml stage=import\nfile = 'in'\n```\n"), nil)
	plan, _ := exec.NewPlan(study, stages.Kinds())
	results, err := exec.Run(t.Context(), plan, exec.Options{Cache: cache.At(filepath.Join(dir, ".assay"))})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	f, _ := Named(format)
	if err := f.Write(&out, results[0]); err != nil {
		t.Fatal(err)
	}
	timings, _ := exec.Decode[result.Timings](results[0])
	return timings, out.String()
}

func records(t *testing.T, text string) [][]string {
	t.Helper()
	r := csv.NewReader(strings.NewReader(text))
	r.FieldsPerRecord = -1
	rows, err := r.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestCSVIsInertAndComesBack(t *testing.T) {
	for _, column := range []string{"round", "fork", "note"} {
		first, text := pass(t, samples(column), "csv")
		second, _ := pass(t, text, "csv")
		if diff := cmp.Diff(first, second) + cmp.Diff(awkward, second.Names[:len(awkward)]); diff != "" {
			t.Errorf("with %s: %s", column, diff)
		}
		for _, row := range records(t, text) {
			if strings.IndexAny(row[0], "=+-@") == 0 {
				t.Errorf("a spreadsheet would run %q", row[0])
			}
		}
		if !strings.Contains(text, ",12766912345678,") || !strings.Contains(text, ",0.1234567890123456,") {
			t.Errorf("digits are lost in\n%s", text)
		}
	}
}

func TestGoFormatComesBack(t *testing.T) {
	first, text := pass(t, samples("note"), "go")
	second, _ := pass(t, text, "go")
	sampledOrFailed := first.Series[:len(first.Series)-1]
	if diff := cmp.Diff(sampledOrFailed, second.Series, cmpopts.IgnoreFields(result.Failure{}, "Message")); diff != "" {
		t.Error(diff)
	}
}

func TestBenchstatReadsGoFormat(t *testing.T) {
	_, text := pass(t, samples("round"), "go")
	// The module that supplies benchfmt has the command too.
	cmd := osexec.CommandContext(t.Context(), "go", "run", "golang.org/x/perf/cmd/benchstat", "-format=csv", "-row=/candidate,/size", "-")
	var stderr strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(text), &stderr
	out, err := cmd.Output()
	if err != nil || strings.Contains(stderr.String(), "-:") {
		t.Fatal(err, stderr.String())
	}
	medians := map[string]string{}
	for _, row := range records(t, string(out)) {
		medians[row[0]] = row[min(1, len(row)-1)]
	}
	for _, name := range awkward {
		if got := medians[escape(name)+" 1000"]; !strings.HasPrefix(got, "1.234") {
			t.Errorf("%q has the median %q in\n%s", name, got, out)
		}
	}
}

func TestMetricsAndAxesComeBack(t *testing.T) {
	for _, column := range []string{"round", "fork", "seed"} {
		text := "candidate,size," + column + ",time_ns,cpu_time_ns,allocs,hits,wait,binary,guess,peak_heap_bytes,threads,mode,legend\n"
		for i := range 24 {
			text += fmt.Sprintf("%c,8,%d,%d,%d,%d,0.%d,%d,7,%d,64,%d,a b/c,threads:axis mode:axis hits:higher:%%25 wait:lower:ms binary::KB:exact\n",
				'a'+i/12, i/2%3, 100+i*i, 90+i, i/12, 1+i/2, i, i, 1+i/6%2)
		}
		for _, format := range []string{"csv", "go"} {
			first, exported := pass(t, text, format)
			second, _ := pass(t, exported, format)
			if diff := cmp.Diff(first, second); diff != "" {
				t.Errorf("%s with %s: %s", format, column, diff)
			}
			if s := second.Series[0]; len(second.Series) != 4 || s.Axes != `{"mode":"a b/c","threads":1}` || s.Metrics["wait"] != 2.5e6 || *s.PeakHeap != 64 {
				t.Errorf("%s with %s: got %+v", format, column, s)
			}
		}
	}
}
