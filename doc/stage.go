package doc

import (
	"fmt"
	"reflect"
	"slices"
)

// Stage returns the stage with the given id, or nil.
func (s *Study) Stage(id string) *Stage {
	if i := slices.IndexFunc(s.Stages, func(stage *Stage) bool { return stage.ID == id }); i >= 0 {
		return s.Stages[i]
	}
	return nil
}

// Decode reads the stage's body into a pointer to a struct with toml tags,
// which holds the defaults. The config keys in uses go into s.Config; any
// other key that the struct lacks is a fault. ok reports that all was read:
// it is false with no faults for a body that Parse has already refused.
//
// A field may be a string, bool, integer, float64, [unit.Duration],
// [unit.Bytes], [Value] or [Setter], or a pointer, slice, string-keyed map or
// struct of those. Two tags add to that:
//
//	Func string `toml:"func,short"`        // a bare string stands for { func = ... }
//	GC   string `toml:"gc" oneof:"on,off"` // one of these, in any letter case
func (s *Stage) Decode(into any, uses []string) (ok bool, faults Faults) {
	if s.root == nil {
		return false, nil
	}
	d := &decoder{file: s.path}
	to := slot{Value: reflect.ValueOf(into).Elem()}
	overrides := &node{line: s.Line}
	for _, key := range s.root.keys {
		n := s.root.fields[key]
		switch {
		case slices.Contains(uses, key):
			overrides.put(key, n)
			new(decoder).member(s.root, key, to)
		case slices.Contains(s.sharedKeys(), key):
			new(decoder).member(s.root, key, to)
		case d.member(s.root, key, to):
		case configFields().named(key) != nil:
			d.fail(n, "stage %s does not use the config key %q; set it in the config block, or in a stage that uses it", s.Kind, key)
		default:
			d.unknown(n, key, "", slices.Concat(d.fieldsOf(to.Type()).names(), uses, s.sharedKeys()))
		}
	}
	d.faults = append(d.faults, s.override(overrides)...)
	return len(d.faults) == 0, d.faults
}

// sharedKeys lists those that Parse has read, whatever the kind.
func (s *Stage) sharedKeys() []string {
	if s.IsCell() {
		return []string{"from", "caption", "echo"}
	}
	return []string{"from", "caption"}
}

// override lays the stage's config keys on s.Config. --set KEY beats the
// block, and --set ID.KEY beats both.
func (s *Stage) override(own *node) Faults {
	declared := s.Config.Axes
	faults := s.Config.apply(own, s.path)
	if axes := own.get("axes"); axes != nil {
		for _, name := range axes.keys {
			if _, ok := declared[name]; !ok {
				faults = append(faults, axes.fields[name].fault(s.path, "the config has no axis %.60q; a stage may only change the values of one under [axes]", name))
			}
		}
	}
	for _, key := range own.keys {
		if set := s.sets.get(key); set != nil && own.fields[key].set == "" {
			again := &node{}
			again.put(key, set)
			_ = s.Config.apply(again, s.path) // Parse has reported these
		}
	}
	return faults
}

// Fault returns a fault on the line of a key, such as "oracle" or
// "candidate[2].func" (indexes count from 0). Where the key is not written it
// takes the nearest thing that would hold it; "" is the opening fence.
func (s *Stage) Fault(path, format string, args ...any) Fault {
	if n, _ := s.root.find(path); n != nil {
		return n.fault(s.path, format, args...)
	}
	return Fault{s.path, s.Line, fmt.Sprintf(format, args...)}
}

// Has reports whether the stage's body or --set ID.KEY gives a key, which may
// be a path as for [Stage.Fault].
func (s *Stage) Has(key string) bool {
	_, found := s.root.find(key)
	return found
}

// Keys lists the keys of the table at path in written order; "" is the body.
func (s *Stage) Keys(path string) []string {
	if n, found := s.root.find(path); found {
		return slices.Clone(n.keys)
	}
	return nil
}
