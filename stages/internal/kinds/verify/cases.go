package verify

import (
	"maps"
	"slices"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
)

func sameCases(a, b doc.Config) bool {
	return slices.Equal(a.Sizes, b.Sizes) && slices.Equal(a.Distributions, b.Distributions) && maps.EqualFunc(a.Axes, b.Axes, slices.Equal)
}

// timedConfigs lists the configs of the stages that time the job's candidates on
// other cases than the job's own.
func timedConfigs(job *exec.Job) []doc.Config {
	var configs []doc.Config
	for _, reader := range job.Step.Source().Descendants() {
		if slices.Contains(reader.Gives, result.Times) && !sameCases(reader.Config, job.Step.Config) {
			configs = append(configs, reader.Config)
		}
	}
	return configs
}

// planCases returns the stage's own cases and all others that are timed. If the
// author has set the stage's cases, it returns the labels of the others instead.
func planCases(job *exec.Job, p *result.Proposal) (cases, leftOut []result.Case) {
	own := input.Cases(p, job.Step.Config, false)
	all := slices.Clone(own)
	for _, config := range timedConfigs(job) {
		all = append(all, input.Cases(p, config, true)...)
	}
	others := phrase.Distinct(all)[len(phrase.Distinct(own)):]
	if sameCases(job.Step.Config, job.Study.Config) {
		return append(own, others...), nil
	}
	return own, others
}
