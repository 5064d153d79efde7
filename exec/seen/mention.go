package seen

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// maxText is how much of a text file is searched for the names of variables.
const maxText = 1 << 20

// mention matches a word in capitals, and any word after "$" or a call such as getenv.
var mention = regexp.MustCompile(`\b([A-Z][A-Z0-9_]+)\b|(?:\$ENV\{["']?|\$[{(]?|(?i:env(?:iron)?)(?:\.get|\.fetch|::var)?[.(\[{]["']?)([A-Za-z_]\w*)`)

// mentions adds the names that may be variables in the text of a file, outside its comments.
func mentions(file string, text []byte, names map[string]bool) {
	if bytes.IndexByte(text, 0) >= 0 {
		return
	}
	const mostNames = 500 // of one file; beyond that it is data, and only names that are set count
	found := map[string]bool{}
	for _, match := range mention.FindAllSubmatch(withoutComments(file, text), -1) {
		found[string(match[1])+string(match[2])] = true
	}
	for name := range found {
		if _, set := os.LookupEnv(name); (set || len(found) <= mostNames) && !passing.MatchString(name) {
			names[name] = true
		}
	}
}

// blockMentions adds the names in the study, without its prose.
func (v *View) blockMentions(names map[string]bool) {
	s := v.study
	if span := s.ConfigSpan; span != nil {
		mentions(".toml", []byte(s.Text[span.Start:span.End]), names)
	}
	for _, source := range s.Sources {
		file := source.File
		if file == "" {
			file = "." + source.Lang
		}
		mentions(file, []byte(source.Code), names)
	}
	for _, stage := range s.Stages {
		mentions(".toml", []byte(s.Text[stage.Start:stage.End]), names)
	}
	mentions("", []byte(strings.Join(s.Overrides, "\n")), names)
}

// Each pattern matches a string, or else a comment as its group. A comment must follow
// white space. In a here-document "#" is text, so all after "<<" is taken for a string.
var (
	hashComment  = regexp.MustCompile(`(?s)\\.|""".*?"""|'''.*?'''|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|<<.*|(?:^|\s)(#+ [^\n]*)`)
	slashComment = regexp.MustCompile(`(?s)"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\\n])*'|` + "`[^`]*`" + `|(?:^|\s)(//[^\n]*|/\*.*?\*/)`)
)

// withoutComments returns code with its comments blanked. It leaves a text of an unknown sort as it is.
func withoutComments(file string, text []byte) []byte {
	var pattern *regexp.Regexp
	switch strings.ToLower(filepath.Ext(file)) {
	case ".py", ".python", ".sh", ".bash", ".rb", ".pl", ".pm", ".r", ".toml", ".mk":
		pattern = hashComment
	case ".go", ".c", ".h", ".cc", ".cpp", ".hpp", ".rs", ".java", ".js", ".mjs", ".cjs", ".ts":
		pattern = slashComment
	case "":
		if bytes.HasPrefix(text, []byte("#!")) || filepath.Base(file) == "Makefile" {
			pattern = hashComment
		}
	}
	if pattern == nil || bytes.Contains(text, []byte(`import "C"`)) { // cgo's comments are code
		return text
	}
	text = bytes.Clone(text)
	for _, match := range pattern.FindAllSubmatchIndex(text, -1) {
		for i := match[2]; i < match[3]; i++ {
			text[i] = ' '
		}
	}
	return text
}

// A search is the question whether one file names one variable.
type search struct {
	file State
	name string
}

// namedByLibraries returns those of the names that are in a compiled file of the
// list, or in a text that is not the project's own.
func (v *View) namedByLibraries(l *List, names []string) (found []string) {
	for file, state := range l.Files {
		if len(names) == 0 {
			break
		}
		path := v.Path(file)
		if state.digest() == "" || v.own(path) && !state.has(compiled) {
			continue
		}
		var data []byte
		names = slices.DeleteFunc(names, func(name string) bool {
			answer, known := v.searched.Load(search{state, name})
			if !known {
				if data == nil {
					data = searchable(path, state)
				}
				answer = hasName(path, data, name)
				v.searched.Store(search{state, name}, answer)
			}
			if answer.(bool) {
				found = append(found, name)
			}
			return answer.(bool)
		})
	}
	return found
}

func searchable(path string, state State) []byte {
	if state.has(compiled) {
		return head(path, math.MaxInt64)
	}
	return head(path, maxText)
}

func hasName(file string, data []byte, name string) bool {
	if !bytes.Contains(data, []byte(name)) {
		return false
	}
	if bytes.IndexByte(data, 0) < 0 {
		names := map[string]bool{}
		mentions(file, data, names)
		return names[name]
	}
	// Go and Rust store strings with nothing between them, so a name that is
	// unlike a word counts wherever it stands. A plain word must end as one of C's does.
	const distinct = 6
	if strings.Contains(name, "_") || len(name) >= distinct && name == strings.ToUpper(name) {
		return true
	}
	return bytes.Contains(data, []byte("\x00"+name+"\x00"))
}
