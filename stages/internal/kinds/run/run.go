// Package run is the run stage: any command line, cached, whose output is
// text, Markdown or rows.
//
// The command runs again only when its settings or something that it depends on
// changes. A failure is never stored.
package run

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/assay/assay/doc/saved"
	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/result"
)

const (
	maxOutput = 64 * unit.MB
	maxValue  = unit.MB // of JSON that prose can refer to
)

type settings struct {
	Command string   `toml:"command"`
	Inputs  []string `toml:"inputs"`
	Output  string   `toml:"output" oneof:"text,markdown,csv,json"`
	Decimal string   `toml:"decimal"`
	Show    bool     `toml:"show" json:"-"`

	Fingerprint string `toml:"fingerprint" json:",omitempty"`
}

type output struct {
	result.Printed
	Format  string `json:"format"`
	Decimal string `json:"decimal,omitempty"`

	// The rest is for prose. Rows is empty if there are too many to show.
	Count int             `json:"count"`
	Rows  []sheet.Record  `json:"rows"`
	JSON  json.RawMessage `json:"json,omitempty"`
}

// Kind returns the run stage.
func Kind() *exec.Kind {
	return kind.New(kind.Spec[settings, output]{
		Kind: exec.Kind{
			Name: "run", Mode: exec.Whole,
			Config: []string{"seed"}, Advisory: []string{"timeout"}, Gives: []string{result.Output},
		},
		Check: check, Key: key, Run: run, Present: show,
		Rows: func(out *output) result.Rows {
			rows, _ := out.rows() // run has read them once
			return rows
		},
	})
}

func check(d *exec.Draft) *settings {
	s := &settings{Output: "text", Show: true}
	if !exec.Settings(d, s) {
		return s
	}
	if strings.TrimSpace(s.Command) == "" {
		d.Fault("command", `run needs a command; write command = "..."`)
	} else if err := deps.Check(s.Command); err != nil {
		d.Fault("command", err.Error())
	}
	if s.Fingerprint != "" {
		d.Refuse("fingerprint", deps.Check(s.Fingerprint))
	}
	d.CheckEach("inputs", s.Inputs, deps.CheckGlob)
	d.Refuse("decimal", sheet.CheckDecimal(s.Decimal))
	if s.Output != "csv" && s.Output != "json" {
		d.Gives = []string{result.Output}
	}
	return s
}

func key(job *exec.Job, s *settings, key *exec.Key) error {
	if s.Fingerprint != "" {
		if err := job.Fingerprint("the stage", deps.Argv(s.Fingerprint, nil), nil, key); err != nil {
			return cmp.Or[error](job.Context.Err(), job.Fault("fingerprint", err.Error()))
		}
	}
	return deps.Find(job, s.Command, deps.Options{Inputs: s.Inputs}, key)
}

func run(job *exec.Job, s *settings) (*output, error) {
	var text string
	err := proc.Unpaused(func() (_ int, err error) { // it may be timing something itself
		text, err = start(job, s.Command)
		return 0, err
	})
	if failure, ok := errors.AsType[*proc.Failure](err); ok {
		return nil, job.Fault("command", explain(failure))
	}
	if err != nil {
		return nil, err
	}
	out := &output{Format: s.Output, Decimal: s.Decimal, Rows: []sheet.Record{}}
	out.Text = strings.TrimSuffix(text, "\n")
	if s.Output != "csv" {
		out.Text = strings.ToValidUTF8(out.Text, "\uFFFD")
	}
	rows, err := out.rows()
	if err != nil {
		return nil, job.Fault("output", fmt.Sprintf("cannot read the command's output as %s: %v", strings.ToUpper(s.Output), err))
	}
	out.Count = len(rows.Cells)
	if out.Count <= sheet.MaxShown {
		out.Rows = sheet.Records(rows)
	}
	if s.Output == "json" && len(out.Text) <= maxValue {
		if data := sheet.Strict([]byte(out.Text)); json.Valid(data) {
			out.JSON = data
		}
	}
	return out, nil
}

// start runs a line and returns its stdout, in which the path of $ASSAY_WORK
// is that name again.
func start(job *exec.Job, line string) (string, error) {
	work, err := deps.Work(job)
	if err != nil {
		return "", err
	}
	env := []string{"ASSAY_WORK=" + work, fmt.Sprint("ASSAY_SEED=", job.Step.Config.Seed)}
	spec := proc.Spec{Argv: deps.Argv(line, env), Dir: job.Study.Dir, Env: env, Observer: job.Observer()}
	limits := proc.Limits{Timeout: time.Duration(job.Step.Config.Timeout), Output: maxOutput}
	var stdout bytes.Buffer
	err = deps.Watch(job, func() error {
		_, err := proc.Run(job.Context, spec, limits, &stdout)
		return err
	}, line)
	return strings.ReplaceAll(saved.Text(stdout.Bytes()), work, "$ASSAY_WORK"), err
}

func explain(f *proc.Failure) string {
	message := "the command failed: " + f.Message
	switch f.Cause {
	case proc.Timeout:
		message = "the command took too long (" + f.Message + `); allow it more with timeout = "10min"`
	case proc.Flood:
		message = fmt.Sprintf("the command printed more than %s; have it write a file and print less", unit.Bytes(maxOutput))
	}
	return strings.TrimRight(message+"\n"+f.Stderr, "\n")
}

func (o *output) rows() (result.Rows, error) {
	switch o.Format {
	case "csv":
		return sheet.ReadCSV(strings.NewReader(o.Text), o.Decimal)
	case "json":
		return sheet.ReadJSON(sheet.Strict([]byte(o.Text)))
	}
	return result.Rows{}, nil
}
