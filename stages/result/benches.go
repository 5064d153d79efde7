package result

import "slices"

// Renamed is a case whose testing.B benchmark has another name in one candidate.
type Renamed struct {
	Case
	Candidate string `json:"candidate"`
	Was       string `json:"was"`
}

// Timeless reports that a series was measured, and is of a testing.B benchmark that leaves out its ns/op.
func (s Series) Timeless() bool {
	return s.Status == OK && s.Median == nil && len(s.Samples) == 0 && len(s.Readings) > 0
}

// AllUntouched reports that nothing was timed, since nothing had to be.
func (t *Timings) AllUntouched() bool { return len(t.Series) == 0 && len(t.Untouched) > 0 }

// Replaced returns the benchmarks that a candidate has lost and those that it has gained, if there are both.
// One of the second may then be one of the first under a new name, which was not held against its old self.
func (t *Timings) Replaced(candidate string) (gone, fresh []Case) {
	fresh = slices.Clone(t.Lent)
	for _, u := range t.Unmatched {
		if slices.Contains(u.Lacking, candidate) {
			gone = append(gone, u.Case)
		} else if len(u.Lacking) > 0 && !slices.Contains(u.Skipping, candidate) {
			fresh = append(fresh, u.Case)
		}
	}
	if len(gone) == 0 || len(fresh) == 0 {
		return nil, nil
	}
	return gone, fresh
}
