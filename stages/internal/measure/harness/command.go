package harness

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// shell says how to run a line.
func (k *Kit) shell(line string, env ...string) proc.Spec {
	spec := k.spec(nil, env...)
	spec.Argv = deps.Argv(line, spec.Env)
	return spec
}

// command says how to run a line for an input, apart from its stdin.
func (k *Kit) command(line string, in *Input, env ...string) proc.Spec {
	return k.commandWith("", line, in, env...)
}

func (k *Kit) commandWith(params, line string, in *Input, env ...string) proc.Spec {
	return k.shell(line, append(append(env, paramsEnv(withAxes(params, in.Axes))...),
		fmt.Sprint("ASSAY_SIZE=", in.Size), "ASSAY_DISTRIBUTION="+in.Distribution, fmt.Sprint("ASSAY_SEED=", in.Seed))...)
}

// candidateCommand says how to run a candidate on an input.
func (k *Kit) candidateCommand(c result.Candidate, in *Input) (spec proc.Spec, err error) {
	report, err := k.freshReport()
	if err != nil {
		return spec, err
	}
	spec = k.commandWith(c.Params, c.Code.Text, in, "ASSAY_METRICS="+report)
	spec.Exits = exits(c, in)
	if hasSteps(c) {
		spec.Reset = func() error { return k.reset(c, in) }
	}
	spec.Stdin, err = in.file()
	return spec, err
}

// capture runs a command and returns its output. That goes through a file, so
// that a flood costs no memory before it is refused.
func (k *Kit) capture(spec proc.Spec, lim proc.Limits) (protocol.Value, error) {
	v, _, err := k.captureOutcome(spec, lim)
	return v, err
}

func (k *Kit) captureOutcome(spec proc.Spec, lim proc.Limits) (v protocol.Value, outcome proc.Outcome, err error) {
	f, err := os.Create(filepath.Join(k.scratch, "stdout"))
	if err != nil {
		return v, outcome, err
	}
	defer f.Close()
	if outcome, err = proc.Run(k.job.Context, spec, lim, f); err != nil {
		return v, outcome, k.failure(err)
	}
	data, err := os.ReadFile(f.Name())
	return protocol.Value{Kind: protocol.Raw, Data: data}, outcome, err
}

// outputFile returns the path of a file that holds a candidate's output.
func (k *Kit) outputFile(v protocol.Value) (string, error) {
	path := filepath.Join(k.scratch, "output")
	return path, os.WriteFile(path, v.Data, 0o666)
}

// paramsEnv gives a command its params: all as JSON in ASSAY_PARAMS, and each
// in ASSAY_PARAM_NAME.
func paramsEnv(params string) []string {
	if params == "" {
		return nil
	}
	var members map[string]json.RawMessage
	_ = json.Unmarshal([]byte(params), &members) // Assay wrote the object
	env := []string{"ASSAY_PARAMS=" + params}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		text := string(members[name])
		_ = json.Unmarshal(members[name], &text) // a string loses its quotes; the rest stays JSON
		env = append(env, "ASSAY_PARAM_"+strings.ToUpper(strings.ReplaceAll(name, "-", "_"))+"="+text)
	}
	return env
}
