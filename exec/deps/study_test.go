package deps

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
)

const elf = "\x7fELF"

// A probe is a study of one stage, which depends on a line and watches work.
type probe struct {
	t    *testing.T
	dir  string
	text string
	line string
	opts Options
	work func(job *exec.Job) error

	found *exec.Key
}

type files map[string]string

func newProbe(t *testing.T, line string, opts Options, content files) *probe {
	p := &probe{t: t, dir: filepath.Join(t.TempDir(), "study"), line: line, opts: opts}
	p.write(files{"study.md": "unread"})
	p.write(content)
	return p
}

func (p *probe) write(content files) {
	for name, text := range content {
		if err := writeBlock(filepath.Join(p.dir, name), text); err != nil {
			p.t.Fatal(err)
		}
	}
}

func (p *probe) remove(names ...string) {
	for _, name := range names {
		if err := os.RemoveAll(filepath.Join(p.dir, name)); err != nil {
			p.t.Fatal(err)
		}
	}
}

// writing makes the work write files.
func (p *probe) writing(content files) {
	p.work = func(*exec.Job) error {
		p.write(content)
		return nil
	}
}

func (p *probe) Key(job *exec.Job, key *exec.Key) error {
	p.found = new(exec.Key)
	err := Find(job, p.line, p.opts, p.found)
	key.Merge(p.found)
	return err
}

func (p *probe) Run(job *exec.Job) ([]byte, error) {
	if p.work == nil {
		return []byte("{}"), nil
	}
	job.Unobserved("it works in the test's own process") // so the first level serves alone
	lines := p.opts.Built
	if lines == nil {
		lines = []string{p.line}
	}
	return []byte("{}"), Watch(job, func() error { return p.work(job) }, lines...)
}

func (p *probe) plan() *exec.Plan {
	study, faults := doc.Parse(filepath.Join(p.dir, "study.md"), []byte("```toml stage=probe\n```\n"+p.text), nil)
	plan, more := exec.NewPlan(study, []*exec.Kind{{Name: "probe", Mode: exec.Whole, Plan: func(*exec.Draft) exec.Task { return p }}})
	if err := append(faults, more...).Err(); err != nil {
		p.t.Fatal(err)
	}
	return plan
}

func (p *probe) try() ([]*exec.Result, error) {
	return exec.Run(p.t.Context(), p.plan(), exec.Options{Cache: cache.At(filepath.Join(p.dir, ".assay"))})
}

func (p *probe) run() *exec.Result {
	p.t.Helper()
	results, err := p.try()
	if err != nil {
		p.t.Fatal(err)
	}
	return results[0]
}

func (p *probe) want(cached bool, when string) *exec.Result {
	p.t.Helper()
	r := p.run()
	if r.Cached != cached {
		p.t.Errorf("%s: cached = %t %v; want %t", when, r.Cached, r.Why, cached)
	}
	return r
}

// replay returns what has changed since a result.
func (p *probe) replay(r *exec.Result) []string {
	results, err := exec.Replay(p.t.Context(), p.plan(), []exec.Record{{ID: "probe", Kind: "probe", Parts: r.Parts, Output: r.Output}}, true)
	if err != nil {
		p.t.Fatal(err)
	}
	return results[0].Why
}
