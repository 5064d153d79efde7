package propose

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/assay/assay/doc/saved"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/result"
)

// checkExpectedFiles refuses an expected answer that is named .json and is not
// JSON, for which every candidate would be blamed. An input may be broken on purpose.
func checkExpectedFiles(job *exec.Job, cases []result.FixedCase) error {
	for i, f := range cases {
		if f.Expected == nil || f.Expected.File == "" || !f.Expected.JSON {
			continue
		}
		data, err := os.ReadFile(filepath.Join(job.Study.Dir, f.Expected.File))
		if err != nil {
			return err
		}
		data = []byte(saved.Text(data))
		if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); ok {
			line := 1 + bytes.Count(data[:max(0, bad.Offset-1)], []byte("\n"))
			return job.Fault(fmt.Sprintf("case[%d].expected_file", i), fmt.Sprintf(
				"%s is not JSON at line %d: %v; mend it, or give it another extension to compare it as text", f.Expected.File, line, bad))
		}
	}
	return nil
}
