package folder

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/assay/assay/cmd/assay/internal/adr/marker"
	"github.com/assay/assay/cmd/assay/internal/adr/page"
	"github.com/assay/assay/render"
)

// A Head is the top of a record as a neighbour lays it out: its front matter,
// title, date and status, with blanks such as {title} in place of the values.
type Head string

var (
	// anyLabel matches "Tags: ", "* Technical Story: " and "**Owner:** ".
	anyLabel = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[-*+] +)?[*_]*(\pL+(?:[ -]\pL+){0,2})[*_]*:[*_]*(?:[ \t]+|$)`)
	})
	titleID = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\[?(?:[\pL\d]+-)*\pL*[ #_-]*?)(\d+)(\]?(?:[.:)]| +[-–—:|])? +)`)
	})
)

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
func blankTitle(title string, e Entry) string {
	match := titleID().FindStringSubmatch(title)
	if match == nil {
		return "{title}"
	}
	switch n, _ := strconv.Atoi(match[2]); {
	case match[2] == e.Day || match[2] == e.Digits && e.Digits[0] == '0':
		return match[1] + "{id}" + match[3] + "{title}"
	case n == e.Number && e.Digits != "":
		return match[1] + "{number}" + match[3] + "{title}"
	}
	return "{title}"
}

// headOf returns the record's own, or "" if it shows no status and has no title in front matter.
func headOf(p *page.Page, e Entry) Head {
	fields := p.Fields()
	out := blankFrontMatter(p, fields, e)
	if _, ok := fields["status"]; !ok && out == nil {
		return ""
	}
	if at, ok := fields["heading"]; ok {
		out = append(out, "# "+blankTitle(p.Lines[at.From].Heading(), e), "")
	} else if _, ok := fields["title"]; !ok {
		out = append(out, "# {title}", "")
	}
	table, values := p.Table()
	for i, end := p.Body, p.Next(0, page.IsSection); i < end; i++ {
		if i == table.From && values != nil {
			out, i = append(out, blankTable(p, table, values)...), table.To-1
			continue
		}
		// A paragraph of labelled lines is kept if Assay can fill one of them.
		para := page.Span{From: i, To: min(end, p.Next(i, func(l page.Line) bool { return l.Blank() || page.IsHeading(l) }))}
		if slices.ContainsFunc(p.Lines[para.From:para.To], func(l page.Line) bool { return !l.Code && page.Labelled().MatchString(l.Text) }) {
			for _, text := range p.Texts(para) {
				if m := anyLabel().FindStringSubmatch(text); m != nil {
					value := strings.TrimRight(text[len(m[0]):], ` \`)
					out = append(out, strings.TrimRight(m[0], " \t")+" "+blank(page.Role(m[1]), value)+text[len(m[0])+len(value):])
				}
			}
			out = append(out, "")
		}
		i = max(i, para.To-1)
	}
	if s, ok := p.Section("status"); ok {
		out = append(out, "## Status", "", blank("status", strings.Join(p.Texts(p.Trim(s)), " ")), "")
	}
	return Head(strings.Join(out, "\n"))
}

func blankFrontMatter(p *page.Page, fields map[string]page.Span, e Entry) (out []string) {
	value := func(name string) (string, bool) {
		at, ok := fields[name]
		if !ok || at.From >= p.Body {
			return "", false
		}
		_, v, _ := strings.Cut(p.Lines[at.From].Text, ":")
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
	if i := strings.LastIndex(id, e.ID()); i >= 0 && strings.HasPrefix(e.ID(), "0") {
		out = slices.Insert(out, 0, "id: "+id[:i]+"{id}")
	} else if i := strings.LastIndex(id, strings.TrimLeft(e.ID(), "0")); i >= 0 && e.Number > 0 {
		out = slices.Insert(out, 0, "id: "+id[:i]+"{number}")
	}
	return slices.Concat([]string{"---"}, out, []string{"---", ""})
}

// columnTitles tell a header, "Field | Value", from a first row such as "Author | Ann".
var columnTitles = []string{"value", "values", "detail", "details", "description", "content", "info", "information"}

// blankTable keeps a table's labels, and none of its values.
func blankTable(p *page.Page, at page.Span, values map[string]page.Cell) (out []string) {
	status := values["status"]
	across := page.Role(page.Cells(p.Lines[status.Line])[0]) != "status"
	for i := at.From; i < at.To && (!across || i <= status.Line); i++ {
		was := page.Cells(p.Lines[i])
		now := slices.Clone(was)
		switch {
		case i == at.From+1:
			now = slices.Repeat([]string{"---"}, len(was))
		case i == at.From && (across || len(was) == 2 && slices.Contains(columnTitles, page.Slug(was[1]))):
		case across:
			clear(now)
		default:
			clear(now[1:])
		}
		for name, c := range values {
			if c.Line == i {
				now[c.Column] = blank(name, was[c.Column])
			}
		}
		out = append(out, page.Row(now))
	}
	return append(out, "")
}

var blanks = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{(?:title|number|id|status|Status|STATUS|deciders|supersedes|date(?: [^}]+)?)\}`)
})

// Values are what fills the blanks of a head. They are plain text unless noted.
type Values struct {
	Number                  int
	ID, Title, Status, Date string
	Deciders                []string
	Supersedes              []string // Markdown links
}

// FillBlanks puts a record's values into a page, quoted as each place needs.
func FillBlanks(p *page.Page, d Values) {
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
	for i, l := range p.Lines {
		key, text, _ := strings.Cut(l.Text, ":")
		text = strings.Trim(text, ` "'`)
		switch {
		case !blanks().MatchString(l.Text):
		case i >= p.Body:
			l.Text = blanks().ReplaceAllStringFunc(l.Text, func(b string) string {
				switch b {
				case "{date}":
					return d.Date
				case "{supersedes}":
					return page.InCell(strings.Join(d.Supersedes, ", "))
				}
				return render.EscapeMarkdown(value(b))
			})
		case text == "{deciders}":
			var names []string
			for _, name := range d.Deciders {
				names = append(names, page.YAML(name))
			}
			l.Text = fmt.Sprintf("%s: [%s]", key, strings.Join(names, ", "))
		case text == "{date}" || text == "{number}" || !page.YamlKey().MatchString(strings.TrimSpace(l.Text)):
			l.Text = blanks().ReplaceAllStringFunc(l.Text, value)
		default:
			l.Text = key + ": " + page.YAML(blanks().ReplaceAllStringFunc(text, value))
		}
		if !strings.HasSuffix(l.Text, "  ") && i >= p.Body && !l.Code {
			l.Text = strings.TrimSuffix(l.Text, " ")
		}
		p.Lines[i].Text = l.Text
	}
	p.Classify()
}

// AddLabel gives a value a line above the sections, unless the head has a place for it.
func AddLabel(p *page.Page, label, value string) {
	_, values := p.Table()
	_, has := values[page.Role(label)]
	for name := range p.Fields() {
		has = has || page.Role(name) == page.Role(label)
	}
	if !has && value != "" {
		p.Insert(p.Next(0, page.IsSection), label+": "+render.EscapeMarkdown(value))
	}
}

// top returns where the head of a built-in form ends.
func top(p *page.Page) int {
	return p.Next(0, func(l page.Line) bool { return page.IsSection(l) && page.Slug(l.Heading()) != "status" })
}

// Lay puts the head in place of a built-in form's, and reports whether they differ.
func (h Head) Lay(p *page.Page, d Values) bool {
	own := page.New("", string(h))
	FillBlanks(own, d)
	texts := append(own.Texts(own.Trim(own.All())), "")
	at := page.Span{From: 0, To: top(p)}
	differs := !slices.Equal(texts, p.Texts(at))
	p.Replace(at, texts...)
	return differs
}

// UsedHead returns that of the newest record that shows a status. Records that
// Assay filed in a built-in form count last, as they say least about the team.
func (f *Folder) UsedHead() (h Head, form string) {
	var lastForm string
	for _, e := range f.records {
		p, err := f.read(e)
		if err != nil {
			continue
		}
		if m, _ := marker.Read(p); m.Ledger != nil && m.Ledger[marker.HeadKey] == "" {
			lastForm = cmp.Or(lastForm, formOf(p))
			continue
		}
		form = cmp.Or(form, formOf(p))
		if headOf(p, e) != "" {
			return headOf(p, e), cmp.Or(form, f.form)
		}
	}
	return "", cmp.Or(form, lastForm, f.form)
}
