package render

import (
	"strconv"
	"strings"
)

// A stash keeps the bulky parts of a report out of the layers that assemble it,
// each of which would copy them. They pass as short tokens, set off by NUL,
// which no text of a report holds.
type stash []string // each token, then its part

// token stores a part and returns what stands for it.
func (s *stash) token(part string) string {
	token := "\x00" + strconv.Itoa(len(*s)) + "\x00"
	*s = append(*s, token, part)
	return token
}

// expand returns file with each token replaced by its part.
func (s *stash) expand(file []byte) []byte {
	return []byte(strings.NewReplacer(*s...).Replace(string(file)))
}
