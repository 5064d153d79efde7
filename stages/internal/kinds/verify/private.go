package verify

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/assay/assay/templates/protocol"
)

const positionIntro = "The first byte that differs is "

// positioned begins the diff of private data with a line that says where it is, and quotes nothing.
func (e *exam) positioned(diff string, want, got protocol.Value) string {
	if e.rig.Builds.Tree.Private() == "" {
		return diff
	}
	same := 0
	for same < min(len(want.Data), len(got.Data)) && want.Data[same] == got.Data[same] {
		same++
	}
	line := 1 + bytes.Count(got.Data[:same], []byte("\n"))
	return fmt.Sprintf("%sin line %d of the answer, at offset %d.\n%s", positionIntro, line, same, diff)
}

// publicDiff returns what a report may show of a diff: of private data, only the position.
func (e *exam) publicDiff(diff string) string {
	shown := e.rig.Builds.Tree.Withhold("how a wrong answer differs", diff)
	if position, _, _ := strings.Cut(diff, "\n"); shown != diff && strings.HasPrefix(position, positionIntro) {
		return position + "\n" + shown
	}
	return shown
}
