package result

// A Conclusion holds all that a Decision's recommendation and consequences say, as data.
type Conclusion struct {
	// Ground is what gives the decision its Basis. The team's own choice has none.
	Ground Reason `json:"ground,omitzero"`
	// Quoted is the closest rival against the winner, if the ground rests on a comparison.
	Quoted *Gap `json:"quoted,omitempty"`
	// Price is the winner against the best, and Worst against a rival in its worst case.
	Price *Gap `json:"price,omitempty"`
	Worst *Gap `json:"worst,omitempty"`
	// Gain is the winner against a baseline that it replaces, and Costs are the metrics on which it is worse.
	Gain  *Gap  `json:"gain,omitempty"`
	Costs []Gap `json:"costs,omitempty"`
	// BySize has each sweep of sizes along which the best eligible candidate changes.
	BySize []SizeLeads `json:"by_size,omitempty"`

	Outlook []Reason `json:"outlook,omitempty"` // what adopting the winner will mean

	Ranked bool    `json:"ranked,omitempty"` // the candidates are optimizers
	Cases  int     `json:"cases"`            // or the functions that they were ranked on
	Alpha  float64 `json:"alpha"`            // each interval's confidence is 1 - Alpha

	// Untouched counts the Go benchmarks that were not timed, and so are in no figure.
	Untouched int `json:"untouched,omitempty"`
}

// SizeLeads says who is best at which sizes of the cases that are otherwise alike.
type SizeLeads struct {
	Case  Case       `json:"case"`  // with no size
	Leads []SizeLead `json:"leads"` // two or more, by rising size
	// RuledOut names a candidate that is not eligible, but clearly beats the first lead at its smallest size.
	RuledOut string `json:"ruled_out,omitempty"`
}

// A SizeLead is the measured sizes over which one candidate is best. The last has no To.
type SizeLead struct {
	Candidate string `json:"candidate"`
	From      int    `json:"from"`
	To        int    `json:"to,omitempty"`
}

// A Gap is how one candidate's figure stands to another's.
type Gap struct {
	Of      string `json:"of"`
	Against string `json:"against"`
	Metric  Metric `json:"metric"`       // a built-in one has only its name
	At      *Case  `json:"at,omitempty"` // nil is over all the cases that both have

	Ratio     *float64 `json:"ratio"` // the figure of Of over that of Against
	RatioLow  *float64 `json:"ratio_low"`
	RatioHigh *float64 `json:"ratio_high"`
	// Figures has the two, in that order. It is nil if the candidates share no case.
	Figures *[2]float64 `json:"figures,omitempty"`
	// Averaged says that each figure is a mean over several cases.
	Averaged bool `json:"averaged,omitempty"`
	// Geometric says that those are geometric means.
	Geometric bool `json:"geometric,omitempty"`
	// UnderLoad says that the figures are of operations under load, and not of single calls.
	UnderLoad bool `json:"under_load,omitempty"`
}

// Turned returns the gap as the other candidate sees it.
func (g Gap) Turned() *Gap {
	p := Pair{A: g.Against, B: g.Of, Ratio: g.Ratio, RatioLow: g.RatioLow, RatioHigh: g.RatioHigh}.From(g.Of)
	g.Of, g.Against, g.Ratio, g.RatioLow, g.RatioHigh = p.B, p.A, p.Ratio, p.RatioLow, p.RatioHigh
	if g.Figures != nil {
		g.Figures = &[2]float64{g.Figures[1], g.Figures[0]}
	}
	return &g
}
