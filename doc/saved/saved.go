// Package saved turns the bytes of a saved file into text. A byte order mark
// says whether they are UTF-8 or UTF-16, and is dropped; without one they pass
// unchanged, valid or not. No encoding is guessed.
//
// The package is Assay's own; its API may change in any release.
package saved

import (
	"bufio"
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// UTF8 decodes data and keeps its line ends.
func UTF8(data []byte) []byte {
	text, _, _ := transform.Bytes(decoder(), data) // broken UTF-16 becomes U+FFFD, never an error
	return text
}

// Text decodes data and ends its lines with LF.
func Text(data []byte) string {
	text, _ := io.ReadAll(&lineEnds{r: bytes.NewReader(UTF8(data))})
	return string(text)
}

// Reader is Text for a stream.
func Reader(r io.Reader) io.Reader {
	return &lineEnds{r: transform.NewReader(bufio.NewReaderSize(r, 64<<10), decoder())}
}

// lineEnds turns CRLF and a lone CR into LF.
type lineEnds struct {
	r       io.Reader
	afterCR bool
}

func (l *lineEnds) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if !l.afterCR && bytes.IndexByte(p[:n], '\r') < 0 {
		return n, err
	}
	out := p[:0]
	for _, b := range p[:n] {
		switch {
		case b == '\r':
			out = append(out, '\n')
		case b != '\n' || !l.afterCR:
			out = append(out, b)
		}
		l.afterCR = b == '\r'
	}
	return len(out), err
}
