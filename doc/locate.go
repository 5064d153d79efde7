package doc

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const sourcePrefix = "assay-source-"

// SourceName is the file name under which a compiler or interpreter knows a
// source block. Messages then hold no line of the study, so they can be cached
// while the prose around the block changes.
func (s *Study) SourceName(source *Source) string {
	return sourcePrefix + strconv.Itoa(slices.Index(s.Sources, source))
}

var sourcePosition = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`/?` + sourcePrefix + `(\d+):(\d+)(?::\d+)?`)
})

// Locate rewrites each "SourceName:LINE" in text as the study's file and line.
// The result is valid JSON if text is.
func (s *Study) Locate(text []byte) []byte {
	if !bytes.Contains(text, []byte(sourcePrefix)) {
		return text
	}
	quoted := strconv.Quote(filepath.Base(s.Path))
	return sourcePosition().ReplaceAllFunc(text, func(position []byte) []byte {
		line, ok := s.SourceLine(string(position))
		if !ok {
			return position
		}
		return fmt.Appendf(nil, "%s:%d", quoted[1:len(quoted)-1], line)
	})
}

// SourceLine returns the study's line for a position "SourceName:LINE".
func (s *Study) SourceLine(position string) (line int, ok bool) {
	match := sourcePosition().FindStringSubmatch(position)
	if match == nil {
		return 0, false
	}
	block, err := strconv.Atoi(match[1])
	if err != nil || block >= len(s.Sources) {
		return 0, false
	}
	line, _ = strconv.Atoi(match[2])
	return s.Sources[block].Line + line, true
}

// FaultNaming returns a fault at the first line of a stage that quotes a name,
// or else at the fence of the given stage.
func (s *Study) FaultNaming(name string, otherwise *Stage, message string) Fault {
	for _, stage := range s.Stages {
		for _, quoted := range []string{`"` + name + `"`, `'` + name + `'`, `:` + name + `"`} {
			if before, _, found := strings.Cut(stage.Body, quoted); found && name != "" {
				return Fault{File: s.Path, Line: stage.Line + 1 + strings.Count(before, "\n"), Message: message}
			}
		}
	}
	return Fault{File: s.Path, Line: otherwise.Line, Message: message}
}
