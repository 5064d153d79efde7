package exec

import (
	"cmp"
	"slices"

	"github.com/assay/assay/exec/cache"
)

// Variant returns the job as it is for code that is built and started in another way:
// in the folder dir, which stands for the study's, and with further variables. Shared
// values are apart for each name. What it reads counts for the work of j.
func (j *Job) Variant(name, dir string, env []string) *Job {
	v, study := j.With(env...), *j.Study
	study.Dir, v.Study, v.variant = dir, &study, j.variant+name
	return v
}

// With returns the job with further variables, as KEY=VALUE, for the study's code.
func (j *Job) With(env ...string) *Job {
	v := *j
	v.env = slices.Concat(j.env, env)
	return &v
}

// Origin returns the study's folder in the user's own files, where git can be asked.
func (j *Job) Origin() string { return cmp.Or(j.run.Origin, j.run.plan.Study.Dir) }

// An Unknown says that a dry run cannot tell a stage's key without costly work.
type Unknown struct{ Why string }

func (u Unknown) Error() string { return u.Why }

// Fact is Unit for a question whose answer goes into the stage's key. To ask it
// again is no work of the stage, and leaves its stamp alone.
func Fact[Out any](j *Job, label string, key cache.Key, ask func(*Job) (Out, error)) (Out, error) {
	own := j.run.job(j.Step)
	out, err := Unit(own, label, key, func() (Out, error) { return ask(own) })
	own.stamp, own.worked = cache.Stamp{}, 0
	j.join(own)
	return out, err
}
