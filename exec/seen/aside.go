package seen

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// isAside reports an entry whose coming or going does not change the listing of its folder:
// a tool's log, an editor's settings or backup, or a folder of Assay's output. If it is read, it counts.
func (v *View) isAside(path string) bool {
	return v.isLog(path) || !installed(path) && !filepath.IsAbs(v.name(path)) && (ofEditor(path) || v.isOutput(path))
}

func ofEditor(path string) bool {
	name := filepath.Base(path)
	switch extension := filepath.Ext(name); {
	case slices.Contains([]string{".vscode", ".idea", ".zed", ".history"}, name):
		return true
	case name[0] == '#' && name[len(name)-1] == '#':
		return true
	case extension == ".bak" || extension == ".orig":
		_, err := os.Lstat(strings.TrimSuffix(path, extension))
		return err == nil
	default:
		return name[0] == '.' && (extension == ".swo" || extension == ".swn")
	}
}

// isOutput reports a folder with nothing in it but what "run -o" and "adr" write. It looks
// no further than the first other file.
func (v *View) isOutput(dir string) bool {
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
		return false
	}
	ours, others := false, false
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error { // which gives no error
		switch {
		case err != nil:
			others = true
		case entry.IsDir() || litter(entry.Name()) || isFigure(path):
		case hasOurMark(path):
			ours = true
		default:
			others = true
		}
		if others {
			return filepath.SkipAll
		}
		return nil
	})
	return ours && !others
}

// isFigure reports a picture of a report, or of a record's evidence.
func isFigure(path string) bool {
	dir := filepath.Dir(path)
	return strings.HasSuffix(dir, ".report.figures") || filepath.Base(dir) == "figures" && strings.HasPrefix(filepath.Base(filepath.Dir(dir)), "adr-")
}

// hasOurMark reports a report, an index or a filed record.
func hasOurMark(path string) bool {
	switch {
	case strings.HasSuffix(path, ".report.json"):
		return bytes.HasPrefix(bytes.Join(bytes.Fields(head(path, 32)), nil), []byte(`{"format":`))
	case filepath.Ext(path) == ".md" || filepath.Ext(path) == ".html":
		text := head(path, maxText)
		return bytes.Contains(text, []byte(writtenMark)) || bytes.Contains(text, []byte("<!-- assay:record "))
	}
	return false
}
