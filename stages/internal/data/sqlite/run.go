package sqlite

import (
	"cmp"
	"context"
	"database/sql/driver"
	"encoding/hex"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"modernc.org/sqlite"

	"github.com/assay/assay/stages/internal/data/sheet"
)

// results is the table that gathers the answer. No stage can have this id. The driver interrupts
// a statement only up to its first row, so reading rows from the query itself could hang.
const results = "the result"

// Run answers the query. If the context ends first, the error is the context's.
//
// SQLite stops between its steps, but one call of a function on a long text can take
// hours. Run does not wait for that: the work is left to end by itself.
func (q *Query) Run(ctx context.Context, tables []Table) (*sheet.Table, error) {
	type outcome struct {
		answer *sheet.Table
		err    error
	}
	done := make(chan outcome, 1)
	go func() {
		answer, err := q.connected(ctx, tables)
		done <- outcome{answer, err}
	}()
	select {
	case o := <-done:
		return o.answer, o.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// connected runs the query in a database of its own.
func (q *Query) connected(ctx context.Context, tables []Table) (*sheet.Table, error) {
	conn, err := q.open()
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	answer, err := q.run(ctx, conn, tables)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), q.explain(conn, tables, err))
	}
	return answer, nil
}

func (q *Query) run(ctx context.Context, conn connection, tables []Table) (*sheet.Table, error) {
	used, readable, known := make([][]int, len(tables)), map[string]bool{}, units{}
	for i, t := range tables {
		var err error
		if used[i], err = q.create(ctx, conn, t); err != nil {
			return nil, err
		}
		readable[strings.ToLower(t.Name)] = true
		for _, column := range t.Columns {
			unit, _ := sheet.UnitOf(t.Units, column)
			known.note(strings.ToLower(q.spelt(t, column)), unit)
		}
	}
	// A fault is found before any row is loaded.
	columns, err := q.describe(conn, readable)
	if err = cmp.Or(err, q.checkArguments(tables)); err != nil {
		return nil, err
	}
	text, err := q.adapt(tables)
	if err != nil {
		return nil, err
	}
	for i, t := range tables {
		if err := q.fill(ctx, conn, t, used[i]); err != nil {
			return nil, err
		}
	}
	if err := gather(ctx, conn, text, readable, len(columns)); err != nil {
		return nil, err
	}
	answer := sheet.Stream{Types: make([]sheet.Type, len(columns))}
	for _, c := range columns {
		answer.Columns = append(answer.Columns, strings.ToValidUTF8(c.Name, "\uFFFD"))
	}
	answer.Units = known.of(q, answer.Columns)
	answer.Each = func(visit func([]string) error) error { return readResults(ctx, conn, columns, answer.Types, visit) }
	return sheet.Store(answer)
}

// describe compiles the query under the guard, which stays if that fails.
func (q *Query) describe(conn connection, readable map[string]bool) ([]sqlite.ColumnInfo, error) {
	if err := conn.RegisterAuthorizer(authorize(readable, false)); err != nil {
		return nil, err
	}
	columns, err := conn.ColumnInfo(q.text)
	if err != nil {
		return nil, err
	}
	if len(columns) == 0 || len(columns) > sheet.MaxColumns {
		return nil, sheet.Errorf(1, "a query gives from 1 to %d columns", sheet.MaxColumns)
	}
	for i, c := range columns {
		if slices.ContainsFunc(columns[:i], func(other sqlite.ColumnInfo) bool { return strings.EqualFold(other.Name, c.Name) }) {
			return nil, sheet.Errorf(1, "two columns of the result are called %.60q; name one with AS, or join with USING", c.Name)
		}
	}
	return columns, conn.RegisterAuthorizer(nil)
}

func gather(ctx context.Context, conn connection, text string, readable map[string]bool, width int) error {
	columns := make([]string, width)
	for i := range columns {
		columns[i] = "c" + strconv.Itoa(i)
	}
	// With the tables' sizes, the planner indexes the smaller side of a join.
	if err := execute(ctx, conn, "ANALYZE; CREATE TABLE "+quote(results)+" ("+strings.Join(columns, ",")+")"); err != nil {
		return err
	}
	if err := conn.RegisterAuthorizer(authorize(readable, true)); err != nil {
		return err
	}
	if err := execute(ctx, conn, "INSERT INTO "+quote(results)+" "+text); err != nil {
		return err
	}
	return conn.RegisterAuthorizer(nil)
}

// readResults visits the gathered rows, and fills in the columns' types.
func readResults(ctx context.Context, conn connection, columns []sqlite.ColumnInfo, types []sheet.Type, visit func([]string) error) error {
	rows, err := conn.QueryContext(ctx, "SELECT * FROM "+quote(results)+" ORDER BY rowid", nil)
	if err != nil {
		return err
	}
	defer rows.Close()
	values, row := make([]driver.Value, len(columns)), make([]string, len(columns))
	for err = rows.Next(values); err == nil; err = rows.Next(values) {
		for c, v := range values {
			var own sheet.Type
			row[c], own = cell(v, columns[c].DeclType)
			types[c] = either(types[c], own)
		}
		if err := cmp.Or(visit(row), ctx.Err()); err != nil {
			return err
		}
	}
	for c := range types {
		types[c] = cmp.Or(types[c], sheet.Text)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// cell spells a value. NULL has no type, nor has an infinity, which is left out as it is in a table stage.
func cell(v driver.Value, declared string) (string, sheet.Type) {
	switch v := v.(type) {
	case int64:
		if declared == boolean && (v == 0 || v == 1) {
			return strconv.FormatBool(v == 1), sheet.Boolean
		}
		if math.Abs(float64(v)) >= 1<<53 {
			return strconv.FormatInt(v, 10), sheet.Integer
		}
		return strconv.FormatInt(v, 10), sheet.Numeric
	case float64:
		if v == 0 { // perhaps -0
			return "0", sheet.Numeric
		}
		if !math.IsInf(v, 0) {
			return strconv.FormatFloat(v, 'f', -1, 64), sheet.Numeric
		}
	case string:
		return strings.ToValidUTF8(v, "\uFFFD"), sheet.Text
	case []byte:
		return hex.EncodeToString(v), sheet.Text
	}
	return "", ""
}

// either returns the type of a column that has cells of two.
func either(a, b sheet.Type) sheet.Type {
	switch {
	case a == "" || b == "" || a == b:
		return cmp.Or(a, b)
	case a == sheet.Integer && b == sheet.Numeric, a == sheet.Numeric && b == sheet.Integer:
		return sheet.Integer
	}
	return sheet.Assorted
}
