// Package data is the data stage: a CSV or JSON file as rows.
//
// A file is read whole or refused with its line and the cause, and gives the same
// rows whatever its encoding, separator and spelling of numbers and dates.
package data

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/assay/assay/doc/date"
	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/mask"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/checkout"
	"github.com/assay/assay/stages/internal/data/datafile"
	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/internal/kind"
)

// maxJSON bounds a JSON file, which unlike CSV is read into memory.
const maxJSON = 128 * unit.MB

type settings struct {
	File    string   `toml:"file" json:"-"` // see key
	Decimal string   `toml:"decimal"`
	Dates   string   `toml:"dates" oneof:"dmy,mdy,ymd"`
	Text    []string `toml:"text"`
	Publish bool     `toml:"publish"`
	Show    bool     `toml:"show" json:"-"`
}

type output struct {
	File string `json:"file"`
	// Totals is the line of a row of totals that was left out, or 0.
	Totals int `json:"totals_line,omitempty"`
	sheet.Table
}

// Kind returns the data stage.
func Kind() *exec.Kind {
	return kind.New(kind.Spec[settings, output]{
		Kind:  exec.Kind{Name: "data", Mode: exec.Whole},
		Check: check, Key: key, Run: run, Present: show,
		Stream: (*output).Stream,
	})
}

func check(d *exec.Draft) *settings {
	s := &settings{Show: true}
	if !exec.Settings(d, s) {
		return s
	}
	if strings.TrimSpace(s.File) == "" {
		d.Fault("file", `data needs a file; write file = "prices.csv"`)
	}
	d.Refuse("decimal", sheet.CheckDecimal(s.Decimal))
	return s
}

// find takes a source block of that name before a file, with $ASSAY_WORK/ or without.
func find(job *exec.Job, file string) (datafile.File, error) {
	name, inWork := datafile.InWork(file)
	for _, b := range job.Study.Sources {
		if b.File == path.Clean(name) {
			return datafile.OfBlock(job.Study, b), nil
		}
	}
	if inWork {
		return datafile.File{}, job.Fault("file", fmt.Sprintf("no source block has file=%s; a run stage gives its own rows, with output = \"csv\"", name))
	}
	place := deps.Resolve(job.Study.Dir, file)
	if _, err := os.Stat(place); errors.Is(err, fs.ErrNotExist) {
		return datafile.File{}, job.Fault("file", fmt.Sprintf("there is no file %q; paths start at the study's folder", file))
	}
	var shown string
	if filepath.IsAbs(file) { // no report shows where it lies
		shown = filepath.Base(file)
	}
	return datafile.OnDisk(job.Study, place, shown, sheet.MaxText)
}

func key(job *exec.Job, s *settings, key *exec.Key) error {
	src, err := find(job, s.File)
	if err == nil {
		_, err = src.AddTo(key)
	}
	return err
}

func run(job *exec.Job, s *settings) (*output, error) {
	src, err := find(job, s.File)
	if err != nil {
		return nil, err
	}
	if src.Path != "" && !s.Publish && checkout.Ignored(job)(src.Path) {
		return nil, job.Fault("file", fmt.Sprintf("git ignores %s, and the reports would hold all its rows; "+
			"write publish = true if they may, or have a run stage print only what may be seen", src.Name))
	}
	file := &sheet.File{Read: src.Read, Decimal: s.Decimal, Dates: date.Order(s.Dates), Text: s.Text}
	rows, err := read(src, file)
	if err != nil {
		return nil, src.Fault(err)
	}
	if !s.Publish {
		rows = refusingSecrets(rows)
	}
	table, err := sheet.Store(masked(job, rows))
	if err != nil {
		return nil, src.Fault(err)
	}
	return &output{File: src.Name, Totals: file.Totals, Table: *table}, nil
}

// read tells JSON by its name or, unless it is named as CSV, by its first character.
func read(src datafile.File, file *sheet.File) (sheet.Stream, error) {
	var head []byte
	err := src.Read(func(text io.Reader) error {
		head, _ = bufio.NewReader(text).Peek(unit.KB) // reading the rest meets any error again
		return nil
	})
	if err != nil {
		return sheet.Stream{}, err
	}
	head = bytes.TrimSpace(head)
	switch strings.ToLower(path.Ext(src.Name)) {
	case ".json", ".jsonl", ".ndjson":
	case ".csv", ".tsv":
		return file.CSV()
	default:
		if len(head) == 0 || head[0] != '{' && head[0] != '[' {
			return file.CSV()
		}
	}
	if src.Size > maxJSON {
		return sheet.Stream{}, fmt.Errorf("it is larger than %s, the limit for JSON; save it as CSV", unit.Bytes(maxJSON))
	}
	return file.JSON()
}

// refusingSecrets fails at a column of secrets. Masking those would change what a query finds.
func refusingSecrets(rows sheet.Stream) sheet.Stream {
	suspects := map[int]func(string) bool{}
	for c, name := range rows.Columns {
		if isSecret := mask.InColumn(name); isSecret != nil {
			suspects[c] = isSecret
		}
	}
	if len(suspects) == 0 {
		return rows
	}
	each := rows.Each
	rows.Each = func(visit func([]string) error) error {
		return each(func(row []string) error {
			for c, cell := range row {
				if isSecret := suspects[c]; isSecret != nil && isSecret(cell) {
					return sheet.Errorf(0, "the column %.60q seems to hold secrets, and the reports would hold all its rows; remove it, or write publish = true if they may", rows.Columns[c])
				}
			}
			return visit(row)
		})
	}
	return rows
}

// masked takes the secrets out of the text, since nothing can find them once the rows are packed.
func masked(job *exec.Job, rows sheet.Stream) sheet.Stream {
	each := rows.Each
	rows.Each = func(visit func([]string) error) error {
		return each(func(row []string) error {
			for c, t := range rows.Types {
				if t == sheet.Text {
					row[c] = job.Mask(row[c])
				}
			}
			return visit(row)
		})
	}
	return rows
}

func show(job *exec.Job, s *settings, out *output) ([]exhibit.Exhibit, error) {
	var totals string
	if out.Totals > 0 {
		totals = fmt.Sprintf("The row of totals on line %d of %s is left out.", out.Totals, out.File)
	}
	if !s.Show && totals == "" {
		return nil, nil
	}
	if !s.Show { // no row is dropped in silence
		return []exhibit.Exhibit{{Name: "note", Text: &exhibit.Text{Style: exhibit.Note, Tone: exhibit.Muted, Body: totals}}}, nil
	}
	table := out.Show(sheet.MaxOpen)
	table.Note = strings.TrimSpace(table.Note + " " + totals)
	return []exhibit.Exhibit{{
		Name: "table", Caption: cmp.Or(job.Step.Caption, "The rows of "+out.File+"."),
		Table: table, Folded: out.Count > sheet.MaxOpen,
	}}, nil
}
