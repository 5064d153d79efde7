package sqlite

import "github.com/assay/assay/stages/internal/data/sheet"

// tallies are the names that a query gives to a count or a sum, or to what it computes from one. SQLite
// makes integers of those, so that failed / total would be 0, though it is right once they are a stage's rows.
type tallies map[string]bool

func talliesOf(ts tokens) tallies {
	names := tallies{}
	ts.eachLevel(func(level tokens) {
		for _, items := range level.resultColumns() {
			for _, item := range items {
				if name, value := item.cutAlias(); name != "" && names.occurIn(value) {
					names[name] = true
				}
			}
		}
	})
	return names
}

func (names tallies) occurIn(ts tokens) bool {
	for i, t := range ts {
		if called := ts.at(i + 1).is("("); called && t.is("count", "sum") || !called && t.isName() && names[t.text] {
			return true
		}
	}
	return false
}

// division returns what makes the "/" at a place keep its fraction if a tally has a part in it, or else "".
// Other whole numbers divide as SQLite's users expect, as in unixepoch(at) / 300 * 300.
func (q *Query) division(tables []Table, names tallies, at int) (string, error) {
	ts := q.tokens
	tallied := names.occurIn(ts[ts.endOfProduct(at, -1)+1 : ts.endOfProduct(at, 1)])
	if step := ts.at(at + 1); step.class == number && ts.at(at+2).is("*") && ts.at(at+3).text == step.text {
		if table, c := q.columnIn(tables, tokens{ts.at(at - 1)}); tallied || c >= 0 && table.Types[c] == sheet.Numeric {
			return "", q.errorAt(ts[at], "this division keeps its fraction, so it rounds nothing; write floor(… / %.20s) * %.20[1]s", step.text)
		}
	}
	if tallied {
		return "* 1.0 /", nil
	}
	return "", nil
}

// productEnds are what may stand before or after a chain of products and quotients.
var productEnds = []string{
	",", "(", ")", "+", "-", "<", ">", "=", "!", "case", "when", "then", "else", "end",
	"select", "from", "join", "on", "where", "group", "having", "order", "by", "limit", "union", "as", "and", "or", "between", "is", "in",
}

// endOfProduct returns the place of the first token, in a direction from a place, that is beyond its product.
func (ts tokens) endOfProduct(at, step int) int {
	opens, closes := []string{"(", "case"}, []string{")", "end"}
	if step < 0 {
		opens, closes = closes, opens
	}
	for depth := 0; 0 <= at && at < len(ts); at += step {
		switch t := ts[at]; {
		case t.is(opens...):
			depth++
		case depth > 0 && t.is(closes...):
			depth--
		case depth == 0 && t.is(productEnds...):
			return at
		}
	}
	return at
}
