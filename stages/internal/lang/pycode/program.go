package pycode

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/templates"
)

// Argv returns the command that runs a script of templates.Python, which loads
// the module through assay_load. Run it in the study's folder with ASSAY_WORK
// set. Call it only within costly work.
func (m *Module) Argv(job *exec.Job, script string) ([]string, error) {
	in, err := interpreterOf(job)
	if err != nil {
		return nil, err
	}
	var major, minor int
	if n, _ := fmt.Sscanf(in.version, "%d.%d", &major, &minor); n == 2 && (major < 3 || major == 3 && minor < 9) {
		return nil, fmt.Errorf(`the interpreter is Python %s, but 3.9 or later is needed; set python = "..." in the config`, in.version)
	}
	dir, err := exec.Shared(job, "python scripts", func() (string, error) { return m.write(job) })
	return []string{in.command, filepath.Join(dir, script)}, err
}

func (m *Module) write(job *exec.Job) (string, error) {
	dir, err := job.Scratch()
	if err != nil {
		return "", err
	}
	if err := os.CopyFS(dir, templates.Python()); err != nil {
		return "", err
	}
	study := struct {
		Path   string      `json:"path"`
		Blocks [][2]string `json:"blocks"` // name and code
	}{filepath.Join(m.study.Dir, filepath.Base(m.study.Path)), [][2]string{}}
	for _, source := range m.sources {
		study.Blocks = append(study.Blocks, [2]string{m.study.SourceName(source), source.Code})
	}
	data, err := json.Marshal(study)
	if err != nil {
		return "", err
	}
	return dir, os.WriteFile(filepath.Join(dir, "study.json"), data, 0o666)
}

// HashSeed returns the setting that fixes the hashes of strings, and so the order
// of sets and the collisions in dicts. A number that the user has set is kept.
func HashSeed(seed uint32) string {
	if own := os.Getenv("PYTHONHASHSEED"); own != "" && own != "random" {
		return "PYTHONHASHSEED=" + own
	}
	return fmt.Sprint("PYTHONHASHSEED=", seed)
}

// LoadFault places an error of assay_load.load at the innermost line of the
// study in its trace, or else at the first block.
func (m *Module) LoadFault(message, trace string) doc.Fault {
	fault := doc.Fault{File: m.study.Path, Line: 1, Message: message}
	if len(m.sources) > 0 {
		fault.Line = m.sources[0].Line
	}
	for frame := range strings.Lines(trace) {
		if line, ok := m.study.SourceLine(frame); ok {
			fault.Line = line
			break
		}
		fault.Message += "\n  " + strings.TrimSpace(frame)
	}
	return fault
}
