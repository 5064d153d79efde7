package adr

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/doc"
)

// attach writes a record, attaches a section that names a winner, and returns the result.
func attach(t *testing.T, dir, content, winner string) (string, error) {
	t.Helper()
	path := filepath.Join(dir, "r.md")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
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
	pages, err := a.fill(l, &Data{Winner: winner}, ledger{studyKey: "s.md", filesKey: a.ledger[filesKey]}, func(f doc.Fault) { t.Error(f) })
	if err != nil {
		return "", err
	}
	return string(pages[0].file().Data), nil
}

func TestAttachingKeepsEveryOtherByte(t *testing.T) {
	for _, before := range []string{
		"", "# A\n", "# A\r\n\r\ntext \r\n", bom + "# A\r\nno end", "# A\rold\r", "mixed\r\nends\n\n\n", "caf\xe9\n", "---\na: b\n---",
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
			tail := saved[strings.LastIndex(saved, marker(endMarker)):]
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

func TestSupersede(t *testing.T) {
	by := newPage("0005-new.md", "# New [x]\n")
	const link = `[New \[x\]](0005-new.md)`
	for before, want := range map[string]string{
		"---\r\nstatus: 'Accepted'\r\n---\r\n":        "---\r\nstatus: superseded by ADR-0005\r\n---\r\n",
		"---\nstatus: accepted for a year\n---\n":     "---\nstatus: superseded by ADR-0005 # was: accepted for a year\n---\n",
		"---\nstatus: superseded by ADR-0050\n---\n":  "---\nstatus: superseded by ADR-0050 and by ADR-0005\n---\n",
		"---\ndate: 2020-01-01\n---\n":                "---\nstatus: superseded by ADR-0005\ndate: 2020-01-01\n---\n",
		"# A\n\n* Status: accepted\n* Date: x":        "# A\n\n* Status: superseded by " + link + "\n* Date: x",
		"**Status:** Accepted  \n**Date:** x":         "**Status:** superseded by " + link + "  \n**Date:** x",
		"Status: on trial\\\nDate: x":                 "Status: on trial; superseded by " + link + "\\\nDate: x",
		"# A\n\n**Status:** on trial\n":               "# A\n\n**Status:** on trial; superseded by " + link + "\n",
		"# 1. A\n## Status\nAccepted\n## Context\n":   "# 1. A\n## Status\nSuperseded by " + link + "\n\n## Context\n",
		"# 1. A\n\n## Status\n\nAccepted, for now":    "# 1. A\n\n## Status\n\nAccepted, for now\n\nSuperseded by " + link + "\n",
		"# 1. A\n\n## Context\n":                      "# 1. A\n\n## Status\n\nSuperseded by " + link + "\n\n## Context\n",
		bom + "# A\n\n## Decision Outcome\n":          bom + "---\nstatus: superseded by ADR-0005\n---\n\n# A\n\n## Decision Outcome\n",
		"## Status\n\nSuperceded by [x](0005-was.md)": "## Status\n\nSuperceded by [x](0005-was.md)",
	} {
		p := newPage("0001-old.md", before)
		for range 2 {
			if p.supersede(by, MADR); string(p.file().Data) != want {
				t.Errorf("%q gave %q, want %q", before, p.file().Data, want)
			}
		}
	}
}

func TestHistory(t *testing.T) {
	heads := []string{
		"---\nstatus: %s\n---\n# A\n", bom + "---\r\nStatus: \"%s\"\r\n---\r\n", "---\nstatus:\n  - %s\n---\n",
		"# A\n\nStatus: %s\n", "# A\n\n* Date: x\n* **Status:** %s\n", "# 1. A\n\n## Status\n\n_%s_\n\n## Context\n\nRejected ideas.\n",
		"A\n=\n\nStatus\n------\n\nAmends [ADR 1: Rejected rows](1.md)\n\n%s\n", "# A\n\n| Field | Value |\n|---|---|\n| Status | %s |\n",
		"# A\n\n| Note | Status | Date |\n|---|---|---|\n| rejected twice | %s | x |\n", "---\nstatus: proposed\n---\n## Status\n\n%s\n",
	}
	for status, want := range map[string]string{
		"proposed": "", "Draft": "", "not yet accepted": "", "Proposed <!-- or: accepted, rejected -->": "", "~~Accepted~~ Proposed": "",
		"accepted": accepted, "ACCEPTED": accepted, "✅ Approved on 3 May": accepted, "~~Proposed~~ Accepted": accepted, "Proposed → Accepted": accepted,
		"2026-01-05 accepted": accepted, "Rejected": "rejected", "deprecated": "deprecated", "superseded by ADR-0005": "superseded",
		"Accepted; superseded by [B](2.md)": "superseded", "Superceded by [B](2.md)": "superceded", "[Superseded](2.md)": "superseded",
	} {
		for _, head := range heads {
			text := strings.Replace(head, "%s", status, 1)
			if got := newPage("r.md", text).history(); got != want {
				t.Errorf("%q is %q, want %q", text, got, want)
			}
		}
	}
}

func TestNextName(t *testing.T) {
	const record = "# A\n\nStatus: accepted\n\n"
	texts := map[string]string{
		"": record, "empty": "", "note": "---\ntitle: Minutes\n---\n", "filed": record + "<!-- assay:record study=s.md files=evidence/adr-1-s -->\n",
	}
	for names, want := range map[string]string{
		"README.md": "0001-use-z.md", "0000-template.md": "0001-use-z.md", "0002-a.md 0010-b.adoc": "0011-use-z.md",
		"009-a.md": "010-use-z.md", "9-a.md 10-b.md": "11-use-z.md", "099-a.md 100-b.md": "101-use-z.md", "adr-07-a.md": "adr-08-use-z.md",
		"0001-a.md 2024-01-05-b.md 20240105-c.md":                             "0002-use-z.md",
		"20240105-use-x.md 20240311-use-y.md template.md":                     "20250607-use-z.md",
		"002_Use_X.md 999-template.md":                                        "003_Use_Z.md",
		"002-Use-x.md":                                                        "003-Use-z.md",
		"002-API.md":                                                          "003-use-z.md",
		"8-a.md 9-mail-template.md":                                           "10-use-z.md",
		"0001-a.md 2024-01-05-b.md 2024-01-06-c.md":                           "0002-use-z.md",
		"0001-a.md:note 2024-01-05-b.md:note 2024-01-06-c.md:note":            "0002-use-z.md",
		"0001-a.md:filed 2024-01-05-b.md:note 2024-01-06-c.md:note":           "0002-use-z.md",
		"1-intro.md:note 20240105-x.md":                                       "20250607-use-z.md",
		"20240105-x.md:note":                                                  "20250607-use-z.md",
		"0001-a.md 0002-b.md fig-1.md:empty fig-2.md:empty fig-3.md:empty":    "0003-use-z.md",
		"fig-1.md:empty fig-2.md:empty":                                       "0001-use-z.md",
		"20240105-x.md 20240311-y.md 0001-a.md:filed":                         "20250607-use-z.md",
		"2024-01-05-use-x.md":                                                 "2025-06-07-use-z.md",
		"20250607-use-z.md":                                                   "20250607-use-z-2.md",
		"SHOP-ADR-0006-use-x.md":                                              "SHOP-ADR-0007-use-z.md",
		"S3-ADR-0006-use-x.md":                                                "S3-ADR-0007-use-z.md",
		"SHOP-ADR-0000-template.md SHOP-ADR-0006-x.md SHOP-ADR-Ops-0009-y.md": "SHOP-ADR-0007-use-z.md",
		"ADR-9.md ADR-59.md":                                                  "ADR-60.md",
		"adr012_use_x.markdown":                                               "adr013_use_z.markdown",
		"decision-1-x.md decision-2-y.md":                                     "decision-3-use-z.md",
		"use-http-2.md":                                                       "0001-use-z.md",
		"0003-x.md shot-2024-01-05.png shot-2024-01-06.png":                   "0004-use-z.md",
	} {
		dir := t.TempDir()
		for name := range strings.FieldsSeq(names) {
			name, kind, _ := strings.Cut(name, ":")
			if err := os.WriteFile(filepath.Join(dir, name), []byte(texts[kind]), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		f, err := openFolder(dir)
		if err != nil {
			t.Fatal(err)
		}
		if next := f.next("Use Z", time.Date(2025, 6, 7, 0, 0, 0, 0, time.UTC)); next.name != want {
			t.Errorf("after %s comes %+v, want %s", names, next, want)
		}
	}
}

func TestSlug(t *testing.T) {
	for title, want := range map[string]string{
		"What's the café's Größe?": "whats-the-cafes-grosse", "Какой кэш?": "какой-кэш", "どのソートが速い？": "どのソートが速い", "정렬 선택": "정렬-선택",
		"../a/b": "a-b", "❤️ ?": "decision", strings.Repeat("語", 100): strings.Repeat("語", 26),
	} {
		if got := slug(title); got != want {
			t.Errorf("slug(%q) = %q, want %q", title, got, want)
		}
	}
}
