package sqlite

import (
	"slices"
	"strings"
)

// A token is a word, a name in quotes, a string, a number or a mark of a query. Tokens tell what is needed
// before there are tables for SQLite to ask, and what it does not report. They guard nothing: see authorize.
type token struct {
	class      class
	text       string // without its quotes; a word or a name in lower case
	start, end int    // in the query, in bytes
}

type class int

const (
	mark class = iota
	word
	quoted
	literal
	number
)

// is reports that the token is one of some keywords or marks.
func (t token) is(texts ...string) bool {
	return (t.class == word || t.class == mark) && slices.Contains(texts, t.text)
}

func (t token) isName() bool { return t.class == word || t.class == quoted }

type tokens []token

// at gives a token that is nothing for a place beyond either end.
func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{}
	}
	return ts[i]
}

// closing returns the place of the bracket that closes the one at a place, or the end.
func (ts tokens) closing(open int) int {
	depth := 0
	for i := open; i < len(ts); i++ {
		if ts[i].is("(") {
			depth++
		} else if ts[i].is(")") {
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	return len(ts)
}

// split parts the tokens at some keywords or marks outside any brackets.
func (ts tokens) split(texts ...string) (parts []tokens) {
	start := 0
	for i := 0; i < len(ts); i++ {
		if ts[i].is("(") {
			i = ts.closing(i)
		} else if ts[i].is(texts...) {
			parts, start = append(parts, ts[start:i]), i+1
		}
	}
	return append(parts, ts[start:])
}

// eachLevel visits what stands in each pair of brackets, from the inside out, and at last all.
func (ts tokens) eachLevel(visit func(tokens)) {
	for i := 0; i < len(ts); i++ {
		if ts[i].is("(") {
			end := ts.closing(i)
			ts[i+1 : end].eachLevel(visit)
			i = end
		}
	}
	visit(ts)
}

// resultColumns returns those of each SELECT outside any brackets. Several are a UNION, whose first names the columns.
func (ts tokens) resultColumns() (selects [][]tokens) {
	for _, rest := range ts.split("select")[1:] {
		selects = append(selects, rest.split("from", "where", "union", "except", "intersect", "order", "limit")[0].split(","))
	}
	return selects
}

func (ts tokens) names(name string) bool {
	return slices.ContainsFunc(ts, func(t token) bool { return t.isName() && t.text == strings.ToLower(name) })
}

func scan(query string) (ts tokens) {
	for at := 0; at < len(query); {
		rest := query[at:]
		t, n := token{start: at}, 1
		switch c := rest[0]; {
		case c <= ' ':
		case strings.HasPrefix(rest, "--"):
			n = past(rest, 2, "\n")
		case strings.HasPrefix(rest, "/*"):
			n = past(rest, 2, "*/")
		case c == '[':
			n = past(rest, 1, "]")
			t.class, t.text = quoted, strings.ToLower(strings.TrimSuffix(rest[1:n], "]"))
		case c == '\'' || c == '"' || c == '`':
			t.class, t.text, n = scanQuoted(rest)
		case isDigit(c):
			n = length(rest, func(c byte) bool { return inWord(c) || c == '.' })
			t.class, t.text = number, rest[:n]
		case inWord(c):
			n = length(rest, inWord)
			t.class, t.text = word, strings.ToLower(rest[:n])
		default:
			t.text = rest[:1]
		}
		at += n
		t.end = at
		if t.class != mark || t.text != "" {
			ts = append(ts, t)
		}
	}
	return ts
}

func scanQuoted(text string) (c class, inner string, n int) {
	quote := text[:1]
	n = past(text, 1, quote)
	for strings.HasPrefix(text[n:], quote) {
		n = past(text, n+1, quote)
	}
	inner = strings.ReplaceAll(strings.TrimSuffix(text[1:n], quote), quote+quote, quote)
	if quote == "'" {
		return literal, inner, n
	}
	return quoted, strings.ToLower(inner), n
}

// past returns the offset after the next end from some offset on, or the length of the text.
func past(text string, from int, end string) int {
	if i := strings.Index(text[from:], end); i >= 0 {
		return from + i + len(end)
	}
	return len(text)
}

func length(text string, in func(byte) bool) (n int) {
	for n < len(text) && in(text[n]) {
		n++
	}
	return n
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func inWord(c byte) bool {
	return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c == '$' || c >= 0x80
}
