package proc

import (
	"bytes"
	"strings"
	"sync"
)

// How much of stderr is kept, in bytes.
const (
	headSize   = 1 << 10
	tailSize   = 3 << 10
	panicSize  = 2 << 10
	windowSize = 128 << 10 // searched for the start of a panic
)

// A tail keeps a bounded excerpt of a stream: its beginning, its end, and the
// first lines of a Go panic, whose stack dump would push its cause out of sight.
type tail struct {
	mu      sync.Mutex
	head    []byte
	window  []byte // the latest bytes
	dropped bool   // whether window has lost its beginning
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.head = append(t.head, p[:min(len(p), headSize-len(t.head))]...)
	t.window = append(t.window, p...)
	if len(t.window) > 2*windowSize {
		t.window = append(t.window[:0], t.window[len(t.window)-windowSize:]...)
		t.dropped = true
	}
	return len(p), nil
}

// String returns the excerpt as valid UTF-8, with a line "…" for each gap.
func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := append([]byte(nil), t.head...)
	rest, gap := t.window, t.dropped
	if !gap {
		rest = rest[len(t.head):]
	}
	keep := func(from, size int) {
		if from > 0 || gap {
			text = append(wholeWords(text), "\n…\n"...)
		}
		end := min(from+size, len(rest))
		text, rest, gap = append(text, rest[from:end]...), rest[end:], false
	}
	if at := max(bytes.LastIndex(rest, []byte("panic: ")), bytes.LastIndex(rest, []byte("fatal error: "))); at >= 0 && at < len(rest)-tailSize {
		keep(at, panicSize)
	}
	keep(max(0, len(rest)-tailSize), tailSize)
	return strings.TrimRight(strings.ToValidUTF8(string(text), "\uFFFD"), " \t\r\n")
}

// wholeWords drops a word that a gap has cut, since half of a path or a secret would not be known for one.
func wholeWords(text []byte) []byte {
	const longestWord = 300
	if at := bytes.LastIndexAny(text, " \t\n"); at > 0 && len(text)-at < longestWord {
		return text[:at]
	}
	return text
}
