package report

import (
	"slices"
	"strings"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/render"
	"github.com/assay/assay/stages/result"
)

// builds returns how the candidates were built for the timings or, without those, by their own stage.
func (rs Results) builds() map[string]cache.Build {
	for _, product := range []string{result.Times, result.Candidates} {
		if r := rs.Main(product); r != nil {
			return r.Stamp.Builds
		}
	}
	return nil
}

// programs names the machine's programs that the candidates' commands ran.
func (r *Report) programs() string {
	var all []string
	for _, b := range r.Provenance.Builds {
		all = append(all, b.Programs...)
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), ", ")
}

// buildFacts has one fact for all the candidates that were built alike.
func (r *Report) buildFacts() (facts []render.Fact) {
	var texts []string
	names := map[string][]string{}
	for _, c := range r.Candidates {
		text := describe(r.Provenance.Builds[c.Name])
		if names[text] = append(names[text], c.Name); text != "" && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	for _, text := range texts {
		if len(texts) == 1 && len(names[text]) == len(r.Candidates) {
			return []render.Fact{{Label: "Built from", Value: text}}
		}
		facts = append(facts, render.Fact{Label: "Built from", Value: strings.Join(names[text], ", ") + ": " + text})
	}
	return facts
}

func describe(b cache.Build) string {
	var parts []string
	switch commit := b.Commit[:min(12, len(b.Commit))]; {
	case b.Ref != "":
		parts = append(parts, b.Ref+" at "+commit)
	case b.Dirty:
		parts = append(parts, "the work tree at "+commit+", with uncommitted changes")
	case commit != "":
		parts = append(parts, "the work tree at "+commit+", clean")
	}
	add := func(label string, words []string) {
		if len(words) > 0 {
			parts = append(parts, label+" "+strings.Join(words, " "))
		}
	}
	add("env", b.Env)
	add("build flags", b.Flags)
	add("Go with", slices.DeleteFunc(slices.Clone(b.Settings), func(s string) bool { return slices.Contains(b.Env, s) }))
	add("libraries", b.Libraries)
	return strings.Join(parts, "; ")
}
