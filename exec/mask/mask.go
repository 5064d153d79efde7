// Package mask keeps secrets out of what Assay stores. It alone decides what a secret is:
// a password in a URL, and the value of a variable, flag or setting whose name marks it as one.
//
// The package is Assay's own; its API may change in any release.
package mask

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Mark stands for a secret. It is a plain word in a shell, a URL, TOML and Markdown.
const Mark = "REDACTED"

// shortest is the length from which a secret is known without its name. Shorter values turn up by chance.
const shortest = 6

// A Masker masks the secrets of one study in one environment. It is safe for concurrent use.
type Masker struct {
	study  string
	typed  []string // the secrets in the study
	values []string // masked wherever they stand, longest first
}

// New returns a Masker for a study's text and variables, as KEY=VALUE.
func New(study string, env []string) *Masker {
	m := &Masker{study: study}
	rest := study // what it says in the open
	for _, s := range slices.Backward(Find(study)) {
		m.typed = append(m.typed, study[s.Start:s.End])
		rest = rest[:s.Start] + rest[s.End:]
	}
	values := slices.Clone(m.typed)
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		values = append(values, secretsOf(name, value)...)
	}
	for _, value := range values {
		// A password such as "postgres" is also a word of the study.
		if len(value) < shortest || !isGenerated(value) && strings.Contains(rest, value) {
			continue
		}
		m.values = append(m.values, spellings(value)...)
		if plain, err := url.PathUnescape(value); err == nil && len(plain) >= shortest {
			m.values = append(m.values, plain)
		}
	}
	slices.SortFunc(m.values, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	m.values = slices.Compact(m.values)
	return m
}

// spellings returns a value as it is, and as programs escape it in a URL or in JSON.
func spellings(value string) []string {
	query := url.QueryEscape(value)
	path := strings.ReplaceAll(query, "+", "%20")
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value)
	var ascii strings.Builder
	for _, unit := range utf16.Encode([]rune(quoted)) {
		if unit < utf8.RuneSelf {
			ascii.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&ascii, `\u%04x`, unit)
		}
	}
	return []string{value, query, path, strings.ReplaceAll(path, "%2F", "/"), url.PathEscape(value), quoted, ascii.String()}
}

// Holds reports whether a variable is a secret, or has one in its value.
func Holds(name, value string) bool { return secretsOf(name, value) != nil }

func secretsOf(name, value string) (secrets []string) {
	if level := levelOf(name); level != public && isLiteral(value) && (level.trusts(value) || isGenerated(value)) {
		secrets = strings.Split(value, "\n")
	}
	for _, s := range Find(value) {
		secrets = append(secrets, value[s.Start:s.End])
	}
	return secrets
}

// Text returns a text with Mark in place of each secret.
func (m *Masker) Text(text string) string {
	for _, s := range slices.Backward(Find(text)) {
		// The study may use the value as a parameter, which names a candidate or a case.
		if value := text[s.Start:s.End]; slices.Contains(m.typed, value) || !strings.Contains(m.study, `"`+value+`"`) {
			text = text[:s.Start] + Mark + text[s.End:]
		}
	}
	for _, value := range m.values {
		text = replace(text, value)
	}
	return text
}

// replace masks a value, and what a cut has left of it. One that is not generated
// must stand alone, since it may be a part of a word or a number.
func replace(text, value string) string {
	if strings.Contains(text, "…") {
		for n := len(value) - 1; n >= shortest; n-- {
			for _, cut := range []string{"…", "\n…", "…\n"} {
				text = strings.ReplaceAll(text, value[:n]+cut, Mark+cut)
				text = strings.ReplaceAll(text, cut+value[len(value)-n:], cut+Mark)
			}
		}
	}
	if !strings.Contains(text, value) || isGenerated(value) {
		return strings.ReplaceAll(text, value, Mark)
	}
	joins := func(c byte) bool { return isLetter(c) || isDigit(c) || c == '.' && isDigit(value[0]) }
	pieces := strings.Split(text, value)
	var out strings.Builder
	for i, piece := range pieces[:len(pieces)-1] {
		out.WriteString(piece)
		next := pieces[i+1]
		if piece != "" && joins(piece[len(piece)-1]) || next != "" && joins(next[0]) || isPartOfName(piece, value, next) {
			out.WriteString(value)
		} else {
			out.WriteString(Mark)
		}
	}
	return out.String() + pieces[len(pieces)-1]
}

// isPartOfName reports a plain word inside a longer name, as the password "postgres"
// is in BenchmarkGet/postgres, and "example" in example.com.
func isPartOfName(before, word, after string) bool {
	const longest = 12
	if len(word) > longest || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") != "" {
		return false
	}
	const links = "/._-"
	return before != "" && strings.Contains(links, before[len(before)-1:]) ||
		len(after) > 1 && strings.Contains(links, after[:1]) && inName(after[1]) || strings.HasPrefix(after, "://")
}

// JSON masks every string of a document, and leaves all other bytes as they are.
func (m *Masker) JSON(data []byte) []byte { return m.document(data, false) }

// Work is like JSON for a result that the run goes on to use. A string that the
// study itself has, and so may be a name to look up, stays unless it is a secret and no more.
func (m *Masker) Work(data []byte) []byte { return m.document(data, true) }

func (m *Masker) document(data []byte, keepNames bool) []byte {
	var out []byte
	copied := 0
	for start, end := nextString(data, 0); start >= 0; start, end = nextString(data, end) {
		raw := data[start+1 : end-1]
		if isTerm(raw) {
			continue
		}
		text := string(raw)
		if bytes.IndexByte(raw, '\\') >= 0 && json.Unmarshal(data[start:end], &text) != nil {
			continue
		}
		masked := m.Text(text)
		if masked == text || keepNames && masked != Mark && strings.Contains(m.study, `"`+text+`"`) {
			continue
		}
		quoted, _ := json.Marshal(masked) // a string always has a form
		out = append(append(out, data[copied:start]...), quoted...)
		copied = end
	}
	if out == nil {
		return data
	}
	return append(out, data[copied:]...)
}

// isTerm reports whether a string may be one of the document's own, such as "timeout", which a password may equal.
func isTerm(raw []byte) bool {
	const longest = 16
	return len(raw) <= longest && !bytes.ContainsFunc(raw, func(r rune) bool { return (r < 'a' || r > 'z') && r != '_' })
}

// nextString returns the span of the first JSON string from an offset on, with its quotes, or -1.
func nextString(data []byte, from int) (start, end int) {
	at := bytes.IndexByte(data[from:], '"')
	if at < 0 {
		return -1, -1
	}
	for end = from + at + 1; end < len(data); end++ {
		switch data[end] {
		case '\\':
			end++
		case '"':
			return from + at, end + 1
		}
	}
	return -1, -1
}
