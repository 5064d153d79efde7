package languages

import (
	"fmt"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/lang"
)

// custom is a language that the study brings: the line that starts its worker.
type custom struct{ line string }

func (custom) Abilities() lang.Abilities { return lang.Abilities{} }

// Digest has only the name to go by; its caller adds what the line depends on.
func (c custom) Digest(_ *exec.Job, name string, _ *exec.Key) (string, error) {
	return c.line + "\n" + name, nil
}

func (c custom) Open(lang.Functions) (*lang.Runtime, error) {
	launch := func(layout int) (lang.Launch, error) {
		return lang.Launch{Line: c.line, Env: []string{fmt.Sprint("ASSAY_LAYOUT=", layout%lang.LayoutsEach)}}, nil
	}
	return &lang.Runtime{Launch: launch}, nil
}
