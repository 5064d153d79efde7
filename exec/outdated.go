package exec

import (
	"slices"

	"github.com/assay/assay/exec/cache"
)

// get reads a result from the cache, in today's form. An outdated one is a miss.
func (j *Job) get(key cache.Key) (cache.Entry, bool) {
	def := j.Step.Def
	e, ok := j.Cache.Get(key)
	if !ok || def.Open == nil || def.Mode == Pure { // each release computes a pure stage anew
		return e, ok
	}
	data, outdated := def.Open(e)
	if outdated != "" {
		j.mu.Lock()
		defer j.mu.Unlock()
		j.refused = outdated
		return cache.Entry{}, false
	}
	e.Data = data
	return e, true
}

// correction says how the stage's method has been corrected since it ran with
// some parts in its key, or is "".
func (j *Job) correction(before []Part) string {
	def := j.Step.Def
	for version, why := range def.Superseded {
		if def.Mode != Pure && slices.Contains(before, def.VersionPart(version)) {
			return why
		}
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.refused
}

// announceCorrection says why work is done again though the user has changed nothing.
func (j *Job) announceCorrection() {
	if why := j.correction(j.lastRun().Parts); why != "" && !j.force {
		j.Meter.Print(j.Step.ID + ": running again, since " + why)
	}
}
