package audit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages"
)

// stored is a report of format 1. It stands for those that users have
// committed, so it is never made again.
const stored = "testdata/format1.report.json"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// redraw returns the stored report as this release makes it from its samples.
func redraw(t *testing.T, release string) (page, evidence []byte) {
	r := must(report.Load(stored))
	plan := must(pipeline.OpenText(r.Study.File, []byte(r.Study.Text), r.Study.Overrides))
	records := toRecompute(plan, r.Records())
	for _, done := range must(exec.Replay(t.Context(), plan, records, false)) {
		if i := slices.IndexFunc(records, func(r exec.Record) bool { return r.ID == done.Step.ID }); i >= 0 {
			restated := report.Spellings(done.Step.Def, must(stages.Restate(done)))
			records[i].Output, records[i].Release = restated[len(restated)-1], ""
		}
	}
	rec := &pipeline.Record{Plan: plan, Results: must(exec.Replay(t.Context(), plan, records, false))}
	rec.Report = must(report.Assemble(plan.Study, rec.Results))
	rec.Report.Provenance.Assay = release
	if release != report.Version { // as before there were seals
		rec.Report.Study.Seal = ""
		for i := range rec.Report.Stages {
			rec.Report.Stages[i].Seal = ""
		}
	}
	drawn, evidence, err := rec.Draw()
	if err != nil {
		t.Fatal(err)
	}
	return must(drawn.HTML("")), evidence
}

// alone finds no study beside a report.
func alone(*report.Report) string { return "" }

func differences(t *testing.T, file []byte) string {
	return strings.Join(must(examine(t.Context(), file, "", alone)).Differences, "\n")
}

func TestStoredReportKeepsOpening(t *testing.T) {
	// Under another release's name, since wording may change at any time.
	file := bytes.Replace(must(os.ReadFile(stored)), []byte(`"assay": "0.1.0"`), []byte(`"assay": "0.0.1"`), 1)
	if d := differences(t, file); d != "" {
		t.Error(d)
	}
	if page, _ := redraw(t, report.Version); !bytes.Contains(page, []byte("<strong>quick</strong>")) {
		t.Error("the redrawn page does not name the winner")
	}
}

func TestDatesThatAnEarlierReleaseSortedAsText(t *testing.T) {
	const study = "```toml stage=run\ncommand = 'true'\noutput = 'csv'\n```\n```toml stage=table\nsort = 'day'\n```\n"
	for _, c := range []struct {
		release, first, second string
		consistent             bool
	}{
		{"0.2.0", "13/02/2024", "14/01/2024", true},
		{"0.2.0", "03/04/2024", "04/03/2024", true}, // which today's rules refuse
		{"0.2.0", "b", "a", false},
		{"99.0.0", "13/02/2024", "14/01/2024", false},
	} {
		printed := fmt.Sprintf(`{"text":"day\n%s\n%s","format":"csv","count":2,"rows":[{"day":"%[1]s"},{"day":"%[2]s"}]}`, c.first, c.second)
		sorted := fmt.Sprintf(`{"columns":["day"],"count":2,"rows":[{"day":%q},{"day":%q}]}`, c.first, c.second)
		plan := must(pipeline.OpenText("s.md", []byte(study), nil))
		results := must(exec.Replay(t.Context(), plan, []exec.Record{
			{ID: "run", Kind: "run", Output: []byte(printed), Release: c.release},
			{ID: "table", Kind: "table", Output: []byte(sorted), Release: c.release},
		}, false))
		if d := differences(t, must(must(report.Assemble(plan.Study, results)).JSON())); (d == "") != c.consistent {
			t.Errorf("%+v: %s", c, d)
		}
	}
}

func TestSavedOtherwise(t *testing.T) {
	page, evidence := redraw(t, report.Version)
	var indented bytes.Buffer
	if err := json.Indent(&indented, evidence, "", "\t"); err != nil {
		t.Fatal(err)
	}
	for name, file := range map[string][]byte{
		"JSON": evidence, "HTML": page, "indented": indented.Bytes(),
		"respelt": regexp.MustCompile(`("samples_ns":\[\d+),`).ReplaceAll(evidence, []byte("$1.0,")),
		"rounded": regexp.MustCompile(`("ratio":\d+\.\d{11})\d+`).ReplaceAll(evidence, []byte("$1")),
		"CRLF":    append([]byte("\ufeff"), bytes.ReplaceAll(page, []byte("\n"), []byte("\r\n"))...),
	} {
		if d := differences(t, file); d != "" {
			t.Errorf("%s: %s", name, d)
		}
	}
}

