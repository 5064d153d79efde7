package doc

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/doc/unit"
)

func (d *decoder) scalar(n *node, to slot) {
	switch {
	case to.Type() == reflect.TypeFor[unit.Duration]():
		quantity(d, n, to, unit.ParseDuration, `a time with its unit, such as "5s"`)
	case to.Type() == reflect.TypeFor[unit.Bytes]():
		quantity(d, n, to, unit.ParseBytes, `a size with its unit, such as "64MB"`)
	case to.Kind() == reflect.String:
		d.text(n, to)
	case to.Kind() == reflect.Bool && n.kind == kindBool:
		to.SetBool(n.text == "true")
	case to.Kind() == reflect.Bool:
		d.mismatch(n, to, "true or false")
	case to.CanInt(), to.CanUint():
		d.integer(n, to)
	case to.CanFloat():
		d.float(n, to)
	default:
		panic(fmt.Sprintf("doc: cannot decode %s into a %s", to.key, to.Type()))
	}
}

func quantity[T ~int64](d *decoder, n *node, to slot, parse func(string) (T, error), want string) {
	if n.kind != kindString {
		d.mismatch(n, to, want)
		return
	}
	q, err := parse(n.text)
	if err != nil {
		d.fail(n, "%s: %v", to.key, err)
		return
	}
	to.SetInt(int64(q))
}

func (d *decoder) text(n *node, to slot) {
	text, isText := n.text, n.kind == kindString
	if !isText && n.raw != "" && n.kind != kindList && n.kind != kindTable {
		text, isText = n.raw, true // a shell has eaten the quotes
	}
	choice := slices.IndexFunc(to.oneOf, func(c string) bool { return strings.EqualFold(c, strings.TrimSpace(text)) })
	switch {
	case choice >= 0:
		to.SetString(to.oneOf[choice])
	case to.oneOf != nil:
		d.fail(n, "%s is %s; %s", to.key, n.describe(), choices(to.oneOf))
	case isText:
		to.SetString(text)
	default:
		d.mismatch(n, to, "text in quotes")
	}
}

func (d *decoder) integer(n *node, to slot) {
	i, err := strconv.ParseInt(n.text, 10, 64)
	if n.kind == kindFloat {
		x, _ := strconv.ParseFloat(n.text, 64) // strconv wrote it
		if x != math.Trunc(x) {
			d.mismatch(n, to, "a whole number")
			return
		}
		i, err = strconv.ParseInt(strconv.FormatFloat(x, 'f', -1, 64), 10, 64)
	}
	switch {
	case n.kind != kindInt && n.kind != kindFloat:
		d.mismatch(n, to, "a whole number")
	case to.CanUint() && i < 0:
		d.mismatch(n, to, "0 or more")
	case err != nil, to.CanInt() && to.OverflowInt(i), to.CanUint() && to.OverflowUint(uint64(i)):
		d.mismatch(n, to, "a number nearer to 0")
	case to.CanInt():
		to.SetInt(i)
	default:
		to.SetUint(uint64(i))
	}
}

// float refuses inf and nan, which no cache key or report could hold.
func (d *decoder) float(n *node, to slot) {
	x, err := strconv.ParseFloat(n.text, 64)
	switch {
	case err != nil, n.kind != kindInt && n.kind != kindFloat:
		d.mismatch(n, to, "a number")
	case math.IsNaN(x), math.IsInf(x, 0):
		d.mismatch(n, to, "a finite number")
	default:
		to.SetFloat(x)
	}
}
