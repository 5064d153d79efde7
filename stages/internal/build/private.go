package build

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/checkout"
	"github.com/assay/assay/stages/result"
)

// Withhold returns text of the study's code that is bound for a report: an input, a diff or an error. If
// the work has read data that git ignores, the text may quote it, so it goes to the terminal, and a note stands for it.
func (s *Site) Withhold(what, text string) string {
	if text == "" {
		return ""
	}
	file := s.Private()
	if file == "" {
		return text
	}
	// The same failure may come in every round.
	_, _ = exec.SharedCalls(s.Job, "withheld "+text, func() (bool, error) {
		s.Job.Meter.Tell(fmt.Sprintf("%s (in no report, since git ignores %s):\n%s", what, file, strings.TrimRight(text, "\n")))
		return true, nil
	})
	return fmt.Sprintf("(shown in the terminal only, since git ignores %s)", file)
}

// Private returns the name of a data file that git ignores and that the work under way reads, or "".
func (s *Site) Private() string {
	for _, path := range s.filesRead() {
		if !s.isData(path) {
			continue
		}
		ignored, _ := exec.SharedCalls(s.Job, "what git ignores", func() (func(string) bool, error) { return checkout.Ignored(s.Job), nil })
		if ignored(path) {
			return filepath.Base(path)
		}
	}
	return ""
}

// filesRead lists the files of the key, but for those of cases that are not at work, and the files seen to be read.
func (s *Site) filesRead() (paths []string) {
	names := s.Job.Files()
	if step := s.Job.Step.Input(result.Candidates); step != nil && s.Job.Result(step) != nil {
		if whole, err := exec.Read[result.Proposal](s.Job, result.Candidates); err == nil {
			all := caseFiles(whole)
			names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(all, name) })
		}
	}
	slices.Sort(names)
	for _, name := range slices.Concat(caseFiles(s.Proposal), names) {
		paths = append(paths, filepath.Join(s.Job.Origin(), name))
	}
	accesses, _ := s.Job.Observer().Accesses()
	made := map[string]bool{}
	for _, a := range accesses {
		made[a.Path] = made[a.Path] || a.Op == proc.Write
		if a.Op == proc.Read && !made[a.Path] {
			paths = append(paths, filepath.Clean(a.Path))
		}
	}
	return paths
}

func caseFiles(p *result.Proposal) (names []string) {
	for _, f := range p.Fixed {
		if f.Input.File != "" {
			names = append(names, f.Input.File)
		}
		if f.Expected != nil && f.Expected.File != "" {
			names = append(names, f.Expected.File)
		}
	}
	return names
}

// What git commonly ignores and is no data: programs, libraries, and what tools make of them.
var (
	codeFolders    = []string{"site-packages", "node_modules", "__pycache__", "vendor", ".git"}
	codeExtensions = []string{".go", ".py", ".pyc", ".js", ".so", ".dylib", ".dll", ".exe", ".a", ".o", ".jar", ".class", ".wasm"}
	codeFiles      = []string{"pyvenv.cfg", "go.work", "go.work.sum"}
	codeBeginnings = []string{"\x7fELF", "\xcf\xfa\xed\xfe", "#!"}
)

func (s *Site) isData(path string) bool {
	inCodeFolder := slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), func(part string) bool { return slices.Contains(codeFolders, part) })
	if inCodeFolder || slices.Contains(codeExtensions, filepath.Ext(path)) || slices.Contains(codeFiles, filepath.Base(path)) ||
		strings.HasPrefix(path, s.Job.Cache.Dir+string(filepath.Separator)) {
		return false
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 4))
	return !slices.ContainsFunc(codeBeginnings, func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) })
}
