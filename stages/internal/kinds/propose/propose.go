// Package propose is the stage that declares the candidates and builds them.
// Its output holds a digest of all their code, on which the keys of later stages rest.
package propose

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/rig"
	"github.com/assay/assay/stages/record"
	"github.com/assay/assay/stages/result"
)

// Kind returns the propose stage.
func Kind() *exec.Kind {
	return kind.New(kind.Spec[Settings, result.Proposal]{
		Kind:  exec.Kind{Name: "propose", Mode: exec.Declared, Gives: []string{result.Candidates}},
		Check: check,
		Key: func(job *exec.Job, s *Settings, key *exec.Key) error {
			found, err := identifyOnce(job, s)
			key.Merge(&found.key)
			return err
		},
		Run:     run,
		Relabel: relabel,
		Present: present,
	})
}

func run(job *exec.Job, s *Settings) (*result.Proposal, error) {
	found, err := identifyOnce(job, s)
	if err != nil || job.Replaying() {
		return &found.proposal, err
	}
	_, err = exec.Unit(job, "building", job.PartsSum(), func() (bool, error) {
		if err := checkExpectedFiles(job, found.proposal.Fixed); err != nil {
			return false, err
		}
		return rig.With(job, &found.proposal, nil, func(r *rig.Rig) (bool, error) { return true, r.CheckSignatures() })
	})
	return &found.proposal, err
}

// An identity is a proposal with its digests, and all that they come from.
type identity struct {
	job      *exec.Job
	proposal result.Proposal
	key      exec.Key
}

func identifyOnce(job *exec.Job, s *Settings) (*identity, error) {
	return exec.Shared(job, "identity of "+job.Step.ID, func() (*identity, error) {
		id := &identity{job: job}
		return id, id.find(s)
	})
}

func (id *identity) find(s *Settings) (err error) {
	id.proposal.Active = s.proposal.Active
	var builds []string
	for _, c := range s.proposal.Candidates {
		if c.Build != nil {
			builds = append(builds, c.Build.Text)
		}
	}
	if id.proposal.Generator, err = id.code(s.proposal.Generator, deps.Options{Inputs: s.generatorInputs, Built: builds}); err != nil {
		return id.at("generator", err)
	}
	id.key.Add(exec.Written, "the generator", string(cache.KeyOf(record.CodeOf(id.proposal.Generator))))
	if id.proposal.Argument, err = id.code(s.proposal.Argument, deps.Options{Built: builds}); err != nil {
		return id.at("argument", err)
	}
	if id.proposal.Argument != nil {
		id.key.Add(exec.Written, "the argument", string(cache.KeyOf(record.CodeOf(id.proposal.Argument))))
	}
	for i, c := range s.proposal.Candidates {
		if c.Variant.Ref != "" {
			if c.Variant.Commit, err = id.resolve(c.Variant.Ref, !s.listsInputs(c.Variant.Ref)); errors.As(err, new(exec.Unknown)) {
				return err
			} else if err != nil {
				return id.at(fmt.Sprintf("candidate[%d].ref", i), err)
			}
		}
		if err := id.candidate(c, deps.Options{Inputs: s.inputs[i], Built: builds}); err != nil {
			return id.at(s.paths[i], err)
		}
		if err := id.fingerprint(c, s.fingerprints[i]); err != nil {
			return cmp.Or(id.job.Context.Err(), id.at(s.paths[i]+".fingerprint", err))
		}
	}
	for i, m := range s.proposal.Metrics {
		if err := id.metric(m, deps.Options{Inputs: s.metricInputs[i], Built: builds}); err != nil {
			return id.at(fmt.Sprintf("metric[%d]", i), err)
		}
	}
	for i, f := range s.proposal.Fixed {
		if err := id.fixed(f, s.sized[i], fmt.Sprintf("case[%d]", i)); err != nil {
			return err
		}
	}
	id.proposal.Sizeless = s.mayLackSize && !id.namesSize()
	if id.proposal.Sizeless {
		id.key.Add(exec.Written, "the lack of sizes", "")
	}
	return nil
}

func (id *identity) at(path string, err error) error { return id.job.Fault(path, err.Error()) }

