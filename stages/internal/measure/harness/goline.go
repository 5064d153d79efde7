package harness

import (
	"slices"
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/lang/gotool"
)

// buildFresh runs a build so that Go's own cache serves it no stale C code. A
// line that has itself changed a header or library before "go build" runs twice.
func (k *Kit) buildFresh(line string) (err error) {
	defer func() { k.env = nil }()
	if k.env, err = k.goEnv(line); err != nil {
		return err
	}
	if err := k.runBuild(line); err != nil || k.env == nil {
		return err
	}
	before := k.env
	if k.env, err = k.goEnv(line); err != nil || slices.Equal(before, k.env) {
		return err
	}
	return k.runBuild(line)
}

// readyGoLines does the same for commands such as "go run", once all is built.
func (k *Kit) readyGoLines() (err error) {
	var lines []string
	for _, code := range k.codes() {
		lines = append(lines, code.Line())
	}
	k.env, err = exec.Shared(k.job, "go in "+strings.Join(lines, "\n"), func() ([]string, error) { return k.goEnv(lines...) })
	return err
}

func (k *Kit) goEnv(lines ...string) ([]string, error) {
	return gotool.Lines(k.job, []string{"ASSAY_WORK=" + k.work}, lines...)
}
