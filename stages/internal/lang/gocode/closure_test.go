package gocode

import (
	"maps"
	"os"
	"path/filepath"
	"testing"
)

func TestClosuresAreNamedByWhereTheyAreWritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.go")
	source := `package a
func only(s string) bool {
	return index(s, func(r rune) bool { return r > 9 })
}
func (l *List[T]) Each() {
	defer func() {}()
	go func() {
		run(func() {})
	}()
}
`
	if err := os.WriteFile(path, []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
	want := map[int]string{3: "only.func1", 6: "(*List).Each.func1", 7: "(*List).Each.func2", 8: "(*List).Each.func2.1"}
	if got := closureNames(path); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
