package imports

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/result"
)

// roles are what a piece of a name can stand for.
var roles = []string{"candidate", "size", "distribution", "case"}

// A placed series has its candidate and case.
type placed struct {
	*series
	candidate string
	at        result.Case
	hasSize   bool
	rest      []string // the pieces of the name that no role took
}

// qualify adds to the names what is needed to tell the series of one label
// apart, and clears each scope that is not needed. All labels are treated
// alike, so that their names still match.
func qualify(all []*series) (mixedProcs bool) {
	type named struct{ label, name string }
	procs, scopes, clashes := map[string]string{}, map[named]string{}, map[string]bool{}
	keepProcs := false
	for _, s := range all {
		if first, ok := scopes[named{s.label, s.name}]; !ok {
			scopes[named{s.label, s.name}] = s.scope
		} else if first != s.scope {
			clashes[s.name] = true
		}
		if s.failure != nil && s.procs == "" {
			continue // go test names it with no suffix
		}
		if first, ok := procs[s.label]; ok && first != s.procs {
			keepProcs = true
		}
		procs[s.label] = s.procs
	}
	for _, s := range all {
		mixedProcs = mixedProcs || procs[s.label] != procs[all[0].label]
		if !clashes[s.name] {
			s.scope = ""
		}
		if keepProcs && s.procs != "" {
			s.name, s.parts, s.procs = s.name+s.procs, append(s.parts, part{"procs", s.procs[1:]}), ""
		}
	}
	return mixedProcs && !keepProcs
}

// A splitter takes the pieces that have roles out of names.
type splitter struct {
	pattern *regexp.Regexp
	keys    []string // the parameter for each of roles, or ""
	axes    []string // the parameters that the stage names as axes
}

func (sp splitter) byKeys() bool {
	return len(sp.axes) > 0 || slices.ContainsFunc(sp.keys, func(key string) bool { return key != "" })
}

// split returns a value for each of roles and what is left of the name. It
// reports whether the name has all that was asked for.
func (sp splitter) split(s *series) (values, rest []string, ok bool) {
	values = make([]string, len(roles))
	if sp.pattern != nil {
		for _, name := range []string{s.name, s.name + s.procs} {
			if match := sp.pattern.FindStringSubmatchIndex(name); match != nil {
				return values, sp.capture(name, match, values), true
			}
		}
		return nil, nil, false
	}
	if !sp.byKeys() && !s.spread || s.settled {
		return values, []string{s.name}, true
	}
	parts := slices.Clone(s.parts)
	for role, key := range sp.keys {
		if key == "" {
			continue
		}
		i := slices.IndexFunc(parts, func(p part) bool { return p.key == key })
		if i < 0 {
			return nil, nil, false
		}
		values[role] = parts[i].value
		parts = slices.Delete(parts, i, i+1)
	}
	return values, texts(parts), true
}

// capture fills in values and returns the rest of the name, cut at slashes,
// with * for what was taken from within a piece.
func (sp splitter) capture(name string, match []int, values []string) []string {
	var left strings.Builder
	end := 0
	for group, title := range sp.pattern.SubexpNames() {
		from, to := match[2*group], match[2*group+1]
		if role := slices.Index(roles, title); role >= 0 && from >= 0 {
			if values[role] = name[from:to]; from >= end {
				left.WriteString(name[end:from] + "*")
			}
			end = max(end, to)
		}
	}
	pieces := strings.Split(left.String()+name[end:], "/")
	return slices.DeleteFunc(pieces, func(p string) bool { return p == "*" || strings.HasSuffix(p, "=*") })
}

// place finds the candidate and the case of one series.
func (sp splitter) place(s *series) (*placed, error) {
	values, rest, ok := sp.split(s)
	if !ok {
		return nil, nil
	}
	p := &placed{series: s, candidate: values[0], at: s.Case, hasSize: s.sized, rest: rest}
	p.at.Distribution, p.at.Name = cmp.Or(values[2], s.Distribution), cmp.Or(values[3], s.Name)
	if !s.settled && p.takeAxes(func(key string) bool { return slices.Contains(sp.axes, key) }) < len(sp.axes) {
		return nil, nil
	}
	if s.spread {
		p.spreadRest()
	}
	if values[1] != "" {
		if p.at.Size, p.hasSize = parseSize(values[1]); !p.hasSize {
			return nil, fmt.Errorf("%.100q gives the size %.60q; a size is a whole number such as 1000, 100K or 4KB, so take this as the distribution", s.name, values[1])
		}
	}
	if s.scope != "" {
		p.rest = append(p.rest, "("+s.scope+")")
	}
	if p.candidate == "" && s.label == "" {
		p.candidate, p.rest = cmp.Or(joinRest(p.rest), s.name), nil
	}
	p.candidate = strings.TrimSpace(s.label + " " + p.candidate)
	return p, nil
}

