package propose

import (
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/result"
)

// relabel gives a recorded proposal what the study now says of its candidates and
// metrics. The digests stay those of the code that was measured.
func relabel(job *exec.Job, recorded *result.Proposal) (bool, error) {
	declared := job.Step.Task.(interface{ Settings() *Settings }).Settings().proposal
	for i := range recorded.Candidates {
		c := &recorded.Candidates[i]
		for _, now := range declared.Candidates {
			if now.Name == c.Name {
				c.Description, c.Time, c.Space, c.Facts = now.Description, now.Time, now.Space, now.Facts
			}
		}
	}
	for i := range recorded.Metrics {
		m := &recorded.Metrics[i]
		for _, now := range declared.Metrics {
			if now.Name == m.Name {
				m.Metric = now.Metric
			}
		}
	}
	return true, nil
}
