package prose

import (
	"path"
	"strings"
)

// HomeAttribute marks each link that was rebased, with the way to the study's folder.
const HomeAttribute = "data-home"

// Rebase makes relative links begin with home, the address of the study's
// folder from the report's. Call it before any text is written.
func (f *Folio) Rebase(home string) { f.home = home }

// rebased returns a destination, as it is written in Markdown, for the report's
// folder. It returns "" for one that stays.
func (f *Folio) rebased(destination []byte) string {
	file, rest := string(destination), ""
	if i := strings.IndexAny(file, "?#"); i >= 0 {
		file, rest = file[:i], file[i:]
	}
	if f.home == "" || f.home == "." || file == "" || file[0] == '/' || hasScheme(unescape(destination)) {
		return ""
	}
	to := path.Join(f.home, file)
	if strings.HasSuffix(file, "/") {
		to += "/"
	}
	if hasScheme(unescape([]byte(to))) {
		to = "./" + to
	}
	return to + rest
}

func hasScheme(address string) bool {
	i := strings.IndexAny(address, ":/?#")
	return i >= 0 && address[i] == ':'
}

// redirect replaces a destination where it is written: after the link's text, or
// in a definition. The parser gives no position for it, but a slice of the source.
func (t *Text) redirect(destination []byte, to string) []Edit {
	start := cap(t.source) - cap(destination)
	if to == "" || len(destination) == 0 || start < 0 || start >= len(t.source) || &t.source[start] != &destination[0] {
		return nil
	}
	return []Edit{{start, start + len(destination), to}}
}
