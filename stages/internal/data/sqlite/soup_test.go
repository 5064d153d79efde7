package sqlite

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// What reads tokens sees a query before SQLite has refused it.
func TestAnyTextIsSafeToRead(t *testing.T) {
	words := strings.Fields(`select from with as ( ) ( ) , . * + - ; ' " [ /* -- case when then end date sum iif strftime over in union distinct t time_ns 1 é / < = between and count 'true' '9:05'`)
	r := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		text := "select"
		for range r.IntN(12) {
			text += " " + words[r.IntN(len(words))]
		}
		q, err := Parse(text)
		if err != nil {
			continue
		}
		for _, table := range q.Tables() {
			if table.Line != 1 {
				t.Fatalf("%s: the table %q is on line %d", text, table.Name, table.Line)
			}
		}
		units{}.of(q, []string{text})
		q.subject(text)
		_, _ = q.adapt(nil) // it may refuse
		if err := q.checkArguments(nil); err != nil {
			t.Fatalf("%s: %v, though there are no tables", text, err)
		}
	}
}
