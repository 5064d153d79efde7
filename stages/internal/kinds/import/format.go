package imports

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/assay/assay/stages/internal/data/sheet"
)

// An input is a source that has been opened. JSON has been read already.
type input struct {
	source
	text io.Reader
	json []byte
}

type format struct {
	title string
	json  bool
	read  func(*importer, input) error
}

var formats = map[string]format{
	"go":        {"Go benchmark output", false, readGo},
	"csv":       {"CSV", false, readCSV},
	"hyperfine": {"hyperfine's JSON", true, readHyperfine},
	"gbench":    {"Google Benchmark's JSON", true, readGbench},
	"jmh":       {"JMH's JSON", true, readJMH},
	"pytest":    {"pytest-benchmark's JSON", true, readPytest},
	"criterion": {"criterion's sample.json", true, readCriterion},
	"vitest":    {"vitest's JSON", true, readVitest},
}

// headSize is how much of a text is searched for the signs of its format.
const headSize = 1 << 20

// read takes in one source.
func (im *importer) read(src source) error {
	return src.Read(func(text io.Reader) error { return im.readText(src, text) })
}

func (im *importer) readText(src source, whole io.Reader) error {
	text := bufio.NewReaderSize(whole, int(min(headSize, 2*src.Size+16)))
	head, err := text.Peek(text.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	head = bytes.Clone(head) // reading on overwrites it
	err = im.readAs(head, input{source: src, text: text})
	if err != nil && !errors.Is(err, errAgain) {
		return nameForeign(head, err)
	}
	return err
}

// readAs reads a text in the format that its head shows, or that the stage names.
func (im *importer) readAs(head []byte, in input) (err error) {
	im.label = in.label
	seen := textFormat(head)
	inEvents := seen != "go" && goAction().Match(head)
	isJSON := seen != "go" && looksLikeJSON(head) // a test may log JSON before go test writes anything
	switch {
	case len(bytes.TrimSpace(head)) == 0:
		return errors.New("it is empty")
	case bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.IndexByte(head[:min(len(head), 512)], 0) >= 0:
		return errors.New("this is not text; unpack it, or save it as CSV in UTF-8")
	case inEvents:
		if _, err := choose(im.settings.Format, "go", false); err != nil {
			return err
		}
		return readGoJSON(im, in)
	case isJSON:
		if in.json, err = readJSON(in.text); err == nil {
			seen, err = jsonFormat(in.json)
		}
		if err != nil {
			return err
		}
	default:
		if seen != "go" && jsonLine(head) > 0 {
			return sheet.Errorf(1, "there is text before the JSON on line %d; remove it", jsonLine(head))
		}
		if seen == "csv" {
			if tool, ok := findToolCSV(im.settings, head); ok {
				return tool.readFrom(im, in)
			}
		}
	}
	f, err := choose(im.settings.Format, seen, isJSON)
	if err != nil {
		return err
	}
	return f.read(im, in)
}

// choose sets the format that the stage names against the one that was seen.
func choose(named, seen string, isJSON bool) (format, error) {
	want, got := formats[named], formats[seen]
	switch {
	case named == "" && seen == "" && isJSON:
		return want, errors.New("this JSON has no results of hyperfine, gbench, jmh, pytest, criterion or vitest; turn it into CSV with the columns candidate and time_ns")
	case named == "" && seen == "":
		return want, errors.New("this is neither Go benchmark output, JSON, nor CSV with the columns candidate and time_ns (or function, optimizer and score)")
	case named == "":
		return got, nil
	case seen != "" && seen != named && (isJSON || seen == "go" || want.json):
		return want, fmt.Errorf("this is %s, not %s; write format = %q", got.title, want.title, seen)
	case want.json && !isJSON:
		return want, sheet.Errorf(1, "this is not %s: it does not begin with { or [", want.title)
	case isJSON && !want.json:
		return want, sheet.Errorf(1, "this is JSON, not %s", want.title)
	}
	return want, nil
}

func looksLikeJSON(head []byte) bool {
	head = bytes.TrimSpace(head)
	if rest, ok := bytes.CutPrefix(head, []byte("[")); ok { // or a title or log line in brackets
		rest = bytes.TrimSpace(rest)
		return len(rest) == 0 || rest[0] == '{' || rest[0] == '[' || rest[0] == ']'
	}
	return bytes.HasPrefix(head, []byte("{"))
}

// jsonLine returns the first line that only opens a JSON value, or 0.
func jsonLine(head []byte) int {
	n := 0
	for line := range bytes.Lines(head) {
		n++
		if string(line) == "{\n" || string(line) == "[\n" {
			return n
		}
	}
	return 0
}

// present is a JSON member of which only the presence matters.
type present bool

func (p *present) UnmarshalJSON([]byte) error {
	*p = true
	return nil
}

func jsonFormat(data []byte) (string, error) {
	var file struct {
		Results, Iters, Context present
		Files                   []struct{ Groups present }
		Machine                 present `json:"machine_info"`
		Benchmarks              []struct{ Stats present }
	}
	var list []struct{ PrimaryMetric present }
	err := json.Unmarshal(data, &file)
	if _, invalid := errors.AsType[*json.SyntaxError](err); invalid {
		return "", sheet.Decode(data, &file)
	}
	switch {
	case bool(file.Results):
		return "hyperfine", nil
	case bool(file.Iters):
		return "criterion", nil
	case len(file.Files) > 0 && bool(file.Files[0].Groups):
		return "vitest", nil
	case bool(file.Machine) || !bool(file.Context) && len(file.Benchmarks) > 0 && bool(file.Benchmarks[0].Stats):
		return "pytest", nil
	case bool(file.Context) || len(file.Benchmarks) > 0:
		return "gbench", nil
	case json.Unmarshal(data, &list) == nil && len(list) > 0 && bool(list[0].PrimaryMetric):
		return "jmh", nil
	}
	return "", nil
}

// textFormat knows Go's output by any line that go test or a benchmark writes,
// and takes a text with a separator near its start for CSV.
func textFormat(head []byte) string {
	for line := range bytes.Lines(head) {
		line = bytes.TrimSpace(line)
		for _, start := range []string{"goos: ", "ok  \t", "--- FAIL: ", "=== RUN "} {
			if bytes.HasPrefix(line, []byte(start)) {
				return "go"
			}
		}
		if bytes.HasPrefix(line, []byte("Benchmark")) && (bytes.Contains(line, []byte(" ns/op")) || bytes.Contains(line, []byte(" sec/op"))) {
			return "go"
		}
	}
	if bytes.ContainsAny(head, ",;\t|") || bytes.Contains(bytes.ToLower(head), []byte("time")) {
		return "csv"
	}
	return ""
}
