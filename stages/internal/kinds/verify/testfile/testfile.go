// Package testfile writes a study's Go code and its checks as one file for "go test".
package testfile

import (
	"cmp"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/kinds/propose"
	"github.com/assay/assay/stages/internal/kinds/verify"
	"github.com/assay/assay/stages/internal/lang/gocode"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates"
	"github.com/assay/assay/templates/protocol"
)

// maxFile bounds a fixed case's file, which becomes a string in the source.
const maxFile = unit.Bytes(16 * unit.MB)

// A suite is the Go literal of the checks, as it is being written.
type suite struct {
	strings.Builder
	study   *doc.Study
	funcs   []string
	leftOut []string
}

// File returns the test file for a verify stage. It runs nothing.
func File(study *doc.Study, step *exec.Step) ([]byte, error) {
	checks := kind.Settings[verify.Settings](step)
	proposal := *kind.Settings[propose.Settings](step.Input(result.Candidates)).Declared()
	code, faults := gocode.Parse(study)
	if err := faults.Err(); err != nil {
		return nil, err
	}
	s := &suite{study: study}
	err := cmp.Or(s.candidates(proposal.Candidates, checks.Oracle), s.inputs(proposal, step.Config), s.checks(checks, floor(step, checks)))
	var file []byte
	if err == nil {
		file, err = code.Merge(gocode.TestFile{
			Head:    s.head(),
			Library: []fs.FS{templates.GoSuite()},
			Tests:   s.tests(), Register: "Register", Funcs: s.funcs,
		})
	}
	if err != nil {
		return nil, step.Fault("", "cannot export as gotest: %s", err)
	}
	return file, nil
}

func inGo(codes ...*result.Code) bool {
	return !slices.ContainsFunc(codes, func(c *result.Code) bool { return c != nil && c.Lang != result.Go })
}

// name notes that a function is used. It may be nil.
func (s *suite) name(code *result.Code) string {
	if code == nil {
		return ""
	}
	if !slices.Contains(s.funcs, code.Text) {
		s.funcs = append(s.funcs, code.Text)
	}
	return code.Text
}

func (s *suite) candidates(all []result.Candidate, oracle string) error {
	var lines []string
	hasOracle := false
	for _, c := range all {
		if !inGo(&c.Code, c.Decode) {
			s.leftOut = append(s.leftOut, fmt.Sprintf("the candidate %q", c.Name))
			continue
		}
		line := fmt.Sprintf("{Name: %q, Func: %q, Setup: %q, Decode: %q, Params: %q, Approximate: %t",
			c.Name, s.name(&c.Code), s.name(c.Setup), s.name(c.Decode), c.Params, c.Approximate)
		if c.Prepare != nil || c.Teardown != nil {
			line += fmt.Sprintf(", Prepare: %q, Teardown: %q", s.name(c.Prepare), s.name(c.Teardown))
		}
		line += "},\n"
		if c.Name == oracle {
			lines, hasOracle = slices.Insert(lines, 0, line), true
		} else {
			lines = append(lines, line)
		}
	}
	switch {
	case len(lines) == 0:
		return errors.New("no candidate is a Go function; assay run checks the others")
	case oracle != "" && !hasOracle:
		return fmt.Errorf("the oracle, %s, is not a Go function; name one that is", oracle)
	}
	fmt.Fprintf(s, "HasOracle: %t,\nEntrants: []Entrant{\n%s},\n", hasOracle, strings.Join(lines, ""))
	return nil
}

func (s *suite) inputs(p result.Proposal, config doc.Config) error {
	switch {
	case !inGo(p.Generator):
		return errors.New("the generator is not a Go function; write it in Go")
	case p.Generator == nil && len(p.Fixed) == 0:
		return errors.New("the study has no inputs; add a generator or a [[case]]")
	}
	s.WriteString("Axes: []string{")
	for _, axes := range input.Combinations(config) {
		fmt.Fprintf(s, "%q, ", axes)
	}
	s.WriteString("},\n")
	if p.Argument != nil {
		fmt.Fprintf(s, "Argument: %q,\n", s.name(p.Argument))
	}
	fmt.Fprintf(s, "Generator: %q,\nSizes: %#v,\nDistributions: %#v,\nSeed: %d,\nFixed: []FixedCase{\n",
		s.name(p.Generator), config.Sizes, config.Distributions, config.Seed)
	for _, f := range p.Fixed {
		kind, data, errInput := s.read(&f.Input)
		expectedKind, expected, errExpected := s.read(f.Expected)
		if err := cmp.Or(errInput, errExpected); err != nil {
			return err
		}
		fmt.Fprintf(s, "{Name: %q, Kind: %q, Input: %q, ExpectedKind: %q, Expected: %q, ExpectError: %t, Seed: %d},\n",
			f.Name, kind, data, expectedKind, expected, f.ExpectError, input.Seed(config.Seed, f.Case, 0))
	}
	s.WriteString("},\n")
	return nil
}

