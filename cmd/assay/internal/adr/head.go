package adr

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/assay/assay/render"
)

// A head is the top of a record as a neighbour lays it out: its front matter,
// title, date and status, with blanks such as {title} in place of the values.
type head string

var (
	// anyLabel matches "Tags: ", "* Technical Story: " and "**Owner:** ".
	anyLabel = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[-*+] +)?[*_]*(\pL+(?:[ -]\pL+){0,2})[*_]*:[*_]*(?:[ \t]+|$)`)
	})
	tableRule = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[ |:-]*-[ |:-]*$`) })
	titleID   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\[?(?:[\pL\d]+-)*\pL*[ #_-]*?)(\d+)(\]?(?:[.:)]| +[-–—:|])? +)`)
	})
)

// cells splits a table's row; it returns nil for any other line.
func cells(l line) (cells []string) {
	if l.code || l.level > 0 || !strings.Contains(l.text, "|") {
		return nil
	}
	row := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(l.text), "|"), "|")
	for cell := range strings.SplitSeq(strings.ReplaceAll(row, `\|`, "\x00"), "|") {
		cells = append(cells, strings.ReplaceAll(strings.TrimSpace(cell), "\x00", `\|`))
	}
	return cells
}

func row(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }

// inCell escapes the bars of Markdown that is to stand in a table.
func inCell(text string) string { return strings.NewReplacer(`\|`, `\|`, "|", `\|`).Replace(text) }

// role returns the field that a label stands for, or "".
func role(label string) string {
	switch name := slug(label); name {
	case "status", "date", "deciders", "supersedes", "superseded-by":
		return name
	case "decision-makers":
		return "deciders"
	}
	return ""
}

// A cell is the place of a value in a table.
type cell struct{ line, column int }

// table finds the first table above the sections that has a status, beside its
// label or below it, and the cell of each label.
func (p *page) table() (at span, values map[string]cell) {
	end := p.next(0, isSection)
	for i := p.body + 1; i < end; i++ {
		header := cells(p.lines[i-1])
		if header == nil || cells(p.lines[i]) == nil || !tableRule().MatchString(p.lines[i].text) {
			continue
		}
		at, values = span{i - 1, p.next(i, func(l line) bool { return cells(l) == nil })}, map[string]cell{}
		across := len(header) > 2 || len(header) == 2 && role(header[1]) != ""
		for j := at.from; j < at.to; j++ {
			switch c := cells(p.lines[j]); {
			case across && j == i+1:
				for k := range min(len(header), len(c)) {
					values[role(header[k])] = cell{j, k}
				}
			case !across && len(c) == 2:
				values[role(c[0])] = cell{j, 1}
			}
		}
		if _, ok := values["status"]; ok {
			delete(values, "")
			return at, values
		}
		i = at.to
	}
	return span{}, nil
}

// blank returns what stands for a value, spelled as the neighbour's is.
func blank(role, value string) string {
	word := strings.TrimLeft(value, "*_`\"' ")
	switch {
	case role == "", role == "superseded-by":
		return ""
	case role == "date":
		for _, layout := range dateLayouts {
			if _, err := time.Parse(layout, strings.Trim(word, "*_`\"' ")); err == nil {
				return "{date " + layout + "}"
			}
		}
	case role != "status" || strings.HasPrefix(word, "superseded by"):
	case len(word) > 1 && word == strings.ToUpper(word) && word != strings.ToLower(word):
		return "{STATUS}"
	case word == render.Capitalize(word):
		return "{Status}"
	}
	return "{" + role + "}"
}

// dateLayouts are those other than ISO's that can be read in one way only.
var dateLayouts = []string{"2006/01/02", "02.01.2006", "2 January 2006", "January 2, 2006", "2 Jan 2006", "Jan 2, 2006"}

// blankTitle keeps the way in which a title gives the record's number.
func blankTitle(title string, e entry) string {
	match := titleID().FindStringSubmatch(title)
	if match == nil {
		return "{title}"
	}
	switch n, _ := strconv.Atoi(match[2]); {
	case match[2] == e.day || match[2] == e.digits && e.digits[0] == '0':
		return match[1] + "{id}" + match[3] + "{title}"
	case n == e.number && e.digits != "":
		return match[1] + "{number}" + match[3] + "{title}"
	}
	return "{title}"
}

