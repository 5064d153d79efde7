package run

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/doc/saved"
	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/data/picture"
	"github.com/assay/assay/stages/internal/kind"
)

// A launch is one start of the stage's command or cell.
type launch struct {
	*exec.Job
	*settings
	work            string // $ASSAY_WORK, which the run shares
	rows, out, code string // folders of its own
}

// start runs the command or the cell, and returns its stdout and its pictures.
func start(job *exec.Job, s *settings) (string, []picture.Picture, error) {
	l := &launch{Job: job, settings: s}
	spec, err := l.prepare()
	if err != nil {
		return "", nil, err
	}
	limits := proc.Limits{Timeout: time.Duration(job.Step.Config.Timeout), Output: maxOutput}
	var stdout bytes.Buffer
	var outcome proc.Outcome
	err = deps.Watch(job, func() (err error) {
		outcome, err = proc.Run(job.Context, spec, limits, &stdout)
		return err
	}, s.line(job))
	if failure, ok := errors.AsType[*proc.Failure](err); ok {
		err = l.fault(failure)
	}
	if err != nil {
		return "", nil, err
	}
	pictures, err := picture.Gather(l.out)
	if err != nil {
		return "", nil, job.Fault("", "cannot show what is in $ASSAY_OUT: "+err.Error())
	}
	if l.cell != nil {
		l.warn(outcome.Stderr, len(pictures) > 0, stdout.Len() > 0)
	}
	return l.nameFolders(saved.Text(stdout.Bytes())), pictures, nil
}

func (l *launch) prepare() (spec proc.Spec, err error) {
	if l.work, err = deps.Work(l.Job); err != nil {
		return spec, err
	}
	l.FollowBlocks(l.work)
	own, err := l.Scratch()
	if err != nil {
		return spec, err
	}
	l.rows, l.out, l.code = filepath.Join(own, "rows"), filepath.Join(own, "out"), filepath.Join(own, "code")
	if err := errors.Join(os.Mkdir(l.rows, 0o777), os.Mkdir(l.out, 0o777)); err != nil {
		return spec, err
	}
	for _, giver := range l.from {
		if err := writeRows(filepath.Join(l.rows, giver.ID+".csv"), l.Result(giver)); err != nil {
			return spec, err
		}
	}
	spec = proc.Spec{Dir: l.Study.Dir, Observer: l.Observer(), Listen: l.cell != nil, Env: []string{
		"ASSAY_WORK=" + l.work, "ASSAY_ROWS=" + l.rows, "ASSAY_OUT=" + l.out, fmt.Sprint("ASSAY_SEED=", l.Step.Config.Seed),
	}}
	if l.cell == nil {
		spec.Argv = deps.Argv(l.Command, spec.Env)
		return spec, nil
	}
	if err := l.cell.Start(l.Job, l.code, l.work, &spec); err != nil {
		return spec, l.Fault("", err.Error())
	}
	return spec, nil
}

// writeRows writes cells as they are, since a program reads them and no spreadsheet.
func writeRows(path string, giver *exec.Result) error {
	rows, err := kind.Stream(giver)
	if err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := csv.NewWriter(file)
	_ = out.Write(rows.Columns) // Error has the first fault
	err = rows.Each(func(row []string) error {
		if len(row) != 1 || row[0] != "" {
			return out.Write(row)
		}
		out.Flush()
		_, err := file.WriteString("\"\"\n") // readers would skip an empty line
		return err
	})
	out.Flush()
	return cmp.Or(err, out.Error(), file.Close())
}

// nameFolders puts the names of the variables in place of their paths, which differ in every run.
func (l *launch) nameFolders(text string) string {
	return strings.NewReplacer(l.rows, "$ASSAY_ROWS", l.out, "$ASSAY_OUT", l.code, "$ASSAY_CODE", l.work, "$ASSAY_WORK").Replace(text)
}

// fault places a failure at the line of the command, or at that of the cell which its message names.
func (l *launch) fault(f *proc.Failure) error {
	message := l.subject() + " failed: " + f.Message
	switch f.Cause {
	case proc.Timeout:
		message = l.subject() + " took too long (" + f.Message + `); allow it more with timeout = "10min"`
	case proc.Flood:
		message = fmt.Sprintf("%s printed more than %s; have it write a file and print less", l.subject(), unit.Bytes(maxOutput))
	}
	if l.cell == nil {
		return l.Fault("command", strings.TrimRight(message+"\n"+f.Stderr, "\n"))
	}
	stderr, line := l.explain(f.Stderr)
	return doc.Fault{File: l.Study.Path, Line: cmp.Or(line, l.Step.Line), Message: strings.TrimRight(l.Mask(message)+"\n"+stderr, "\n")}
}

// warn tells what a cell that ended well has written to stderr: R's warnings, or the failure of a command
// within a pipeline. That may quote what no report should, so only the terminal has it.
func (l *launch) warn(stderr string, drew, printed bool) {
	at := fmt.Sprintf("%s:%d: ", filepath.Base(l.Study.Path), l.Step.Line)
	if stderr, _ = l.explain(stderr); stderr != "" {
		l.Meter.Tell(at + "the cell " + l.Step.ID + " wrote to stderr:\n" + stderr)
	}
	if !drew && (l.cell.Draws() || !printed && l.Step.Caption != "") {
		l.Meter.Tell(at + "the cell " + l.Step.ID + " shows no figure; to show one, write it into the folder $ASSAY_OUT")
	}
}

// explain returns a cell's stderr with the study's lines and with advice, and the line that it blames, or 0.
func (l *launch) explain(stderr string) (text string, line int) {
	text, line = l.cell.Locate(stderr, l.code, filepath.Base(l.Study.Path), l.Step.Line)
	text = strings.TrimRight(l.nameFolders(text), " \r\n")
	var files []string
	for _, giver := range l.from {
		files = append(files, giver.ID+".csv")
	}
	namesOne := slices.ContainsFunc(files, func(file string) bool { return strings.Contains(text, file) })
	switch {
	case strings.Contains(text, "ASSAY_ROWS/") && files == nil:
		text += "\n$ASSAY_ROWS is empty; name the stages to read on the fence line: from=ID"
	case strings.Contains(text, "$ASSAY_ROWS/") && !namesOne:
		text += "\n$ASSAY_ROWS has only " + strings.Join(files, ", ") + "; name each stage to read in from="
	case l.cell.LacksName(text):
		text += "\ncells share no variables: with from=ID, the rows of a stage are in the file $ASSAY_ROWS/ID.csv"
	}
	return l.Mask(text), line
}
