package phrase

import "strings"

// Shorten cuts text to about n bytes, and marks the cut.
func Shorten(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return strings.ToValidUTF8(text[:n], "") + "…"
}
