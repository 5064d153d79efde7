package render

import (
	"bytes"
	"strconv"
)

// A stash keeps the bulky parts of a report out of the layers that assemble it,
// each of which would copy them. They pass as short tokens, set off by NUL,
// which no text of a report holds.
type stash [][]byte

// token stores a part and returns what stands for it.
func (s *stash) token(part []byte) string {
	*s = append(*s, part)
	return "\x00" + strconv.Itoa(len(*s)-1) + "\x00"
}

// expand returns file with each token replaced by its part.
func (s *stash) expand(file []byte) []byte {
	pieces := bytes.Split(file, []byte{0})
	for n := 1; n < len(pieces); n++ {
		if i, err := strconv.Atoi(string(pieces[n])); err == nil && i >= 0 && i < len(*s) {
			pieces[n] = (*s)[i]
			n++ // what follows a token is text, even if it is a number
		}
	}
	return bytes.Join(pieces, nil)
}
