package sqlite

import "strings"

// adapt returns the text to run. It differs from the author's where SQLite would, in silence, give
// another answer than the author means: at a constant that is compared with a column, at a division, and at a month.
func (q *Query) adapt(tables []Table) (string, error) {
	var out strings.Builder
	copied, tallies := 0, talliesOf(q.tokens)
	for i, t := range q.tokens {
		var with string
		var err error
		switch {
		case t.class == literal:
			with, err = q.respelt(tables, i)
		case t.class == number:
			err = q.checkNumber(tables, i)
		case t.isName():
			with = q.firstOfMonth(tables, i)
		case t.is("/"):
			with, err = q.division(tables, tallies, i)
		}
		if err != nil {
			return "", err
		}
		if with != "" {
			out.WriteString(q.text[copied:t.start] + with)
			copied = t.end
		}
	}
	return out.String() + q.text[copied:], nil
}
