// Package highlight colours source code. It knows only comments, strings,
// numbers and keywords, which one pass finds without the cost that a grammar
// library adds to every start of the program.
package highlight

import (
	"html"
	"strings"
)

type language struct {
	names    string
	comment  string   // begins a comment to the end of the line
	blocks   bool     // has /* */ comments
	quotes   []string // longest first; those other than " and ' may span lines
	keywords string
}

const cKeywords = "break case const continue default do else enum false for if return static struct switch true while "

const sqlKeywords = "and as between by case cross desc distinct else end from group having in is join left limit not null on or order over " +
	"partition select then union using when where with "

var languages = []language{
	{"go golang", "//", true, []string{"`", `"`, "'"},
		"break case chan const continue default defer else fallthrough false for func go goto if import interface map nil package range return select struct switch true type var"},
	{"python py python3", "#", false, []string{`"""`, "'''", `"`, "'"},
		"False None True and as assert async await break class continue def del elif else except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield"},
	{"toml yaml yml ini", "#", false, []string{`"""`, "'''", `"`, "'"}, "true false"},
	{"sql", "--", true, []string{"'"}, sqlKeywords + strings.ToUpper(sqlKeywords)},
	{"json", "", false, []string{`"`}, "true false null"},
	{"sh bash shell zsh", "#", false, []string{`"`, "'"}, "case do done elif else esac export fi for function if in local return then until while"},
	{"c cpp c++ cc h java cs csharp zig", "//", true, []string{`"`, "'"},
		cKeywords + "auto catch class extern final import include namespace new null private public sizeof template this throw try typedef union using void"},
	{"js javascript ts typescript", "//", true, []string{"`", `"`, "'"},
		cKeywords + "async await catch class export from function import in let new null of this throw try var"},
	{"rust rs", "//", true, []string{`"`}, cKeywords + "as fn impl in let loop match mod move mut pub self trait type unsafe use where"},
	{"r ruby rb perl awk julia", "#", false, []string{`"`, "'"}, "FALSE NULL TRUE def do else end false for function if in return true while"},
}

// HTML returns code as escaped HTML, with spans of the classes "c" (comment),
// "s" (string), "n" (number) and "k" (keyword) if it knows the language.
func HTML(lang, code string) string {
	for _, l := range languages {
		if hasWord(l.names, strings.ToLower(lang)) {
			return l.html(code)
		}
	}
	return html.EscapeString(code)
}

func (l language) html(code string) string {
	var b strings.Builder
	written := 0
	for at := 0; at < len(code); {
		n, class := l.token(code[at:], at == 0 || code[at-1] <= ' ')
		if class != "" {
			b.WriteString(html.EscapeString(code[written:at]))
			b.WriteString(`<span class="` + class + `">` + html.EscapeString(code[at:at+n]) + "</span>")
			written = at + n
		}
		at += n
	}
	b.WriteString(html.EscapeString(code[written:]))
	return b.String()
}

// token returns the length and class of the token that s begins with.
func (l language) token(s string, afterSpace bool) (n int, class string) {
	switch {
	case l.comment != "" && strings.HasPrefix(s, l.comment) && (afterSpace || l.comment != "#"):
		line, _, _ := strings.Cut(s, "\n")
		return len(line), "c"
	case l.blocks && strings.HasPrefix(s, "/*"):
		if end := strings.Index(s[2:], "*/"); end >= 0 {
			return end + 4, "c"
		}
		return len(s), "c"
	case isWord(s[0]):
		number := s[0] >= '0' && s[0] <= '9'
		for n < len(s) && (isWord(s[n]) || number && s[n] == '.') {
			n++
		}
		if number {
			return n, "n"
		}
		if hasWord(l.keywords, s[:n]) {
			return n, "k"
		}
		return n, ""
	}
	for _, quote := range l.quotes {
		if strings.HasPrefix(s, quote) {
			return stringLength(s, quote), "s"
		}
	}
	return 1, ""
}

func stringLength(s, quote string) int {
	for i := len(quote); i < len(s); i++ {
		switch {
		case strings.HasPrefix(s[i:], quote):
			return i + len(quote)
		case s[i] == '\\' && quote != "`":
			i++
		case s[i] == '\n' && (quote == `"` || quote == "'"):
			return i
		}
	}
	return len(s)
}

func isWord(c byte) bool {
	return c == '_' || c >= 0x80 || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

func hasWord(words, word string) bool {
	return word != "" && strings.Contains(" "+words+" ", " "+word+" ")
}
