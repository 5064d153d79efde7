package sheet

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/result"
)

// MaxText bounds the text of all of a Table's cells.
const MaxText = unit.GB

// glimpse is how many rows a report shows of a Table that it cannot show whole.
const glimpse = 20

// A Table is rows as a stage's output keeps them. Up to MaxShown are records, which prose can
// quote. More are packed: an output is copied, hashed and parsed several times in a run.
type Table struct {
	Columns []string     `json:"columns"`
	Types   []Type       `json:"types"`
	Units   result.Units `json:"units,omitempty"`
	Count   int          `json:"count"`
	Rows    []Record     `json:"rows"` // empty if they are packed
	// Head is the first of the packed rows.
	Head []Record `json:"head,omitempty"`
	// Packed is gzip of a line for each row, with tabs between its cells. Within a
	// cell, \t, \n, \r and \\ stand for those characters.
	Packed []byte `json:"tsv_gz,omitempty"`
}

var (
	escaper   = strings.NewReplacer("\\", `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)
	unescaper = strings.NewReplacer(`\\`, "\\", `\t`, "\t", `\n`, "\n", `\r`, "\r")
)

// Store reads a stream into a table. It takes the stream's Types once all rows are read.
func Store(s Stream) (*Table, error) {
	t := &Table{Columns: s.Columns, Types: s.Types, Units: s.Units}
	first := result.Rows{Columns: s.Columns}
	p := new(packer)
	size := 0
	err := s.Each(func(row []string) error {
		t.Count++
		size += p.add(row)
		if t.Count <= MaxShown {
			first.Cells = append(first.Cells, slices.Clone(row))
		}
		if size > MaxText || t.Count*len(row) > MaxCells {
			return fmt.Errorf("there are more than %s cells or %s of text; summarise the rows first", unit.Count(MaxCells), unit.Bytes(MaxText))
		}
		return nil
	})
	if t.Count <= MaxShown {
		p.idle.Wait()
		t.Rows = Records(first)
		return t, err
	}
	first.Cells = first.Cells[:glimpse]
	t.Rows, t.Head, t.Packed = []Record{}, Records(first), p.finish()
	return t, err
}

// A packer compresses one block of lines while the next is gathered.
type packer struct {
	lines, spare []byte
	out          bytes.Buffer
	zip          *gzip.Writer
	idle         sync.WaitGroup
}

// add returns the length of the row's line.
func (p *packer) add(row []string) int {
	start := len(p.lines)
	for _, cell := range row {
		p.lines = append(append(p.lines, escaper.Replace(cell)...), '\t')
	}
	p.lines = append(bytes.TrimSuffix(p.lines, []byte("\t")), '\n')
	n := len(p.lines) - start
	if len(p.lines) >= unit.MB {
		p.flush()
	}
	return n
}

func (p *packer) flush() {
	p.idle.Wait()
	if p.zip == nil {
		p.zip, _ = gzip.NewWriterLevel(&p.out, gzip.BestSpeed) // the level exists
	}
	p.lines, p.spare = p.spare[:0], p.lines
	p.idle.Go(func() { _, _ = p.zip.Write(p.spare) }) // a buffer takes all
}

func (p *packer) finish() []byte {
	p.flush()
	p.idle.Wait()
	_ = p.zip.Close()
	return p.out.Bytes()
}

// Stream returns all the rows.
func (t *Table) Stream() Stream {
	s := Stream{Columns: t.Columns, Types: t.Types, Units: t.Units, Count: t.Count, Each: t.unpack}
	if t.Packed == nil {
		s.Each = func(visit func([]string) error) error {
			for _, row := range RowsOf(t.Columns, t.Rows).Cells {
				if err := visit(row); err != nil {
					return err
				}
			}
			return nil
		}
	}
	return s
}

var errDamaged = errors.New("the packed rows are damaged")

func linesOf(packed []byte) (*bufio.Scanner, error) {
	text, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, errDamaged
	}
	lines := bufio.NewScanner(io.LimitReader(text, MaxText))
	lines.Buffer(make([]byte, 64*unit.KB), MaxText)
	return lines, nil
}

func (t *Table) unpack(visit func([]string) error) error {
	lines, err := linesOf(t.Packed)
	if err != nil {
		return err
	}
	row, count := make([]string, 0, len(t.Columns)), 0
	for ; lines.Scan(); count++ {
		row = row[:0]
		escaped := bytes.IndexByte(lines.Bytes(), '\\') >= 0
		for cell := range strings.SplitSeq(lines.Text(), "\t") {
			if escaped {
				cell = unescaper.Replace(cell)
			}
			row = append(row, cell)
		}
		if len(row) != len(t.Columns) || count == t.Count {
			return errDamaged
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	if lines.Err() != nil || count != t.Count {
		return errDamaged
	}
	return nil
}

// SamePacked reports whether two values of Packed hold the same rows. Processors round differently, so numbers may differ in their last digits.
func SamePacked(a, b []byte) bool {
	one, errA := linesOf(a)
	other, errB := linesOf(b)
	if errA != nil || errB != nil {
		return false
	}
	sameCell := func(a, b string) bool {
		x, isX := Number(a)
		y, isY := Number(b)
		return a == b || isX && isY && strings.Contains(a+b, ".") && math.Abs(x-y) <= 1e-12*math.Abs(x)
	}
	for one.Scan() {
		if !other.Scan() {
			return false
		}
		if !bytes.Equal(one.Bytes(), other.Bytes()) && !slices.EqualFunc(strings.Split(one.Text(), "\t"), strings.Split(other.Text(), "\t"), sameCell) {
			return false
		}
	}
	return !other.Scan() && one.Err() == nil && other.Err() == nil
}

// Show lays out at most so many rows for a report.
func (t *Table) Show(most int) *exhibit.Table {
	records := t.Rows
	if t.Packed != nil {
		records = t.Head
	} else if len(records) > most {
		records = records[:glimpse]
	}
	rows := RowsOf(t.Columns, records)
	rows.Units = t.Units
	shown := show(rows, func(c int) bool { return t.Types[c] == Text || t.Types[c] == Integer })
	if len(records) < t.Count {
		shown.Note = cutNote(len(records), t.Count)
	}
	return shown
}
