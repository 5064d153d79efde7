package deps

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// maxLine is the longest command line in bytes. Linux passes no longer
// argument to a shell.
const maxLine = 128<<10 - 1

// Check reports what keeps sh from running a line.
func Check(line string) error {
	file, err := parseLine(line)
	if err != nil {
		return err
	}
	if len(file.Stmts) == 0 {
		return errors.New("the command is empty; write a line such as \"./prog --fast\"")
	}
	return nil
}

func parseLine(line string) (*syntax.File, error) {
	if len(line) > maxLine {
		return nil, errors.New("the command is longer than 128KB; put it in a script")
	}
	if strings.ContainsRune(line, 0) {
		return nil, errors.New("the command holds a NUL character; remove it")
	}
	file, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(line), "")
	if err == nil {
		return file, nil
	}
	if _, bashErr := parseScript(line); bashErr == nil {
		return nil, fmt.Errorf("sh cannot read the command (%w); for bash, write bash -c '...'", err)
	}
	return nil, fmt.Errorf("sh cannot read the command (%w); check its quotes and brackets", err)
}

func parseScript(text string) (*syntax.File, error) {
	return syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(text), "")
}

// Argv returns what to start for a line: its words, with variables taken from
// env (KEY=VALUE) or else the environment, or sh where the line needs a shell.
func Argv(line string, env []string) []string {
	if words := direct(line, environ(env)); len(words) > 0 {
		return words
	}
	return InShell(line)
}

// InShell returns what to start to have a shell run a line.
func InShell(line string) []string { return []string{"sh", "-c", line} }

func environ(env []string) expand.Environ { return expand.ListEnviron(append(os.Environ(), env...)...) }

// direct returns the words of a line that means the same without a shell.
func direct(line string, env expand.Environ) []string {
	stmt, call := simple(line)
	if call == nil || len(stmt.Redirs)+len(call.Assigns) > 0 {
		return nil
	}
	return fields(call.Args, env)
}

// simple returns the one call that a line consists of, or nil.
func simple(line string) (*syntax.Stmt, *syntax.CallExpr) {
	file, err := parseLine(line)
	if err != nil || len(file.Stmts) != 1 || file.Stmts[0].Negated || file.Stmts[0].Background {
		return nil, nil
	}
	call, _ := file.Stmts[0].Cmd.(*syntax.CallExpr)
	return file.Stmts[0], call
}

// fields returns a program and its arguments, or nil if it takes a shell to find or run them.
func fields(args []*syntax.Word, env expand.Environ) []string {
	for _, word := range args {
		if !plain(word.Parts, env, false) {
			return nil
		}
	}
	words, err := expand.Fields(&expand.Config{Env: env}, args...)
	if err != nil || len(words) == 0 || isBuiltin(words[0]) {
		return nil
	}
	return words
}

// plain reports that the parts of a word are text and simple variables.
func plain(parts []syntax.WordPart, env expand.Environ, quoted bool) bool {
	for _, part := range parts {
		var ok bool
		switch p := part.(type) {
		case *syntax.SglQuoted:
			ok = true
		case *syntax.DblQuoted:
			ok = plain(p.Parts, env, true)
		case *syntax.Lit:
			ok = quoted || !strings.ContainsAny(p.Value, "*?[{") && !strings.HasPrefix(p.Value, "~")
		case *syntax.ParamExp:
			name := p.Param.Value
			ok = p.Exp == nil && !p.Length && syntax.ValidName(name) && !setByShell(name) &&
				(quoted || !strings.ContainsAny(env.Get(name).String(), `*?[\`))
		}
		if !ok {
			return false
		}
	}
	return true
}

func setByShell(name string) bool {
	return oneOf(name, "PWD OLDPWD PPID IFS LINENO OPTIND RANDOM _")
}

// isBuiltin reports a command of the shell for which there is no program.
func isBuiltin(name string) bool {
	return oneOf(name, ". : alias bg break cd command continue eval exec exit export fc fg getopts hash jobs local "+
		"read readonly return set shift source times trap type ulimit umask unalias unset wait")
}

// oneOf reports whether word is in a list with spaces between its items.
func oneOf(word, list string) bool { return slices.Contains(strings.Fields(list), word) }
