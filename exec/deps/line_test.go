package deps

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestArgv(t *testing.T) {
	t.Setenv("N", "outer")
	env := []string{"N=3", "TWO=a b", "STAR=*", "EMPTY="}
	for line, want := range map[string][]string{
		`sort -n`:                     {"sort", "-n"},
		`p 'a  b' "c $N" d\ e "" # x`: {"p", "a  b", "c 3", "d e", ""},
		`p $TWO "$TWO" $EMPTY ${N}k`:  {"p", "a", "b", "a b", "3k"},
		`p '*' "$STAR" '{a,b}' a~`:    {"p", "*", "*", "{a,b}", "a~"},
		"p \\\n -x\n":                 {"p", "-x"},
		`p "a\"b\\c\d" '$N' \$N`:      {"p", `a"b\c\d`, "$N", "$N"},
	} {
		if got := Argv(line, env); !slices.Equal(got, want) {
			t.Errorf("Argv(%q) = %q; want %q", line, got, want)
		}
	}
	for _, line := range []string{
		"a | b", "a < f", "a; b", "a && b", "a &", "! a", "a *.txt", "a $STAR", "a $(b)", "a `b`", "X=1 a", "cd x", "exit 2",
		"a ~/x", "a $$", "a $PWD", "a ${N:-1}", "a $((1+1))", "(a)", "$EMPTY", "a\nb", "a 'open",
	} {
		if got := Argv(line, env); !slices.Equal(got, []string{"sh", "-c", line}) {
			t.Errorf("Argv(%q) = %q; want a shell", line, got)
		}
	}
}

func TestCheck(t *testing.T) {
	for line, want := range map[string]string{
		"a | b > c": "", " ": "empty", "# note": "empty", "a 'b": "quotes", "diff <(a) <(b)": "bash -c", "a\x00": "NUL",
		strings.Repeat("a", maxLine+1): "longer",
	} {
		if err := Check(line); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("Check(%.20q) = %v; want %q", line, err, want)
		}
	}
	for pattern, valid := range map[string]bool{"data/**/*.{csv,txt}": true, "a[": false, "": false, strings.Repeat("{a,b}", 30): false} {
		if err := CheckGlob(pattern); (err == nil) != valid {
			t.Errorf("CheckGlob(%q) = %v", pattern, err)
		}
	}
}

func TestAnyLineHasAStableKey(t *testing.T) {
	p := newProbe(t, "", Options{}, files{"a.py": "import b", "b.py": "import a", "s.sh": "sh s.sh", "d/x": ""})
	token := rapid.SampledFrom(append(strings.Fields(`sh -c env python3 -m go run cd make -o -I a.py s.sh d . * $X ${X:=1} ${X[1]} ${X%.*} $@ "$@" $((X++)) `+
		`$(a) X= for select in do done ' " ( ) { } {1..999999999} < > >> <<E | ; && \ $ASSAY_WORK/a`), " ", " ", " ", " ", " ", "\n"))
	rapid.Check(t, func(t *rapid.T) {
		p.line = strings.Join(rapid.SliceOfN(token, 0, 8).Draw(t, "line"), rapid.SampledFrom([]string{"", " "}).Draw(t, "gap"))
		if first := p.run().Key; len(Argv(p.line, nil)) == 0 || p.run().Key != first {
			t.Fatalf("%q has no words, or two keys", p.line)
		}
	})
}