// Each occurrence is edited on its own, at the top level and in the stages.
func TestEverySingleEditIsCaught(t *testing.T) {
	if testing.Short() {
		t.Skip("it audits every edit of a report")
	}
	for _, release := range []string{report.Version, "0.0.1"} {
		_, evidence := redraw(t, release)
		for pattern, with := range map[string]string{
			`("samples_ns":\[)`: "${1}1", `("samples_ns":\[\d+,\d+),`: "$1.5,", `("samples_ns":\[)\d+,`: "$1", `("sample_rounds":\[)0`: "${1}1",
			`("(median|q1|p95)_ns":)`: "${1}1", `("peak_rss_bytes":)(\d)`: "${1}1$2", `("(p_value|p_adjusted)":)[^,]+`: "${1}0.5",
			`("(ratio|ratio_low|u)":)[^,]+`: "${1}77", `("verdict":")\w+`: "${1}equivalent",
			`("winner": ?")quick`: "${1}slow", `("decisive": ?)true`: "${1}false", `("recommendation": ?")`: "${1}Never ",
			`("caveats": ?\[\s*")`: "${1}Not so: ", `("caveats": ?\[\s*)"`: `$1"One more.","`, `("passed":)true`: "${1}false",
			`("best": ?")quick`: "${1}slow", `("objective": ?\[\s*)"`: `$1"allocs","`, `("metrics":\{[^}]*"time":)`: "${1}1",
		} {
			re := regexp.MustCompile(pattern)
			matches := re.FindAllSubmatchIndex(evidence, -1)
			if matches == nil {
				t.Errorf("nothing matches %s", pattern)
			}
			for _, m := range matches {
				edited := append(re.Expand(bytes.Clone(evidence[:m[0]]), []byte(with), evidence, m), evidence[m[1]:]...)
				out := must(examine(t.Context(), edited, "", alone))
				// What another release's rules gave cannot be computed again, so an edit of it is only named.
				named := release != report.Version && out.Otherwise != nil
				if !bytes.Equal(edited, evidence) && out.Differences == nil && !named {
					t.Errorf("release %s: an edit of %s at byte %d passes", release, evidence[m[0]:m[1]], m[0])
				}
			}
		}
	}
}

func TestEditsThatAgreeWithEachOther(t *testing.T) {
	_, evidence := redraw(t, report.Version)
	for _, c := range []struct{ pattern, with, want string }{
		{`("winner": ?")quick`, "${1}slow", `stages[select].output.winner: the report has "slow"; the samples give "quick"`},
		{`("median_ns":)`, "${1}1", "stages[benchmark].output.series[quick, n = 10, random].median_ns"},
		{`"rounds":8(,"spent_ns")`, `"rounds":9$1`, "stages[compare].key"},
		{`"id":"benchmark"`, `"id":"other"`, "cannot be recomputed"},
	} {
		if d := differences(t, regexp.MustCompile(c.pattern).ReplaceAll(evidence, []byte(c.with))); !strings.Contains(d, c.want) {
			t.Errorf("%s: got %q, want %q", c.pattern, d, c.want)
		}
	}
}

func TestEditedPage(t *testing.T) {
	decision := [][2]string{{"<strong>quick", "<strong>slow"}, {`class="sentence">Choose`, `class="sentence">Avoid`}, {"Caveats</h2>\n<ul><li>", "Caveats</h2>\n<ul><li "}}
	figures := [][2]string{{" ms<", " ns<"}, {` d="M`, ` d="M1`}, {"</main>", "<p>Approved.</p></main>"}, {"</html>", "</html>More"},
		{">Eligible<", ">Ruled out<"}, {"<small>", "<small>1"}, {"Objective</b> The", "Objective</b> Not the"}, {"Price</dt><dd>", "Price</dt><dd>No. "}}
	for release, edits := range map[string][][2]string{report.Version: append(figures, decision...), "0.0.1": decision} {
		page, _ := redraw(t, release)
		if d := differences(t, page); d != "" {
			t.Errorf("release %s: %s", release, d)
		}
		for _, e := range edits {
			if differences(t, bytes.Replace(page, []byte(e[0]), []byte(e[1]), 1)) == "" {
				t.Errorf("release %s: %q in place of %q passes", release, e[1], e[0])
			}
		}
	}
}

func TestARetiredMemberRestsOnItsSeal(t *testing.T) {
	_, evidence := redraw(t, report.Version)
	r := must(report.Parse(evidence))
	plan := must(pipeline.OpenText(r.Study.File, []byte(r.Study.Text), r.Study.Overrides))
	sealedWith := func(member string) []byte {
		records := r.Records()
		i := slices.IndexFunc(records, func(r exec.Record) bool { return r.Kind == "benchmark" })
		records[i].Output = bytes.Replace(records[i].Output, []byte(`"samples_ns":`), []byte(member+`,"samples_ns":`), 1)
		results := must(exec.Replay(t.Context(), plan, records, false))
		return must(must(report.Assemble(plan.Study, results)).JSON())
	}
	old := sealedWith(`"amortized":false`)
	if d := differences(t, old); d != "" {
		t.Error(d)
	}
	if d := differences(t, bytes.ReplaceAll(old, []byte(`"amortized":false`), []byte(`"amortized":true`))); !strings.Contains(d, "seal") {
		t.Errorf("an edit of a retired member gives %q", d)
	}
	if d := differences(t, sealedWith(`"invented":false`)); !strings.Contains(d, "invented") {
		t.Errorf("a member that no release wrote gives %q", d)
	}
}
