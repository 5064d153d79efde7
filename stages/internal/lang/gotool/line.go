package gotool

import (
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
)

// Lines declares the inputs of each "go build", "go run" and the like in some
// command lines, which have the variables env. It returns the further variables
// that the lines must run with.
func Lines(job *exec.Job, env []string, lines ...string) ([]string, error) {
	var all Foreign
	for _, line := range lines {
		for _, call := range deps.GoCalls(job, line) {
			g := Go{Job: job, Dir: call.Dir, Env: env}.With(call.Env...)
			s, err := g.Settings()
			if err != nil {
				continue // the line will meet the error itself, if it gets there
			}
			job.Uses(s["GOVERSION"])
			in, err := g.Inputs(s, call.Args, func(string, string) bool { return false })
			if err != nil {
				return nil, err
			}
			all += in.Foreign
		}
	}
	return all.Env(Go{Job: job, Dir: job.Study.Dir, Env: env})
}
