package prose

import (
	"strings"

	"github.com/assay/assay/render/internal/plain"
)

// Escape returns one line of Markdown that reads as s, in a paragraph,
// a heading, a list or a table. It escapes no more than it must, so that
// "brute_force" and "p95 < 5ms" can be read and searched for in the file.
func Escape(s string) string {
	s = EscapeInline(strings.TrimLeft(plain.Line(s), " "))
	word, _, _ := strings.Cut(s, " ")
	digits := len(word) - len(strings.TrimLeft(word, "0123456789"))
	switch {
	case s == "":
		return s
	case s[0] == '>', strings.Trim(word, "-+=:") == "":
		return `\` + s
	case digits > 0 && (word[digits:] == "." || word[digits:] == ")"):
		return s[:digits] + `\` + s[digits:]
	}
	return s
}

// EscapeInline is Escape for text that does not begin a line.
func EscapeInline(s string) string {
	s = plain.Line(s)
	var out []byte
	copied := 0
	for i := range len(s) {
		if special(s, i) {
			out, copied = append(append(out, s[copied:i]...), '\\'), i
		}
	}
	if out == nil {
		return s
	}
	return string(out) + s[copied:]
}

// special reports whether s[i] could be taken for markup.
func special(s string, i int) bool {
	first, last := i == 0, i == len(s)-1
	switch s[i] {
	case '\\', '`', '*', '[', ']', '|', '~', '$':
		return true
	case '_':
		return first || last || !alphanumeric(s[i-1]) || !alphanumeric(s[i+1])
	case '<', '&':
		return last || s[i+1] != ' '
	case '#':
		return first || s[i-1] == ' '
	case '{':
		return first || last || s[i-1] == '{' || s[i+1] == '{'
	case '!':
		return last
	}
	return false
}

func alphanumeric(c byte) bool { return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }

// backticks returns a run of at least n that is longer than any in s.
func backticks(s string, n int) string {
	run := 0
	for i := range len(s) {
		if run++; s[i] != '`' {
			run = 0
		}
		n = max(n, run+1)
	}
	return strings.Repeat("`", n)
}

// CodeSpan returns s as inline code, for use outside a table.
func CodeSpan(s string) string {
	if s = plain.Line(s); s == "" {
		return ""
	}
	ticks := backticks(s, 1)
	if len(ticks) > 1 {
		s = " " + s + " "
	}
	return ticks + s + ticks
}

// Fenced returns code as a block. Its info string is one word, so no study
// would take it for a live one.
func Fenced(lang, code string) string {
	if strings.ContainsFunc(lang, func(r rune) bool { return r > '~' || !alphanumeric(byte(r)) && r != '+' }) {
		lang = ""
	}
	fence := backticks(code, 3)
	return fence + lang + "\n" + code + "\n" + fence + "\n"
}
