package imports

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/data/sheet"
)

// goAction finds an event of go test -json, as "go doc test2json" describes them.
var goAction = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"Action"\s*:\s*"(?:start|run|output|build-output)"`) })

// A goEvent has a piece of a package's output, which need not be a whole line.
type goEvent struct {
	Action, Package, Output string

	line int
}

// readGoJSON reads the output of go test -json as the text that go test would have printed.
func readGoJSON(im *importer, in input) error {
	data, err := io.ReadAll(io.LimitReader(in.text, maxJSONSize+1))
	if err != nil {
		return err
	}
	if len(data) > maxJSONSize {
		return sheet.Errorf(0, "it is larger than %s, the limit for JSON; save the plain output of go test -bench", unit.Bytes(maxJSONSize))
	}
	events, err := goEvents(data)
	if err != nil {
		return err
	}
	if len(events) == 0 {
		return sheet.Errorf(0, "no line begins with an event of go test -json; save its output as it is")
	}
	var text strings.Builder
	var origins []int // for each line of the text, that of the event which ends it
	for _, e := range byProcess(events) {
		text.WriteString(e.Output)
		for range strings.Count(e.Output, "\n") {
			origins = append(origins, e.line)
		}
	}
	in.text = strings.NewReader(text.String())
	err = readGo(im, in)
	if flaw, ok := errors.AsType[*sheet.Error](err); ok && flaw.Line > 0 {
		origins = append(origins, events[len(events)-1].line) // the last line may have no end
		flaw.Line = origins[min(flaw.Line, len(origins))-1]
	}
	return err
}

// goEvents returns the events of a text. It passes over other lines, such as go writes to stderr.
func goEvents(data []byte) (events []goEvent, err error) {
	for line := 1; len(data) > 0; {
		length := len(data)
		if end := bytes.IndexByte(data, '\n'); end >= 0 {
			length = end + 1
		}
		if bytes.HasPrefix(bytes.TrimSpace(data[:length]), []byte("{")) {
			e := goEvent{line: line}
			decoder := json.NewDecoder(bytes.NewReader(data))
			if err := decoder.Decode(&e); err != nil {
				return nil, sheet.Errorf(line, "this is not a whole event of go test -json (%v); is the file cut short?", err)
			}
			events, length = append(events, e), int(decoder.InputOffset())
		}
		line += bytes.Count(data[:length], []byte("\n"))
		data = data[length:]
	}
	return events, nil
}

// byProcess puts the events of each test process together, since packages may print at the same time.
func byProcess(events []goEvent) []goEvent {
	var processes [][]goEvent
	running := map[string]int{} // by package
	for _, e := range events {
		i, ok := running[e.Package]
		if !ok || e.Action == "start" {
			i = len(processes)
			running[e.Package], processes = i, append(processes, nil)
		}
		processes[i] = append(processes[i], e)
	}
	return slices.Concat(processes...)
}
