package gochange

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/lang/gotool"
)

// original is a package, and one that it imports. PKG stands for its import path.
var original = map[string]string{
	"a.go": `package a

import (
	_ "embed"
	"math/rand"
	"PKG/dep"
)

// limit is a constant.
const limit = 10

const (
	first = iota
	second
)

var table = [...]int{1, 2, 3}

var source *rand.Rand

var ready = prepare(1)

//go:embed words.txt
var words string

type item struct{ key int32 }

type sealer interface{ sealed() }

func prepare(n int) int { return n }

func init() { ready += 2 }

func (i item) String() string { return "item" }

func count() int { return limit + second }

func look() int { return table[1] + source.Int() }

func wrap() any { return item{} }

func far() int { return dep.Far() }

func unused() int { return 7 }
`,
	"a_test.go": `package a

import "testing"

const corpus = "corpus.json"

func TestMain(m *testing.M) { m.Run() }

func TestOther(t *testing.T) { t.Log("other") }

func BenchmarkCount(b *testing.B) { for range b.N { count() } }

func BenchmarkLook(b *testing.B) { for range b.N { look() } }

func BenchmarkWrap(b *testing.B) { for range b.N { wrap() } }

func BenchmarkFar(b *testing.B) { for range b.N { far() } }

func BenchmarkLong(b *testing.B) { if b.N > 1e8 { far() } }
`,
	"dep/dep.go":      "package dep\n\nfunc Far() int { return 4 }\n",
	"a.s":             "#include \"inc/steps.h\"\n// assembly\n",
	"inc/steps.h":     "#define STEPS 5\n",
	"words.txt":       "words",
	"corpus.json":     "[]",
	"notes.txt":       "notes",
	"in/1.csv":        "first",
	"in/2.csv":        "second",
	"README.md":       "about",
	"testdata/in.txt": "input",
}

const everything = "all"

func TestWhatAnEditReaches(t *testing.T) {
	edits := []struct{ name, file, old, edited, want string }{
		{"comment", "a.go", "// limit is a constant.", "// limit\n// has\n// more lines.", ""},
		{"layout", "a.go", "{ return limit + second }", "{\n\treturn limit +\n\t\tsecond\n}", ""},
		{"doc", "README.md", "about", "more", ""},
		{"unread file", "notes.txt", "notes", "more", ""},
		{"later input", "in/2.csv", "second", "other", ""},
		{"test", "a_test.go", `"other"`, `"another"`, ""},
		{"unused function", "a.go", "return 7", "return 8", ""},
		{"helper method", "a.go", "func count", "func (item) help() {}\n\nfunc count", ""},

		{"body", "a.go", "limit + second", "limit * second", "Count?"},
		{"directive", "a.go", "func count", "//go:noinline\nfunc count", "Count?"},
		{"method", "a.go", `"item"`, `"thing"`, "Wrap?"},
		{"other package", "dep/dep.go", "4", "5", "Far? Long"},

		{"constant", "a.go", "limit = 10", "limit = 11", "Count"},
		{"order of constants", "a.go", "\tsecond\n", "\tbetween\n\tsecond\n", "Count"},
		{"table", "a.go", "1, 2, 3", "1, 2, 4", "Look"},
		{"import", "a.go", `"math/rand"`, `"math/rand/v2"`, "Look"},
		{"type", "a.go", "int32", "int64", "Wrap"},
		{"exported method", "a.go", "func count", "func (item) Error() string { return `` }\n\nfunc count", "Wrap"},
		{"method of an interface", "a.go", "func count", "func (item) sealed() {}\n\nfunc count", "Wrap"},
		{"removed method", "a.go", `func (i item) String() string { return "item" }`, "", "Wrap"},
		{"called at start-up", "a.go", "return n", "return 2 * n", "Count? Look? Wrap? Far? Long"},

		{"init", "a.go", "+= 2", "+= 3", everything},
		{"initialiser", "a.go", "prepare(1)", "prepare(2)", everything},
		{"TestMain", "a_test.go", "m.Run()", "m.Run(); m.Run()", everything},
		{"blank import", "a.go", `_ "embed"`, `_ "embed"; _ "expvar"`, everything},
		{"go:debug", "a_test.go", "package a", "//go:debug asynctimerchan=1\npackage a", everything},
		{"version of the language", "a.go", "package a", "//go:build go1.21\n\npackage a", everything},
		{"embedded file", "words.txt", "words", "other", everything},
		{"assembly", "a.s", "// assembly", "DATA ·x(SB)/8, $1", everything},
		{"included file", "inc/steps.h", "5", "6", everything},
		{"testdata", "testdata/in.txt", "input", "other", everything},
		{"new testdata", "testdata/more/new.txt", "", "new", everything},
		{"named file", "corpus.json", "[]", "{}", everything},
	}
	then, now := filepath.Join(t.TempDir(), "then"), filepath.Join(t.TempDir(), "now")
	for i, e := range edits {
		folder := fmt.Sprint("p", i)
		for name, text := range original {
			text = strings.ReplaceAll(text, "PKG", "m/"+folder)
			write(t, filepath.Join(then, folder, name), text)
			write(t, filepath.Join(now, folder, name), text)
		}
		text := strings.ReplaceAll(original[e.file], "PKG", "m/"+folder)
		write(t, filepath.Join(now, folder, e.file), strings.Replace(text, e.old, e.edited, 1))
	}
	before, after := listAll(t, then), listAll(t, now)
	for i, e := range edits {
		if got := reached(Compare(before, after, fmt.Sprint("m/p", i))); got != e.want {
			t.Errorf("%s: reaches %q, want %q", e.name, got, e.want)
		}
	}

	doc, unread := Compare(before, after, "m/p2"), Compare(before, after, "m/p3")
	reading := func(name string) []proc.Access {
		return []proc.Access{{Path: filepath.Join(deps.WithoutLinks(now), name), Op: proc.Read}}
	}
	if !doc.SameRead(reading("p2/notes.txt"), "") || doc.SameRead(reading("p2/README.md"), "") {
		t.Error("a file must count if it differs and is read, and only then")
	}
	if Compare(before, after, "m/p4").SameRead(reading("p4/in/1.csv"), "") {
		t.Error("a file must count if one of its kind beside it is read")
	}
	if unread.SameRead(nil, "there is no observer") {
		t.Error("a file that differs must count where reads cannot be seen")
	}
}

// reached names the benchmarks that a change reaches, with "?" where only a run can tell.
func reached(c *Change) string {
	if c == nil {
		return everything
	}
	var names []string
	for _, name := range []string{"Count", "Look", "Wrap", "Far", "Long"} {
		switch c.Reaches("Benchmark" + name) {
		case Surely:
			names = append(names, name)
		case Perhaps:
			names = append(names, name+"?")
		}
	}
	return strings.Join(names, " ")
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func listAll(t *testing.T, dir string) *Side {
	t.Helper()
	write(t, filepath.Join(dir, "go.mod"), "module m\n\ngo 1.24\n")
	list := exec.Command("go", "list", "-e", "-deps", "-test", "-json", "./...")
	list.Dir = dir
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	s := newSide(func(...proc.Access) {}, t.TempDir())
	for packages := json.NewDecoder(bytes.NewReader(out)); packages.More(); {
		p := new(gotool.Package)
		if err := packages.Decode(p); err != nil {
			t.Fatal(err)
		}
		s.add([]*gotool.Package{p})
	}
	return s
}
