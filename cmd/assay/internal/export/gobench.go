package export

import (
	"bufio"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/result"
)

// writeGo writes a line for each sample. A series that has none gets a comment,
// since a reader would take any figure for a sample.
func writeGo(w *bufio.Writer, r *exec.Result) error {
	t, err := exec.Decode[result.Timings](r)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(t.Series, func(s result.Series) bool { return len(s.Samples) > 0 }) {
		return fmt.Errorf("stage %q has no timed samples; --format csv gives what it has", r.Step.ID)
	}
	for _, s := range t.Series {
		name := goName(s)
		switch {
		case s.Status != result.OK:
			fmt.Fprintf(w, "--- FAIL: %s\n", name)
		case len(s.Samples) == 0:
			fmt.Fprintf(w, "# %s has only a summary\n", name)
		}
		for _, ns := range s.Samples {
			fmt.Fprintf(w, "%s\t1\t%s ns/op\n", name, strconv.FormatFloat(ns, 'f', -1, 64))
		}
	}
	return nil
}

// goName ends with the size, so that no name can end in what would be read as
// a GOMAXPROCS suffix, such as the -9 of "gzip -9".
func goName(s result.Series) string {
	name := result.GoBenchmark + "/candidate=" + escape(s.Candidate)
	if s.Distribution != "" {
		name += "/distribution=" + escape(s.Distribution)
	}
	if s.Name != "" {
		name += "/case=" + escape(s.Name)
	}
	return name + "/size=" + strconv.Itoa(s.Size)
}

// escape writes as %XX what would end a name or a part of it.
func escape(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) && !strings.ContainsRune(" /%", r) {
			out.WriteRune(r)
			continue
		}
		for _, b := range []byte(string(r)) {
			fmt.Fprintf(&out, "%%%02X", b)
		}
	}
	return out.String()
}
