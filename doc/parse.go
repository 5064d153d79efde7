package doc

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"

	"github.com/assay/assay/doc/saved"
)

// Load reads and parses the study at path; see [Parse]. The error is for a
// file that cannot be read or is larger than MaxStudyBytes.
func Load(path string, overrides []string) (*Study, Faults, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, MaxStudyBytes+1))
	if err != nil {
		return nil, nil, err
	}
	if len(data) > MaxStudyBytes {
		return nil, nil, tooLarge(path)
	}
	study, faults := Parse(path, data, overrides)
	return study, faults, nil
}

func tooLarge(path string) Fault {
	return Fault{File: path, Message: fmt.Sprintf("the study is larger than %dMB; keep data and images in files beside it", MaxStudyBytes>>20)}
}

// Parse reads a study, with overrides as given to --set. The Study is never
// nil: beside faults it holds whatever was readable, so that the caller can
// add the faults of its stages and report all at once.
func Parse(path string, data []byte, overrides []string) (*Study, Faults) {
	p := newReader(path)
	p.study.Overrides = slices.Clone(overrides)
	if p.setText(data) {
		if l := p.layout(); l != nil {
			l.leaves(func(n ast.Node) { p.leaf(n, l.fences[n]) })
			p.configure(overrides)
			p.formulaRefs()
			p.link()
		}
	}
	slices.SortStableFunc(p.faults, func(a, b Fault) int { return cmp.Compare(a.Line, b.Line) })
	return p.study, p.faults
}

// IsStudy reports whether Markdown has a stage block, or a near miss of one.
// It looks no further than MaxStudyBytes.
func IsStudy(data []byte) bool {
	p := newReader("")
	p.setText(data[:min(len(data), MaxStudyBytes)])
	for _, f := range parseBlocks(p.source, formulaBlocks).fences {
		if f.info.role == roleStage {
			return true
		}
	}
	return false
}

// A reader holds the state of one Parse.
type reader struct {
	study  *Study
	faults Faults

	source []byte // study.Text with its front matter blanked
	lines  []int  // offset of each line
	titled bool
	full   bool // MaxStages has been passed
	config *node

	heading     Span // of the title
	titleStored bool
	formulas    []formula

	ids    []string
	byID   map[string]*Stage
	missed map[string]bool // ids of stages that a fault has kept out
	files  map[string]claim
}

func newReader(path string) *reader {
	dir := filepath.Dir(path)
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return &reader{
		study:  &Study{Path: path, Folder: dir, Dir: dir, Name: name, Title: name, Config: DefaultConfig()},
		byID:   map[string]*Stage{},
		missed: map[string]bool{},
		files:  map[string]claim{},
	}
}

func (p *reader) fail(line int, format string, args ...any) {
	p.faults = append(p.faults, Fault{p.study.Path, line, fmt.Sprintf(format, args...)})
}

func (p *reader) lineAt(offset int) int {
	line, _ := slices.BinarySearch(p.lines, offset+1)
	return line
}

func (p *reader) span(start, end int) Span { return Span{start, end, p.lineAt(start)} }

// setText decodes the file, and reports whether it is text within the limit.
func (p *reader) setText(data []byte) bool {
	if len(data) > MaxStudyBytes {
		p.faults = append(p.faults, tooLarge(p.study.Path))
		return false
	}
	text, offset := saved.Text(data), 0
	p.source = []byte(text)
	for line := range strings.Lines(text) {
		p.lines = append(p.lines, offset)
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			p.fail(len(p.lines), "this line is not UTF-8 text; save the file as UTF-8")
			return false
		}
		offset += len(line)
	}
	p.study.Text = text
	if end := frontMatter(text); end > 0 {
		p.study.Hidden = append(p.study.Hidden, p.span(0, end))
		copy(p.source, bytes.Repeat([]byte(" "), end-1))
	}
	return true
}

