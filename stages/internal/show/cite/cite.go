// Package cite names the anchors by which a figure in one stage leads to its evidence in another.
package cite

import "strings"

// The anchors of tables that later stages link to.
const (
	Figures  = "figures" // of each candidate in each case
	Capacity = "capacity"
	Noise    = "noise" // the widest spread of times in a case
	Drift    = "drift" // the furthest drift
	Checks   = "checks"
	Ranking  = "ranking"
	Pairs    = "pairs" // of optimizers
)

// Row returns the anchor of the row that some keys pick in a table.
func Row(table string, keys ...string) string { return table + "\x00" + strings.Join(keys, "\x00") }
