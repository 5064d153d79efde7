package folder

import (
	"strings"
	"testing"

	"github.com/assay/assay/cmd/assay/internal/adr/page"
)

func TestSupersede(t *testing.T) {
	by := page.New("0005-new.md", "# New [x]\n")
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
		page.BOM + "# A\n\n## Decision Outcome\n":     page.BOM + "---\nstatus: superseded by ADR-0005\n---\n\n# A\n\n## Decision Outcome\n",
		"## Status\n\nSuperceded by [x](0005-was.md)": "## Status\n\nSuperceded by [x](0005-was.md)",
	} {
		p := page.New("0001-old.md", before)
		for range 2 {
			if Supersede(p, by, MADR); string(p.File().Data) != want {
				t.Errorf("%q gave %q, want %q", before, p.File().Data, want)
			}
		}
	}
}

func TestHistory(t *testing.T) {
	heads := []string{
		"---\nstatus: %s\n---\n# A\n", page.BOM + "---\r\nStatus: \"%s\"\r\n---\r\n", "---\nstatus:\n  - %s\n---\n",
		"# A\n\nStatus: %s\n", "# A\n\n* Date: x\n* **Status:** %s\n", "# 1. A\n\n## Status\n\n_%s_\n\n## Context\n\nRejected ideas.\n",
		"A\n=\n\nStatus\n------\n\nAmends [ADR 1: Rejected rows](1.md)\n\n%s\n", "# A\n\n| Field | Value |\n|---|---|\n| Status | %s |\n",
		"# A\n\n| Note | Status | Date |\n|---|---|---|\n| rejected twice | %s | x |\n", "---\nstatus: proposed\n---\n## Status\n\n%s\n",
	}
	for status, want := range map[string]string{
		"proposed": "", "Draft": "", "not yet accepted": "", "Proposed <!-- or: accepted, rejected -->": "", "~~Accepted~~ Proposed": "",
		"accepted": Accepted, "ACCEPTED": Accepted, "✅ Approved on 3 May": Accepted, "~~Proposed~~ Accepted": Accepted, "Proposed → Accepted": Accepted,
		"2026-01-05 accepted": Accepted, "Rejected": "rejected", "deprecated": "deprecated", "superseded by ADR-0005": "superseded",
		"Accepted; superseded by [B](2.md)": "superseded", "Superceded by [B](2.md)": "superceded", "[Superseded](2.md)": "superseded",
	} {
		for _, head := range heads {
			text := strings.Replace(head, "%s", status, 1)
			if got := History(page.New("r.md", text)); got != want {
				t.Errorf("%q is %q, want %q", text, got, want)
			}
		}
	}
}
