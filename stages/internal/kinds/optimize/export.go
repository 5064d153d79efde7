package optimize

import (
	"fmt"
	"strconv"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/optimize"
)

// Write streams a header and every record of a finished stage's traces. It
// checks them all first, so a damaged cache gives no partial table.
func Write(r *exec.Result, record func(fields []string) error) error {
	out, err := exec.Decode[Output](r)
	if err != nil {
		return err
	}
	store := r.Job.Cache
	if r.Job.Replaying() {
		if store, err = cache.Open(r.Job.Study.Dir); err != nil {
			return err
		}
	}
	for _, t := range out.Trials {
		if !intact(storedTrace(store, t.Key, t.Checksum), t.Checksum) {
			return fmt.Errorf("%s: %w", t.ID, errDamaged)
		}
	}
	header := out.header()
	if err := record(header); err != nil {
		return err
	}
	fields := make([]string, 0, len(header))
	for _, t := range out.Trials {
		seed := strconv.FormatInt(t.Seed, 10)
		err := readTrace(storedTrace(store, t.Key, t.Checksum), t.Totals, func(e optimize.Record) error {
			fields = append(fields[:0], t.Function, t.Optimizer, seed, strconv.Itoa(e.Iter))
			fields = appendFields(fields, e.Score, e.Best, e.EvalCost, e.OverheadCost, e.Cost, e.Wall.Seconds())
			fields = appendFields(fields, e.Point...)
			clear(fields[len(fields):len(header)])
			return record(fields[:len(header)])
		})
		if err == nil {
			err = r.Job.Context.Err()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (o *Output) header() []string {
	header := []string{"function", "optimizer", "seed", "iteration", "score", "best_so_far", "eval_cu", "overhead_cu", "cumulative_cu", "wall_seconds"}
	most := 0
	for _, f := range o.Functions {
		most = max(most, f.Dimension)
	}
	for i := range most {
		header = append(header, "x"+strconv.Itoa(i))
	}
	return header
}

func appendFields(fields []string, numbers ...float64) []string {
	for _, x := range numbers {
		fields = append(fields, strconv.FormatFloat(x, 'g', -1, 64))
	}
	return fields
}
