package exec

import (
	"context"
	"fmt"
	"slices"

	"github.com/assay/assay/exec/cache"
)

// A Record is one stage as a report keeps it.
type Record struct {
	ID, Kind   string
	Key        cache.Key
	Parts      []Part
	Tools      []string
	Stamp      cache.Stamp
	Output     []byte
	Reads      []Part
	Unobserved string
	// Release, if set, is another release that made the output. A pure stage that
	// has one is restored as a costly one is, since today's rules may differ.
	Release string
	// Written, if set, stands for those of Parts that come from the study's text.
	Written []Part
	// Unedited says that the study's text still asks for the recorded work, whatever has
	// become of its files. The output then takes the study's present labels in any case.
	Unedited bool
}

// Replay gives the plan's results with no cache and no child process: a costly
// stage has its recorded output, and a pure one is computed again, unless
// another release recorded it.
//
// With withFiles, it also reads the files around the study, and a costly
// stage's Why lists what has changed since it was recorded. Without, the study's
// text is all that it reads.
func Replay(ctx context.Context, plan *Plan, records []Record, withFiles bool) ([]*Result, error) {
	r := newRun(ctx, plan, Options{})
	var results []*Result
	for _, step := range plan.Steps {
		result := &Result{Step: step, Job: r.job(step), Cached: true}
		i := indexOf(records, step)
		var err error
		switch pure := step.Def.Mode == Pure; {
		case pure && (i < 0 || records[i].Release == ""):
			err = recompute(result)
		case i < 0:
			err = fmt.Errorf("the report has no %s stage with this id, so it must be run", step.Kind)
		default:
			err = restore(result, records[i], withFiles && !pure)
		}
		if err != nil {
			return results, located(step, err)
		}
		r.results[step] = result
		results = append(results, result)
	}
	return results, nil
}

func recompute(result *Result) error {
	key, err := result.Job.key()
	if err != nil {
		return err
	}
	output, err := result.Step.Task.Run(result.Job)
	result.Key, result.Parts = key.Sum(), key.Parts()
	result.set(output)
	return err
}

func restore(result *Result, record Record, withFiles bool) error {
	step := result.Step
	result.Key, result.Parts, result.Tools, result.Stamp = record.Key, record.Parts, record.Tools, record.Stamp
	result.Reads, result.Unobserved, result.Release = record.Reads, record.Unobserved, record.Release
	result.set(record.Output)
	if !withFiles {
		return nil
	}
	result.Why = changesSince(result, record)
	var err error
	output := record.Output
	task, relabels := step.Task.(Relabeler)
	switch unchanged := len(result.Why) == 0; {
	case unchanged && step.Def.Mode == Declared:
		output, err = step.Task.Run(result.Job)
	case relabels && (unchanged || record.Unedited):
		output, err = task.Relabel(result.Job, record.Output)
	}
	result.set(output)
	return err
}

// changesSince lists how the study and its files differ from those of a recorded stage.
func changesSince(result *Result, record Record) []string {
	now, err := result.PartsNow()
	if err != nil {
		return []string{err.Error()}
	}
	was := record.Parts
	if record.Written != nil {
		was = slices.Concat(record.Written, Within(record.Parts, OnDisk))
		slices.SortFunc(was, comparePart)
	}
	changes := Worded(Changes(was, now, Written, OnDisk))
	for _, read := range record.Reads {
		if now := result.Job.run.view().Digest(read.Name); now == "" {
			changes = append(changes, read.Name+" is gone")
		} else if now != read.Digest {
			changes = append(changes, read.Name+" changed")
		}
	}
	return changes
}

// Recall gives each of the plan's stages its recorded output, if it has one, and computes
// nothing. The results are only good for PartsNow.
func Recall(ctx context.Context, plan *Plan, records []Record) []*Result {
	r := newRun(ctx, plan, Options{})
	var results []*Result
	for _, step := range plan.Steps {
		result := &Result{Step: step, Job: r.job(step), Cached: true}
		if i := indexOf(records, step); i >= 0 {
			result.Parts = records[i].Parts
			result.set(records[i].Output)
		}
		r.results[step] = result
		results = append(results, result)
	}
	return results
}

func indexOf(records []Record, step *Step) int {
	return slices.IndexFunc(records, func(r Record) bool { return r.ID == step.ID && r.Kind == step.Kind })
}

// PartsNow returns the parts that the study and its files give the key of a
// replayed stage. With an error, it returns those that it found before.
func (r *Result) PartsNow() ([]Part, error) {
	r.Job.Recorded = r.Parts
	key, err := r.Job.key()
	return key.Parts(), err
}

// A Relabeler is a Task whose output repeats words of the study that are in no key.
type Relabeler interface {
	// Relabel returns a recorded output with those words as they are now.
	Relabel(job *Job, recorded []byte) ([]byte, error)
}