func (s *suite) read(d *result.Datum) (kind string, data []byte, err error) {
	if d == nil {
		return "", nil, nil
	}
	switch kind = protocol.Text; {
	case d.JSON:
		kind = protocol.JSON
	case d.File != "":
		kind = protocol.Raw
	}
	if d.File == "" {
		return kind, []byte(d.Inline), nil
	}
	path := filepath.Join(s.study.Dir, d.File)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", nil, fmt.Errorf("no file %q; its path is relative to the study", d.File)
	} else if info.Size() > int64(maxFile) {
		return "", nil, fmt.Errorf("%q is over the limit of %s for a file that the test holds", d.File, maxFile)
	}
	data, err = os.ReadFile(path)
	return kind, data, err
}

// A chooser is the settings of a select stage.
type chooser interface{ QualityFloor() (float64, bool) }

// floor returns the least quality with which the study would choose a candidate.
func floor(step *exec.Step, c *verify.Settings) float64 {
	least, stated := c.MinQuality, !c.NoFloor
	for _, reader := range step.Source().Descendants() {
		if other, ok := kind.SettingsAs[*verify.Settings](reader); ok {
			least, stated = max(least, other.MinQuality), stated || !other.NoFloor
		}
		if choice, ok := kind.SettingsAs[chooser](reader); ok {
			required, isFloor := choice.QualityFloor()
			least, stated = max(least, required), stated || isFloor
		}
	}
	if !stated {
		return 1
	}
	return least
}

func (s *suite) checks(c *verify.Settings, floor float64) error {
	if !inGo(c.Quality) {
		return errors.New("the quality function is not in Go; write it in Go")
	}
	fmt.Fprintf(s, "Examples: %d,\nRoundTrip: %t,\nRules: Rules{Tolerance: %g, Unordered: %t, JSON: %t},\nRecall: %t,\nQuality: %q,\nMinQuality: %g,\nProperties: []Invariant{\n",
		c.Examples, c.RoundTrip, c.Rules.Tolerance, c.Rules.Unordered, c.Rules.JSON, c.Recall, s.name(c.Quality), floor)
	for _, p := range c.Properties {
		if inGo(&p.Code, p.Generator) {
			fmt.Fprintf(s, "{Name: %q, Func: %q, Generator: %q, ExactOnly: %t},\n", p.Name, s.name(&p.Code), s.name(p.Generator), p.ExactOnly)
		} else {
			s.leftOut = append(s.leftOut, fmt.Sprintf("the property %q", p.Name))
		}
	}
	s.WriteString("},\n")
	return nil
}

func (s *suite) head() string {
	var head strings.Builder
	fmt.Fprintf(&head, "// Code generated by assay export from %q. DO NOT EDIT.\n", filepath.Base(s.study.Path))
	for _, what := range s.leftOut {
		head.WriteString("// Left out, since it is not in Go: " + what + ".\n")
	}
	return head.String() + "\npackage " + packageBeside(s.study.Dir) + "_test"
}

// packageBeside returns the name of the Go package in a folder, so that the file
// can stand there.
func packageBeside(dir string) string {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			if f, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.PackageClauseOnly); err == nil {
				return f.Name.Name
			}
		}
	}
	return "study"
}

func (s *suite) tests() string {
	return fmt.Sprintf(`package goworker

import "testing"

func TestStudyExamples(t *testing.T) { studySuite.TestExamples(t) }

func TestStudyCases(t *testing.T) { studySuite.TestCases(t) }

func FuzzStudy(f *testing.F) { studySuite.Fuzz(f) }

var studySuite = Suite{
%s}
`, s.String())
}
