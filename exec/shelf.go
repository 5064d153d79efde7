package exec

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/seen"
)

// This file is the second level of the cache. The entry under a key is the
// latest result, and names the list of what it read. Those that it displaced lie
// under the key together with their own lists, each of which is an entry too.

// mostEarlier bounds the displaced results that one key leads to.
const mostEarlier = 32

// notListed is why a result with no list is served by its key alone.
const notListed = "an earlier release stored it"

func displaced(key, list cache.Key) cache.Key { return cache.KeyOf([]cache.Key{key, list}) }

// A checked is a list, and how things differ from it.
type checked struct {
	list    *seen.List // nil if the cache has lost it
	changes []string
}

// check holds a list against the files, once for the units that share it.
func (j *Job) check(id cache.Key) checked {
	if c, ok := j.checked.Load(id); ok {
		return c.(checked)
	}
	var c checked
	if e, ok := j.Cache.Get(id); ok && json.Unmarshal(e.Data, &c.list) == nil {
		var feeders []string
		for _, step := range j.run.plan.Steps {
			if step == j.Step {
				break
			}
			if step.Def.Mode == Whole { // what candidates write, they write again in each stage
				feeders = append(feeders, step.ID)
			}
		}
		c.changes = j.run.view().Changes(c.list, feeders)
	}
	j.checked.Store(id, c)
	return c
}

// find returns the result under a key whose list holds. One that this run has
// made is taken as it is.
func (j *Job) find(key cache.Key, fresh bool) (cache.Entry, bool) {
	latest, ok := j.get(key)
	if !ok || latest.Reads == "" {
		if ok && j.Step.Def.Mode != Pure {
			j.rests("", &seen.List{Unobserved: notListed})
		}
		return latest, ok
	}
	var nearest checked
	for i, id := range append([]cache.Key{latest.Reads}, latest.Earlier...) {
		c := j.check(id)
		if c.list == nil {
			continue
		}
		if len(c.changes) == 0 && len(c.list.Left) > 0 && cache.ReadNote[cache.Key](j.Cache, leftTopic, j.leftNote()) != displaced(key, id) {
			c.changes = j.run.view().Overwritten(c.list)
		}
		if len(c.changes) == 0 {
			c.changes = j.run.view().Spoiled(c.list)
		}
		switch {
		case i == 0 && (fresh || len(c.changes) == 0):
			j.rests(id, c.list)
			return latest, true
		case len(c.changes) == 0:
			if e, ok := j.get(displaced(key, id)); ok {
				j.rests(id, c.list, displaced(key, id))
				return e, true
			}
		case nearest.list == nil || len(c.changes) < len(nearest.changes):
			nearest = c
		}
	}
	if nearest.list != nil {
		j.mu.Lock()
		defer j.mu.Unlock()
		j.outdated = append(j.outdated, nearest)
	}
	return cache.Entry{}, false
}

// rests notes that the stage's output rests on a list, and on further entries.
func (j *Job) rests(id cache.Key, list *seen.List, more ...cache.Key) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.lists == nil {
		j.lists = map[cache.Key]*seen.List{}
	}
	j.lists[id], j.beside = list, append(j.beside, more...)
}

// store puts a result with its list in front of those under its key.
func (j *Job) store(key cache.Key, e cache.Entry, list *seen.List) error {
	data, err := json.Marshal(list)
	if err != nil {
		return err
	}
	e.Reads, e.Earlier = cache.Key(cache.Sum(data)), nil
	if err := j.Cache.Put(e.Reads, cache.Entry{Data: data}); err != nil {
		return err
	}
	if old, ok := j.Cache.Get(key); ok && old.Reads != "" {
		e.Earlier = old.Earlier
		if old.Reads != e.Reads {
			e.Earlier = append([]cache.Key{old.Reads}, old.Earlier...)
			if err := j.Cache.Put(displaced(key, old.Reads), cache.Entry{Stamp: old.Stamp, Data: old.Data, Release: old.Release}); err != nil {
				return err
			}
		}
		e.Earlier = slices.DeleteFunc(e.Earlier, func(id cache.Key) bool { return id == e.Reads })
		e.Earlier = e.Earlier[:min(len(e.Earlier), mostEarlier)]
	}
	if err := j.Cache.Put(key, e); err != nil {
		return err
	}
	j.rests(e.Reads, list)
	return j.claimFiles(displaced(key, e.Reads))
}

// Displaces reports that the result under a unit's key no longer holds, and will
// be kept behind the new one. So should any file that lies beside it.
func (j *Job) Displaces(key cache.Key) bool {
	e, ok := j.Cache.Get(key)
	return ok && e.Reads != "" && len(j.check(e.Reads).changes) > 0
}

// adopt takes in a result that another machine stored. Its variables become
// those of this process, which sent them there and will check them.
func (j *Job) adopt(key cache.Key, e cache.Entry) error {
	list := j.check(e.Reads).list
	if list == nil {
		return nil
	}
	here := *list
	if here.Variables != nil {
		j.run.view().SetVariables(&here)
	}
	if !maps.Equal(here.Variables, list.Variables) || !maps.Equal(here.Others, list.Others) {
		return j.store(key, e, &here)
	}
	j.rests(e.Reads, list)
	return nil
}

// leftTopic files the notes that say which result of a whole stage wrote its
// files last. That is served until someone else deletes or replaces one, and any other only if they are as it left them.
const leftTopic = "left"

func (j *Job) leftNote() string { return j.Study.Name + "#" + j.Step.ID }

func (j *Job) claimFiles(result cache.Key) error {
	if j.Step.Def.Mode != Whole {
		return nil
	}
	return cache.WriteNote(j.Cache, leftTopic, j.leftNote(), result)
}

// describeReads tells a stage's result what its units read.
func (j *Job) describeReads(result *Result) {
	var sources Key
	keyed := j.keyed()
	for _, id := range slices.Sorted(maps.Keys(j.lists)) {
		list := j.lists[id]
		if id != "" {
			result.Beside = append(result.Beside, id)
		}
		if result.Unobserved == "" {
			result.Unobserved = list.Unobserved
		}
		for name, digest := range j.run.view().Sources(list) {
			if _, ok := keyed[name]; !ok {
				sources.Put(Part{OnDisk, name, digest})
			}
		}
	}
	result.Reads, result.Beside = sources.Parts(), append(result.Beside, j.beside...)
}

// Watched returns the absolute paths that the stage's work read or sought, and
// that a person is likely to edit.
func (r *Result) Watched() (paths []string) {
	lists := slices.Collect(maps.Values(r.Job.lists))
	for _, c := range r.Job.outdated {
		lists = append(lists, c.list)
	}
	done := map[*seen.List]bool{}
	for _, list := range lists {
		if !done[list] {
			done[list], paths = true, append(paths, r.Job.run.view().Watched(list)...)
		}
	}
	return paths
}
