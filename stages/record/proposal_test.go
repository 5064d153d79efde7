package record

import (
	"reflect"
	"slices"
	"testing"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/result"
)

// unkeyed lists the fields of a proposal that cannot change what a candidate does.
var unkeyed = []string{
	".Remarks", ".Active", ".Candidates.Description", ".Candidates.Time", ".Candidates.Space", ".Candidates.Facts", ".Metrics.Metric.Assumed",
}

// A field that a proposal gains, and that its key lacks, would have stale results served.
func TestEveryFieldOfAProposalIsInItsKey(t *testing.T) {
	var p result.Proposal
	key := func() cache.Key { return cache.KeyOf(ProposalOf(&p)) }
	var fill func(path string, v reflect.Value)
	fill = func(path string, v reflect.Value) {
		if slices.Contains(unkeyed, path) {
			return
		}
		switch v.Kind() {
		case reflect.Struct:
			for i := range v.NumField() {
				fill(path+"."+v.Type().Field(i).Name, v.Field(i))
			}
		case reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
			fill(path, v.Elem())
		case reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			fill(path, v.Index(0))
		default:
			before := key()
			v.Set(sample(v.Type()))
			if key() == before {
				t.Errorf("Proposal%s is not in the key: add it to this package's struct, last and omitted while empty", path)
			}
		}
	}
	fill("", reflect.ValueOf(&p).Elem())
}

// sample returns a value that is not the zero of its type.
func sample(t reflect.Type) reflect.Value {
	switch t.Kind() {
	case reflect.Bool:
		return reflect.ValueOf(true).Convert(t)
	case reflect.String:
		return reflect.ValueOf(`{"a":1}`).Convert(t) // axes must be JSON
	case reflect.Map:
		m := reflect.MakeMap(t)
		m.SetMapIndex(sample(t.Key()), sample(t.Elem()))
		return m
	default:
		return reflect.ValueOf(1).Convert(t)
	}
}
