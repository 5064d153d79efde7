package sqlite

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"math"

	"modernc.org/sqlite"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/data/sheet"
)

// maxHeld bounds the numbers that a query's statistics hold at once, at 8 bytes each.
const maxHeld = 50_000_000

// addStatistics gives a driver those of a table stage that the query calls, and SQLite lacks.
func (q *Query) addStatistics(d *sqlite.Driver) error {
	added, held := map[string]bool{}, new(int)
	for i, t := range q.tokens {
		if t.class != word || !q.tokens.at(i+1).is("(") || added[t.text] || t.is("count", "sum", "min", "max") {
			continue
		}
		statistic, err := sheet.StatisticNamed(t.text)
		impl := &sqlite.FunctionImpl{NArgs: 1, Deterministic: true}
		if t.is("percentile") {
			impl.NArgs = 2
		} else if err != nil {
			continue
		}
		impl.MakeAggregate = func(sqlite.FunctionContext) (sqlite.AggregateFunction, error) {
			return &aggregate{name: t.text, statistic: statistic, held: held}, nil
		}
		added[t.text] = true
		if err := d.RegisterFunction(t.text, impl); err != nil {
			return err
		}
	}
	return nil
}

// An aggregate gathers the numbers of one group or window.
type aggregate struct {
	name      string
	statistic sheet.Statistic // of percentile(), nil until its first row
	values    []float64
	held      *int // by all of the query's aggregates
}

func (a *aggregate) Step(_ *sqlite.FunctionContext, args []driver.Value) (err error) {
	if a.statistic == nil {
		if a.statistic, err = sheet.StatisticNamed(fmt.Sprint("p", args[1])); err != nil {
			return errors.New("percentile() takes a column and a number from 0 to 100, as in percentile(time_ns, 99.9)")
		}
	}
	switch x := args[0].(type) {
	case nil:
		return nil
	case int64:
		a.values = append(a.values, float64(x))
	case float64:
		a.values = append(a.values, x)
	default:
		return fmt.Errorf("%s() needs numbers, and is given the text %.60q", a.name, x)
	}
	*a.held++
	if *a.held > maxHeld {
		return fmt.Errorf("%s() is given more than %s numbers; add a WHERE, or see if a JOIN lacks its ON", a.name, unit.Count(maxHeld))
	}
	return nil
}

func (a *aggregate) WindowInverse(_ *sqlite.FunctionContext, args []driver.Value) error {
	if args[0] != nil && len(a.values) > 0 {
		a.values = a.values[1:]
		*a.held--
	}
	return nil
}

func (a *aggregate) WindowValue(*sqlite.FunctionContext) (driver.Value, error) {
	if len(a.values) == 0 {
		return nil, nil
	}
	if x := a.statistic(a.values); !math.IsNaN(x) {
		return x, nil
	}
	return nil, nil
}

func (a *aggregate) Final(*sqlite.FunctionContext) { *a.held -= len(a.values) }
