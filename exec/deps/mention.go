package deps

import (
	"bytes"
	"io"
	"os"
)

// Mentions reports whether a script, a source file or a compiled program has a word in it. Of a large file of data it reads the beginning.
func Mentions(path, word string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	data, _ := io.ReadAll(io.LimitReader(f, maxCode)) // the command will meet the error itself
	if isCompiled(data) {
		rest, _ := io.ReadAll(f)
		data = append(data, rest...)
	}
	return bytes.Contains(data, []byte(word))
}
