package adr

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay/assay/cmd/assay/internal/adr/content"
	"github.com/assay/assay/cmd/assay/internal/adr/marker"
	"github.com/assay/assay/cmd/assay/internal/adr/page"
	"github.com/assay/assay/doc"
)

// attach writes a record, attaches a section that names a winner, and returns the result.
func attach(t *testing.T, dir, text, winner string) (string, error) {
	t.Helper()
	path := filepath.Join(dir, "r.md")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	a, err := openAttachment(path, &doc.Study{Path: filepath.Join(dir, "s.md"), Name: "s"}, "")
	if err != nil {
		return "", err
	}
	l, err := newLayout(a.layout(), "")
	if err != nil {
		t.Fatal(err)
	}
	pages, err := a.fill(l, &content.Data{Winner: winner}, marker.Ledger{marker.StudyKey: "s.md", marker.FilesKey: a.ledger[marker.FilesKey]}, func(f doc.Fault) { t.Error(f) })
	if err != nil {
		return "", err
	}
	return string(pages[0].File().Data), nil
}

func TestAttachingKeepsEveryOtherByte(t *testing.T) {
	for _, before := range []string{
		"", "# A\n", "# A\r\n\r\ntext \r\n", page.BOM + "# A\r\nno end", "# A\rold\r", "mixed\r\nends\n\n\n", "caf\xe9\n", "---\na: b\n---",
		"~~~\n<!-- assay:end -->\n~~~\n", "- a\n\n  ```\n  <!-- assay:end -->\n  ```\n", "    <!-- assay:end -->\n", "`<!-- assay:end -->`\n",
	} {
		dir := t.TempDir()
		first, err := attach(t, dir, before, "one")
		added, kept := strings.CutPrefix(first, before)
		if err != nil || !kept || !strings.Contains(added, `"one"`) {
			t.Fatalf("%q gave %q, %v", before, first, err)
		}
		if strings.Contains(before, "\r\n") && strings.Count(added, "\n") != strings.Count(added, "\r\n") {
			t.Errorf("%q got other line ends: %q", before, added)
		}
		for _, saved := range []string{first + "\nafter\r\n ", strings.TrimRight(first, "\r\n")} {
			head, _, _ := strings.Cut(saved, "<!-- assay:evidence")
			tail := saved[strings.LastIndex(saved, marker.Line(marker.End)):]
			got, err := attach(t, dir, saved, "two")
			if err != nil || !strings.HasPrefix(got, head) || !strings.HasSuffix(got, tail) || strings.Contains(got, `"one"`) {
				t.Errorf("refreshing %q gave %q, %v", saved, got, err)
			}
			if back, err := attach(t, dir, got, "one"); back != saved {
				t.Errorf("going back gave %q, %v; want %q", back, err, saved)
			}
		}
	}
}

func TestAttachingRefusesWithTheLine(t *testing.T) {
	const (
		begin = "<!-- assay:begin -->\n"
		end   = "<!-- assay:end -->\n"
		own   = "<!-- assay:evidence study=s.md files=evidence/adr-r-s -->\n"
	)
	for content, want := range map[string]string{
		"a\n" + begin:                         "r.md:2: this marker is never closed",
		"a\n" + end:                           "r.md:2: this end marker has no begin",
		begin + begin + end:                   "r.md:2: a second begin",
		begin + "<!-- assay:ned -->":          "r.md:2: this marker is damaged",
		begin + "mine\n" + end:                "r.md:1: the text between these markers has no checksum",
		begin + own + "mine\n" + end:          "r.md:1: the text from here to line 4 was edited",
		begin + own + end + begin + own + end: "r.md:5: the evidence of s.md is also on line 1",
		own:                                   "r.md:1: this marker must come straight after",
		"a\n\n```go\nopen\n":                  "r.md:3: this code block is never closed",
		"\xff\xfea\x00":                       "save it as UTF-8",
		strings.Repeat(">", 100_000):          "r.md:1: quotes or lists are nested too deeply",

		begin + strings.Replace(own, "evidence/", "../", 1) + end: "r.md:2: this marker is damaged",
	} {
		if _, err := attach(t, t.TempDir(), content, "x"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q gave %v, want %q", content, err, want)
		}
	}
}
