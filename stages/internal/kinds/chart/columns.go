package chart

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/result"
)

// lengthen makes a series of each of several y columns. It returns a row for each of their cells,
// with two more columns, and settings that name those as y and series.
func lengthen(rows result.Rows, s settings) (result.Rows, *settings, error) {
	ys, err := sheet.Columns(rows.Columns, s.Ys)
	if err != nil {
		return rows, nil, err
	}
	u, _ := sheet.UnitOf(rows.Units, rows.Columns[ys[0]])
	var titles []string
	for _, y := range ys {
		if _, err := sheet.Values(rows, y); err != nil {
			return rows, nil, err
		}
		own, title := sheet.UnitOf(rows.Units, rows.Columns[y])
		if own != u {
			return rows, nil, fmt.Errorf("the columns %.60q and %.60q differ in their unit, so they cannot share an axis", rows.Columns[ys[0]], rows.Columns[y])
		}
		titles = append(titles, title)
	}
	s.Y, s.Series = strings.Join(titles, ", "), "column of "+strings.Join(s.Ys, ", ")
	long := result.Rows{Columns: append(slices.Clone(rows.Columns), s.Y, s.Series), Units: result.Units{s.Y: string(u)}}
	maps.Copy(long.Units, rows.Units)
	for i, y := range ys {
		for _, row := range rows.Cells {
			long.Cells = append(long.Cells, append(slices.Clip(row), row[y], titles[i]))
		}
	}
	return long, &s, nil
}
