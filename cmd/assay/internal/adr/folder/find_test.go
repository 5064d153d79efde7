package folder

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/assay/assay/cmd/assay/internal/adr/paths"
	"github.com/assay/assay/doc"
)

func TestFindLooksForTheRecords(t *testing.T) {
	const record = "# 1. Use X\n\n## Status\n\nAccepted\n\n## Context\n\nText.\n\n## Decision\n\nX.\n"
	const post = "---\nstatus: draft\n---\n\n# Hello\n"
	for _, c := range []struct {
		name, want string
		files      map[string]string
	}{
		{"none", "docs/decisions", nil},
		{"directly in docs/architecture", "docs/architecture", map[string]string{"docs/architecture/0001-x.md": record}},
		{"directly in docs", "docs", map[string]string{"docs/0001-x.md": record, "docs/conf.py": ""}},
		{"under any name", "handbook/platform/choices", map[string]string{"handbook/platform/choices/0001-x.md": record}},
		{"an empty folder for them", "doc/adr", map[string]string{"doc/adr/.keep": ""}},
		{"records before an empty folder", "docs/rfc", map[string]string{"docs/adr/.keep": "", "docs/rfc/0001-x.md": record}},
		{"posts are none", "docs/decisions", map[string]string{"docs/blog/2024-01-05-hello.md": post, "docs/guide/01-hello.md": post}},
		{"the nearest", "services/a/docs/adr", map[string]string{"adr/0001-x.md": record, "services/a/docs/adr/0001-x.md": record}},
		{"not a neighbour's", "docs/decisions", map[string]string{"services/b/main.go": "", "services/b/docs/adr/0001-x.md": record}},
		{"not a library's", "docs/decisions", map[string]string{"docs/node_modules/x/adr/0001-x.md": record}},
	} {
		t.Run(c.name, func(t *testing.T) {
			root := t.TempDir()
			write := func(name, text string) {
				path := filepath.Join(root, name)
				if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
					t.Fatal(err)
				}
				if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			write(".git/HEAD", "")
			write("services/a/study.md", "# Study\n")
			for name, text := range c.files {
				write(name, text)
			}
			folder := filepath.Join(root, "services", "a")
			f, err := Find("", &doc.Study{Path: filepath.Join(folder, "study.md"), Folder: folder})
			if err != nil {
				t.Fatal(err)
			}
			if got, want := paths.Resolved(f.Path), paths.Resolved(filepath.Join(root, c.want)); got != want {
				t.Errorf("found %s, want %s", got, want)
			}
		})
	}
}
