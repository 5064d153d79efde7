package render

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"html"
	"io"
	"regexp"

	"github.com/assay/assay/doc/saved"
	"github.com/assay/assay/render/internal/plain"
)

// marker begins every report and index.
const marker = "<!-- Written by Assay. Edit the study instead: the next run replaces this file. -->"

// IsGenerated reports whether Assay wrote the report or index that begins with data.
func IsGenerated(data []byte) bool {
	data = saved.UTF8(data)
	return bytes.HasPrefix(data[len(frontMatter.Find(data)):], []byte(marker))
}

// ownLayout ends a page that a user's template laid out.
const ownLayout = "<!-- Laid out by the author's own template. -->"

// HasOwnLayout reports whether a user's template laid out an HTML report.
func HasOwnLayout(page []byte) bool { return bytes.Contains(page, []byte(ownLayout)) }

// mark puts the marker at the start of a file or, if a user's layout begins
// with front matter, right after that.
func mark(file []byte) []byte {
	at := len(frontMatter.Find(file))
	return bytes.Join([][]byte{file[:at], []byte(marker + "\n"), file[at:]}, nil)
}

// frontMatter matches the YAML block that a file begins with.
var frontMatter = regexp.MustCompile(`\A[ \t\r]*---[ \t\r]*\n(?:.*\n)*?[ \t\r]*---[ \t\r]*(?:\n|\z)`)

// maxEvidence is the most bytes of JSON that Evidence unpacks.
const maxEvidence = 1 << 30

// large is the size from which packing quickly matters more than packing well.
const large = 1 << 20

// evidenceStart opens the link that holds the evidence. A study's text cannot
// forge it, since its "<" and quotes would be escaped.
const evidenceStart = `<a data-assay-evidence href="data:application/gzip;base64,`

// evidenceLink returns a link from which a reader can save the packed evidence,
// or "" if there is none.
func evidenceLink(s *stash, study string, packed []byte) string {
	if len(packed) == 0 {
		return ""
	}
	name := html.EscapeString(plain.Line(study) + ".report.json.gz")
	return s.token(base64.StdEncoding.AppendEncode([]byte(evidenceStart), packed)) + `" download="` + name + `">JSON</a>`
}

func (r *Report) packEvidence() ([]byte, error) {
	evidence := r.page.Evidence
	if len(evidence) == 0 {
		return nil, nil
	}
	if len(evidence) < large { // quicker than storing it, which every edit of prose would do
		return compress(evidence)
	}
	return r.remember("gzip 1", evidence, func() ([]byte, error) { return compress(evidence) })
}

func compress(data []byte) ([]byte, error) {
	var out bytes.Buffer
	level := gzip.DefaultCompression
	if len(data) >= large {
		level = gzip.BestSpeed
	}
	w, _ := gzip.NewWriterLevel(&out, level) // fails only for an unknown level
	_, err := w.Write(data)
	err = errors.Join(err, w.Close())
	return out.Bytes(), err
}

// remember returns what compute makes of input, through the page's Memo if it
// has one. The recipe names the computation and its version.
func (r *Report) remember(recipe string, input []byte, compute func() ([]byte, error)) ([]byte, error) {
	if r.page.Memo == nil {
		return compute()
	}
	h := sha256.New()
	h.Write([]byte(recipe + "\x00"))
	h.Write(input)
	return r.page.Memo(hex.EncodeToString(h.Sum(nil)), compute)
}

// Evidence returns the JSON that an HTML report carries.
func Evidence(report []byte) ([]byte, error) {
	_, rest, found := bytes.Cut(report, []byte(evidenceStart))
	if !found {
		return nil, errors.New("the page holds no evidence; give a report that assay run wrote")
	}
	if bytes.Contains(rest, []byte(evidenceStart)) {
		return nil, errors.New("the page holds evidence twice, so it is unclear which counts")
	}
	packed, _, _ := bytes.Cut(rest, []byte(`"`))
	var evidence []byte
	unpacked, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(packed)))
	if err == nil {
		evidence, err = io.ReadAll(io.LimitReader(unpacked, maxEvidence+1))
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("the page's evidence is damaged: %w", err)
	case len(evidence) > maxEvidence:
		return nil, errors.New("the page's evidence exceeds the limit of 1024MB")
	}
	return evidence, nil
}