// takeAxes moves some parameters from the rest of the name to the case, and counts them.
func (p *placed) takeAxes(wanted func(key string) bool) (n int) {
	for _, param := range p.parts {
		if i := slices.Index(p.rest, param.String()); i >= 0 && wanted(param.key) && p.at.On(param.key).Text == "" && param.value != "" {
			p.at.Axes = result.NewAxes(append(p.at.Axes.Values(), axisValue(param.key, param.value))...)
			p.rest, n = slices.Delete(p.rest, i, i+1), n+1
		}
	}
	return n
}

// spreadRest makes an axis of every parameter that is left in the name.
func (p *placed) spreadRest() {
	for _, param := range p.parts {
		if i := slices.Index(p.rest, param.String()); i >= 0 && param.key != "" {
			if !canBeAxis(param.key) {
				param.key = "parameter_" + param.key
			}
			p.at.Axes = result.NewAxes(append(p.at.Axes.Values(), axisValue(param.key, cmp.Or(param.value, `""`)))...)
			p.rest = slices.Delete(p.rest, i, i+1)
		}
	}
}

func canBeAxis(name string) bool {
	name = sheet.Fold(name)
	return name != "" && !slices.Contains(taken, name) && !builtIn(name)
}

// axisValue takes for a number only what is spelt as one would be written, so
// that the versions 1.1 and 1.10 stay apart.
func axisValue(axis, text string) result.Value {
	x, number := sheet.Number(text)
	return result.Value{Axis: valid(axis), Text: valid(text), Bare: number && result.Cell(&x) == text || text == "true" || text == "false"}
}

func joinRest(rest []string) string {
	return strings.ReplaceAll(strings.Join(rest, "/"), "/(", " (")
}

// separate moves what is left of the names into the cases, so that different
// benchmarks are neither pooled nor set against each other.
func (sp splitter) separate(all []*placed) {
	if !sp.needsRest(all) {
		for _, p := range all {
			p.rest = nil
		}
	} else if sp.pattern != nil || sp.byKeys() {
		dropShared(all)
	}
	for _, p := range all {
		switch rest := joinRest(p.rest); {
		case p.hasSize && p.at.Name == "":
			p.at.Distribution = joinSome(p.at.Distribution, rest)
		case p.hasSize:
			p.at.Name = joinSome(p.at.Name, rest)
		default: // with no size, only a name can label the case
			p.at.Name = joinSome(p.at.Name, p.at.Distribution, rest)
		}
	}
}

func joinSome(pieces ...string) string {
	return strings.Join(slices.DeleteFunc(pieces, func(s string) bool { return s == "" }), ", ")
}

// needsRest is false where the rest of the names tells nothing apart: when a
// pattern leaves one series for each candidate and case, or when each label has
// one benchmark and they are named differently.
func (sp splitter) needsRest(all []*placed) bool {
	type slot struct {
		candidate string
		result.Case
	}
	taken, rests := map[slot]bool{}, map[string]string{}
	for _, p := range all {
		at, rest := slot{p.candidate, p.at}, joinRest(p.rest)
		first, seen := rests[p.label]
		if taken[at] || seen && first != rest && (sp.pattern == nil || p.candidate == p.label) {
			return true
		}
		taken[at], rests[p.label] = true, rest
	}
	// A name that all labels share is the best name for their case.
	return sp.pattern == nil && !slices.ContainsFunc(all, func(p *placed) bool { return p.settled || p.name != all[0].name })
}

// dropShared removes the pieces that every name has.
func dropShared(all []*placed) {
	counts := map[string]int{}
	for _, p := range all {
		for _, piece := range slices.Compact(slices.Sorted(slices.Values(p.rest))) {
			counts[piece]++
		}
	}
	for _, p := range all {
		p.rest = slices.DeleteFunc(p.rest, func(piece string) bool { return counts[piece] == len(all) })
	}
}

// parseSize reads 1000, 1_000, 1e6, 100K or 4KB. K alone is a thousand; with B
// or i it is 1024, as everywhere in Assay.
func parseSize(text string) (int, bool) {
	text = strings.ToLower(strings.ReplaceAll(text, "_", ""))
	if strings.HasSuffix(text, "b") || strings.HasSuffix(text, "i") {
		n, err := unit.ParseBytes(text)
		return int(n), err == nil
	}
	for i, suffix := range []string{"k", "m", "g"} {
		if digits, ok := strings.CutSuffix(text, suffix); ok {
			text = fmt.Sprint(strings.TrimSpace(digits), "e", 3*(i+1))
			break
		}
	}
	x, ok := sheet.Number(text)
	return int(x), ok && x >= 0 && x <= 1<<53 && x == math.Trunc(x)
}
