package sheet

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/stages/result"
)

// Number reads a finite number as Rows spell it.
func Number(cell string) (float64, bool) {
	if cell == "" || cell[0] > '9' {
		return 0, false
	}
	x, err := strconv.ParseFloat(cell, 64)
	return x, err == nil && !math.IsInf(x, 0) && !strings.ContainsAny(cell, "xX_")
}

// Numbers reads the numbers of one file, whose decimal mark may be a point or
// a comma. 1,234 could have either, so it is read by what the others show.
type Numbers struct {
	mark  byte // 0 until it is given or a number shows it
	usual byte // taken for a decimal mark unless a number shows otherwise

	guessed []byte // the marks taken for decimal ones before mark was known
	doubt   *Error // about the first of those that is not the usual one
}

// Numbers returns a reader for the file's numbers. decimal is "." or ",", or
// "" to tell from them.
func (s *Scanner) Numbers(decimal string) *Numbers {
	n := new(Numbers)
	if decimal != "" {
		n.mark = decimal[0]
	}
	if s.Separator != ';' {
		n.usual = '.'
	}
	return n
}

// Read returns the value of a cell. It holds only if Settle finds no fault.
func (n *Numbers) Read(cell string, line int) (float64, error) {
	if whole, fraction, point := strings.Cut(cell, "."); digits(whole) && (!point || n.mark == '.' && digits(fraction)) {
		if x, err := strconv.ParseFloat(cell, 64); err == nil {
			return x, nil // as most are
		}
	}
	text, err := n.spell(cell, line)
	x, ok := Number(text)
	if err == nil && !ok {
		err = Errorf(line, "%.60q is not a number", cell)
	}
	return x, err
}

// Whole is Read for a cell that must be a whole number, so that 1,000 can only
// be a thousand.
func (n *Numbers) Whole(cell string, line int) (int64, error) {
	if i, err := strconv.ParseInt(cell, 10, 64); err == nil {
		return i, nil
	}
	if mark, sure := decimalMark(cell); n.mark == 0 && !sure && mark != 0 && mark != n.usual {
		cell = strings.ReplaceAll(cell, string(mark), "")
	}
	x, err := n.Read(cell, line)
	if err == nil && (x != math.Trunc(x) || math.Abs(x) > 1<<53) {
		err = Errorf(line, "%.60q is not a whole number", cell)
	}
	return int64(x), err
}

// Settle ends a file. If its numbers showed too late which decimal mark it
// has, again is that mark and the file must be read once more with it.
func (n *Numbers) Settle() (again string, err error) {
	switch {
	case n.mark == 0 && n.doubt != nil:
		return "", n.doubt
	case n.mark != 0 && slices.Contains(n.guessed, other(n.mark)):
		return string(n.mark), nil
	}
	return "", nil
}

func other(mark byte) byte { return '.' + ',' - mark }

// spell returns a cell with a decimal point and no thousands marks. What is no
// number stays none.
func (n *Numbers) spell(cell string, line int) (string, error) {
	mark, sure := decimalMark(cell)
	switch {
	case mark == 0:
		mark = '.'
	case sure && n.mark == other(mark) && isNumber(plain(cell, mark)):
		return "", Errorf(line, "%.60q does not have the decimal mark %q of the other numbers; spell them all alike", cell, string(n.mark))
	case sure:
		if n.mark == 0 && isNumber(plain(cell, mark)) {
			n.mark = mark
		}
	case n.mark != 0:
		mark = n.mark
	default:
		n.guess(mark, cell, line)
	}
	return plain(cell, mark), nil
}

func (n *Numbers) guess(mark byte, cell string, line int) {
	if !slices.Contains(n.guessed, mark) {
		n.guessed = append(n.guessed, mark)
	}
	if n.doubt == nil && mark != n.usual {
		n.doubt = &Error{line, strconv.Quote(cell) + " could be " + plain(cell, mark) + " or " + plain(cell, other(mark)) +
			`; say which mark the decimals have with decimal = "," or decimal = "." in the stage`}
	}
}

func isNumber(text string) bool {
	_, ok := Number(text)
	return ok
}

