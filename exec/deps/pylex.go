package deps

import (
	"strings"
	"unicode"
)

// A PythonLine is a logical line of Python without its comments. Strings are kept
// byte for byte, and so is indentation.
type PythonLine struct {
	Text     string
	Literals []string // what stands between the quotes of each string
}

// maxNesting bounds strings within the fields of strings. Python's own bound is lower.
const maxNesting = 200

// PythonLines splits code into its logical lines, leaving out the blank ones. It takes
// any text: what is wrong with it is for the interpreter to say.
func PythonLines(code string) []PythonLine {
	var lines []PythonLine
	var text []byte
	var literals []string
	flush := func() {
		if kept := strings.TrimRight(string(text), " \t\n"); kept != "" {
			lines = append(lines, PythonLine{kept, literals})
		}
		text, literals = text[:0], nil
	}
	for i, depth := 0, 0; i < len(code); {
		c, next := code[i], i+1
		switch {
		case c == '#':
			comment, _, _ := strings.Cut(code[i:], "\n")
			i += len(comment)
			continue
		case c == '\n' && depth == 0:
			flush()
			i++
			continue
		case c == '\n':
			for len(text) > 0 && strings.IndexByte(" \t\n", text[len(text)-1]) >= 0 {
				text = text[:len(text)-1]
			}
		case c == '\\':
			next = min(i+2, len(code))
		case c == '"' || c == '\'':
			next = stringEnd(code, i, 0)
			literals = append(literals, strings.Trim(code[i:next], string(c)))
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth = max(0, depth-1)
		}
		text, i = append(text, code[i:next]...), next
	}
	flush()
	return lines
}

// stringEnd returns the offset after the string whose first quote is at start.
func stringEnd(code string, start, nesting int) int {
	quote := code[start : start+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(code[start:], triple) {
		quote = triple
	}
	before := code[max(0, start-3):start]
	prefix := strings.ToLower(before[len(strings.TrimRightFunc(before, inName)):])
	fields := nesting < maxNesting && (strings.Trim(prefix, "r") == "f" || strings.Trim(prefix, "r") == "t")
	for i := start + len(quote); i < len(code); {
		switch rest := code[i:]; {
		case strings.HasPrefix(rest, quote):
			return i + len(quote)
		case rest[0] == '\n' && len(quote) == 1:
			return i
		case rest[0] == '\\' && !strings.HasPrefix(rest, `\{`), strings.HasPrefix(rest, "{{"):
			i += 2
		case rest[0] == '{' && fields:
			i = fieldEnd(code, i+1, nesting+1)
		default:
			i++
		}
	}
	return len(code)
}

// fieldEnd skips the expression in an f-string's field, which may hold strings
// in the same quotes. What follows its colon is text again.
func fieldEnd(code string, i, nesting int) int {
	for depth := 0; i < len(code); i++ {
		switch c := code[i]; {
		case c == '"' || c == '\'':
			i = stringEnd(code, i, nesting) - 1
		case depth == 0 && (c == '}' || c == ':'):
			return i + 1
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		}
	}
	return len(code)
}

func inName(r rune) bool {
	return r == '_' || r >= 0x80 || unicode.IsLetter(r) || unicode.IsDigit(r)
}

// PythonWords returns all that could be a name, inside strings too.
func PythonWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !inName(r) })
}

// IsPythonName reports whether text is one name.
func IsPythonName(text string) bool {
	return text != "" && !unicode.IsDigit(rune(text[0])) && strings.TrimFunc(text, inName) == ""
}
