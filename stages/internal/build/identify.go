package build

import (
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/stages/internal/lang/languages"
	"github.com/assay/assay/stages/result"
)

// Identify returns code with its digest, which is the same on any machine, and
// adds all that the code depends on to the key.
func Identify(job *exec.Job, code result.Code, opts deps.Options, key *exec.Key) (result.Code, error) {
	if code.Lang == "" { // of a candidate that is only a server
		return code, nil
	}
	own, line, text := new(exec.Key), code.Line(), code.Text
	if code.Lang != result.Command {
		var err error
		if text, err = languages.Of(code.Lang).Digest(job, code.Text, own); err != nil {
			return code, err
		}
	}
	if err := deps.Find(job, line, opts, own); err != nil {
		return code, err
	}
	key.Merge(own)
	code.Digest = string(cache.KeyOf([]string{text, string(own.Sum(exec.Written, exec.OnDisk))}))[:32]
	return code, nil
}

// IdentifyIn is Identify for the code of a candidate of some variant. A commit stands
// for all files, so only the study's blocks and this machine's tools count beside it.
func IdentifyIn(job *exec.Job, v result.Variant, code result.Code, opts deps.Options, key *exec.Key) (result.Code, error) {
	job = job.Variant(v.ID(), job.Study.Dir, v.Environ())
	if v.Ref == "" || code.Lang == "" {
		return Identify(job, code, opts, key)
	}
	tools := new(exec.Key)
	opts.Inputs = nil
	_, _ = Identify(job, code, opts, tools) // what is amiss in the work tree may be well at the commit
	key.Merge(tools.Without(exec.OnDisk))
	parts := []string{code.Text, v.Commit}
	for _, source := range job.Study.Sources {
		if source.File != "" || source.Lang == code.Lang {
			parts = append(parts, source.File, source.Code)
		}
	}
	code.Digest = string(cache.KeyOf(parts))[:32]
	return code, nil
}

// ofMetric marks the tools in a key that only a metric needs, which no answer depends on.
const ofMetric = "for a metric, "

// IdentifyMetric is Identify for a metric's code.
func IdentifyMetric(job *exec.Job, code result.Code, opts deps.Options, key *exec.Key) (result.Code, error) {
	own := new(exec.Key)
	code, err := Identify(job, code, opts, own)
	for _, part := range own.Parts() {
		if part.Scope == exec.Local {
			part.Name = ofMetric + part.Name
		}
		key.Put(part)
	}
	return code, err
}

// Inherit adds to a key the tools that the candidates of the job depend on.
func Inherit(job *exec.Job, key *exec.Key) {
	for _, part := range job.Result(job.Step.Input(result.Candidates)).Parts {
		if part.Scope == exec.Local && !strings.HasPrefix(part.Name, ofMetric) {
			key.Put(part)
		}
	}
}

// MeasuredKey is the Key of a stage that measures: the candidates' tools and the machine.
func MeasuredKey[S any](job *exec.Job, _ *S, key *exec.Key) error {
	Inherit(job, key)
	key.Add(exec.Local, "the kind of machine", job.Where())
	return nil
}

// MeteredKey is the MeasuredKey of a stage that reads the declared metrics too.
func MeteredKey[S any](job *exec.Job, s *S, key *exec.Key) error {
	for _, part := range job.Result(job.Step.Input(result.Candidates)).Parts {
		if part.Scope == exec.Local && strings.HasPrefix(part.Name, ofMetric) {
			key.Put(part)
		}
	}
	return MeasuredKey(job, s, key)
}
