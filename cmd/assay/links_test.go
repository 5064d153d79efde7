package main

import (
	"html"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/exec"
)

// redrawn returns the page that a stored report gives today.
func redrawn(t *testing.T, path string) (*report.Report, string) {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	r, err := report.Load(path)
	check(err)
	plan, err := pipeline.OpenText(r.Study.File, []byte(r.Study.Text), r.Study.Overrides)
	check(err)
	records := r.Records()
	for i := range records {
		records[i].Release = "" // so that today's code decides, whichever release measured
	}
	rec := &pipeline.Record{Plan: plan}
	rec.Results, err = exec.Replay(t.Context(), plan, records, false)
	check(err)
	rec.Report, err = report.Assemble(plan.Study, rec.Results)
	check(err)
	drawn, _, err := rec.Draw()
	check(err)
	page, err := drawn.HTML("")
	check(err)
	return rec.Report, string(page)
}

func TestEveryFigureOnTheFirstScreenLinksToEvidence(t *testing.T) {
	paths, _ := filepath.Glob("../../studies/*/*.report.json")
	if len(paths) == 0 {
		t.Fatal("no bundled reports")
	}
	var (
		parts = regexp.MustCompile(`(?s)<section class="(?:verdict|options|caveats)[ "].*?</section>`)
		// What the study asks for, and the terms that its author explains. Neither is measured.
		goal = regexp.MustCompile(`<p class="objective">.*?</p>|<dt>Terms</dt><dd>.*?</dd>`)
		// The confidence, a requirement, and the shares that a study states.
		setting = regexp.MustCompile(`\d+% (?:interval|confidence)|&#34;.*?&#34;|(?:within|min_quality is|, not|by the) [\d.]+%|needs \d+% [^,]*`)
		ofCell  = regexp.MustCompile(`-row-\d+-\d+$`)
		heads   = regexp.MustCompile(`(?s)<thead>.*?</thead>|<summary>.*?</summary>|<svg.*?</svg>`)
		link    = regexp.MustCompile(`<a href="#([^"]+)">([^<]*)</a>`)
		tag     = regexp.MustCompile(`<[^>]*>`)
		figure  = regexp.MustCompile(`.{0,30}\b\d.{0,30}`)
		ratio   = regexp.MustCompile(`[\d.]+×`)
	)
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(t *testing.T) {
			r, page := redrawn(t, path)
			screen := heads.ReplaceAllString(strings.Join(parts.FindAllString(page, -1), ""), "")
			for _, stated := range append(goal.FindAllString(screen, -1), setting.FindAllString(screen, -1)...) {
				if link.MatchString(stated) {
					t.Errorf("a setting is a link: %s", stated)
				}
			}
			screen = setting.ReplaceAllString(goal.ReplaceAllString(screen, ""), "…")
			links := link.FindAllStringSubmatch(screen, -1)
			if len(links) == 0 {
				t.Fatal("the first screen has no links")
			}
			for _, l := range links {
				_, target, found := strings.Cut(page, ` id="`+l[1]+`"`)
				if !found {
					t.Errorf("%q leads to #%s, which is not there", l[2], l[1])
				}
				row, _, _ := strings.Cut(target, "</tr>")
				if ofCell.MatchString(l[1]) && !ratio.MatchString(l[2]) && figure.MatchString(l[2]) {
					if cell, _, _ := strings.Cut(row, "<td"); !strings.Contains(cell, ">"+l[2]) {
						t.Errorf("%s is not in the cell that it leads to: %s", l[2], cell)
					}
				}
				for _, x := range ratio.FindAllString(l[2], -1) {
					if !strings.Contains(row, strings.TrimSuffix(x, "×")) {
						t.Errorf("%s is not in the row that it leads to: %s", x, tag.ReplaceAllString(row, " "))
					}
				}
			}
			rest := html.UnescapeString(tag.ReplaceAllString(link.ReplaceAllString(screen, "…"), " "))
			if r.Decision != "" { // the author's own words, whose evidence is linked below them
				rest = strings.Replace(rest, r.Decision, "…", 1)
			}
			for _, c := range r.Candidates {
				rest = strings.ReplaceAll(rest, c.Name, "…")
				for _, f := range c.Facts { // stated, so they have no evidence
					rest = strings.ReplaceAll(rest, strings.Trim(string(f), `"`), "…")
				}
			}
			for _, bare := range figure.FindAllString(rest, -1) {
				t.Errorf("a figure has no link: %s", bare)
			}
		})
	}
}
