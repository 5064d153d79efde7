package page

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Role returns the field that a label stands for, or "".
func Role(label string) string {
	switch name := Slug(label); name {
	case "status", "date", "deciders", "supersedes", "superseded-by":
		return name
	case "decision-makers":
		return "deciders"
	}
	return ""
}

var plainYAML = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\pL([\pL\pN .-]*[\pL\pN])?$`) })

// YAML returns a YAML scalar that reads as s, also within a list in brackets.
func YAML(s string) string {
	if plainYAML().MatchString(s) && !slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}, strings.ToLower(s)) {
		return s
	}
	return strconv.Quote(s) // YAML has all of Go's escapes
}

// MarkerText returns what follows "assay:" on a line that is meant as a marker.
func MarkerText(l Line) (string, bool) {
	rest, isComment := strings.CutPrefix(strings.TrimSpace(l.Text), "<!--")
	rest, isOurs := strings.CutPrefix(strings.TrimSpace(rest), "assay:")
	return rest, isComment && isOurs && !l.Code
}

var (
	YamlKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([\w-]+)\s*:`) })
	// labelled matches "Date: ", "* Status: " and "**Status:** ".
	Labelled = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:[-*+] +)?[*_]*(date|status|deciders|decision[- ]makers|supersedes)[*_]*:[*_]*[ \t]*`)
	})
)

// Fields finds the values at the head of a record, where no marker may stand:
// the keys of its front matter, its title, its date and its status. It passes
// over those that begin within the given spans.
func (p *Page) Fields(outside ...Span) map[string]Span {
	fields := map[string]Span{}
	add := func(name string, s Span) {
		name = strings.ReplaceAll(strings.ToLower(name), " ", "-") // it is a word of the ledger
		within := func(o Span) bool { return o.From <= s.From && s.From < o.To }
		if _, has := fields[name]; !has && s.From < s.To && !slices.ContainsFunc(outside, within) {
			fields[name] = s
		}
	}
	for i := 1; i < p.Body-1; i++ {
		if match := YamlKey().FindStringSubmatch(p.Lines[i].Text); match != nil {
			end := p.Next(i+1, func(l Line) bool { return strings.IndexAny(l.Text, " \t-") != 0 })
			add(match[1], Span{i, min(end, p.Body-1)})
		}
	}
	if i := p.Next(0, IsTitle); i < len(p.Lines) {
		add("heading", Span{i, i + 1})
	}
	if s, ok := p.Section("status"); ok {
		s = p.Trim(s)
		add("status", Span{s.From, min(s.From+1, s.To)})
	}
	for i, end := p.Body, p.Next(0, IsSection); i < end; i++ {
		if match := Labelled().FindStringSubmatch(p.Lines[i].Text); match != nil && !p.Lines[i].Code {
			add(match[1], Span{i, i + 1})
		}
	}
	_, values := p.Table()
	for name, c := range values {
		if name == "status" || c.Line != values["status"].Line {
			add(name, Span{c.Line, c.Line + 1})
		}
	}
	return fields
}

// HeadEnd returns the first line that is a section's heading or a marker.
func (p *Page) HeadEnd() int {
	return p.Next(p.Body, func(l Line) bool { _, isMarker := MarkerText(l); return isMarker || IsSection(l) })
}