func (id *identity) code(code *result.Code, opts deps.Options) (*result.Code, error) {
	if code == nil {
		return nil, nil
	}
	found, err := build.Identify(id.job, *code, opts, &id.key)
	return &found, err
}

func (id *identity) candidate(c result.Candidate, opts deps.Options) error {
	identify := func(code *result.Code, opts deps.Options) (*result.Code, error) {
		if code == nil {
			return nil, nil
		}
		found, err := build.IdentifyIn(id.job, c.Variant, *code, opts, &id.key)
		return &found, err
	}
	code, err := identify(&c.Code, opts)
	if err != nil {
		return err
	}
	c.Code = *code
	var errs [6]error
	c.Setup, errs[0] = identify(c.Setup, deps.Options{Built: opts.Built})
	c.Decode, errs[1] = identify(c.Decode, deps.Options{Built: opts.Built})
	c.Build, errs[2] = identify(c.Build, deps.Options{Inputs: opts.Inputs, Build: true})
	c.Prepare, errs[3] = identify(c.Prepare, deps.Options{Built: opts.Built})
	c.Teardown, errs[4] = identify(c.Teardown, deps.Options{Built: opts.Built})
	if c.Server != nil {
		code, errs[5] = identify(&c.Server.Command, opts)
		c.Server = &result.Server{Command: *code, Ready: c.Server.Ready}
	}
	id.proposal.Candidates = append(id.proposal.Candidates, c)
	id.key.Add(exec.Written, exec.CandidatePart(c.Name), string(cache.KeyOf(record.CandidateOf(c))))
	return errors.Join(errs[:]...)
}

// fingerprint adds what a candidate's fingerprint prints. As a Local part, it is in the keys of the measurements too.
func (id *identity) fingerprint(c result.Candidate, line string) error {
	if line == "" {
		return nil
	}
	name, env := exec.CandidatePart(c.Name), c.Variant.Environ()
	id.key.Add(exec.Written, "the fingerprint command of "+name, line)
	return id.job.Fingerprint(name, deps.Argv(line, env), env, &id.key)
}

func (id *identity) metric(m result.DeclaredMetric, opts deps.Options) error {
	if m.Code != nil {
		code, err := build.IdentifyMetric(id.job, *m.Code, opts, &id.key)
		if err != nil {
			return err
		}
		m.Code = &code
	}
	id.proposal.Metrics = append(id.proposal.Metrics, m)

	m.Unit, m.Better = "", ""
	id.key.Add(exec.Written, fmt.Sprintf("metric %q", m.Name), string(cache.KeyOf(record.MetricOf(m))))
	return nil
}

func (id *identity) fixed(f result.FixedCase, sized bool, path string) error {
	length, err := id.datum(&f.Input)
	if err != nil {
		return id.at(path+".file", err)
	}
	if !sized {
		f.Size = length
	}
	if f.Expected != nil {
		f.Expected = new(*f.Expected)
		if _, err := id.datum(f.Expected); err != nil {
			return id.at(path+".expected_file", err)
		}
	}
	id.proposal.Fixed = append(id.proposal.Fixed, f)
	id.key.Add(exec.Written, fmt.Sprintf("case %q", f.Name), string(cache.KeyOf(record.FixedCaseOf(f))))
	return nil
}

// datum sets a file's digest, and returns the datum's length.
func (id *identity) datum(d *result.Datum) (int, error) {
	if d.File == "" {
		return len(d.Inline), nil
	}
	path := filepath.Join(id.job.Study.Dir, d.File)
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return 0, fmt.Errorf("no file %q; its path is relative to the study", d.File)
	case err != nil:
		return 0, err
	case !info.Mode().IsRegular():
		return 0, fmt.Errorf("%q is not a plain file", d.File)
	case info.Size() > input.MaxFile:
		return 0, fmt.Errorf("%q is over the limit of %s", d.File, unit.Bytes(input.MaxFile))
	}
	d.Digest, err = cache.SumFile(path)
	id.key.Add(exec.OnDisk, d.File, d.Digest)
	return int(info.Size()), err
}
