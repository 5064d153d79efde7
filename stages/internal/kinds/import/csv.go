package imports

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/result"
)

// A csvFile is CSV with its columns known by their folded names.
type csvFile struct {
	*sheet.Scanner
	names   []string
	numbers *sheet.Numbers
	atEnd   func() error // if set, is called once all rows are read
}

// errAgain says that a file's decimal mark showed only after it was needed.
var errAgain = errors.New("the file must be read again")

func readCSV(im *importer, in input) error {
	scanner, err := sheet.NewScanner(in.text, im.settings.knowsColumn)
	if err != nil {
		return err
	}
	f := &csvFile{Scanner: scanner, numbers: scanner.Numbers(cmp.Or(im.settings.Decimal, im.decimals[in.Path+in.Name]))}
	for _, name := range f.Header {
		folded := sheet.Fold(name)
		if im.settings.knowsColumn(name) && slices.Contains(f.names, folded) {
			return sheet.Errorf(f.Line, "two columns are called %q; remove one", folded)
		}
		f.names = append(f.names, folded)
	}
	prepare := prepareTimings
	if im.settings.namesScores() || f.column("candidate") < 0 && max(f.column("score"), f.column("optimizer")) >= 0 {
		prepare = prepareScores
	}
	take, err := prepare(im, f)
	if err != nil {
		return err
	}
	if err := f.each(take); err != nil {
		return err
	}
	again, err := f.numbers.Settle()
	if again != "" {
		im.decimals[in.Path+in.Name] = again
		return errAgain
	}
	if err == nil && f.atEnd != nil {
		return f.atEnd()
	}
	return err
}

func (s *settings) knowsColumn(name string) bool {
	name = sheet.Fold(name)
	known := []string{
		"candidate", "size", "distribution", "case", "round", "fork", "function", "optimizer", "score", "seed",
		sheet.Fold(s.Candidate), sheet.Fold(s.Size), sheet.Fold(s.Distribution), sheet.Fold(s.Time),
		sheet.Fold(s.Optimizer), sheet.Fold(s.Function), sheet.Fold(s.Score),
	}
	return name != "" && slices.Contains(known, name) || isTimeColumn(name)
}

func isTimeColumn(name string) bool {
	scale, _ := timeUnit(name)
	return scale > 0 && strings.Count(name, "_") == 1 && strings.HasPrefix(name, "time_") || strings.HasPrefix(name, "ops_per_") && scale > 0
}

// timeUnit reads the unit that ends a column's name. In ops_per_s, the column
// is a rate.
func timeUnit(name string) (ns float64, rate bool) {
	at := strings.LastIndexByte(name, '_')
	return nanosecondsIn(name[at+1:]), strings.HasSuffix(name[:at+1], "_per_")
}

func (f *csvFile) each(take func(row []string) error) error {
	for rows := 0; ; rows++ {
		row, err := f.Next()
		switch {
		case errors.Is(err, io.EOF) && rows == 0:
			return sheet.Errorf(f.Line, "there are no rows below the header")
		case errors.Is(err, io.EOF):
			return nil
		case err == nil:
			err = take(row)
		}
		if err != nil {
			if flaw, ok := errors.AsType[*sheet.Error](err); ok && flaw.Line == 0 {
				flaw.Line = f.Line
			}
			return err
		}
	}
}

func (f *csvFile) column(name string) int { return slices.Index(f.names, sheet.Fold(name)) }

func (f *csvFile) lacks(name, fix string) error {
	return sheet.Errorf(f.Line, "the column %s is missing from the header %.200q; %s", name, strings.Join(f.Header, string(f.Separator)), fix)
}

func cell(row []string, column int) string {
	if column < 0 {
		return ""
	}
	return row[column]
}

// blame adds the column to an error about one of its cells.
func (f *csvFile) blame(row []string, column int, err error) error {
	if err == nil {
		return nil
	}
	if row[column] == "" {
		return sheet.Errorf(f.Line, "%s is empty; fill it in or remove the row", f.Header[column])
	}
	if flaw, ok := errors.AsType[*sheet.Error](err); ok {
		flaw.Message = f.Header[column] + ": " + flaw.Message
	}
	return err
}

func (f *csvFile) number(row []string, column int) (float64, error) {
	x, err := f.numbers.Read(row[column], f.Line)
	return x, f.blame(row, column, err)
}

func (f *csvFile) whole(row []string, column int) (int64, error) {
	n, err := f.numbers.Whole(row[column], f.Line)
	return n, f.blame(row, column, err)
}

// A total is the sum of a column so far.
type total struct {
	sum  float64
	rows int
}

func (t *total) add(x float64) { t.sum, t.rows = t.sum+x, t.rows+1 }

func (t *total) isLabel(cell string) bool {
	label := strings.TrimSuffix(cell, ":")
	return t.rows >= 2 && slices.ContainsFunc([]string{"total", "totals", "grand total", "sum"}, func(word string) bool {
		return len(word) == len(label) && strings.EqualFold(word, label)
	})
}

// isIn knows a spreadsheet's row of totals by its label and by x, its number in
// the column, since a candidate may have such a name too.
func (t *total) isIn(row []string, x float64) bool {
	return t.isLabel(row[0]) && x > 0 && math.Abs(x-t.sum) < 1e-4*x
}

func prepareScores(im *importer, f *csvFile) (func([]string) error, error) {
	names := im.settings.scoreColumns()
	function, optimizer, score, seed := f.column(names[0]), f.column(names[1]), f.column(names[2]), f.column("seed")
	for i, key := range scoreKeys {
		if labelled := names[i] == "optimizer" && im.label != ""; f.column(names[i]) < 0 && !labelled {
			return nil, f.lacks(names[i], "add it, or name another with "+key+` = "COLUMN" in the stage`)
		}
	}
	return func(row []string) (err error) {
		s := result.Score{Function: row[function], Optimizer: cmp.Or(im.label, cell(row, optimizer))}
		if s.Function == "" || s.Optimizer == "" {
			return sheet.Errorf(f.Line, "the function or the optimizer is empty; fill it in or remove the row")
		}
		if pair := [2]string{s.Function, s.Optimizer}; cell(row, seed) == "" {
			s.Seed = im.seeds[pair]
			im.seeds[pair]++
		} else if s.Seed, err = f.whole(row, seed); err != nil {
			return err
		}
		if im.trials[s] {
			return sheet.Errorf(f.Line, "a second score for %.60q on %.60q with seed %d; give each trial a seed of its own", s.Optimizer, s.Function, s.Seed)
		}
		if im.trials[s] = true; len(im.scores) == maxScores {
			return sheet.Errorf(f.Line, "there are more than %d scores; import fewer", maxScores)
		}
		s.Score, err = f.number(row, score)
		im.scores = append(im.scores, s)
		return err
	}, nil
}
