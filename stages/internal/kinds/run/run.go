// Package run is the run stage: any command line or cell, cached, whose output is
// text, Markdown or rows, and pictures.
//
// The command runs again only when its settings or something that it depends on
// changes. A failure is never stored.
package run

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/data/picture"
	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/lang/languages"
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

	Fingerprint string   `toml:"fingerprint" json:",omitempty"`
	Text        []string `toml:"text" json:",omitempty"`

	// These are for a cell.
	With  string `toml:"with" json:",omitempty"`
	Alone bool   `toml:"alone" json:"-"`

	cell *languages.Cell // nil for a command
	from []*exec.Step    // whose rows it gets
}

// Independent lets a cell run beside others, unless it takes timings for a later stage to import.
func (s *settings) Independent(step *exec.Step) bool {
	takesTimes := func(reader *exec.Step) bool { return slices.Contains(reader.Gives, result.Times) }
	return s.cell != nil && !s.Alone && !slices.ContainsFunc(step.Readers(), takesTimes)
}

// line returns the command line by which package deps knows the stage.
func (s *settings) line(job *exec.Job) string {
	if s.cell != nil {
		return s.cell.Line(job.Step.ID)
	}
	return s.Command
}

func (s *settings) subject() string {
	if s.cell != nil {
		return "the cell"
	}
	return "the command"
}

type output struct {
	result.Printed
	Format  string `json:"format"`
	Decimal string `json:"decimal,omitempty"`
	// TextColumns are those that the author keeps from being read as numbers or dates.
	TextColumns []string `json:"text_columns,omitempty"`

	Figures []picture.Picture `json:"figures,omitempty"`

	// The rest is for prose. Rows is empty if there are too many to show.
	Count int             `json:"count"`
	Rows  []sheet.Record  `json:"rows"`
	JSON  json.RawMessage `json:"json,omitempty"`
}

// Kind returns the run stage.
func Kind() *exec.Kind {
	return kind.New(kind.Spec[settings, output]{
		Kind: exec.Kind{
			Name: "run", Mode: exec.Whole, Langs: []string{"toml", exec.AnyLang},
			Config: []string{"seed"}, Advisory: []string{"timeout", "python"}, Gives: []string{result.Output},
		},
		Check: check, Key: key, Run: run, Present: show,
		Rows: func(out *output) result.Rows {
			rows, _ := out.rows() // run has read them once
			return rows
		},
		Text: func(out *output) []string { return out.TextColumns },
	})
}

func check(d *exec.Draft) *settings {
	s := &settings{Output: "text", Show: true}
	if d.From != "" {
		s.from = d.Givers(result.Table)
	}
	for _, giver := range s.from {
		d.Take(giver, result.Table)
	}
	if !exec.Settings(d, s) {
		return s
	}
	if d.IsCell() {
		checkCell(d, s)
	} else {
		checkCommand(d, s)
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

func checkCell(d *exec.Draft, s *settings) {
	s.cell = &languages.Cell{Lang: d.Lang, Code: d.Body, With: strings.TrimSpace(s.With)}
	d.Refuse("with", s.cell.Check())
	if d.Has("command") {
		d.Fault("command", "a cell runs its own body; remove command=, or name its interpreter: with=COMMAND")
	}
}

func checkCommand(d *exec.Draft, s *settings) {
	if strings.TrimSpace(s.Command) == "" {
		d.Fault("command", `run needs a command; write command = "..."`)
	} else {
		d.Refuse("command", deps.Check(s.Command))
	}
	if d.Has("with") {
		d.Fault("with", "with names the interpreter of a cell; put the program in command")
	}
}

func key(job *exec.Job, s *settings, key *exec.Key) error {
	if s.Fingerprint != "" {
		if err := job.Fingerprint("the stage", deps.Argv(s.Fingerprint, nil), nil, key); err != nil {
			return cmp.Or[error](job.Context.Err(), job.Fault("fingerprint", err.Error()))
		}
	}
	if err := kind.KeyTraits(job, key, s.from...); err != nil {
		return err
	}
	key.FollowBlocks()
	opts := deps.Options{Inputs: s.Inputs}
	if s.cell != nil {
		opts.Program = s.cell.Program()
		key.Add(exec.Written, "the cell's code", s.cell.Lang+"\n"+s.cell.Code)
		if err := s.cell.Key(job, key); err != nil {
			return err
		}
	}
	return deps.Find(job, s.line(job), opts, key)
}

func run(job *exec.Job, s *settings) (*output, error) {
	var text string
	out := &output{Format: s.Output, Decimal: s.Decimal, Rows: []sheet.Record{}}
	err := proc.Unpaused(func() (_ int, err error) { // it may be timing something itself
		text, out.Figures, err = start(job, s)
		return 0, err
	})
	if err != nil {
		return nil, err
	}
	out.Text = strings.TrimSuffix(text, "\n")
	if s.Output != "csv" {
		out.Text = strings.ToValidUTF8(out.Text, "\uFFFD")
	}
	rows, err := out.rows()
	if err != nil {
		return nil, job.Fault("output", fmt.Sprintf("cannot read %s's output as %s: %v", s.subject(), strings.ToUpper(s.Output), err))
	}
	asText, err := sheet.Columns(rows.Columns, s.Text)
	if err != nil {
		return nil, job.Fault("text", err.Error())
	}
	out.TextColumns, out.Count = sheet.Pick(rows.Columns, asText), len(rows.Cells)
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

func (o *output) rows() (result.Rows, error) {
	switch o.Format {
	case "csv":
		return sheet.ReadCSV(strings.NewReader(o.Text), o.Decimal)
	case "json":
		return sheet.ReadJSON(sheet.Strict([]byte(o.Text)))
	}
	return result.Rows{}, nil
}
