// Package plain makes any string safe to show as text, and cuts it only between characters.
package plain

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// Line returns s as one line of valid UTF-8. Tabs and line ends become spaces,
// and other control characters become visible stand-ins, so that s can steer
// no terminal, spoil no XML and reorder no neighbouring text.
func Line(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' || r == '\r' {
			return ' '
		}
		return visible(r)
	}, s)
}

// Block is like Line but keeps tabs and line ends, which it spells as LF.
func Block(s string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '\n', '\t':
			return r
		case '\r':
			return '\n'
		}
		return visible(r)
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

func visible(r rune) rune {
	switch {
	case r < ' ':
		return '␀' + r // the Control Pictures block follows the order of ASCII
	case r < 0x7f:
		return r
	case r < 0xa0, r == 0xfffe, r == 0xffff,
		r >= 0x2028 && r <= 0x202e, r >= 0x2066 && r <= 0x2069: // separators and direction overrides
		return unicode.ReplacementChar
	}
	return r
}

// Fitting returns the length of the longest start of s that fits in room, but
// at least that of one character.
func Fitting[W ~int | ~float64](s string, room W, width func(string) W) (n int) {
	for n < len(s) {
		cluster := s[n : n+1]
		if s[n] >= utf8.RuneSelf || n+1 < len(s) && s[n+1] >= utf8.RuneSelf {
			cluster, _, _, _ = uniseg.FirstGraphemeClusterInString(s[n:], -1)
		}
		if room -= width(cluster); float64(room) < -0.01 && n > 0 {
			break
		}
		n += len(cluster)
	}
	return n
}
