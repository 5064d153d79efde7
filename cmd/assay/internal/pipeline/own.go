package pipeline

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"syscall"

	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/doc/saved"
	"github.com/assay/assay/exec/whole"
	"github.com/assay/assay/render"
)

var (
	// unmarked matches how each file begins that Assay writes without a marker.
	unmarked = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\A(?:` +
			`\{\s*"format": *\d+,\s*"problem":` + // a JSON report, even one cut short
			`|<svg xmlns="[^"]*" role="img" [^>]*><title>[^<]*</title><rect width="100%" height="100%" fill="#ffffff"/>` + // a chart
			`)`)
	})
	pictureName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^picture_[0-9a-f]{12}\.\w+$`) })
)

// isOurs reports whether a file is a report, an index or a figure that Assay wrote.
func isOurs(path string, data []byte) bool {
	if render.IsGenerated(data) || unmarked().Match(saved.UTF8(data)) || pictureName().MatchString(filepath.Base(path)) {
		return true
	}
	r, err := report.Parse(data) // a tool may have put its keys in another order
	return err == nil && len(r.Stages) > 0 && bytes.HasPrefix(bytes.TrimSpace(saved.UTF8(data)), []byte("{"))
}

// Spare returns an error if writing to a path would lose what Assay did not write.
func Spare(paths ...string) error {
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			continue // writing will tell
		}
		if !info.Mode().IsRegular() {
			return fmt.Errorf("cannot write %s: it is a folder or a device", path)
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if len(bytes.TrimSpace(data)) > 0 && !isOurs(path, data) {
			return fmt.Errorf("%s was not written by Assay, and is never overwritten; move it, or write elsewhere", path)
		}
	}
	return nil
}

// SpareFiles is Spare for files whose new content is known.
func SpareFiles(files []whole.File) error {
	for _, f := range files {
		if whole.Holds(f) {
			continue
		}
		if err := Spare(f.Path); err != nil {
			return err
		}
	}
	return nil
}

// RemoveOthers removes from a folder the figures and reports that Assay wrote earlier, and not now.
func RemoveOthers(dir string, written []whole.File) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if !entry.Type().IsRegular() || filepath.Ext(path) == whole.TempSuffix || slices.ContainsFunc(written, func(f whole.File) bool { return f.Path == path }) {
			continue
		}
		if data, err := os.ReadFile(path); err == nil && isOurs(path, data) {
			_ = os.Remove(path) // one left over does no harm
		}
	}
	if len(entries) > 0 {
		_ = syscall.Rmdir(dir) // if that left it empty, and it is no link
	}
}
