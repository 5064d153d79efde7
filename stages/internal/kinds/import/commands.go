package imports

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// A command is one that hyperfine ran, with the values of its parameters.
type command struct {
	text   string
	params []part
	stem   string // as it was typed, with {name} for each value
}

// findStems gives each command its stem. hyperfine runs the typed commands in one
// order for each set of values, so those with the same turn have one stem, unless
// each was given a name. typed counts the stems with parameters, or is 0 in that event.
func findStems(commands []*command) (typed int) {
	type turn struct {
		keys string
		n    int
	}
	seen, groups := map[string]int{}, map[turn][]*command{}
	for _, c := range commands {
		if c.stem = c.text; len(c.params) > 0 {
			at := turn{n: seen[joinParts(c.params)]}
			for _, p := range c.params {
				at.keys += p.key + "\x00"
			}
			seen[joinParts(c.params)]++
			groups[at] = append(groups[at], c)
		}
	}
	typed = len(groups)
	for _, group := range groups {
		if !fitStem(group) {
			typed = 0
			for i := range group {
				fitStem(group[i : i+1])
			}
		}
	}
	return typed
}

// fitStem looks for one stem that gives every command of a group. A value that
// occurs by chance, as 1 does in "gzip -1" and in "10", does not fit them all.
func fitStem(group []*command) bool {
	first := group[0]
	if len(first.text) > maxName || len(first.params) > maxMetrics || slices.ContainsFunc(group, func(c *command) bool { return len(c.params) != len(first.params) }) {
		return false
	}
	order, varies := make([]int, len(first.params)), make([]bool, len(first.params))
	for k, p := range first.params {
		order[k], varies[k] = k, slices.ContainsFunc(group, func(c *command) bool { return c.params[k] != p })
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(first.params[b].value), len(first.params[a].value)) })

	at, steps := make([]int, len(group)), 4*len(first.text)+100 // so that no file makes the search long
	var fit func(stem string) bool
	// try goes on from where each command continues with its piece.
	try := func(stem string, piece func(*command) string) bool {
		for i, c := range group {
			if !strings.HasPrefix(c.text[at[i]:], piece(c)) {
				return false
			}
		}
		for i, c := range group {
			at[i] += len(piece(c))
		}
		ok := fit(stem)
		for i, c := range group {
			at[i] -= len(piece(c))
		}
		return ok
	}
	fit = func(stem string) bool {
		if slices.EqualFunc(group, at, func(c *command, n int) bool { return n == len(c.text) }) {
			for _, c := range group {
				c.stem = stem
			}
			return true
		}
		if steps--; steps < 0 {
			return false
		}
		before, rest := first.text[:at[0]], first.text[at[0]:]
		for _, k := range order {
			p := first.params[k]
			after := strings.TrimPrefix(rest, p.value)
			if !varies[k] && (p.value == "" || splitsNumber(before, p.value) || splitsNumber(p.value, after)) {
				continue
			}
			if try(stem+"{"+p.key+"}", func(c *command) string { return c.params[k].value }) {
				return true
			}
		}
		return rest != "" && try(stem+rest[:1], func(*command) string { return rest[:1] })
	}
	return fit("")
}

func splitsNumber(left, right string) bool {
	return left != "" && right != "" && unicode.IsDigit(rune(left[len(left)-1])) && unicode.IsDigit(rune(right[0]))
}
