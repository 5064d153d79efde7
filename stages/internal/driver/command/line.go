package command

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// Spec says how to run a line for an input, apart from its stdin.
func Spec(site *build.Site, line string, in *input.Input, env ...string) proc.Spec {
	return specWith(site, "", line, in, env...)
}

func specWith(site *build.Site, params, line string, in *input.Input, env ...string) proc.Spec {
	ofInput := []string{"ASSAY_DISTRIBUTION=" + in.Distribution, fmt.Sprint("ASSAY_SEED=", in.Seed)}
	if !in.Sizeless { // a program that was not seen to want one must not take it to be 0
		ofInput = append(ofInput, fmt.Sprint("ASSAY_SIZE=", in.Size))
	}
	return site.Shell(line, slices.Concat(env, build.ParamsEnv(input.WithAxes(params, in.Axes)), ofInput)...)
}

// Output runs a command that is no candidate, and returns what it prints.
func Output(site *build.Site, spec proc.Spec) (protocol.Value, error) {
	v, _, err := capture(site, spec, site.UntimedLimits())
	return v, err
}

// capture sends a command's output through a file, so that a flood costs no memory before it is refused.
func capture(site *build.Site, spec proc.Spec, lim proc.Limits) (v protocol.Value, outcome proc.Outcome, err error) {
	f, err := os.Create(filepath.Join(site.Scratch, "stdout"))
	if err != nil {
		return v, outcome, err
	}
	defer f.Close()
	if outcome, err = proc.Run(site.Job.Context, spec, lim, f); err != nil {
		return v, outcome, site.Failure(err)
	}
	data, err := os.ReadFile(f.Name())
	return protocol.Value{Kind: protocol.Raw, Data: data}, outcome, err
}

// answerFile returns the path of a file that holds an answer.
func answerFile(site *build.Site, a *driver.Answer) (string, error) {
	path := filepath.Join(site.Scratch, "output")
	return path, os.WriteFile(path, a.Data, 0o666)
}

// Generate runs a generator that is a command.
func Generate(site *build.Site, in *input.Input) (protocol.Value, error) {
	v, err := Output(site, Spec(site, in.Generator.Text, in))
	return v, driver.GeneratorError(site, in, err)
}

// GeneratorStderr returns what the command that made an empty input writes to stderr.
func GeneratorStderr(site *build.Site, in *input.Input) string {
	if in.Generator == nil || in.Generator.Lang != result.Command {
		return ""
	}
	v, _ := Output(site, Spec(site, "("+in.Generator.Text+"\n) 2>&1", in)) // it has run well before
	return site.Scrub(string(v.Data))
}

// Decode runs a line with a candidate's output on its stdin, and returns what it prints.
func Decode(site *build.Site, line string, in *input.Input, output *driver.Answer) (_ *driver.Answer, err error) {
	spec := Spec(site, line, in)
	if spec.Stdin, err = answerFile(site, output); err != nil {
		return nil, err
	}
	v, err := Output(site, spec)
	return &driver.Answer{Value: v}, driver.InStep("decode", err)
}

// Examine runs a line on an input and its answer, and returns what it prints.
func Examine(site *build.Site, line string, in *input.Input, a *driver.Answer, env ...string) (v protocol.Value, err error) {
	inputPath, err := in.File()
	if err != nil {
		return v, err
	}
	answerPath, err := answerFile(site, a)
	if err != nil {
		return v, err
	}
	env = append(env, "ASSAY_INPUT="+inputPath, "ASSAY_OUTPUT="+answerPath)
	if in.HasArgument() {
		path, err := argumentFile(site, in)
		if err != nil {
			return v, err
		}
		env = append(env, "ASSAY_ARGUMENT="+path)
	}
	return Output(site, Spec(site, line, in, env...))
}

// argumentFile returns the path of a file that holds an input's argument.
func argumentFile(site *build.Site, in *input.Input) (string, error) {
	v, err := in.Argument()
	if err != nil {
		return "", err
	}
	path := filepath.Join(site.Scratch, "argument")
	return path, os.WriteFile(path, v.Data, 0o666)
}
