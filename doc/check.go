package doc

import (
	"reflect"
	"strconv"
	"strings"
	"unicode"

	"github.com/assay/assay/doc/unit"
)

// apply lays a table of config keys on c and checks those that it gives.
func (c *Config) apply(table *node, file string) Faults {
	asText(table.get("adr").get("date"))
	asText(table.get("adr").get("supersedes"))
	d := &decoder{file: file}
	for _, key := range table.keys {
		n, before := table.fields[key], len(d.faults)
		switch {
		case !d.member(table, key, slotFor(c, "")):
			d.unknownConfig(n, key)
		case key == "adr":
			c.ADR.check(d, n)
		case len(d.faults) == before:
			c.check(d, key, n)
		}
	}
	for _, key := range []string{"sizes", "distributions", "axes"} {
		if n, cases := table.get(key), int64(len(c.Sizes))*int64(len(c.Distributions))*c.combinations(); n != nil && cases > MaxCases {
			what := "sizes and distributions"
			if len(c.Axes) > 0 {
				what = "sizes, distributions and axes"
			}
			d.fail(n, "%s make %s cases; the limit is %s", what, unit.Count(cases), unit.Count(MaxCases))
			break
		}
	}
	return d.faults
}

func (d *decoder) unknownConfig(n *node, key string) {
	for _, f := range configFields() {
		if f.typ.Kind() == reflect.Struct && d.fieldsOf(f.typ).named(key) != nil {
			d.fail(n, "unknown key %q; write %s.%s", key, f.name, key)
			return
		}
	}
	d.unknown(n, key, "", configFields().names())
}

// asText turns whole numbers and dates into strings, also within a list.
func asText(n *node) {
	if n == nil {
		return
	}
	if n.kind == kindInt || n.kind == kindDate {
		n.kind = kindString
	}
	for _, item := range n.items {
		asText(item)
	}
}

// check holds one freshly decoded key to its range.
func (c *Config) check(d *decoder, key string, n *node) {
	need := func(holds bool, want string) {
		if !holds {
			d.mismatch(n, slot{key: key}, want)
		}
	}
	switch key {
	case "sizes":
		checkList(d, key, n, c.Sizes, func(size int) bool { return size >= 0 }, "0 or more")
	case "distributions":
		checkList(d, key, n, c.Distributions, isLabel, "a name on one line")
	case "axes":
		c.checkAxes(d, n)
	case "warmup":
		need(*c.Warmup >= 0, "0 or more")
	case "repetitions":
		need(*c.Repetitions >= 1, "1 or more")
	case "rounds":
		need(c.Rounds >= 1, "1 or more")
	case "budget":
		need(*c.Budget > 0, "a time above 0")
	case "timeout":
		need(c.Timeout > 0, "a time above 0")
	case "build_timeout":
		need(*c.BuildTimeout > 0, "a time above 0")
	case "alpha":
		need(c.Alpha > 0 && c.Alpha < 1, "a number above 0 and below 1, such as 0.05")
	case "min_effect_size":
		need(c.MinEffectSize >= 0 && c.MinEffectSize <= 1, "a number from 0 to 1")
	case "min_difference":
		need(c.MinDifference >= 0, "a share of 0 or more: 0.01 is 1%")
	case "memory_budget":
		need(c.MemoryBudget > 0, "a size above 0")
	}
}

func isLabel(s string) bool {
	return strings.TrimSpace(s) != "" && !strings.ContainsFunc(s, unicode.IsControl)
}

// checkList wants at least one value, each valid and none twice.
func checkList[T comparable](d *decoder, key string, n *node, values []T, valid func(T) bool, want string) {
	if len(values) == 0 {
		d.fail(n, "%s is empty; list at least one, or leave the key out", key)
	}
	seen := make(map[T]bool, len(values))
	for i, v := range values {
		at := n
		if item := n.step(strconv.Itoa(i)); item != nil {
			at = item
		}
		if !valid(v) {
			d.fail(at, "%s holds %#v; write %s", key, v, want)
		} else if seen[v] {
			d.fail(at, "%s holds %#v twice; list each once", key, v)
		}
		seen[v] = true
	}
}

// check also brings the date and a usual status to their one spelling.
func (a *ADR) check(d *decoder, table *node) {
	for _, usual := range []string{"proposed", "accepted", "rejected", "deprecated", "superseded"} {
		if strings.EqualFold(strings.TrimSpace(a.Status), usual) {
			a.Status = usual
		}
	}
	if n := table.get("deciders"); n != nil && len(a.Deciders) > 0 {
		checkList(d, "adr.deciders", n, a.Deciders, isLabel, "a name on one line")
	}
	if n := table.get("supersedes"); n != nil && len(a.Supersedes) > 0 {
		isRecord := func(s string) bool { return isLabel(s) && s[0] != '-' }
		checkList(d, "adr.supersedes", n, a.Supersedes, isRecord, "a record's number or file name")
	}
	if n := table.get("status"); n != nil && !isLabel(a.Status) {
		d.mismatch(n, slot{key: "adr.status"}, `a status on one line, such as "accepted"`)
	}
	if n := table.get("date"); n != nil && a.Date != "" {
		var err error
		if a.Date, err = parseDate(a.Date); err != nil {
			d.fail(n, "adr.date: %v", err)
		}
	}
}
