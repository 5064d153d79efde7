// Package sqlite answers a query over rows. A query can read the tables that it is given
// and nothing else, changes nothing, and gives the same rows whenever it runs.
package sqlite

import (
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/data/sheet"
)

// Limits on a query's text. Each lies far above real use.
const (
	maxLength = 256 * unit.KB
	maxDepth  = 100 // of brackets
)

// A Query is one SELECT. Each error about it is a *sheet.Error, whose line counts from its first.
type Query struct {
	text   string // up to the end of its last token
	tokens tokens
}

// Parse checks what can be checked of a query without its tables.
func Parse(text string) (*Query, error) {
	if len(text) > maxLength || strings.Contains(text, "\x00") {
		return nil, sheet.Errorf(0, "a query is at most %s of text; put long lists in a data stage", unit.Bytes(maxLength))
	}
	q := &Query{text: text, tokens: scan(text)}
	for q.tokens.at(len(q.tokens) - 1).is(";") {
		q.tokens = q.tokens[:len(q.tokens)-1]
	}
	if len(q.tokens) == 0 {
		return nil, sheet.Errorf(0, "the query is empty; write select … from ID")
	}
	if first := q.tokens[0]; !first.is("select", "with", "values") {
		return nil, q.errorAt(first, "a query only reads, so it begins with SELECT, WITH or VALUES, and not with %.40q", text[first.start:first.end])
	}
	q.text = text[:q.tokens[len(q.tokens)-1].end]
	depth := 0
	for i, t := range q.tokens {
		switch {
		case t.is(";"):
			return nil, q.errorAt(q.tokens[i+1], "a query is one statement; give this one a stage of its own, or use WITH")
		case t.is("("):
			depth++
			if depth > maxDepth {
				return nil, q.errorAt(t, "brackets are nested more than %d deep", maxDepth)
			}
		case t.is(")"):
			depth--
		}
	}
	return q, q.checkRepeatable()
}

func (q *Query) errorAt(t token, format string, args ...any) error {
	return sheet.Errorf(1+strings.Count(q.text[:t.start], "\n"), format, args...)
}

// checkRepeatable refuses chance, the clock and this machine's zone, since the result is cached and audited.
func (q *Query) checkRepeatable() error {
	const why = "so the query would give other rows each time, and no audit could check it; "
	for i, t := range q.tokens {
		called := q.tokens.at(i + 1).is("(")
		if called && t.is("random", "randomblob") {
			return q.errorAt(t, "%s() is chance, "+why+"for a sample, write where rowid %% 100 = 0", t.text)
		}
		now := t.is("current_date", "current_time", "current_timestamp")
		if called && t.is(dateFunctions...) {
			now = readsClock(t, q.tokens[i+2:q.tokens.closing(i+1)])
		}
		if now {
			return q.errorAt(t, "%s reads this machine's clock or zone here, "+why+"write the date, or an offset such as '+2 hours'", t.text)
		}
	}
	return nil
}

// readsClock reports that a function of dates is given no date, or a word for the present or this machine's zone.
func readsClock(function token, inner tokens) bool {
	says := func(ts tokens, words ...string) bool {
		return slices.ContainsFunc(ts, func(t token) bool { return t.class == literal && slices.Contains(words, strings.ToLower(t.text)) })
	}
	arguments := inner.split(",")
	if function.is("strftime") {
		arguments = arguments[1:]
	}
	if len(arguments) == 0 || len(arguments[0]) == 0 || len(arguments[0]) == 1 && says(arguments[0], "subsec", "subsecond") {
		return true
	}
	return says(inner, "now", "localtime", "utc")
}

// A Mention is a table that a query reads.
type Mention struct {
	Name string // in lower case
	Line int
}

// Tables lists the tables that it reads, each once. A column or a WITH that is named as one is not among them.
func (q *Query) Tables() (tables []Mention) {
	ts, own := q.tokens, q.withNames()
	inFrom := []bool{false} // for each open bracket
	for i, t := range ts {
		before, here := ts.at(i-1), &inFrom[len(inFrom)-1]
		expected := *here && before.is("from", "join", ",", "(") || before.is("in")
		qualified := before.is(".") && ts.at(i-2).is("main")
		switch {
		case t.is("("):
			inFrom = append(inFrom, expected && !before.is("in"))
		case t.is(")"):
			inFrom = inFrom[:max(1, len(inFrom)-1)]
		case t.is("from"):
			*here = *here || !before.is("distinct")
		case t.is("select", "with", "values", "where", "group", "order", "having", "window", "limit"):
			*here = false
		case !t.isName() || ts.at(i+1).is("(", "."): // a function such as json_each, or a schema
		case qualified || expected && !slices.Contains(own, t.text):
			if !slices.ContainsFunc(tables, func(m Mention) bool { return m.Name == t.text }) {
				tables = append(tables, Mention{t.text, 1 + strings.Count(q.text[:t.start], "\n")})
			}
		}
	}
	return tables
}

// withNames lists the tables that the query defines itself.
func (q *Query) withNames() (names []string) {
	for i, t := range q.tokens {
		if !t.isName() || !q.tokens.at(i-1).is("with", "recursive", ",") {
			continue
		}
		next := i + 1
		if q.tokens.at(next).is("(") {
			next = q.tokens.closing(next) + 1
		}
		if q.tokens.at(next).is("as") && q.tokens.at(next+1).is("(", "not", "materialized") {
			names = append(names, t.text)
		}
	}
	return names
}

// readsAll reports that it may read a column without naming it.
func (q *Query) readsAll() bool {
	for i, t := range q.tokens {
		if t.is("*") && q.tokens.at(i-1).is("select", "distinct", "all", ",", ".") || t.is("natural") || t.is("in") && q.tokens.at(i+1).isName() ||
			t.class == literal && q.tokens.at(i-1).is(".") || t.is("using") && q.tokens.at(i+2).class == literal {
			return true
		}
	}
	return false
}