// layout returns nil for a text that is nested too deeply.
func (p *reader) layout() *layout {
	l := parseBlocks(p.source, formulaBlocks)
	if l.tooDeep != 0 {
		p.fail(p.lineAt(l.tooDeep), "lists and quotes are nested more than %d deep; flatten them", MaxNesting)
		return nil
	}
	return l
}

func (p *reader) leaf(n ast.Node, f *fence) {
	if f != nil {
		p.block(n, f)
		if lines := n.Lines(); lines.Len() > 0 && bytes.EqualFold(n.(*ast.FencedCodeBlock).Language(p.source), []byte("math")) {
			p.formulas = append(p.formulas, formula{lines.At(0).Start, p.join(lines.Sliced(0, lines.Len()))})
		}
		return
	}
	p.buried(n)
	if !holdsProse(n) {
		return
	}
	withinLimits := p.prose(n)
	if n.Kind() == KindFormulaBlock {
		p.storeTitle(n)
	} else if isTitle(n) && !p.titled && withinLimits {
		p.titled = true
		p.title(n)
	}
}

// configure settles the config of the study and of each stage.
func (p *reader) configure(overrides []string) {
	config, sets := &p.study.Config, &node{}
	for _, set := range overrides {
		p.override(set, sets)
	}
	for _, axes := range []*node{p.config.get("axes"), sets.get("axes")} {
		if axes != nil && len(axes.keys) > 0 {
			config.Sizes = []int{0} // unless sizes are given
		}
	}
	p.study.SizesGiven = p.config.get("sizes") != nil || sets.get("sizes") != nil
	if p.config != nil {
		p.faults = append(p.faults, config.apply(p.config, p.study.Path)...)
	}
	p.faults = append(p.faults, config.apply(sets, p.study.Path)...)
	p.decision(sets)
	p.study.Place(p.study.Folder)
	for _, s := range p.study.Stages {
		s.Config, s.sets = *config, sets
	}
}

// link takes the keys that all stages share, and checks every mention of an id.
func (p *reader) link() {
	for i, s := range p.study.Stages {
		s.Caption = sharedKey[string](p, s, "caption")
		s.Echo = s.IsCell() && sharedKey[bool](p, s, "echo")
		p.from(s, p.ids[:i])
	}
	inTitle := func(r Ref) bool { return r.Start >= p.heading.Start && r.Start < p.heading.End }
	if i := slices.IndexFunc(p.study.Refs, inTitle); i >= 0 {
		p.fail(p.study.Refs[i].Line, `the title cannot hold a {{ }} value; move it into the text, or write \{{`)
		p.study.Refs = slices.DeleteFunc(p.study.Refs, inTitle)
	}
	hints := map[string]string{}
	for _, r := range p.study.Refs {
		if p.byID[r.Stage] != nil || p.missed[r.Stage] {
			continue
		}
		if hints[r.Stage] == "" {
			hints[r.Stage] = Suggest(r.Stage, p.ids)
		}
		p.fail(r.Line, "{{ }} names no stage: %.60q; %s", r.Stage, hints[r.Stage])
	}
}

// from takes the stages that s names as its inputs.
func (p *reader) from(s *Stage, earlier []string) {
	for _, id := range sharedKey[[]string](p, s, "from") {
		if id == "" || slices.Contains(s.FromAll, id) {
			continue
		}
		s.From, s.FromAll = cmp.Or(s.From, id), append(s.FromAll, id)
		switch from := p.byID[id]; {
		case p.missed[id], from != nil && from.Start < s.Start:
		case from != nil:
			p.faults = append(p.faults, s.Fault("from", "from names %q, which does not come before this stage; name an earlier stage", id))
			return
		default:
			p.faults = append(p.faults, s.Fault("from", "from names no earlier stage: %.60q; %s", id, Suggest(id, earlier)))
			return
		}
	}
}

func sharedKey[T any](p *reader, s *Stage, key string) (value T) {
	if n := s.root.get(key); n != nil {
		d := &decoder{file: s.path}
		d.decode(n, slotFor(&value, key))
		p.faults = append(p.faults, d.faults...)
	}
	return value
}
