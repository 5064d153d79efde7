package adr

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/adr/content"
	"github.com/assay/assay/cmd/assay/internal/adr/marker"
	"github.com/assay/assay/exec/lock"
	"github.com/assay/assay/exec/whole"
)

// lockFolder waits for the right to write among the records in dir, and
// clears away what a killed filing left.
func lockFolder(ctx context.Context, dir string, waiting func()) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	unlock, err = lock.Folder(ctx, dir, waiting)
	if err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", dir, err)
	}
	removeUnfinished(dir)
	return unlock, nil
}

// removeUnfinished removes what a filing was writing when it was killed.
func removeUnfinished(dir string) {
	for _, folder := range []string{"", marker.EvidenceFolder + "/adr-*/", marker.EvidenceFolder + "/adr-*/" + content.FigureFolder + "/"} {
		names, _ := fs.Glob(os.DirFS(dir), folder+".*"+whole.TempSuffix) // the pattern is sound
		for _, name := range names {
			// "assay run" takes no lock, and may be writing beside the records.
			if folder != "" || !strings.Contains(name, ".report.") && !strings.HasPrefix(strings.Replace(name, ".assay-", ".", 1), ".index.") {
				_ = os.Remove(filepath.Join(dir, name))
			}
		}
	}
}
