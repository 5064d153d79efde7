package page

import (
	"strings"
	"testing"
)

func TestSlug(t *testing.T) {
	for title, want := range map[string]string{
		"What's the café's Größe?": "whats-the-cafes-grosse", "Какой кэш?": "какой-кэш", "どのソートが速い？": "どのソートが速い", "정렬 선택": "정렬-선택",
		"../a/b": "a-b", "❤️ ?": "decision", strings.Repeat("語", 100): strings.Repeat("語", 26),
	} {
		if got := Slug(title); got != want {
			t.Errorf("slug(%q) = %q, want %q", title, got, want)
		}
	}
}
