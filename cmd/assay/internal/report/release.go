package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/render"
	"github.com/assay/assay/stages/record"
)

// Records returns the stages for exec.Replay, with their outputs in today's form.
// Stages themselves stay as they were stored, for their seals.
func (r *Report) Records() []exec.Record {
	records := make([]exec.Record, len(r.Stages))
	for i, s := range r.Stages {
		output := r.migrated(s)
		records[i] = exec.Record{
			ID: s.ID, Kind: s.Kind, Key: s.Key, Parts: s.Parts, Tools: s.Tools, Stamp: s.Stamp,
			Output: output.JSON, Reads: s.Reads, Unobserved: s.Unobserved,
		}
		if output.Release != Version {
			records[i].Release = output.Release
		}
	}
	return records
}

func (r *Report) migrated(s Stage) record.Output {
	return record.Migrate(record.Output{Kind: s.Kind, Release: cmp.Or(s.Assay, r.Provenance.Assay), JSON: s.Output})
}

// Outdated says how a costly stage's method has been corrected since it was recorded, or is "".
func (r *Report) Outdated(id string) string {
	i := slices.IndexFunc(r.Stages, func(s Stage) bool { return s.ID == id })
	if i < 0 || r.Stages[i].Parts == nil {
		return ""
	}
	return record.Outdated(r.migrated(r.Stages[i]))
}

// Corrections has a line for each stage that is Outdated: "benchmark: WHY".
func (r *Report) Corrections() (lines []string) {
	for _, s := range r.Stages {
		if why := r.Outdated(s.ID); why != "" {
			lines = append(lines, s.ID+": "+why)
		}
	}
	return lines
}

// releaseFacts say which stages other releases made, and what has been corrected since.
func (r *Report) releaseFacts() (facts []render.Fact) {
	for _, release := range r.Provenance.Others {
		var ids []string
		for _, s := range r.Stages {
			if s.Assay == release {
				ids = append(ids, s.ID)
			}
		}
		facts = append(facts, render.Fact{Label: "Recorded by Assay " + release, Value: strings.Join(ids, ", ")})
	}
	for _, line := range r.Corrections() {
		facts = append(facts, render.Fact{Label: "Method since corrected", Value: line})
	}
	return facts
}
