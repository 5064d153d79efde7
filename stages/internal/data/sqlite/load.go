package sqlite

import (
	"context"
	"database/sql/driver"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/stages/internal/data/sheet"
)

// A Table is rows under a name.
type Table struct {
	Name string
	sheet.Stream
}

// spelt returns a column's name as the query spells it, which SQLite then gives the result too:
// "Price (USD)" may be price_usd, as in any stage.
func (q *Query) spelt(t Table, column string) string {
	folded := sheet.Fold(column)
	for _, name := range []string{column, folded} {
		for i, t := range q.tokens {
			if t.class == word && strings.EqualFold(t.text, name) && !q.tokens.at(i+1).is("(") {
				return q.text[t.start:t.end]
			}
		}
		if q.tokens.names(name) {
			return name
		}
		if slices.ContainsFunc(t.Columns, func(other string) bool { return strings.EqualFold(other, folded) }) {
			break
		}
	}
	return column
}

// declared gives a type's name in SQL. Whole numbers are REAL too: else 7 / 2 would be 3 or 3.5,
// by whether any row of a file happens to have a fraction.
func declared(t sheet.Type) string {
	switch t {
	case sheet.Numeric, sheet.Assorted: // a word stays a word
		return "REAL"
	case sheet.Integer:
		return "INTEGER"
	case sheet.Boolean: // 1 and 0
		return boolean
	default:
		return "TEXT"
	}
}

const boolean = "BOOLEAN"

// create makes a table, and returns the columns that the query may read.
func (q *Query) create(ctx context.Context, conn connection, t Table) (used []int, err error) {
	if len(t.Types) != len(t.Columns) { // as in an edited report
		return nil, fmt.Errorf("the rows of %q are damaged", t.Name)
	}
	var definitions []string
	all := q.readsAll()
	for c, column := range t.Columns {
		name := q.spelt(t, column)
		definitions = append(definitions, quote(name)+" "+declared(t.Types[c]))
		if all || q.tokens.names(name) {
			used = append(used, c)
		}
	}
	if definitions == nil {
		return nil, fmt.Errorf("the stage %q has no rows and no columns, so it is no table", t.Name)
	}
	if err := execute(ctx, conn, "CREATE TABLE "+quote(t.Name)+" ("+strings.Join(definitions, ", ")+")"); err != nil {
		return nil, fmt.Errorf("the rows of %q cannot be a table: %s", t.Name, cause(err))
	}
	if used == nil { // its rows still count
		used = []int{0}
	}
	return used, nil
}

// batch is how many cells one statement inserts. A statement costs as much as some ten cells.
const batch = 512

// fill inserts some columns of a table. The others stay NULL.
func (q *Query) fill(ctx context.Context, conn connection, t Table, used []int) error {
	var names, types []string
	for _, c := range used {
		names = append(names, quote(q.spelt(t, t.Columns[c])))
		types = append(types, declared(t.Types[c]))
	}
	insert := func(cells int) string {
		row := "(?" + strings.Repeat(",?", len(used)-1) + ")"
		return "INSERT INTO " + quote(t.Name) + " (" + strings.Join(names, ",") + ") VALUES " + row + strings.Repeat(","+row, cells/len(used)-1)
	}
	args := make([]driver.NamedValue, 0, max(1, min(t.Count, batch/len(used)))*len(used))
	full, err := conn.Prepare(insert(cap(args)))
	if err != nil {
		return err
	}
	defer full.Close()
	err = t.Each(func(row []string) error {
		for i, c := range used {
			args = append(args, driver.NamedValue{Ordinal: len(args) + 1, Value: value(row[c], types[i])})
		}
		if len(args) < cap(args) {
			return nil
		}
		_, err := full.(driver.StmtExecContext).ExecContext(ctx, args)
		args = args[:0]
		return err
	})
	if err == nil && len(args) > 0 {
		_, err = conn.ExecContext(ctx, insert(len(args)), args)
	}
	return err
}

func value(cell, declared string) driver.Value {
	switch {
	case cell == "":
		return nil
	case declared == boolean:
		return cell == "true"
	case declared == "REAL": // Go reads back exactly what it wrote
		if x, ok := sheet.Number(cell); ok {
			return x
		}
	}
	return cell
}
