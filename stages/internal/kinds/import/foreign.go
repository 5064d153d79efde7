package imports

import (
	"bytes"
	"regexp"

	"github.com/assay/assay/stages/internal/data/sheet"
)

const rawGoResults = "; import the files that benchstat read, which are the output of go test -bench"

// foreignFormats are those that people have at hand and Assay does not read, each with its way out.
var foreignFormats = []struct{ sign, advice string }{
	{
		`"HostEnvironmentInfo"\s*:`,
		`this is BenchmarkDotNet's JSON; export its Measurements whose IterationStage is "Result" as CSV, ` +
			`with the columns candidate, fork (the LaunchIndex) and time_ns (Nanoseconds / Operations)`,
	},
	{`(?im)^"?"?[,;\t|] *"?sec/op"?[,;\t|] *"?CI\b|time/op \(ns/op\)`, "this is benchstat's CSV, which has only summaries" + rawGoResults},
	{`│ +sec/op +|(?m)^name +(?:old )?time/op`, "this is benchstat's table, which has only summaries" + rawGoResults},
	{
		`time:\s+\[(?:\x1b\[\d*m)*[\d.]+ \S?s\b`,
		`this is criterion's console text, which has only summaries; import the folder that cargo bench wrote, with file = "target/criterion"`,
	},
}

// nameForeign replaces the error of a text that could not be read, if its start shows a foreign format.
func nameForeign(head []byte, err error) error {
	for _, f := range foreignFormats {
		if at := regexp.MustCompile(f.sign).FindIndex(head); at != nil {
			return sheet.Errorf(1+bytes.Count(head[:at[0]], []byte("\n")), "%s", f.advice)
		}
	}
	return err
}
