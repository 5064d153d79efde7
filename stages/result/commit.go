package result

// A Commit is one of a repository's history.
type Commit struct {
	Hash    string `json:"commit"`
	Subject string `json:"subject"`
	Author  string `json:"author"`
	Date    string `json:"date"` // as 2026-01-31
}

// Short returns as much of the hash as people are shown.
func (c Commit) Short() string { return c.Hash[:min(len(c.Hash), 12)] }

// The ways in which a search for a commit ends. It has come down to a range of commits, unless there is no change.
const (
	CommitFound  = "found"     // the range is that commit
	CommitHidden = "hidden"    // all of the range but its last commit were skipped
	ChangeSpread = "spread"    // no one commit has most of the change
	NoChange     = "no_change" // the bad end is not worse than the good one
	// Or else it is CannotTell.
)
