package main

import (
	"cmp"
	"os"
	osexec "os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/cmd/assay/internal/report"
)

// skipOrFail is for what a plain machine may lack, and CI must have.
func skipOrFail(t *testing.T, reason string) {
	t.Helper()
	if os.Getenv("ASSAY_TEST_REQUIRE") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

func pages(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("../../doc/manual/*.md")
	texts := map[string]string{}
	for _, path := range append(paths, "../../README.md") {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(data)
	}
	return texts
}

// A whole study in the manual stands in a fence of four backticks.
func TestManualStudiesRun(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	example := regexp.MustCompile("(?ms)^````markdown\n(.*?)^````$")
	for path, text := range pages(t) {
		for i, match := range example.FindAllStringSubmatch(text, -1) {
			t.Run(filepath.Base(path)+"/"+strconv.Itoa(i+1), func(t *testing.T) {
				t.Parallel()
				runExample(t, match[1])
			})
		}
	}
}

func runExample(t *testing.T, text string) {
	if _, err := osexec.LookPath("python3"); err != nil && strings.Contains(text, "python") {
		skipOrFail(t, "needs python3")
	}
	if _, err := osexec.LookPath("Rscript"); err != nil && strings.Contains(text, "```r ") {
		skipOrFail(t, "needs Rscript")
	}
	path := filepath.Join(t.TempDir(), "example.md")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	if out, err := osexec.Command("assay", "run", "--set=budget=200ms", path).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	r, err := report.Load(pipeline.ReportPath(path, "", pipeline.JSON))
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range r.Series {
		if s.Failure != nil {
			t.Errorf("%s failed: %v", s.Candidate, s.Failure)
		}
	}
}

func TestManualCommandLinesParse(t *testing.T) {
	line := regexp.MustCompile(`(?m)^(?:\$ | +(?:- )?(?:run: )?)?assay ([a-z][^#|>\n]*)`)
	word := regexp.MustCompile(`(?:'[^']*'|\S)+`)
	for path, text := range pages(t) {
		for _, match := range line.FindAllStringSubmatch(text, -1) {
			root := rootCommand()
			root.InitDefaultCompletionCmd()
			root.InitDefaultHelpCmd()
			cmd, args, err := root.Find(word.FindAllString(match[1], -1))
			if err == nil {
				cmd.InitDefaultHelpFlag()
				err = cmd.ParseFlags(args)
			}
			if err != nil {
				t.Errorf("%s: assay %s: %v", path, match[1], err)
			}
		}
	}
}

// prose returns a page without its code, in which a link or a heading is only an example.
func prose(text string) string {
	return regexp.MustCompile("(?s)````.*?````|```.*?```").ReplaceAllString(text, "")
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	link, span := regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`), regexp.MustCompile("`[^`\n]*`")
	heading, sign := regexp.MustCompile(`(?m)^#+ (.*)$`), regexp.MustCompile(`[^a-z0-9_ -]`)
	texts := pages(t)
	changes, err := os.ReadFile("../../doc/CHANGELOG.md")
	if err != nil {
		t.Fatal(err)
	}
	texts["../../doc/CHANGELOG.md"] = string(changes)
	for path, text := range texts {
		for _, match := range link.FindAllStringSubmatch(span.ReplaceAllString(prose(text), ""), -1) {
			target := filepath.Join(filepath.Dir(path), cmp.Or(match[1], filepath.Base(path)))
			data, err := os.ReadFile(target)
			isAnchor := func(h []string) bool {
				return strings.ReplaceAll(sign.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == match[2]
			}
			if err != nil {
				t.Errorf("%s: %v", path, err)
			} else if match[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(prose(string(data)), -1), isAnchor) {
				t.Errorf("%s: %s has no heading #%s", path, target, match[2])
			}
		}
	}
}

func TestTheReferenceIsShortAndOpensWithExamples(t *testing.T) {
	words := 0
	for path, text := range pages(t) {
		if name := filepath.Base(path); name == "guide.md" || name == "README.md" {
			continue
		}
		words += len(strings.Fields(text))
		if opening, _, _ := strings.Cut(text, "\n```"); len(strings.Fields(opening)) > 50 {
			t.Errorf("%s does not open with an example", path)
		}
	}
	if words > 22_000 {
		t.Errorf("the reference has %d words; keep it to 22,000", words)
	}
}

func TestARecordOfThreeOptionsFitsEightyLines(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, name := range []string{"eviction.md", "eviction.report.json"} {
		data, err := os.ReadFile(filepath.Join("../../studies/service", name))
		if err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if out, err := osexec.Command("assay", "adr", "--frozen", "--dir", dir, filepath.Join(dir, "eviction.md")).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	record, err := os.ReadFile(filepath.Join(dir, "0001-which-eviction-rule-for-the-product-cache.md"))
	if lines := strings.Count(string(record), "\n"); err != nil || lines > 80 {
		t.Errorf("%d lines, %v:\n%s", lines, err, record)
	}
}
