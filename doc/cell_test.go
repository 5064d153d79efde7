package doc

import (
	"strings"
	"testing"

	"github.com/assay/assay/doc/unit"
)

func TestCell(t *testing.T) {
	study := mustParse(t, "´´´toml stage=a\n´´´\n´´´SQL stage=query id=b\nselect 1\n´´´\n"+
		"´´´py stage=run from=a, b id=fit output=CSV caption=\"2, in 'ms'\" inputs=x.csv,y/*.csv quiet with=3 timeout=5s\nx = {{ 1 }}\n´´´\n", "fit.count=7")
	query, fit := study.Stages[1], study.Stages[2]
	wantEqual(t, []string{query.Lang, query.Kind, query.Body}, []string{"sql", "query", "select 1\n"})
	wantEqual(t, []bool{study.Stages[0].IsCell(), query.IsCell()}, []bool{false, true})
	wantEqual(t, []string{fit.Lang, fit.ID, fit.From, fit.Caption, fit.Body}, []string{"python", "fit", "a", "2, in 'ms'", "x = {{ 1 }}\n"})
	wantEqual(t, fit.FromAll, []string{"a", "b"})
	wantEqual(t, fit.Line, 6)

	type settings struct {
		Output string   `toml:"output" oneof:"text,csv"`
		Inputs []string `toml:"inputs"`
		Quiet  bool     `toml:"quiet"`
		With   string   `toml:"with"`
		Count  int      `toml:"count"`
	}
	var got settings
	if ok, faults := fit.Decode(&got, []string{"timeout"}); !ok {
		t.Fatal(faults)
	}
	wantEqual(t, got, settings{"csv", []string{"x.csv", "y/*.csv"}, true, "3", 7})
	wantEqual(t, fit.Config.Timeout, unit.Duration(5e9))
}

func TestCellFaults(t *testing.T) {
	for info, want := range map[string]string{
		"sh stage=run a=1 a=2":     ":3: a= is given twice",
		"sh stage=run output=":     ":3: output has no value; write output=VALUE",
		"sh stage=run from=a,c":    `:3: from names no earlier stage: "c"`,
		`sh stage=run caption="no`: ":3: a quote",
		"sh stage=run a='`b`'":     ":3: Markdown allows no backtick",
		"{sql stage=query}":        "write sql stage=query",
		"tml stage=table":          "write toml stage=table",
	} {
		if _, faults := parse("´´´toml stage=a\n´´´\n´´´" + info + "\n´´´\n"); !strings.Contains(faults.Error(), want) {
			t.Errorf("%s: got %q, want %q", info, faults.Error(), want)
		}
	}
}
