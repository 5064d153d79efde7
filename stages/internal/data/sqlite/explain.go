package sqlite

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"modernc.org/sqlite"
	lib "modernc.org/sqlite/lib"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/data/sheet"
)

// cause returns SQLite's own words, without those that the driver puts around them.
func cause(err error) string {
	text := err.Error()
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		text = strings.TrimPrefix(strings.TrimSuffix(text, fmt.Sprintf(" (%d)", e.Code())), "SQL logic error: ")
	}
	return text
}

// explain gives an error of SQLite its line, which the driver does not pass on, and says what to do.
func (q *Query) explain(conn connection, tables []Table, err error) error {
	e, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	text := cause(err)
	switch {
	case e.Code() == lib.SQLITE_NOMEM || e.Code() == lib.SQLITE_TOOBIG:
		return sheet.Errorf(1, "the query needs more than %s of memory; select fewer rows or columns, or see if a JOIN lacks its ON", unit.Bytes(maxMemory))
	case e.Code() == lib.SQLITE_AUTH || strings.Contains(text, "not authorized"):
		return sheet.Errorf(1, "a query can only read the rows of earlier stages (%.200s)", text)
	case text == "incomplete input":
		return q.errorAt(q.tokens[len(q.tokens)-1], "the query ends too soon; is a bracket still open?")
	case strings.HasSuffix(text, "syntax error") || strings.HasPrefix(text, "unrecognized token"):
		// The parser stops at the first flaw, so the shortest start of the query that has it ends there.
		at := sort.Search(len(q.tokens)-1, func(i int) bool {
			_, err := conn.ColumnInfo(q.text[:q.tokens[i].end])
			return err != nil && cause(err) == text
		})
		return q.errorAt(q.tokens[at], "%.200s", text)
	}
	at := q.subject(text)
	if strings.HasPrefix(text, "no such column") {
		for _, t := range tables {
			text += fmt.Sprintf("; %s has %.600s", t.Name, strings.Join(t.Columns, ", "))
		}
	}
	return q.errorAt(at, "%.2000s", text)
}

// subject returns the first token that a message is about, or else the query's first.
func (q *Query) subject(message string) token {
	said := scan(message)
	var about tokens
	if colon := slices.IndexFunc(said, func(t token) bool { return t.is(":") }); colon >= 0 {
		about = said[colon+1:].split("-", "(")[0]
	} else if call := slices.IndexFunc(said, func(t token) bool { return t.is("(") }); call > 0 {
		about = said[call-1 : call+1]
	} else if column := slices.IndexFunc(said, func(t token) bool { return t.is("column") }); column >= 0 {
		about = tokens{said.at(column + 1)}
	}
	for i := range q.tokens {
		here := q.tokens[i:min(i+len(about), len(q.tokens))]
		if !q.tokens.at(i-1).is(".", "as") && slices.EqualFunc(here, about, func(a, b token) bool { return a.text == b.text }) {
			return q.tokens[i]
		}
	}
	return q.tokens[0]
}
