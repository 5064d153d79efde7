// Package doc reads a Markdown study: its blocks, their positions and their
// checked settings.
//
// It runs nothing, and gives all the faults that it finds at once, with their lines.
//
// The package is Assay's own; its API may change in any release.
package doc

import "path/filepath"

// A Study is one parsed Markdown file.
type Study struct {
	Path   string // as the user named it; faults quote it
	Folder string // absolute folder of the file, from which its prose links and in which its cache lies
	Dir    string // absolute folder in which commands run: Folder, unless the config has a dir
	Name   string // file name without its extension
	Title  string // first "#" heading as plain text, else Name

	// Heading is the title to show, with each formula as it was written, or "".
	Heading string
	Anchor  string // the title's {#id}, or ""

	// Text is the file as UTF-8 with LF line ends and no BOM. Spans index it.
	Text string
	// Hidden lists what a report leaves out of the prose: front matter and
	// the title heading.
	Hidden []Span

	Config     Config   // defaults, then the config block, then Overrides
	ConfigSpan *Span    // nil without a config block
	Overrides  []string // KEY=VALUE, as given to --set

	Sources []*Source // in document order
	Stages  []*Stage  // in document order
	Refs    []Ref     // in document order

	Decision Decision

	// SizesGiven says that the config's sizes are the author's, and no default.
	SizesGiven bool
}

// Place puts the study's file in an absolute folder.
func (s *Study) Place(folder string) {
	s.Folder, s.Dir = folder, filepath.FromSlash(s.Config.Dir)
	if !filepath.IsAbs(s.Dir) {
		s.Dir = filepath.Join(folder, s.Dir)
	}
}

// A Span is a range of Study.Text. A block's span runs from the first mark of
// its opening fence to the end of its closing one, without the line end.
type Span struct {
	Start, End int // byte offsets
	Line       int // line of Start, from 1
}

// A Source is a "LANG source" block.
type Source struct {
	Span
	Lang string // lower case: "go", "python" or any other
	File string // the name to write it under in $ASSAY_WORK, or ""
	Code string // begins on line Span.Line+1
}

// A Stage is a "toml stage=KIND" block, or a cell: "LANG stage=KIND KEY=VALUE".
type Stage struct {
	Span
	Kind string
	ID   string
	Lang string // lower case: "toml", or the language of a cell
	Body string // settings, or a cell's program; begins on line Span.Line+1

	// "from" and "caption" are the keys that every kind accepts.
	From    string   // the first of FromAll, or ""
	FromAll []string // ids of earlier stages, each once
	Caption string
	Echo    bool // of a cell: a report shows its code unfolded

	// Config is the study's config. Decode lays the stage's overrides on it.
	Config Config

	path string // Study.Path, for faults
	root *node  // the keys, with --set ID.KEY laid on it; nil if it is not valid
	sets *node  // the config keys given to --set
}

// A Ref is a {{ }} in prose: a value of a stage's output, or with "@" the
// number of one of its exhibits.
type Ref struct {
	Span
	Stage   string   // a stage's id
	Path    []string // fields and indexes; for an exhibit, at most its name
	Filter  string   // what follows "|", or ""
	Exhibit bool
	Formula bool // it stands in TeX, not in Markdown
}
