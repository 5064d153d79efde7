package exec

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/assay/assay/exec/cache"
)

// A Scope says where a part of a key can be checked.
type Scope string

// The scopes.
const (
	Written Scope = "study"   // in the study's text
	OnDisk  Scope = "file"    // in a file that the study depends on
	Local   Scope = "machine" // in this machine: its kind, toolchain and programs
	Earlier Scope = "input"   // in the output of an earlier stage
)

// A Part is one thing that a stage's output depends on.
type Part struct {
	Scope Scope `json:"scope"`
	// Name is worded to stand before "changed": "helper.go", `candidate "a"`.
	Name   string `json:"name"`
	Digest string `json:"digest"`
}

// A Key collects the parts of a stage's key. They have names so that a miss
// can be explained. No part may hold an absolute path, a time or a line number.
type Key struct {
	parts map[Part]bool
	tools []string
	guess string

	followsBlocks bool
}

// digestLength keeps 128 bits of each part, in hex.
const digestLength = 32

// Add adds a part. Its value is any text that changes when the part does.
func (k *Key) Add(scope Scope, name, value string) { k.Put(newPart(scope, name, value)) }

func newPart(scope Scope, name, value string) Part {
	return Part{scope, name, cache.Sum([]byte(value))[:digestLength]}
}

// VersionPart returns the part that a version of the kind gives every key.
func (k *Kind) VersionPart(version int) Part {
	return newPart(Local, "Assay's "+k.Name+" stage", strconv.Itoa(version))
}

// Put adds a part of another key.
func (k *Key) Put(part Part) {
	if k.parts == nil {
		k.parts = map[Part]bool{}
	}
	k.parts[part] = true
}

// Tool names a toolchain for the report's provenance: "go1.26.1". It is no
// part of the key.
func (k *Key) Tool(description string) {
	if !slices.Contains(k.tools, description) {
		k.tools = append(k.tools, description)
	}
}

// Guess names a toolchain as far as files tell. What the work itself reports
// through Job.Uses takes its place.
func (k *Key) Guess(description string) { k.guess = cmp.Or(description, k.guess) }

// Parts returns the parts in a fixed order.
func (k *Key) Parts() []Part {
	return slices.SortedFunc(maps.Keys(k.parts), comparePart)
}

// Sum returns the key over the parts of the given scopes, or over all.
func (k *Key) Sum(scopes ...Scope) cache.Key { return cache.KeyOf(Within(k.Parts(), scopes...)) }

// Within returns the parts in the given scopes, or all if there are none.
func Within(parts []Part, scopes ...Scope) []Part {
	// Never nil, which would hash apart from a list that has been emptied.
	return slices.DeleteFunc(append([]Part{}, parts...), func(p Part) bool {
		return len(scopes) > 0 && !slices.Contains(scopes, p.Scope)
	})
}

func comparePart(a, b Part) int {
	return slices.Compare([]string{a.Name, string(a.Scope), a.Digest}, []string{b.Name, string(b.Scope), b.Digest})
}

// key collects all that the job's output depends on.
func (j *Job) key() (*Key, error) {
	key, def := new(Key), j.Step.Def
	j.keyedAt = time.Now()
	key.Put(def.VersionPart(def.Version))
	for name, value := range j.Step.Config.Values(def.Config) {
		key.Add(Written, name, value)
	}
	for product, step := range j.Step.inputs {
		key.Add(Earlier, "its input ("+product+")", j.run.results[step].sum)
	}
	err := j.Step.Task.Key(j, key)
	j.parts = key.Parts()
	return key, err
}

// FollowBlocks says that the work will call Job.FollowBlocks, so that its cached result
// depends only on the file= blocks that it used. A report still names them all.
func (k *Key) FollowBlocks() { k.followsBlocks = true }

// entryKey returns the key under which the cache keeps the stage's output.
func (j *Job) entryKey(key *Key) cache.Key {
	whole := key.Sum()
	if !key.followsBlocks {
		return whole
	}
	narrow := cache.KeyOf(slices.DeleteFunc(key.Parts(), Blocks.Has))
	holds := func(key cache.Key) bool {
		_, ok := j.Cache.Get(key)
		return ok
	}
	if narrow != whole && holds(whole) && !holds(narrow) { // as releases before 0.3 stored it
		return whole
	}
	return narrow
}

// Merge adds all that another key holds.
func (k *Key) Merge(other *Key) {
	for part := range other.parts {
		k.Put(part)
	}
	k.Guess(other.guess)
	for _, tool := range other.tools {
		k.Tool(tool)
	}
}

// PartsSum returns a key over the parts of the job's own key that are in the
// given scopes, for the keys of its units.
func (j *Job) PartsSum(scopes ...Scope) cache.Key { return cache.KeyOf(Within(j.parts, scopes...)) }

// Without returns the key but for the parts in a scope.
func (k *Key) Without(scope Scope) *Key {
	rest := &Key{maps.Clone(k.parts), k.tools, k.guess, k.followsBlocks}
	maps.DeleteFunc(rest.parts, func(p Part, _ bool) bool { return p.Scope == scope })
	return rest
}
