package record

import (
	"encoding/json"
	"slices"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// The releases that did not put their name on a cache entry.
const (
	firstRelease  = "0.1.0"
	secondRelease = "0.2.0"
)

// SealsEveryStage reports whether a release sealed the stages that only compute, too.
func SealsEveryStage(release string) bool { return before(secondRelease, release) }

// An Output is what a stage gave, in a report or in the cache.
type Output struct {
	Kind    string
	Release string // that made it
	JSON    []byte
}

// A migration brings the outputs of earlier releases a step nearer to today's form.
type migration struct {
	release string // the first whose outputs do not need it
	// apply only adds members, so that the recorded values stay. A report that is drawn again
	// stores what it gave, so it must leave that alone, as it must all that it cannot read.
	apply func(Output) Output
}

// migrations lists them, oldest first.
var migrations = []migration{
	{"0.3.0", stateMedianTimes},
	{"0.3.0", stateInseparableModels},
}

// Retired names the members of an output that only earlier releases wrote. One that is
// served from their cache still has them, in a report of today's, where its seal covers them.
func Retired() []string { return []string{"amortized"} }

// Migrate returns an output in today's form. No other code knows of an earlier one.
func Migrate(o Output) Output {
	for _, m := range migrations {
		if before(o.Release, m.release) {
			o = m.apply(o)
		}
	}
	return o
}

// OpenEntry returns the data of a kind's cache entry in today's form, or else why it is
// outdated. With whole, the entry is a stage's output, and otherwise one unit's result.
func OpenEntry(kind string, whole bool, e cache.Entry) (data []byte, outdated string) {
	o := Output{Kind: kind, Release: e.Release, JSON: e.Data}
	switch {
	case o.Release != "":
	case e.Reads == "": // the second release lists what each entry's work read
		o.Release = firstRelease
	default:
		o.Release = secondRelease
	}
	if whole {
		o = Migrate(o)
	}
	return o.JSON, Outdated(o)
}

// An object is a JSON object whose members are passed on as they were written.
type object map[string]json.RawMessage

// stateMedianTimes writes out the figures that the first release left implied: a round's
// time was the median of its samples, and a series' time the median of them all. Such a
// series is known by its lack of metrics, also where the second release took it from the cache.
func stateMedianTimes(o Output) Output {
	var timings object
	var stored []object
	var series []result.Series
	if o.Kind != "benchmark" && o.Kind != "import" || json.Unmarshal(o.JSON, &timings) != nil {
		return o
	}
	if json.Unmarshal(timings["series"], &stored) != nil || json.Unmarshal(timings["series"], &series) != nil {
		return o
	}
	implied := func(s result.Series) bool { return s.Status == result.OK && s.Median != nil && s.Metrics == nil }
	if !slices.ContainsFunc(series, implied) {
		return o
	}
	for i, s := range series {
		if !implied(s) {
			continue
		}
		stored[i]["metrics"] = encode(map[string]float64{metric.Time.Name: *s.Median})
		if len(s.Rounds) > 0 {
			stored[i]["round_times_ns"] = encode(metric.MedianSample.Units(&s))
		}
	}
	timings["series"] = encode(stored)
	return Output{Kind: o.Kind, Release: firstRelease, JSON: encode(timings)}
}

// encode is for values that came from JSON, and so have that form.
func encode[T any](v T) json.RawMessage {
	data, _ := json.Marshal(v)
	return data
}
