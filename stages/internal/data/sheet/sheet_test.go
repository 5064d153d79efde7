package sheet

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/assay/assay/doc/saved"
	"github.com/assay/assay/stages/result"
)

func read(text string) (result.Rows, error) {
	if strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{") {
		return ReadJSON(Strict([]byte(text)))
	}
	return ReadCSV(saved.Reader(iotest.OneByteReader(strings.NewReader(text))), "")
}

var tables = []struct{ text, want string }{
	{"a,b\r\n1,x\r\n", `{["a" "b"] [["1" "x"]]}`},
	{"Sales, by year\n\na;b;c\n1,5;1.234;x, y\n2,25;NA;z\n", `{["a" "b" "c"] [["1.5" "1234" "x, y"] ["2.25" "" "z"]]}`},
	{"Title,,\n,,\nid,version,n\n007,1.2.3,\"1,234,567\"\n", `{["id" "version" "n"] [["007" "1.2.3" "1234567"]]}`},
	{",a\n0,-1e3\n", `{["column_1" "a"] [["0" "-1e3"]]}`},
	{"a,b,\n1,2,\n", `{["a" "b"] [["1" "2"]]}`},
	{"a\n1\n2\n", `{["a"] [["1"] ["2"]]}`},
	{"a,b,note\n1,2,\n3,4,\n", `{["a" "b" "note"] [["1" "2" ""] ["3" "4" ""]]}`},
	{"a;b\nx;1,234\n", `line 2: "1,234" could be 1.234 or 1234`},
	{"a,a\n1,2\n", `line 1: two columns are called "a"`},
	{`[{"b":1,"a":"NaN"},{"c":[1, 2],"b":NaN}]`, `{["b" "a" "c"] [["1" "NaN" ""] ["" "" "[1,2]"]]}`},
	{"{\"a\":1}\n{\"a\":12345678901234567890}\n", `{["a"] [["1"] ["12345678901234567890"]]}`},
	{`{"n":2,"data":[{"a":true}]}`, `{["a"] [["true"]]}`},
	{`[1,2]`, `{["value"] [["1"] ["2"]]}`},
	{"{\"a\":1}\n{\"a\":x}\n{}", "line 2: column 6: this is not valid JSON"},
	{"[{\"a\":1},\n{\"a\":1}", "line 2: column 7: the JSON ends too soon"},
}

func TestRead(t *testing.T) {
	for _, c := range tables {
		rows, err := read(c.text)
		got := fmt.Sprintf("{%q %q}", rows.Columns, rows.Cells)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%q:\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestFilter(t *testing.T) {
	rows := result.Rows{Columns: []string{"name", "time_ns"}, Cells: [][]string{{"a", "900"}, {"b c", "2000"}, {"d", ""}}}
	for condition, want := range map[string]string{
		"time_ns < 1us": "a", "Time (ns) >= 2e3": "b c", "time_ns != 900.0": "b c,d", "time_ns == ''": "d",
		`name = "b c"`: "b c", "name !~ ^[ab]": "d", "name > a": "b c,d",
	} {
		kept, err := Filter(rows, []string{condition})
		var names []string
		for _, row := range kept.Cells {
			names = append(names, row[0])
		}
		if got := strings.Join(names, ","); err != nil || got != want {
			t.Errorf("%s keeps %q (%v), want %q", condition, got, err, want)
		}
	}
	for _, condition := range []string{"time_ns < soon", "size > 1", "name", "name ~ ("} {
		if _, err := Filter(rows, []string{condition}); err == nil {
			t.Errorf("%s is accepted", condition)
		}
	}
}

func TestStatistics(t *testing.T) {
	for name, want := range map[string]float64{
		"count": 4, "sum": 15, "mean": 3.75, "median": 3, "min": 1, "max": 8, "q1": 1.75, "iqr": 3.25,
		"p95": 7.4, "sd": 3.095695936834452, "geomean": 2.8284271247461903,
	} {
		statistic, err := StatisticNamed(name)
		if err != nil {
			t.Fatal(err)
		}
		if got := statistic([]float64{8, 1, 4, 2}); !cmp.Equal(got, want, cmpopts.EquateApprox(1e-12, 0)) {
			t.Errorf("%s = %v, want %v", name, got, want)
		}
	}
}

func TestGuardedCellsComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell := rapid.StringOf(rapid.RuneFrom([]rune("'=+-@\t 1a."))).Draw(t, "cell")
		guarded := result.Guard(cell)
		if _, number := Number(guarded); !number && strings.IndexAny(guarded, "=+-@\t ") == 0 || result.Unguard(guarded) != cell {
			t.Fatalf("%q is guarded as %q", cell, guarded)
		}
	})
}

// FuzzRead holds the readers to an error or to a rectangle that can be stored.
func FuzzRead(f *testing.F) {
	for _, c := range tables {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rows, err := read(text)
		if err != nil {
			return
		}
		for _, row := range rows.Cells {
			if len(row) != len(rows.Columns) {
				t.Fatalf("row %q under %q", row, rows.Columns)
			}
		}
		Show(rows)
		if _, err := json.Marshal(Records(rows)); err != nil {
			t.Fatal(err)
		}
	})
}
