package slurm

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/deps"
)

// code holds, by path from the study, the digests of the source files behind a
// batch's keys. A job may wait for hours, and what it measured after an edit
// would be stored as the result of the code before.
type code map[string]string

func codeOf(job *exec.Job) (code, error) {
	var key exec.Key
	if err := job.Step.Task.Key(job, &key); err != nil {
		return nil, err
	}
	parts := key.Parts()
	for step := job.Step.Source(); step != nil; step = step.Source() {
		parts = append(parts, job.Result(step).Parts...)
	}
	c := code{}
	for _, part := range parts {
		if part.Scope != exec.OnDisk || !deps.IsSource(part.Name) {
			continue
		}
		if digest, err := cache.SumFile(filepath.Join(job.Study.Dir, part.Name)); err == nil {
			c[part.Name] = digest
		}
	}
	return c, nil
}

// checker returns a function that reports a file that has changed. It reads a
// file again only when its size or time has.
func (c code) checker(dir string) func() error {
	seen := map[string]os.FileInfo{}
	return func() error {
		for name, want := range c {
			path := filepath.Join(dir, name)
			info, err := os.Stat(path)
			if old := seen[name]; err == nil && old != nil && old.Size() == info.Size() && old.ModTime().Equal(info.ModTime()) {
				continue
			}
			digest, err := cache.SumFile(path)
			if err != nil {
				return fmt.Errorf("a node cannot read %s; the study's folder must be shared: %w", name, err)
			}
			if digest != want {
				return fmt.Errorf("%s changed after the jobs were submitted; run again", name)
			}
			seen[name] = info
		}
		return nil
	}
}
