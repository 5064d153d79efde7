package record

import (
	"golang.org/x/mod/semver"

	"github.com/assay/assay/exec"
)

// A correction is a change to a kind of stage after which its earlier results would be wrong.
type correction struct {
	kind    string
	release string // the first that has it
	version int    // of the kind from then on; it is in every key
	why     string // worded to stand after "running again, since"
	// spares, if set, knows the outputs that are still right. So that those are found, the version stays.
	spares func(output []byte) bool
}

// corrections lists them, oldest first. A new line, with its kind's next version, sets
// that kind's cached results aside, has a run say why and keep the earlier report, and
// marks the stage as outdated in every report of an earlier release.
var corrections = []correction{
	{"benchmark", "0.2.0", 1, "Assay 0.1 judged a round by its median, which misses a cost that comes once in many calls", nil},
	{"benchmark", "0.3.0", 2, "Assay 0.2 timed one input again and again, which the processor and any cache learn", nil},
	{"load", "0.3.0", 2, "Assay 0.2 used a few inputs again and again, which any cache learns", nil},
	{"memory", "0.3.0", 2, "Assay 0.2 read the RSS of one call, which misses the garbage that a long run holds", nil},
	{"verify", "0.3.0", 3, "Assay 0.2 did not look at the files that a command writes, nor at the extras in an approximate answer", nil},
	{"import", "0.2.0", 2, "Assay 0.1 kept only the times in a file", nil},
	{"import", "0.3.0", 2, "Assay 0.2 could miscount the runs of a tool, and guessed what its names and rates mean", importStands},
}

// firstVersions holds those that were not 1 in the first release.
var firstVersions = map[string]int{"verify": 2, "rank": 2, "select": 3}

// Version returns the version that a kind of stage has in a release.
func Version(kind, release string) int {
	version := max(1, firstVersions[kind])
	for _, c := range corrections {
		if c.kind == kind && !before(release, c.release) {
			version = c.version
		}
	}
	return version
}

// Outdated says why an output is no longer served. It is "" if it is still right.
func Outdated(o Output) string {
	for _, c := range corrections {
		if c.kind == o.Kind && before(o.Release, c.release) && (c.spares == nil || !c.spares(o.JSON)) {
			return c.why
		}
	}
	return ""
}

// Superseded says, for each earlier version of a kind of stage, why it was left.
func Superseded(kind string) map[int]string {
	reasons := map[int]string{}
	version := Version(kind, firstRelease)
	for _, c := range corrections {
		if c.kind == kind && c.version != version && !before(exec.Release, c.release) {
			reasons[version], version = c.why, c.version
		}
	}
	return reasons
}

// TookDatesForText reports that a release sorted and filtered dates by their spelling.
func TookDatesForText(release string) bool { return before(release, "0.3.0") }

func before(release, other string) bool { return semver.Compare("v"+release, "v"+other) < 0 }
