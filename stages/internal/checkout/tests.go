package checkout

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/assay/assay/exec/deps"
)

// TakeTests puts the work tree's test files and testdata of one Go package in place of the copy's own.
// The folder is named from the study's, and the copy must have it.
func (t *Tree) TakeTests(folder string) error {
	from := filepath.Join(t.origin, folder)
	to, err := filepath.EvalSymlinks(filepath.Join(t.Dir, folder))
	if err != nil {
		return err
	}
	if !deps.Inside(t.then, to) {
		return fmt.Errorf("%s leads out of the commit's files", folder)
	}
	old, errOld := testFiles(to)
	fresh, errFresh := testFiles(from)
	err = errors.Join(errOld, errFresh, os.RemoveAll(filepath.Join(to, "testdata")))
	for _, name := range old {
		err = errors.Join(err, os.Remove(filepath.Join(to, name)))
	}
	if err != nil {
		return err
	}
	for _, name := range fresh {
		text, errRead := os.ReadFile(filepath.Join(from, name))
		err = errors.Join(err, errRead, os.WriteFile(filepath.Join(to, name), text, 0o666))
	}
	if data := filepath.Join(from, "testdata"); deps.IsDir(data) {
		err = errors.Join(err, os.CopyFS(filepath.Join(to, "testdata"), os.DirFS(data)))
	}
	return err
}

func testFiles(dir string) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, e := range entries {
		if strings.HasSuffix(e.Name(), "_test.go") && !e.IsDir() {
			names = append(names, e.Name())
		}
	}
	return names, err
}
