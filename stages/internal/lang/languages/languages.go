// Package languages lists the languages in which a study can write functions.
package languages

import (
	"github.com/assay/assay/stages/internal/lang"
	"github.com/assay/assay/stages/internal/lang/gocode"
	"github.com/assay/assay/stages/internal/lang/pycode"
	"github.com/assay/assay/stages/result"
)

// Builtin returns the languages whose blocks a study can hold. A name that none declares is looked for in this order.
func Builtin() []lang.Builtin {
	return []lang.Builtin{
		gocode.Language{},
		pycode.Language{},
	}
}

// Named returns the builtin language that a result.Code's Lang names, if there is one.
func Named(name string) (lang.Builtin, bool) {
	for _, l := range Builtin() {
		if l.Name() == name {
			return l, true
		}
	}
	return nil, false
}

// Of returns the language that a result.Code's Lang names. That of a command has no abilities.
func Of(name string) lang.Language {
	if l, ok := Named(name); ok {
		return l
	}
	code := result.Code{Lang: name}
	if packages := code.Packages(); packages != "" {
		return gocode.Benchmarks{Packages: packages}
	}
	return custom{line: code.Line()}
}

// Can returns the abilities of the language that a result.Code's Lang names.
func Can(name string) lang.Abilities { return Of(name).Abilities() }

// Toolchains yields the languages that are a lang.Toolchain, by name.
func Toolchains(yield func(string, lang.Toolchain) bool) {
	for _, l := range Builtin() {
		if tools, ok := l.(lang.Toolchain); ok && !yield(l.Name(), tools) {
			return
		}
	}
}

// Interpreters yields the languages that are a lang.Interpreter.
func Interpreters(yield func(lang.Interpreter) bool) {
	for _, l := range Builtin() {
		if interpreter, ok := l.(lang.Interpreter); ok && !yield(interpreter) {
			return
		}
	}
}
