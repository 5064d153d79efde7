package doc

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

// ticks lets a raw string hold backticks, written as ´.
func ticks(text string) string { return strings.ReplaceAll(text, "´", "`") }

func parse(text string, overrides ...string) (*Study, Faults) {
	return Parse("s.md", []byte(ticks(text)), overrides)
}

func mustParse(t *testing.T, text string, overrides ...string) *Study {
	t.Helper()
	study, faults := parse(text, overrides...)
	wantFaults(t, faults)
	return study
}

// wantFaults expects one fault for each pattern, in order; "…" skips text.
func wantFaults(t *testing.T, faults Faults, patterns ...string) {
	t.Helper()
	matches := len(faults) == len(patterns)
	for i := 0; matches && i < len(faults); i++ {
		rest := faults[i].Error()
		for part := range strings.SplitSeq(patterns[i], "…") {
			if _, rest, matches = strings.Cut(rest, part); !matches {
				break
			}
		}
	}
	if !matches {
		t.Errorf("got faults:\n%.2000s\nwant:\n%s", faults.Error(), strings.Join(patterns, "\n"))
	}
}

func wantEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

const whole = `# Sort *Vec<T>* &amp; ´a_b´ in Köln

´´´toml config
sizes = [10, 1e3]
´´´

´´´go source
func F() {}
´´´

´´´c source file="./src/a b.c"
int x;
´´´

´´´toml stage=propose
caption = "Options"
´´´

´´´toml stage=select id=pick
from = "propose"
´´´

We use {{ pick.winner }}.
`

func TestWholeStudy(t *testing.T) {
	s := mustParse(t, whole)
	text := func(span Span) string { return s.Text[span.Start:span.End] }
	wantEqual(t, s.Title, "Sort Vec<T> & a_b in Köln")
	wantEqual(t, s.Hidden, []Span{{0, strings.Index(s.Text, "\n") + 1, 1}})
	wantEqual(t, s.Config.Sizes, []int{10, 1000})
	wantEqual(t, text(*s.ConfigSpan), "```toml config\nsizes = [10, 1e3]\n```")
	wantEqual(t, []string{s.Sources[0].Code, s.Sources[1].Lang, s.Sources[1].File}, []string{"func F() {}\n", "c", "src/a b.c"})
	pick := s.Stage("pick")
	wantEqual(t, []string{pick.Kind, pick.From, s.Stage("propose").Caption}, []string{"select", "propose", "Options"})
	wantEqual(t, []int{pick.Line, s.Refs[0].Line}, []int{19, 23})
	wantEqual(t, text(s.Refs[0].Span), "{{ pick.winner }}")
}

