package doc

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
)

// numbered repeats format for 0 to n-1.
func numbered(format string, n int) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

func grid(sizes, distributions int) string {
	return configBlock("sizes = [" + numbered("%d,", sizes) + "]\ndistributions = [" + numbered("'d%d',", distributions) + "]")
}

func manyCases(n int) string {
	return "´´´toml stage=a\n" + numbered("[[candidate]]\nname = 'c%d'\nparams = { k = [1, 2] }\n", n) + "´´´\n"
}

func TestPastLimits(t *testing.T) {
	many := func(s string) string { return strings.Repeat(s, 200_000) }
	for name, c := range map[string][2]string{
		"size":     {strings.Repeat("a", MaxStudyBytes+1), "larger than 8MB"},
		"links":    {many("[a]("), ":1: brackets are nested more than 64"},
		"brackets": {"# " + many("["), ":1: brackets are nested"},
		"emphasis": {many("*a_ "), ":1: …more than 2000 Markdown marks"},
		"comments": {"a" + many("<!-- "), "Markdown marks"},
		"quotes":   {many(">"), ":1: lists and quotes are nested more than 64"},
		"lists":    {many("- ") + "x", "lists and quotes"},
		"arrays":   {configBlock("a = " + many("[")), ":2: TOML is nested more than 64"},
		"tables":   {configBlock("a = " + many("{a=")), "TOML is nested"},
		"dots":     {configBlock("[" + many("a.") + "a]"), "TOML is nested"},
		"key":      {configBlock(many("a") + " = 1"), "key is longer"},
		"stages":   {numbered("´´´toml stage=a id=s%d\n´´´\n", MaxStages+5), ":2001: …more than 1000 stages"},
		"cases":    {grid(1001, 1000), "1,001,000 cases"},
	} {
		t.Run(name, func(t *testing.T) {
			_, faults := parse(c[0])
			wantFaults(t, faults, c[1])
		})
	}
}

func TestWithinLimits(t *testing.T) {
	wantEqual(t, len(mustParse(t, grid(100_000, 10)).Config.Sizes), 100_000)
	wantEqual(t, len(mustParse(t, numbered("´´´toml stage=a id=s%d\n´´´\n", MaxStages)).Stages), MaxStages)
	wantEqual(t, len(mustParse(t, strings.Repeat(">", MaxNesting)+stageA[:len(stageA)-len("´´´\n")]+strings.Repeat(">", MaxNesting)+"´´´").Stages), 1)
	wantEqual(t, len(mustParse(t, stageA+"a|b\n-|-\n"+numbered("*%d* | {{ a.x }}\n", 5000)).Refs), 5000)
	mustParse(t, "´´´text\n"+strings.Repeat("> [a](", 10_000)+"\n´´´\n")
	mustParse(t, "a $$\n"+strings.Repeat("$$x\nx$$\n", 100_000))

	var into settings
	stage := mustParse(t, manyCases(10_000)).Stages[0]
	_, faults := stage.Decode(&into, nil)
	wantFaults(t, faults)
	wantEqual(t, into.Candidates[9999].Name, "c9999")
	wantEqual(t, stage.Fault("candidate[9999].name", "").Line, 3*10_000)
}

// BenchmarkParse reads a study of 20 KB, beside goldmark rendering the same text.
func BenchmarkParse(b *testing.B) {
	data := []byte(ticks(whole + manyCases(20) + strings.Repeat("\nSome *prose* with ´code´, a [link](x) and\na value, {{ pick.winner }}, in a paragraph.\n", 210)))
	b.Run("assay", func(b *testing.B) {
		for b.Loop() {
			_, _ = Parse("s.md", data, nil)
		}
	})
	b.Run("goldmark", func(b *testing.B) {
		for b.Loop() {
			if err := goldmark.Convert(data, io.Discard); err != nil {
				b.Fatal(err)
			}
		}
	})
}

// BenchmarkTables shows the same bytes a second at each size if decoding is linear.
func BenchmarkTables(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			data := []byte(ticks(manyCases(n)))
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				study, _ := Parse("s.md", data, nil)
				_, _ = study.Stages[0].Decode(new(settings), nil)
			}
		})
	}
}
