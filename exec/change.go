package exec

import (
	"slices"
	"strings"
)

// A Change is one way in which the parts of two keys differ.
type Change struct {
	Part string // its name
	How  How
}

// How tells what became of a part.
type How int

// What can become of a part.
const (
	Altered How = iota
	Added
	Removed
)

// String words the change: "helper.go changed".
func (c Change) String() string {
	return c.Part + [...]string{Altered: " changed", Added: " is new", Removed: " is gone"}[c.How]
}

// Changes returns how the parts in the given scopes (or in all) differ, in the order of their words.
func Changes(before, after []Part, scopes ...Scope) []Change {
	digests := func(parts []Part) map[string]string {
		byName := map[string]string{}
		for _, p := range Within(parts, scopes...) {
			byName[p.Name] += p.Digest
		}
		return byName
	}
	old, now := digests(before), digests(after)
	var changes []Change
	for name, digest := range now {
		if was, ok := old[name]; !ok {
			changes = append(changes, Change{name, Added})
		} else if was != digest {
			changes = append(changes, Change{name, Altered})
		}
	}
	for name := range old {
		if _, ok := now[name]; !ok {
			changes = append(changes, Change{name, Removed})
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.String(), b.String()) })
	return changes
}

// Worded returns the words of each change.
func Worded(changes []Change) (words []string) {
	for _, c := range changes {
		words = append(words, c.String())
	}
	return words
}
