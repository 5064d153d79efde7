package exec

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec/cache"
)

// A rung is a piece of a ladder. Result 2 spares all later rungs; unspared, rung 4 fails.
type rung struct {
	N      int
	Spared bool
}

func climb(_ *Job, r rung) (string, error) {
	if r == (rung{4, false}) {
		return "", errors.New("too high")
	}
	return fmt.Sprint(r.N, " ", r.Spared), nil
}

type ladder struct{}

func (ladder) Key(*Job, *Key) error { return nil }

func (ladder) Run(j *Job) ([]byte, error) {
	var outs []string
	err := Walk(j, Chain[rung, string]{
		Len: 6, Do: climb, Take: func(_ int, out string) { outs = append(outs, out) },
		Piece: func(i int) *Piece[rung] {
			r := rung{i, len(outs) > 2}
			if r == (rung{5, true}) {
				return nil
			}
			return &Piece[rung]{Key: cache.KeyOf(r), In: r}
		},
	})
	if err != nil {
		return nil, err
	}
	return json.Marshal(outs)
}

// inProcess is a back end that does its parcels first to last, or last to first.
type inProcess struct {
	plan      *Plan
	backwards bool
	done      []cache.Key
}

func (*inProcess) Where(doc.Config) string { return "here" }

func (b *inProcess) Run(j *Job, parcels []Parcel, done func(int) error) error {
	order := slices.All(parcels)
	if b.backwards {
		order = slices.Backward(parcels)
	}
	for i, p := range order {
		if err := Serve(j.Context, b.plan, j.Step.ID, j.Cache, nil, []Parcel{p}, func(int) error { return nil }); err != nil {
			return &ParcelError{i, err}
		}
		b.done = append(b.done, p.Key)
		if err := done(i); err != nil {
			return err
		}
	}
	return nil
}

func TestWalkTakesWhatALocalRunTakes(t *testing.T) {
	kinds := []*Kind{{Name: "ladder", Mode: Units, Remote: Remotely(climb), Plan: func(*Draft) Task { return ladder{} }}}
	for _, backwards := range []bool{false, true} {
		dir := t.TempDir()
		study, faults := doc.Parse(filepath.Join(dir, "study.md"), []byte("# A\n\n```toml stage=ladder\n```\n"), nil)
		plan, more := NewPlan(study, kinds)
		if err := errors.Join(faults.Err(), more.Err()); err != nil {
			t.Fatal(err)
		}
		for _, force := range []bool{false, true} {
			b := &inProcess{plan: plan, backwards: backwards}
			results, err := Run(t.Context(), plan, Options{Cache: cache.At(filepath.Join(dir, ".assay")), Backend: b, Force: force})
			if err != nil {
				t.Fatal(err)
			}
			if got, want := string(results[0].Output), `["0 false","1 false","2 false","3 true","4 true",""]`; got != want {
				t.Errorf("backwards %t, force %t: got %s, want %s", backwards, force, got, want)
			}
			if distinct := slices.Compact(slices.Sorted(slices.Values(b.done))); len(distinct) < 5 || len(distinct) != len(b.done) {
				t.Errorf("backwards %t, force %t: %d parcels were done, %d of them distinct", backwards, force, len(b.done), len(distinct))
			}
		}
	}
}
