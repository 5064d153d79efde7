package gotool

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/assay/assay/stages/internal/lang"
)

func TestLinkedModuleIsLeftAlone(t *testing.T) {
	const text = "module m\n\nreplace other => ../other\n"
	temp, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	own, top := t.TempDir(), filepath.Join(temp, "tree")
	for _, dir := range []string{own, filepath.Join(top, "plain")} {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, "go.mod"), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(own, filepath.Join(top, "linked")); err != nil {
		t.Skip(err)
	}
	f := furnishing{lang.Copy{WorkTree: t.TempDir(), Top: top, Twin: func(string) string { return "" }}}
	for name, wantSame := range map[string]bool{"plain": false, "linked": true} {
		f.mendModule(filepath.Join(top, name))
		if got, _ := os.ReadFile(filepath.Join(top, name, "go.mod")); (string(got) == text) != wantSame {
			t.Errorf("the %s module has:\n%s", name, got)
		}
	}
}
