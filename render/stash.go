package render

import (
	"bytes"
	"encoding/base64"
	"strconv"
)

// A stash keeps the bulky parts of a report out of the layers that assemble it,
// each of which would copy them. They pass as short tokens, set off by NUL,
// which no text of a report holds.
type stash struct {
	parts []part
	size  int
}

// A part is text, followed by data in base64.
type part struct {
	text string
	data []byte
}

// token stores a part and returns what stands for it.
func (s *stash) token(text string, data []byte) string {
	s.parts = append(s.parts, part{text, data})
	s.size += len(text) + base64.StdEncoding.EncodedLen(len(data))
	return "\x00" + strconv.Itoa(len(s.parts)-1) + "\x00"
}

// expand returns file with each token replaced by its part.
func (s *stash) expand(file []byte) []byte {
	out := make([]byte, 0, len(file)+s.size)
	for len(file) > 0 {
		piece, rest, _ := bytes.Cut(file, []byte{0})
		out, file = append(out, piece...), rest
		number, after, _ := bytes.Cut(rest, []byte{0})
		if i, err := strconv.Atoi(string(number)); err == nil && i >= 0 && i < len(s.parts) {
			out, file = base64.StdEncoding.AppendEncode(append(out, s.parts[i].text...), s.parts[i].data), after
		}
	}
	return out
}
