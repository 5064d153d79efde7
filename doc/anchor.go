package doc

import (
	"regexp"
	"strings"
	"sync"
)

var headingAnchor = sync.OnceValue(func() *regexp.Regexp {
	const other = `(?:\.[\w-]+|-|[\w-]+=(?:"[^"{}]*"|[\w-]+))` // a class or a setting, as Pandoc has them
	return regexp.MustCompile(`(?:^|[^\\$\s])(\s*\{\s*(?:` + other + `\s+)*#([\pL\pN][\pL\pN_:.-]*)(?:\s+` + other + `)*\s*\}\s*)$`)
})

// CutAnchor splits the text of a heading that ends in {#id}. The id is "" for any other.
func CutAnchor(heading string) (text, id string) {
	if !strings.Contains(heading, "#") {
		return heading, ""
	}
	match := headingAnchor().FindStringSubmatchIndex(heading)
	if match == nil {
		return heading, ""
	}
	return heading[:match[2]], heading[match[4]:match[5]]
}
