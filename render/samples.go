package render

import (
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"regexp"
	"strings"

	"github.com/assay/assay/render/internal/plain"
)

// Sizes that decide how a page offers its samples as CSV, in bytes.
const (
	maxPlainCSV = 32 << 10 // a larger file is packed
	maxWithCSV  = 4 << 20  // of the evidence; beside more, it is left to assay export
)

// samplesLink returns a link from which a reader can save the samples as CSV, or "".
func (r *Report) samplesLink() (string, error) {
	if r.page.Samples == nil || len(r.page.Evidence) > maxWithCSV {
		return "", nil
	}
	data, err := r.page.Samples()
	if err != nil {
		return "", err
	}
	kind, extension := "text/csv", ".csv"
	if len(data) > maxPlainCSV {
		kind, extension = "application/gzip", ".csv.gz"
		data, err = compress(data)
	}
	return fmt.Sprintf(`<a data-assay-samples href="data:%s;base64,%s" download="%s">CSV</a>`,
		kind, base64.StdEncoding.EncodeToString(data), html.EscapeString(plain.Line(r.page.Study.Name)+".samples"+extension)), err
}

var samplesAddress = regexp.MustCompile(`<a data-assay-samples href="data:(text/csv|application/gzip);base64,([^"]*)"`)

// DigestSamples returns a page with a digest in place of its CSV, so that two
// pages compare equal if their samples are, however these were packed.
func DigestSamples(page string) string {
	return samplesAddress.ReplaceAllStringFunc(page, func(match string) string {
		parts := samplesAddress.FindStringSubmatch(match)
		content := base64.NewDecoder(base64.StdEncoding, strings.NewReader(parts[2]))
		var err error
		if parts[1] != "text/csv" {
			content, err = gzip.NewReader(content)
		}
		sum := sha256.New()
		if err == nil {
			_, err = io.Copy(sum, io.LimitReader(content, maxEvidence))
		}
		if err != nil {
			return "<a damaged-samples"
		}
		return fmt.Sprintf("<a samples-%x", sum.Sum(nil))
	})
}
