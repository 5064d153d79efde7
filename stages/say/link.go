package say

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/show/cite"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// LinkCaveats links those of a stage's caveats that its exhibits do not link yet. A
// ratio leads to the row that shows it, another figure to that of the case that it is
// about, or else to the stage's main table.
func LinkCaveats(exhibits []exhibit.Exhibit, remarks result.Remarks) {
	if len(exhibits) == 0 || len(remarks.Caveats) == 0 {
		return
	}
	rows, main := &rowFinder{tables: tablesOf(exhibits)}, cite.Figures
	if len(rows.tables) > 0 {
		first := rows.tables[0]
		first.Anchor = cmp.Or(first.Anchor, "main")
		main = first.Anchor
	}
	for _, c := range caveats(remarks, ofStudy) {
		if !linked(exhibits, c.text) {
			c.text.led(func(s span) string { return ownFigure(c.Kind, s) }).led(func(s span) string { return rows.anchor(s, c.Candidates) }).to(main).in(linksOf(&exhibits[0]))
		}
	}
}

// ownFigure returns the anchor of a caveat's figure that the main table does not have, or "".
func ownFigure(kind string, s span) string {
	switch {
	case s.place:
	case kind == reason.Noisy.Kind:
		return cite.Noise
	case kind == reason.Drifted.Kind, kind == reason.DriftedUnmatched.Kind:
		return cite.Drift
	}
	return ""
}

// LinkEach leads all figures of a caveat to the anchor that a stage gives for its
// finding. With "" the caveat is left to LinkCaveats. There must be an exhibit.
func LinkEach(exhibits []exhibit.Exhibit, remarks result.Remarks, anchor func(result.Reason) string) {
	for _, c := range caveats(remarks, ofStudy) {
		if to := anchor(c.Reason); to != "" {
			c.text.to(to).in(linksOf(&exhibits[0]))
		}
	}
}

func linksOf(e *exhibit.Exhibit) exhibit.Links {
	if e.Links == nil {
		e.Links = exhibit.Links{}
	}
	return e.Links
}

func linked(exhibits []exhibit.Exhibit, t text) bool {
	words := t.String()
	return slices.ContainsFunc(exhibits, func(e exhibit.Exhibit) bool { return e.Links[words] != nil })
}

// A rowFinder finds the row of a figure among a stage's tables, and gives it an anchor.
type rowFinder struct {
	tables []*exhibit.Exhibit // the main one first
	made   int                // anchors
}

// anchor prefers the row of one of the candidates. It gives "" if no row will do.
func (f *rowFinder) anchor(s span, candidates []string) string {
	var rows [][]exhibit.Cell
	if s.ratio && len(f.tables) > 0 {
		rows = rowsWith(f.tables[:1], s.words)
	}
	if rows == nil && s.at != nil && *s.at != (result.Case{}) {
		rows = rowsWith(f.tables, s.at.Label())
	}
	if rows == nil {
		return ""
	}
	named := slices.IndexFunc(rows, func(row []exhibit.Cell) bool {
		return slices.ContainsFunc(row, func(cell exhibit.Cell) bool { return cell.Named && slices.Contains(candidates, cell.Text) })
	})
	first := &rows[max(named, 0)][0]
	if first.Anchor == "" {
		f.made++
		first.Anchor = cite.Row("caveat", strconv.Itoa(f.made))
	}
	return first.Anchor
}

// rowsWith returns the rows in which a figure or a case's label fills a cell.
func rowsWith(tables []*exhibit.Exhibit, value string) (rows [][]exhibit.Cell) {
	for _, e := range tables {
		for _, row := range e.Table.Rows {
			if slices.ContainsFunc(row, func(cell exhibit.Cell) bool { return !cell.Named && cell.Text == value }) {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

// tablesOf returns a stage's tables, those with an anchor first.
func tablesOf(exhibits []exhibit.Exhibit) []*exhibit.Exhibit {
	var anchored, others []*exhibit.Exhibit
	for i := range exhibits {
		switch e := &exhibits[i]; {
		case e.Table == nil:
		case e.Anchor == cite.Figures:
			anchored = slices.Insert(anchored, 0, e)
		case e.Anchor != "":
			anchored = append(anchored, e)
		default:
			others = append(others, e)
		}
	}
	return append(anchored, others...)
}
