package cite

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/render/exhibit"
)

// Caveats links those of a stage's caveats that its exhibits do not link yet. A
// ratio leads to the row that shows it, another figure to that of the case that it is about,
// or else to the stage's main table.
func Caveats(exhibits []exhibit.Exhibit, caveats []string) {
	if len(exhibits) == 0 || len(caveats) == 0 {
		return
	}
	var names, labels []string
	rows, ratios, main := map[string][][]exhibit.Cell{}, map[string][]exhibit.Cell{}, Figures
	for i, e := range tables(exhibits) {
		if i == 0 {
			e.Anchor = cmp.Or(e.Anchor, "main")
			main = e.Anchor
		}
		column := slices.IndexFunc(e.Table.Columns, func(c exhibit.Column) bool { return c.Title == "Case" })
		for _, row := range e.Table.Rows {
			if column >= 0 {
				label := row[column].Text
				labels, rows[label] = append(labels, label), append(rows[label], row)
			}
			for _, cell := range row {
				if cell.Named {
					names = append(names, cell.Text)
				} else if i == 0 && strings.HasSuffix(cell.Text, "×") {
					ratios[cell.Text] = row
				}
			}
		}
	}
	c, links, made := New(slices.Compact(slices.Sorted(slices.Values(names))), labels), exhibit.Links{}, 0
	anchor := func(row []exhibit.Cell) string {
		made++
		row[0].Anchor = cmp.Or(row[0].Anchor, Row("caveat", strconv.Itoa(made)))
		return row[0].Anchor
	}
	for _, caveat := range caveats {
		if slices.ContainsFunc(exhibits, func(e exhibit.Exhibit) bool { return e.Links[caveat] != nil }) {
			continue
		}
		links[caveat] = c.Links(caveat, main, Claim{At: func(label string) string {
			named := slices.IndexFunc(rows[label], func(row []exhibit.Cell) bool {
				return slices.ContainsFunc(row, func(cell exhibit.Cell) bool { return cell.Named && strings.Contains(caveat, cell.Text) })
			})
			return anchor(rows[label][max(named, 0)])
		}})
		for i, link := range links[caveat] {
			if row := ratios[link.Text]; row != nil && link.To != "" {
				links[caveat][i].To = anchor(row)
			}
		}
	}
	for text, own := range exhibits[0].Links {
		links[text] = own
	}
	exhibits[0].Links = links
}

// tables returns a stage's tables, those with an anchor first.
func tables(exhibits []exhibit.Exhibit) []*exhibit.Exhibit {
	var anchored, others []*exhibit.Exhibit
	for i := range exhibits {
		switch e := &exhibits[i]; {
		case e.Table == nil:
		case e.Anchor == Figures:
			anchored = slices.Insert(anchored, 0, e)
		case e.Anchor != "":
			anchored = append(anchored, e)
		default:
			others = append(others, e)
		}
	}
	return append(anchored, others...)
}
