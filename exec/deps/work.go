package deps

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/assay/assay/exec"
)

// Work returns the run's $ASSAY_WORK, which holds the study's file= blocks.
// Call it only within costly work.
func Work(job *exec.Job) (string, error) {
	return exec.Shared(job, "deps.work", func() (string, error) {
		dir, err := job.Scratch()
		if err != nil {
			return "", err
		}
		for _, source := range job.Study.Sources {
			if source.File == "" {
				continue
			}
			if err := writeBlock(filepath.Join(dir, filepath.FromSlash(source.File)), source.Code); err != nil {
				return "", fmt.Errorf("cannot write file=%s: %w", source.File, err)
			}
		}
		return dir, nil
	})
}

func writeBlock(path, code string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	mode := os.FileMode(0o666)
	if strings.HasPrefix(code, "#!") {
		mode = 0o777
	}
	return os.WriteFile(path, []byte(code), mode)
}