// decimalMark returns the decimal mark that a number implies, or 0. It is not
// sure of a lone mark that could as well set off thousands.
func decimalMark(cell string) (mark byte, sure bool) {
	last := strings.LastIndexAny(cell, ".,")
	if last < 0 {
		return 0, false
	}
	mark = cell[last]
	if strings.IndexByte(cell, mark) < last {
		return other(mark), true
	}
	whole, fraction := strings.TrimLeft(cell[:last], "+-−"), cell[last+1:]
	grouped := len(fraction) == 3 && digits(fraction) && len(whole) <= 3 && digits(whole) && whole[0] != '0'
	return mark, !grouped
}

func digits(s string) bool {
	for i := range len(s) {
		if s[i] < '0' || s[i] > '9' {
			return false
		}
	}
	return s != ""
}

// plain respells a number that has the given decimal mark. It returns "" if
// the digits are not grouped as thousands or lakhs are.
func plain(cell string, mark byte) string {
	whole, fraction, decimals := strings.Cut(cell, string(mark))
	if digits(whole) && (mark == '.' || !decimals) {
		return cell
	}
	whole = strings.Replace(whole, "−", "-", 1)
	groups := strings.FieldsFunc(whole, func(r rune) bool { return strings.ContainsRune(".,'’_ \u00a0\u2009\u202f", r) })
	for i, group := range groups {
		if i > 0 && len(group) != 3 && (len(group) != 2 || i == len(groups)-1) {
			return ""
		}
	}
	if len(groups) < 2 && strings.ContainsAny(whole, ".,") || len(groups) > 1 && len(strings.TrimLeft(groups[0], "+-")) > 3 {
		return ""
	}
	if whole = strings.Join(groups, ""); decimals {
		return whole + "." + fraction
	}
	return whole
}

// Missing reports whether a cell is empty, or a word such as NA.
func Missing(cell string) bool {
	return len(cell) < 5 && !digits(cell) && slices.Contains([]string{"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}, strings.ToLower(cell))
}

// A numberColumn reads one column's numbers: see each, settle, and then respell each.
type numberColumn struct {
	Numbers
	flaw error // the first, which counts only if the column turns out to hold no text
}

// see reports whether a cell is a number, in any spelling.
func (n *numberColumn) see(cell string, line int) bool {
	if n.isPlain(cell) {
		return true
	}
	if !isNumber(plain(cell, '.')) && !isNumber(plain(cell, ',')) {
		return false
	}
	if _, err := n.spell(cell, line); n.flaw == nil {
		n.flaw = err
	}
	return true
}

// isPlain is the quick test for a number that needs no respelling and shows nothing new, as most are.
func (n *numberColumn) isPlain(cell string) bool {
	const longest = 300 // digits that a float64 can hold
	whole, fraction, point := strings.Cut(cell, ".")
	return len(whole) < longest && digits(whole) && (!point || n.mark == '.' && digits(fraction))
}

// settle gives a column that cannot tell its decimal mark the one that another has shown, or 0.
func (n *numberColumn) settle(shown byte) error {
	if n.mark == 0 {
		n.mark = shown
	}
	_, err := n.Settle()
	return cmp.Or(n.flaw, err)
}

// respell gives "" for what is no number.
func (n *numberColumn) respell(cell string) string {
	if n.isPlain(cell) {
		return cell
	}
	if text, _ := n.spell(cell, 0); isNumber(text) {
		return text
	}
	return ""
}

// respell rewrites the columns that hold only numbers.
func respell(rows result.Rows, lines []int, start Numbers) error {
	columns := make([]*numberColumn, len(rows.Columns))
	var shown byte
	for c := range rows.Columns {
		n := &numberColumn{Numbers: start}
		for i, row := range rows.Cells {
			if Missing(row[c]) {
				continue
			}
			if columns[c] = n; !n.see(row[c], lines[i]) {
				columns[c] = nil
				break
			}
		}
		if columns[c] != nil {
			shown = cmp.Or(shown, n.mark)
		}
	}
	for c, n := range columns {
		if n == nil {
			continue
		}
		if err := n.settle(shown); err != nil {
			return err
		}
		for _, row := range rows.Cells {
			row[c] = n.respell(row[c])
		}
	}
	return nil
}

// CheckDecimal reports what is wrong with a stage's decimal key.
func CheckDecimal(decimal string) error {
	if decimal != "" && decimal != "." && decimal != "," {
		return Errorf(0, `decimal is %.20q; write "." or ","`, decimal)
	}
	return nil
}
