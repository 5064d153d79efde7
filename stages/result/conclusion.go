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

	Outlook []Reason `json:"outlook,omitempty"` // what adopting the winner will mean

	Ranked bool    `json:"ranked,omitempty"` // the candidates are optimizers
	Cases  int     `json:"cases"`            // or the functions that they were ranked on
	Alpha  float64 `json:"alpha"`            // each interval's confidence is 1 - Alpha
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
	// Figures has the two, in that order, where they have no ratio. It is nil too
	// if the candidates share no case.
	Figures *[2]float64 `json:"figures,omitempty"`
}
