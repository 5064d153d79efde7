package proc

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestTail(t *testing.T) {
	noise := func(n int) string { return strings.Repeat("é", n/2) }
	for name, c := range map[string]struct {
		text  string
		keeps []string
		gaps  int
	}{
		"short":       {"one\ntwo\n", []string{"one\ntwo"}, 0},
		"just fits":   {noise(headSize + tailSize), []string{noise(headSize + tailSize)}, 0},
		"invalid":     {"a\xffb", []string{"a\uFFFDb"}, 0},
		"long":        {"first" + noise(1<<20) + "last!", []string{"first", "last!"}, 1},
		"early panic": {"panic: boom" + noise(1<<20) + "last", []string{"panic: boom", "last"}, 1},
		"late fatal":  {noise(1<<20) + "fatal error: stack overflow" + noise(50000) + "last", []string{"fatal error: stack overflow", "last"}, 2},
	} {
		for _, size := range []int{7, 1 << 21} {
			var kept tail
			for rest := c.text; rest != ""; rest = rest[min(size, len(rest)):] {
				_, _ = kept.Write([]byte(rest[:min(size, len(rest))]))
			}
			got := kept.String()
			if !utf8.ValidString(got) || len(got) > 8<<10 || strings.Count(got, "…") != c.gaps {
				t.Errorf("%s: got %q", name, got)
			}
			for _, want := range c.keeps {
				if !strings.Contains(got, want) {
					t.Errorf("%s: %q is lost", name, want)
				}
			}
		}
	}
}
