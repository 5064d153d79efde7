package result

// Scores is the part of an output that holds optimizers' final scores: what an
// import of scores gives, and the least that an optimize stage does.
type Scores struct {
	Scores []Score `json:"scores,omitempty"`
}

// A Score is the result of one optimizer on one function with one seed.
type Score struct {
	Function  string  `json:"function"`
	Optimizer string  `json:"optimizer"`
	Seed      int64   `json:"seed"`
	Score     float64 `json:"score"`
}

// A Ranking is the part of a rank stage's output that a decision rests on.
type Ranking struct {
	Remarks
	Names    []string           `json:"names"` // in the order of the study
	Ranks    map[string]float64 `json:"ranks"` // mean rank; 1 is best
	Friedman *Friedman          `json:"friedman"`
	Pairs    []RankPair         `json:"pairs"`
	// Failed counts the failed trials of each optimizer that has any.
	Failed    map[string]int `json:"failed,omitempty"`
	Functions int            `json:"functions"` // how many were ranked
	Alpha     float64        `json:"alpha"`
}

// Friedman is the tie-corrected test that all optimizers rank alike, with the
// Iman-Davenport F that decides. F is nil when every function agrees.
type Friedman struct {
	Chi2 float64  `json:"chi2"`
	P    float64  `json:"p"`
	F    *float64 `json:"f"`
	FP   float64  `json:"f_p"`
	// Exact says that FP was counted, not taken from the F distribution.
	Exact bool `json:"exact,omitempty"`
}

// A RankPair is the test of two optimizers over the functions.
type RankPair struct {
	A         string  `json:"a"`
	B         string  `json:"b"`
	P         float64 `json:"p_value"`
	PAdjusted float64 `json:"p_adjusted"`
	Verdict   string  `json:"verdict"` // "a" or "b" (that one is better), or "undecided"
}