// head returns the record's own, or "" if it shows no status and has no title in front matter.
func (p *page) head(e entry) head {
	fields := p.fields()
	out := p.blankFrontMatter(fields, e)
	if _, ok := fields["status"]; !ok && out == nil {
		return ""
	}
	if at, ok := fields["heading"]; ok {
		out = append(out, "# "+blankTitle(p.lines[at.from].heading(), e), "")
	} else if _, ok := fields["title"]; !ok {
		out = append(out, "# {title}", "")
	}
	table, values := p.table()
	for i, end := p.body, p.next(0, isSection); i < end; i++ {
		if i == table.from && values != nil {
			out, i = append(out, p.blankTable(table, values)...), table.to-1
			continue
		}
		// A paragraph of labelled lines is kept if Assay can fill one of them.
		para := span{i, min(end, p.next(i, func(l line) bool { return l.blank() || isHeading(l) }))}
		if slices.ContainsFunc(p.lines[para.from:para.to], func(l line) bool { return !l.code && labelled().MatchString(l.text) }) {
			for _, text := range p.texts(para) {
				if m := anyLabel().FindStringSubmatch(text); m != nil {
					value := strings.TrimRight(text[len(m[0]):], ` \`)
					out = append(out, strings.TrimRight(m[0], " \t")+" "+blank(role(m[1]), value)+text[len(m[0])+len(value):])
				}
			}
			out = append(out, "")
		}
		i = max(i, para.to-1)
	}
	if s, ok := p.section("status"); ok {
		out = append(out, "## Status", "", blank("status", strings.Join(p.texts(p.trim(s)), " ")), "")
	}
	return head(strings.Join(out, "\n"))
}

func (p *page) blankFrontMatter(fields map[string]span, e entry) (out []string) {
	value := func(name string) (string, bool) {
		at, ok := fields[name]
		if !ok || at.from >= p.body {
			return "", false
		}
		_, v, _ := strings.Cut(p.lines[at.from].text, ":")
		return strings.Trim(v, ` "'`), true
	}
	if title, ok := value("title"); ok {
		out = append(out, "title: "+blankTitle(title, e))
	}
	_, hasStatus := fields["status"]
	if status, ok := value("status"); ok || !hasStatus && out != nil {
		deciders := "decision-makers"
		if _, ok := value("deciders"); ok {
			deciders = "deciders"
		}
		out = append(out, "status: "+blank("status", cmp.Or(status, "accepted")), "date: {date}", deciders+": {deciders}")
	}
	if out == nil {
		return nil
	}
	if _, ok := value("description"); ok {
		out = append(out, `description: ""`)
	}
	id, _ := value("id")
	if i := strings.LastIndex(id, e.id()); i >= 0 && strings.HasPrefix(e.id(), "0") {
		out = slices.Insert(out, 0, "id: "+id[:i]+"{id}")
	} else if i := strings.LastIndex(id, strings.TrimLeft(e.id(), "0")); i >= 0 && e.number > 0 {
		out = slices.Insert(out, 0, "id: "+id[:i]+"{number}")
	}
	return slices.Concat([]string{"---"}, out, []string{"---", ""})
}

// columnTitles tell a header, "Field | Value", from a first row such as "Author | Ann".
var columnTitles = []string{"value", "values", "detail", "details", "description", "content", "info", "information"}

// blankTable keeps a table's labels, and none of its values.
func (p *page) blankTable(at span, values map[string]cell) (out []string) {
	status := values["status"]
	across := role(cells(p.lines[status.line])[0]) != "status"
	for i := at.from; i < at.to && (!across || i <= status.line); i++ {
		was := cells(p.lines[i])
		now := slices.Clone(was)
		switch {
		case i == at.from+1:
			now = slices.Repeat([]string{"---"}, len(was))
		case i == at.from && (across || len(was) == 2 && slices.Contains(columnTitles, slug(was[1]))):
		case across:
			clear(now)
		default:
			clear(now[1:])
		}
		for name, c := range values {
			if c.line == i {
				now[c.column] = blank(name, was[c.column])
			}
		}
		out = append(out, row(now))
	}
	return append(out, "")
}

var blanks = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{(?:title|number|id|status|Status|STATUS|deciders|supersedes|date(?: [^}]+)?)\}`)
})

// headValues are what fills the blanks of a head. They are plain text unless noted.
type headValues struct {
	Number                  int
	ID, Title, Status, Date string
	Deciders                []string
	Supersedes              []string // Markdown links
}

// fillBlanks puts a record's values into a page, quoted as each place needs.
func (p *page) fillBlanks(d headValues) {
	value := func(blank string) string {
		name, layout, _ := strings.Cut(strings.Trim(blank, "{}"), " ")
		if t, err := time.Parse(time.DateOnly, d.Date); err == nil && layout != "" {
			return t.Format(layout)
		}
		number := d.ID
		if d.Number > 0 {
			number = strconv.Itoa(d.Number)
		}
		return map[string]string{
			"title": d.Title, "number": number, "id": d.ID, "date": d.Date, "deciders": strings.Join(d.Deciders, ", "),
			"status": d.Status, "Status": render.Capitalize(d.Status), "STATUS": strings.ToUpper(d.Status),
		}[name]
	}
	for i, l := range p.lines {
		key, text, _ := strings.Cut(l.text, ":")
		text = strings.Trim(text, ` "'`)
		switch {
		case !blanks().MatchString(l.text):
		case i >= p.body:
			l.text = blanks().ReplaceAllStringFunc(l.text, func(b string) string {
				switch b {
				case "{date}":
					return d.Date
				case "{supersedes}":
					return inCell(strings.Join(d.Supersedes, ", "))
				}
				return render.EscapeMarkdown(value(b))
			})
		case text == "{deciders}":
			var names []string
			for _, name := range d.Deciders {
				names = append(names, yamlText(name))
			}
			l.text = fmt.Sprintf("%s: [%s]", key, strings.Join(names, ", "))
		case text == "{date}" || text == "{number}" || !yamlKey().MatchString(strings.TrimSpace(l.text)):
			l.text = blanks().ReplaceAllStringFunc(l.text, value)
		default:
			l.text = key + ": " + yamlText(blanks().ReplaceAllStringFunc(text, value))
		}
		if !strings.HasSuffix(l.text, "  ") && i >= p.body && !l.code {
			l.text = strings.TrimSuffix(l.text, " ")
		}
		p.lines[i].text = l.text
	}
	p.classify()
}

// addLabel gives a value a line above the sections, unless the head has a place for it.
func (p *page) addLabel(label, value string) {
	_, values := p.table()
	_, has := values[role(label)]
	for name := range p.fields() {
		has = has || role(name) == role(label)
	}
	if !has && value != "" {
		p.insert(p.next(0, isSection), label+": "+render.EscapeMarkdown(value))
	}
}

// top returns where the head of a built-in form ends.
func (p *page) top() int {
	return p.next(0, func(l line) bool { return isSection(l) && slug(l.heading()) != "status" })
}

// lay puts the head in place of a built-in form's, and reports whether they differ.
func (h head) lay(p *page, d headValues) bool {
	own := newPage("", string(h))
	own.fillBlanks(d)
	texts := append(own.texts(own.trim(own.all())), "")
	at := span{0, p.top()}
	differs := !slices.Equal(texts, p.texts(at))
	p.replace(at, texts...)
	return differs
}

// usedHead returns that of the newest record that shows a status. Records that
// Assay filed in a built-in form count last, as they say least about the team.
func (f *folder) usedHead() (h head, form string) {
	var lastForm string
	for _, e := range f.records {
		p, err := f.read(e)
		if err != nil {
			continue
		}
		if m, _ := p.markers(); m.ledger != nil && m.ledger[headKey] == "" {
			lastForm = cmp.Or(lastForm, p.form())
			continue
		}
		form = cmp.Or(form, p.form())
		if p.head(e) != "" {
			return p.head(e), cmp.Or(form, f.form)
		}
	}
	return "", cmp.Or(form, lastForm, f.form)
}
