package doc

import (
	"strconv"
	"strings"
	"unicode"
)

// splitPath reads `a.b[0].1["odd key"]` as its steps. If the path is not
// well formed, it returns those before the flaw and false.
func splitPath(path string) (steps []string, ok bool) {
	steps, rest := cutPath(path)
	return steps, rest == "" && len(steps) > 0
}

// cutPath reads as much of a path as s begins with.
func cutPath(s string) (steps []string, rest string) {
	step, rest, ok := cutName(s)
	if !ok {
		return nil, s
	}
	for ok {
		steps, s = append(steps, step), rest
		switch {
		case strings.HasPrefix(s, "."):
			step, rest, ok = cutName(s[1:])
		case strings.HasPrefix(s, "["):
			step, rest, ok = cutName(s[1:])
			if ok {
				rest, ok = strings.CutPrefix(rest, "]")
			}
		default:
			ok = false
		}
	}
	return steps, s
}

// cutName reads a bare or quoted name.
func cutName(s string) (name, rest string, ok bool) {
	if quoted, found := strings.CutPrefix(s, "'"); found {
		return strings.Cut(quoted, "'")
	}
	if quoted, err := strconv.QuotedPrefix(s); err == nil {
		name, err = strconv.Unquote(quoted)
		return name, s[len(quoted):], err == nil
	}
	rest = strings.TrimLeftFunc(s, isNameRune)
	return s[:len(s)-len(rest)], rest, rest != s
}

func isNameRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-'
}

func isName(s string) bool {
	return s != "" && strings.TrimLeftFunc(s, isNameRune) == ""
}

// joinPath is the inverse of splitPath.
func joinPath(first string, steps []string) string {
	var path strings.Builder
	path.WriteString(first)
	for _, step := range steps {
		switch _, err := strconv.Atoi(step); {
		case err == nil:
			path.WriteString("[" + step + "]")
		case isName(step):
			path.WriteString("." + step)
		default:
			path.WriteString("[" + strconv.Quote(step) + "]")
		}
	}
	return path.String()
}
