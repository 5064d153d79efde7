package doc

import (
	"slices"
	"strings"
)

// IsCell reports whether the stage's body is a program, and its keys stand on the fence line.
func (s *Stage) IsCell() bool { return s.Lang != "toml" }

// isCell reports whether an info string opens a cell. A slip of "toml", or a
// kind that surely has settings for its body, is left to nearMiss.
func isCell(words []word) bool {
	i := slices.IndexFunc(words, namesKind)
	lang := language(words[0].key)
	return i > 0 && isName(strings.Trim(lang, "+#")) && slips(lang, "toml", 1) > 1 && !isUsualKind(strings.ToLower(words[i].value))
}

func namesKind(w word) bool { return w.key == "stage" && isName(w.value) }

// backtickInFence reports a cell's fence line that a backtick in a caption has made prose.
func (p *reader) backtickInFence(start, end int) {
	text, opens := strings.CutPrefix(strings.TrimSpace(string(p.source[start:end])), "```")
	if text = strings.TrimLeft(text, "`"); !opens || !strings.Contains(text, "`") || strings.Contains(text, "```") {
		return
	}
	if in := parseInfo(text); len(in.keys) > 0 {
		p.fail(p.lineAt(start), "Markdown allows no backtick on the line of a ``` fence; remove it, or fence the cell with ~~~")
		p.missed[in.id] = true
	}
}

// cellKeys sets the keys of a cell aside, and returns the words that name it.
func (in *info) cellKeys(words []word) (names []word) {
	for _, w := range words {
		if w.key == "stage" || w.key == "id" {
			names = append(names, w)
		} else {
			in.keys = append(in.keys, w)
		}
	}
	return names
}

// cellSettings makes a table of the keys on a fence line. A value in quotes is
// text, a key alone is true, and any other value is read as one of --set is.
func (p *reader) cellSettings(f *fence, line int) *node {
	if !f.closed {
		return nil
	}
	root := &node{line: line}
	for _, w := range f.info.keys {
		value := &node{kind: kindBool, text: "true", line: line}
		switch {
		case root.get(w.key) != nil:
			p.fail(line, "%.60s= is given twice; keep one", w.key)
		case w.quoted:
			value = &node{kind: kindString, text: w.value, raw: w.value, line: line}
		case w.assigns && w.value == "":
			p.fail(line, "%.60s has no value; write %.60[1]s=VALUE", w.key)
			continue
		case w.assigns:
			value = typedValue(w.value, line, "")
		}
		root.put(w.key, value)
	}
	return root
}
