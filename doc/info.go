package doc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A role is what a fence's info string makes of its block.
type role int

const (
	roleProse role = iota
	roleConfig
	roleStage
	roleSource
)

// An info is a parsed info string.
type info struct {
	role           role
	lang, kind, id string
	file           string
	keys           []word   // of a cell
	missed         bool     // the string only resembles one of its role
	flaws          []string // faults, which leave the block usable unless missed
}

// A word is "key" or "key=value" in an info string.
type word struct {
	key, value string // key is in lower case
	assigns    bool
	quoted     bool
}

func parseInfo(text string) info {
	words, closed := splitInfo(text)
	in := liveInfo(words)
	if in.role == roleProse {
		if in = nearMiss(words); in.missed {
			in.flaws = []string{fmt.Sprintf("%.80q is not a block that Assay runs; write %s", text, in.spelling())}
		}
	} else if !closed {
		in.flaws = append(in.flaws, "a quote on the fence line is not closed; close it")
	}
	return in
}

// splitInfo also reports whether every quote is closed.
func splitInfo(text string) (words []word, closed bool) {
	cut := func(stop func(rune) bool) string {
		n := strings.IndexFunc(text, stop)
		if n < 0 {
			n = len(text)
		}
		head := text[:n]
		text = strings.TrimSpace(text[n:])
		return head
	}
	closed = true
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		w := word{key: strings.ToLower(cut(func(r rune) bool { return r == '=' || unicode.IsSpace(r) }))}
		if text, w.assigns = strings.CutPrefix(text, "="); w.assigns {
			if text = strings.TrimSpace(text); text != "" && (text[0] == '"' || text[0] == '\'') {
				w.value, text, closed = strings.Cut(text[1:], text[:1])
				w.quoted = true
			} else {
				w.value = cut(unicode.IsSpace)
				for strings.HasSuffix(w.value, ",") && continuesList(text) {
					w.value += cut(unicode.IsSpace)
				}
			}
		}
		words = append(words, w)
	}
	return words, closed
}

// continuesList reports whether what follows "from=a, " is an item, and no further key.
func continuesList(text string) bool {
	end := strings.IndexAny(text, "= \t")
	return text != "" && (end < 0 || text[end] != '=')
}

func liveInfo(words []word) info {
	if len(words) < 2 || words[0].assigns {
		return info{}
	}
	in := info{lang: language(words[0].key)}
	switch {
	case words[1] == word{key: "source"} && isName(strings.Trim(in.lang, "+#")):
		in.role = roleSource
		in.file = in.attributes(words[2:], "file")["file"]
	case isCell(words):
		in.stage(in.cellKeys(words[1:]))
	case in.lang != "toml":
	case words[1] == word{key: "config"}:
		in.role = roleConfig
		in.attributes(words[2:])
	case slices.ContainsFunc(words, namesKind):
		in.stage(words[1:])
	}
	return in
}

func (in *info) stage(words []word) {
	values := in.attributes(words, "stage", "id")
	in.role, in.kind = roleStage, strings.ToLower(values["stage"])
	in.id = cmp.Or(values["id"], in.kind)
}

func language(name string) string {
	switch name {
	case "golang":
		return "go"
	case "py", "python3":
		return "python"
	}
	return name
}

// attributes returns the values of the known keys, and notes any other word.
func (in *info) attributes(words []word, known ...string) map[string]string {
	values := map[string]string{}
	for _, w := range words {
		var flaw string
		switch {
		case len(known) == 0:
			flaw = fmt.Sprintf("unexpected %.60q on the fence line; write toml config alone", w.key)
		case (w.key == "from" || w.key == "caption") && slices.Contains(known, "stage"):
			flaw = fmt.Sprintf("only a cell has %s= on its fence line; write %[1]s = %.60q inside the block", w.key, w.value)
		case !slices.Contains(known, w.key):
			flaw = fmt.Sprintf("unexpected %.60q on the fence line; it takes %s=", w.key, strings.Join(known, "= and "))
		case w.value == "":
			flaw = fmt.Sprintf("%s has no value; write %s=NAME", w.key, w.key)
		case values[w.key] != "":
			flaw = w.key + "= is given twice; keep one"
		default:
			values[w.key] = w.value
		}
		if flaw != "" && in.flaws == nil {
			in.flaws = []string{flaw}
		}
	}
	return values
}

// nearMiss recognises an info string that was surely meant to be live. To
// take it for prose would silently drop a stage from the study.
func nearMiss(words []word) info {
	terms := infoTerms(words)
	isTOML := slices.ContainsFunc(terms, func(w word) bool { return slips(w.key, "toml", 1) <= 1 })
	for i, w := range terms {
		switch {
		case w.key == "stage" && (w.assigns || i == 0), isTOML && slips(w.key, "stage", 1) <= 1:
			if w.value == "" && i+1 < len(terms) {
				w.value = terms[i+1].key
			}
			return missedStage(w.value)
		case isTOML && i == 1 && isUsualKind(w.key) && !w.assigns:
			return missedStage(w.key)
		case isTOML && i == 1 && isUsualKind(w.value) && w.key != "title":
			return missedStage(w.value)
		case isTOML && (slips(w.key, "config", 2) <= 2 || w.key == "configuration"), len(terms) == 1 && w.key == "config":
			return info{role: roleConfig, missed: true}
		case !w.assigns && (slips(w.key, "source", 1) <= 1 || w.key == "src" && i == 1):
			in := info{role: roleSource, missed: true, lang: "LANG"}
			if i > 0 {
				in.lang = language(terms[0].key)
			}
			return in
		}
	}
	return info{}
}

// infoTerms splits keys at punctuation, leaving out names of files.
func infoTerms(words []word) []word {
	var terms []word
	for _, w := range words {
		if isFileName(w.key) {
			continue
		}
		keys := strings.FieldsFunc(w.key, func(r rune) bool { return !unicode.IsLetter(r) })
		for _, key := range keys {
			terms = append(terms, word{key: key})
		}
		if len(keys) > 0 {
			terms[len(terms)-1].value, terms[len(terms)-1].assigns = w.value, w.assigns
		}
	}
	return terms
}

func isFileName(key string) bool {
	stem, extension, dotted := strings.Cut(strings.Trim(key, "{}."), ".")
	return dotted && stem != "toml" && (stem != "stage" || extension == "toml")
}

// isUsualKind serves only to notice "toml verify"; any kind parses.
func isUsualKind(name string) bool {
	return slices.Contains([]string{"propose", "verify", "benchmark", "load", "compare", "select", "scaling", "memory", "optimize", "rank"}, name)
}

func missedStage(text string) info {
	kind, _, _ := cutName(strings.ToLower(text))
	return info{role: roleStage, missed: true, kind: kind, id: kind}
}

// spelling is the info string that a near miss was meant to be.
func (in *info) spelling() string {
	switch {
	case in.role == roleConfig:
		return "toml config"
	case in.role == roleSource && (in.lang == "go" || in.lang == "python"):
		return in.lang + " source"
	case in.role == roleSource:
		return in.lang + " source file=NAME"
	case in.kind == "query":
		return "sql stage=query"
	case in.kind == "run":
		return "LANG stage=run for a program, or toml stage=run for a command"
	case in.kind == "":
		return "toml stage=KIND"
	}
	return "toml stage=" + in.kind
}
