package main

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/assay/assay/cmd/assay/internal/bisect"
	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/cmd/assay/internal/summary"
	"github.com/assay/assay/exec/whole"
)

// earlierJUnit matches how a JUnit file of Assay's begins.
var earlierJUnit = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A<\?xml .*\s*<testsuites .*\s*<testsuite .*\s*<testcase .*classname="assay\.`)
})

// isStream reports whether a result is added to a file, and does not replace it: a
// pipe, a device, or the summary to which all commands of a GitHub step add.
func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (!info.Mode().IsRegular() || path == "/dev/stdout" || path == "/dev/stderr" ||
		strings.HasPrefix(path, "/dev/fd/") || isOneOf(path, os.Getenv("GITHUB_STEP_SUMMARY")))
}

// spareResults returns an error if a result would replace what Assay did not write.
func spareResults(paths ...string) error {
	for _, path := range paths {
		if isStream(path) {
			continue
		}
		if old, err := os.ReadFile(path); err == nil && (summary.IsPage(string(old)) || bisect.IsRecord(old) || earlierJUnit().Match(old)) {
			continue
		}
		if err := pipeline.Spare(path); err != nil {
			return err
		}
	}
	return nil
}

// writeResult writes a file that was asked for.
func writeResult(path string, data []byte) error {
	if err := spareResults(path); err != nil || path == "" {
		return err
	}
	if !isStream(path) {
		return whole.Write(whole.File{Path: path, Data: data})
	}
	stream, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = stream.Write(data)
	return errors.Join(err, stream.Close())
}