func TestSavedFormsAreAlike(t *testing.T) {
	clean := mustParse(t, whole)
	crlf := strings.ReplaceAll(clean.Text, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(crlf)
	for _, saved := range []string{crlf, "\ufeff" + crlf, strings.ReplaceAll(clean.Text, "\n", "\r"), little, big} {
		got, faults := Parse("s.md", []byte(saved), nil)
		wantFaults(t, faults)
		wantEqual(t, "", cmp.Diff(clean, got, cmp.AllowUnexported(Stage{}, node{})))
		wantEqual(t, IsStudy([]byte(saved)), true)
	}
	_, faults := parse("# a\nK\xf6ln\n")
	wantFaults(t, faults, "s.md:2: …save the file as UTF-8")
}

func TestLiveFences(t *testing.T) {
	for name, text := range map[string]string{
		"letter case":    "´´´TOML Stage=Verify\na = 1\n´´´",
		"tildes":         "~~~ toml stage=verify\na = 1\n~~~\n",
		"quoted":         "´´´toml id='verify' stage = \"verify\"\na = 1\n´´´\n",
		"after BOM":      "\ufeff´´´toml stage=verify\na = 1\n´´´\n",
		"after bare":     "´´´\nx\n´´´\n´´´toml stage=verify\na = 1\n´´´\n",
		"in a list":      "1. Check:\n\n   ´´´toml stage=verify\n   a = 1\n   ´´´\n",
		"tabbed list":    "- Check:\n\n\t´´´toml stage=verify\n\ta = 1\n\t´´´\n",
		"in a quote":     "> ´´´toml stage=verify\n> a = 1\n> ´´´\n",
		"under details":  "<details><summary>x</summary>\n´´´toml stage=verify\na = 1\n´´´\n</details>\n",
		"front matter":   "---\ntitle: '{{ x }}'\n---\n´´´toml stage=verify\na = 1\n´´´\n",
		"between rules":  "---\nNote: x\n´´´toml stage=verify\na = 1\n´´´\n---\n",
		"after examples": "´´´´markdown\n´´´toml stage=shown\n´´´\n´´´´\n<!--\n´´´toml stage=off\n´´´\n-->\n´´´toml stage=verify\na = 1\n´´´\n",
	} {
		t.Run(name, func(t *testing.T) {
			s := mustParse(t, text)
			if len(s.Stages) != 1 {
				t.Fatalf("got %d stages", len(s.Stages))
			}
			stage := s.Stages[0]
			wantEqual(t, []string{stage.Kind, stage.ID, stage.Body}, []string{"verify", "verify", "a = 1\n"})
			wantEqual(t, s.Text[stage.Start:stage.Start+3], s.Text[stage.End-3:stage.End])
		})
	}
}

func TestTitle(t *testing.T) {
	for text, want := range map[string][2]string{
		"text\n## Two\n":                     {"s", "text\n## Two\n"},
		"---\n# c\na: b\n---\n# T #\n# U\n":  {"T", "# U\n"},
		"+++\na = 1\n+++\nA\nb\n===\nrest\n": {"A b", "rest\n"},
		"> # Quoted\n\n# [L](x) \\* C#":      {"L * C#", "> # Quoted\n\n"},
		"---\n# T\n---\n":                    {"T", "---\n---\n"},
	} {
		s := mustParse(t, text)
		shown := s.Text
		for i := range s.Hidden {
			span := s.Hidden[len(s.Hidden)-1-i]
			shown = shown[:span.Start] + shown[span.End:]
		}
		wantEqual(t, [2]string{s.Title, shown}, want)
	}
}

// Stored reports are audited against these titles.
func TestTitleWithFormula(t *testing.T) {
	for text, want := range map[string][2]string{
		"# Is $O(n)$ enough":    {"Is $O(n)$ enough", "Is $O(n)$ enough"},
		`# Of $a*b*\{c\}$`:      {"Of $ab{c}$", `Of $a*b*\{c\}$`},
		"# $´x´$ or $$y$$":      {"$x$ or $$y$$", "$`x`$ or $$y$$"},
		"$$x$$\n===":            {"$$x$$", ""},
		"Of\n$$x$$\nand y\n===": {"Of $$x$$ and y", "and y"},
		"$$x$$\n\n# T":          {"T", "T"},
		"$$x$$":                 {"s", ""},
	} {
		s := mustParse(t, text)
		wantEqual(t, [2]string{s.Title, s.Heading}, want)
	}
}

func TestNearMisses(t *testing.T) {
	for want, infos := range map[string][]string{
		"toml stage=verify": {
			"toml stage: verify", "toml stage verify", "stage=verify", "toml stage:verify", "toml,stage=verify", "yaml stage=verify", "toml stage.verify",
			"{toml stage=verify}", "toml {stage=verify}", "toml stgae=verify", "toml stages=verify", "toml verify", "toml kind=verify", "tmol stage=verify",
		},
		"toml stage=KIND": {"toml stage", "toml stage="},
		"toml config":     {"toml confg", "toml:config", "config", "config toml", "toml configuration"},
		"go source":       {"go sources", "go:source", "go src", "golang soruce"}, //nolint:misspell // a slip that the parser must catch
	} {
		for _, info := range infos {
			text := "\n´´´" + info + "\n´´´\n"
			_, faults := parse(text)
			wantFaults(t, faults, "s.md:2: …"+info+"…write "+want)
			wantEqual(t, IsStudy([]byte(ticks(text))), strings.Contains(want, "stage"))
		}
	}
	for _, info := range []string{"", "toml", "go", "go title=x", `toml title="my config"`, "toml config.toml", "python source.py", "yaml config", "go src=a.go"} {
		text := "´´´" + info + "\nnot toml {{\n´´´\n"
		s := mustParse(t, text)
		if len(s.Stages)+len(s.Sources) > 0 || s.ConfigSpan != nil || IsStudy([]byte(ticks(text))) {
			t.Errorf("%q is not prose", info)
		}
	}
}

func TestBlockFaults(t *testing.T) {
	block := func(info string) string { return "´´´" + info + "\n´´´\n" }
	for text, want := range map[string]string{
		"´´´toml stage=a\n": ":1: this fence is not closed",
		"´´´toml stage=a\n\nProse.\n" + block("toml stage=b"):               ":1: …not closed before the one on line 4",
		"´´´sh\nls\n" + block("toml stage=b") + "{{ b.x }}":                 ":1: …not closed before the one on line 3",
		"´´´go source\n" + block("toml stage=b"):                            ":1: …not closed before",
		"> ´´´toml stage=a\n\ntext":                                         ":1: …not closed",
		"´´´´text\n" + block("toml stage=b"):                                ":1: …end the block with ````",
		"text\n\n    ´´´toml stage=a\n    ´´´\n":                            ":3: …indented",
		"<!-- old\n" + block("toml stage=a"):                                ":2: …never closed",
		block("toml stage=a") + block("toml stage=a"):                       `:3: duplicate id "a", first used on line 1`,
		block("toml config") + block("toml config"):                         ":3: a second config block…line 1",
		block("toml stage=a id=x.y"):                                        `:1: "x.y" cannot be an id`,
		block("toml stage=a name=x"):                                        `:1: unexpected "name"…id=`,
		block("toml stage=a id=x id=y"):                                     ":1: id= is given twice",
		block(`toml stage=a id="x`):                                         ":1: a quote",
		block("rust source"):                                                ":1: …rust source file=NAME",
		block("c source file="):                                             ":1: file has no value",
		block("c source file=a.c") + block("c source file=./A.c"):           ":3: …clashes…line 1",
		block("c source file=a/b") + block("c source file=a"):               ":3: …clashes",
		block("c source file=a") + block("c source file=a/b"):               ":3: …clashes",
		block("toml stage=propose") + "´´´toml stage=b\nfrom='prpose'\n´´´": `:4: from…did you mean "propose"?`,
		"´´´toml stage=a\nfrom='b'\n´´´\n" + block("toml stage=b"):          ":2: …does not come before",
		"´´´toml stage=a\nfrom='a'\n´´´\n":                                  ":2: …does not come before",
		"´´´toml stage=a\ncaption=5\n´´´\n":                                 ":2: caption is 5; write text",
		block("toml stage: select") + "{{ select.winner }}":                 ":1: …write toml stage=select",
		"´´´toml stage=a\n\ntimeout = 5s\n´´´":                              `:3: not valid TOML…timeout = "5s"`,
		"´´´toml stage=a\nx =\ny = 1\n´´´":                                  ":2: not valid TOML",
		"´´´toml stage=a\nx = 'open\ny = 1\n´´´":                            ":2: not valid TOML",
		"´´´toml stage=a\nx = 1\n\nx = 2\n´´´":                              ":4: not valid TOML",
		"´´´toml stage=a\nx = 1\ny: 2\n´´´":                                 ":3: …write key = value",
		"´´´toml stage=a\nx = “a”\n´´´":                                     ":2: …straight quotes",
		"´´´toml stage=a\nx = True\n´´´":                                    ":2: …write true",
	} {
		_, faults := parse(text)
		wantFaults(t, faults, want)
	}
	for _, name := range []string{"../a", "a/../../b", "/tmp/a", `a\b`, "C:a", ".", "a/", "~/a", "$ASSAY_WORK/a"} {
		s, faults := parse(block("c source file=" + name))
		wantFaults(t, faults, ":1: …within $ASSAY_WORK")
		wantEqual(t, len(s.Sources), 0)
	}
}

func TestBrokenStageStays(t *testing.T) {
	s, faults := parse("´´´toml stage=a\n=\n´´´\n´´´toml stage=b\n´´´toml stage=c\n´´´\n")
	wantFaults(t, faults, ":2: not valid TOML", ":4: …not closed")
	for id, want := range map[string]bool{"a": false, "b": false, "c": true} {
		ok, faults := s.Stage(id).Decode(&struct{}{}, nil)
		wantFaults(t, faults)
		wantEqual(t, ok, want)
	}
	wantEqual(t, s.Stage("a").Fault("x", "m"), Fault{"s.md", 1, "m"})
}

func TestLoad(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "my.study.md")
	if _, _, err := Load(path, nil); !os.IsNotExist(err) {
		t.Errorf("a missing file gives %v", err)
	}
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	s, faults, err := Load(path, nil)
	if err != nil {
		t.Fatal(err)
	}
	wantFaults(t, faults)
	wantEqual(t, []string{s.Dir, s.Name, s.Title}, []string{dir, "my.study", "my.study"})
	if err := os.Truncate(path, MaxStudyBytes+1); err != nil {
		t.Fatal(err)
	}
	if _, _, err := Load(path, nil); err == nil || !strings.Contains(err.Error(), "larger than 8MB") {
		t.Errorf("a large file gives %v", err)
	}
}

func TestManualExampleParses(t *testing.T) {
	page, err := os.ReadFile("manual/study.md")
	if err != nil {
		t.Fatal(err)
	}
	wantEqual(t, IsStudy(page), false)
	_, example, _ := strings.Cut(string(page), "````markdown")
	example, _, _ = strings.Cut(example, "````")
	wantEqual(t, len(mustParse(t, example).Stages), 5)
}

func TestSuggest(t *testing.T) {
	known := []string{"sizes", "seed", "gc"}
	for word, want := range map[string]string{
		"size": `did you mean "sizes"?`, "sede": `did you mean "seed"?`, "GC": `did you mean "gc"?`, "xy": "write one of sizes, seed, gc",
	} {
		wantEqual(t, Suggest(word, known), want)
	}
}
