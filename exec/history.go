package exec

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/seen"
)

// HistoryTopic is the topic of the cache's notes that hold a LastRun each.
const HistoryTopic = "stages"

// A LastRun is what one stage of one study used when it last ran. It explains
// a later miss, and tells pruning what to keep.
type LastRun struct {
	Study   string      `json:"study"` // the file, relative to the cache
	Stage   string      `json:"stage"`
	Parts   []Part      `json:"parts"`
	Entries []cache.Key `json:"entries"`
}

// DrawnTopic is that of the note, by a study's name, on what its reports were drawn from.
const DrawnTopic = "drawn"

// FootprintTopic is that of the note, by a study's name, on what was read in the copies of its refs.
const FootprintTopic = "footprints"

// Notes returns the paths of the other notes that the stage's runs keep.
func (l LastRun) Notes(c *cache.Cache) []string {
	name := strings.TrimSuffix(filepath.Base(l.Study), filepath.Ext(l.Study))
	return append(seen.Notes(c, name), c.NotePath(leftTopic, name+"#"+l.Stage), c.NotePath(DrawnTopic, name),
		c.NotePath(fingerprintTopic, name), c.NotePath(FootprintTopic, name))
}

// historyName returns the study's path from the cache, and the name of the stage's note.
func (j *Job) historyName() (study, name string) {
	study = filepath.Join(j.Study.Folder, filepath.Base(j.Study.Path))
	if rel, err := filepath.Rel(j.Cache.Dir, study); err == nil {
		study = filepath.ToSlash(rel)
	}
	return study, study + "#" + j.Step.ID
}

func (j *Job) lastRun() LastRun {
	_, name := j.historyName()
	return cache.ReadNote[LastRun](j.Cache, HistoryTopic, name)
}

// remember explains a miss by the stage's last run, and then replaces that.
func (r *run) remember(j *Job, result *Result) {
	study, name := j.historyName()
	if !result.Cached {
		result.Why = explain(j, j.lastRun().Parts, result.Parts)
	}
	if r.Dry || r.Unrecorded {
		return
	}
	for _, why := range result.Why {
		r.Meter.Detail(j.Step.ID + " ran because " + why)
	}
	last := LastRun{study, j.Step.ID, result.Parts, slices.Concat(result.Used, result.Beside)}
	if err := cache.WriteNote(r.Cache, HistoryTopic, name, last); err != nil {
		r.Meter.Detail(err.Error())
	}
}

// causes lists the changes with files first, since a changed file also changes
// the candidates that use it.
func causes(before, now []Part) []string {
	var changes []string
	for _, scope := range []Scope{OnDisk, Written, Local, Earlier} {
		for _, change := range Worded(Changes(before, now, scope)) {
			if !slices.Contains(changes[:min(len(changes), maxCauses)], change) {
				changes = append(changes, change)
			}
		}
	}
	return changes
}

// observedCauses lists how things differ from what the stage's stored results read.
func (j *Job) observedCauses() (changes []string) {
	for _, c := range j.outdated {
		for _, change := range c.changes {
			if !slices.Contains(changes[:min(len(changes), 100*maxCauses)], change) {
				changes = append(changes, change)
			}
		}
	}
	return changes
}

func abridge(changes []string) []string {
	if more := len(changes) - maxCauses; more > 1 {
		return append(changes[:maxCauses], fmt.Sprintf("%d more things changed", more))
	}
	return changes
}

// maxCauses is how many changes are named.
const maxCauses = 4

func explain(j *Job, before, now []Part) []string {
	changes := j.observedCauses()
	if len(changes) == 0 {
		changes = causes(before, now)
	}
	corrected := j.correction(before)
	switch {
	case j.force:
		return []string{"it was asked to run again"}
	case corrected != "":
		return []string{corrected}
	case before == nil && j.outdated == nil:
		return []string{"it has not run to its end yet"}
	case len(changes) == 0 && j.Step.Def.Mode == Pure:
		return []string{"it must be computed again, which measures nothing"}
	case len(changes) == 0:
		return []string{"the cache lacks part of its result, or holds less than the study now needs"}
	default:
		return abridge(changes)
	}
}
