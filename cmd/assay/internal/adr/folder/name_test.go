package folder

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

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
		f, err := Open(dir)
		if err != nil {
			t.Fatal(err)
		}
		if next := f.Next("Use Z", time.Date(2025, 6, 7, 0, 0, 0, 0, time.UTC)); next.Name != want {
			t.Errorf("after %s comes %+v, want %s", names, next, want)
		}
	}
}
