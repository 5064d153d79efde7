package gotool

import (
	"regexp"
	"strings"
)

// flagWord matches a word of GOFLAGS. The go command knows quotes only around a whole word, and no escapes.
var flagWord = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`)

// Flags returns the words of GOFLAGS.
func (s Settings) Flags() (flags []string) {
	for _, word := range flagWord.FindAllStringSubmatch(s["GOFLAGS"], -1) {
		flags = append(flags, word[1]+word[2]+word[3])
	}
	return flags
}

// Values returns each value that GOFLAGS gives a flag, in order. A flag that stands alone has "true".
func (s Settings) Values(name string) (values []string) {
	for _, flag := range s.Flags() {
		own, value, valued := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		if !valued {
			value = "true"
		}
		if own == name || own == "test."+name {
			values = append(values, value)
		}
	}
	return values
}

// LinkFlags returns arguments for the go command that put some flags of the linker before those of GOFLAGS.
// Of several -ldflags, the last whose pattern matches the package holds alone, so each must have them.
func (s Settings) LinkFlags(own ...string) []string {
	first := strings.Join(own, " ")
	args := []string{"-ldflags=" + first}
	for _, value := range s.Values("ldflags") {
		value, pattern := strings.TrimSpace(value), ""
		if before, after, ok := strings.Cut(value, "="); ok && !strings.HasPrefix(value, "-") {
			pattern, value = before+"=", after
		}
		args = append(args, "-ldflags="+pattern+first+" "+value)
	}
	return args
}

// LinkEnv returns the variables under which the go command runs the linker, which writes GOROOT into the program.
func (s Settings) LinkEnv() []string {
	root := s["GOROOT"]
	if trim := s.Values("trimpath"); trim != nil && trim[len(trim)-1] != "false" {
		root = ""
	}
	return append(s.targetEnv(), "GOROOT="+root)
}
