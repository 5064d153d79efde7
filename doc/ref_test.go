package doc

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

const stageA = "´´´toml stage=a\n´´´\n"

func TestRefsInProse(t *testing.T) {
	s := mustParse(t, stageA+`{{a.one}} ´{{ no }}´ ´´ ´ {{ no }} ´´ \{{ no }} <!-- {{ no }} --> ´ \\{{ a.b[0].1["odd key"] | round( 2 ) }}

    {{ no }}

> wrapped {{ a.two
> | ms }}

| ´ | {{ a.x | time }} |
|---|---|
| {{ a.y \| time }} | ´ |

<!-- {{ no }} -->

<summary>{{ @a }}</summary>

## {{ @a.chart }}
`)
	var got []string
	for _, r := range s.Refs {
		text := s.Text[r.Start:r.End]
		wantEqual(t, text[:2]+text[len(text)-2:], "{{}}")
		wantEqual(t, r.Exhibit, strings.Contains(text, "@"))
		got = append(got, r.prefix(len(r.Path))+"|"+r.Filter)
	}
	wantEqual(t, got, []string{"a.one|", `a.b[0][1]["odd key"]|round(2)`, "a.two|ms", "a.x|time", "a.y|time", "a|", "a.chart|"})
}

func TestRefFaults(t *testing.T) {
	for text, want := range map[string]string{
		"{{ b.x }}": "names no stage…write one of a", "{{ @b }}": "names no stage", "{{ a.x | tme }}": `did you mean "time"?`,
		"{{ a.x | }}": "unknown filter", "{{ a.x | round(99) }}": "0 to 15", "{{ a.x }": "not closed", "{{ .Name }}": `\{{`,
		"{{ a.x[ }}": "cannot read", "{{}}": "cannot read", "{{ @a | ms }}": "no filter", "# Use {{ a.x }}": "title",
	} {
		_, faults := parse(stageA + text)
		wantFaults(t, faults, "s.md:3: …"+want)
	}
}

type timing struct {
	Median float64 `json:"median_ns"`
}

type output struct {
	Winner *string  `json:"winner"`
	Notes  []string `json:"notes"`
	Series []struct {
		*timing
		Name string `json:"name,omitempty"`
	} `json:"series"`
	Ranks  map[string]float64 `json:"ranks"`
	Raw    json.RawMessage    `json:"raw"`
	Best   *timing            `json:"best"`
	Hidden int                `json:"-"`
}

const outputJSON = ` {"winner": null, "notes": ["a<", "b"], "series": [{"median_ns": 1250000, "name": "x"}, {"median_ns": 12.5}],
	"ranks": {"gzip -1": 0.0314}, "raw": {"ok": true, "big": 9007199254740993, "none": [], "tiny": -0.001, "list": [1024, null]}, "best": null}`

func refTo(t *testing.T, inner string) Ref {
	t.Helper()
	return mustParse(t, stageA+"{{ a."+inner+" }}").Refs[0]
}

func TestResolve(t *testing.T) {
	const median = "series[0].median_ns"
	for inner, want := range map[string]string{
		"winner": "none", "best.median_ns | time": "none", "notes": "a<, b", "series.0.name": "x", "series[-1].median_ns | round": "13",
		median: "1250000", median + "|time": "1.25 ms", median + "|ns": "1,250,000 ns", median + "|us": "1,250 µs", median + "|ms": "1.25 ms",
		median + "|s": "0.00125 s", median + "|bytes": "1.2MB", median + "|KB": "1,221KB", median + "|mb": "1.19MB", median + "|count": "1,250,000",
		"series[1].median_ns|ms": "0.0000125 ms", "series[1].median_ns|ratio": "12.5×", `ranks["gzip -1"] | percent`: "3.14%",
		"raw.ok": "true", "raw.big": "9007199254740993", "raw.none": "none", "raw.tiny|round(2)": "0.00", "raw.list|bytes": "1KB, none",
	} {
		r := refTo(t, inner)
		if err := r.Check(reflect.TypeFor[*output]()); err != nil {
			t.Error(err)
		}
		if got, err := r.Resolve([]byte(outputJSON)); err != nil || got != want {
			t.Errorf("%s = %q, %v; want %q", inner, got, err, want)
		}
	}
}

func TestWrongPaths(t *testing.T) {
	for _, c := range []struct {
		inner, want string
		early       bool // Check finds it
	}{
		{"winer", `did you mean "winner"?`, true}, {"Hidden", "notes, ", true}, {"series[0].x", "median_ns", true},
		{"series.name", "a.series[0]", true}, {"series", "is a list", true}, {"series[0]", "add a field", true},
		{"ranks", "is a table", true}, {"notes[0].x", "single value", true}, {"notes | ms", "needs a number", true},
		{"series[2].name", "length is 2", false}, {"ranks.zstd", "gzip -1", false}, {"raw.ok | ms", "needs a number", false},
	} {
		r := refTo(t, c.inner)
		if err := r.Check(reflect.TypeFor[output]()); (err != nil) != c.early || c.early && !strings.Contains(err.Error(), c.want) {
			t.Errorf("Check(%s): %v", c.inner, err)
		}
		if _, err := r.Resolve([]byte(outputJSON)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("Resolve(%s): %v; want %q", c.inner, err, c.want)
		}
	}
}
