package deps

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/assay/assay/exec/proc"
)

// outcome runs a line twice in a new folder, and describes all that it has done.
func outcome(t *testing.T, line string, env []string, short *proc.Shortcut) string {
	dir := t.TempDir()
	for name, text := range map[string]string{"in": "b\na\n", "old": "a longer text\n", "a b": "spaced\n", "bare": "echo $X\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	var all bytes.Buffer
	for range 2 {
		_, err := proc.Run(t.Context(), proc.Spec{Argv: InShell(line), Shortcut: short, Dir: dir, Env: env}, proc.Limits{}, &all)
		if err != nil && !errors.As(err, new(*proc.Failure)) {
			t.Fatal(err)
		}
		fmt.Fprintln(&all, err)
	}
	files, _ := os.ReadDir(dir)
	for _, f := range files {
		data, _ := os.ReadFile(filepath.Join(dir, f.Name()))
		info, _ := f.Info()
		fmt.Fprintf(&all, "%s %v %q\n", f.Name(), info.Mode(), data)
	}
	return all.String()
}

func TestAShortcutDoesWhatTheShellDoes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
	env := []string{"X=outer", "TWO=a b", "STAR=*"}
	for _, line := range []string{
		`X=1 printenv X`, `X= printenv X`, `X=1 Y=$X printenv Y`, `X=1 expr $X`, `X=$TWO Y=$STAR Z=* printenv X Y Z`, `X="a \"$X\""'$b' printenv X`,
		`X=in cat < $X`, `sort < in`, `sort <in >new`, `sort < in > old`, `cat in >> old`, `cat < $TWO`, `> new cat in`, `cat in > a > b`, `cat < old > old`,
		`cat in none > new 2>&1`, `cat in none 2>&1 > new`, `cat none 2> /dev/null`, `cat in none >&2`, `cat in 1>>new 2>>new`,
		`cat < none`, `cat in > no/folder`, `cat in > .`, `cat in > /dev/stdout`, `X=1 no-such-program`, `PATH=/nowhere cat in`, `X=1 ./bare`,
	} {
		short := Shortcut(line, env)
		if short == nil || NeedsShell(line, env) {
			t.Errorf("%s has no shortcut", line)
		} else if want, got := outcome(t, line, env, nil), outcome(t, line, env, short); got != want {
			t.Errorf("%s gives\n%s\nbut in a shell\n%s", line, got, want)
		}
	}
}

func TestLinesThatKeepTheirShell(t *testing.T) {
	for _, line := range []string{
		"X=1", "> f", "a | b > f", "X=1 a && b", "X=$(b) a", "X=~/b a", `X=a\ b c`, "IFS=: a", "X=1 cd b", "echo a > f", "a *.txt > f",
		"a <<E\nb\nE", "a 3> f", "a >&-", "a >&3", "a <> f", "a > $$", `a > ""`, "(a) > f",
	} {
		if !NeedsShell(line, nil) {
			t.Errorf("%q is started without a shell", line)
		}
	}
}
