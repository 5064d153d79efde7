package deps

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/assay/assay/exec/proc"
)

// NeedsShell reports whether a line has neither plain words for Argv nor a Shortcut.
func NeedsShell(line string, env []string) bool {
	return direct(line, environ(env)) == nil && Shortcut(line, env) == nil
}

// Shortcut returns how to start a line without the shell that Argv gives it, or nil. That is
// possible for one program with plain words, variables before it and redirections to files.
func Shortcut(line string, env []string) *proc.Shortcut {
	stmt, call := simple(line)
	if call == nil || len(stmt.Redirs)+len(call.Assigns) == 0 {
		return nil
	}
	outer := environ(env)
	short := &proc.Shortcut{Argv: fields(call.Args, outer)}
	if short.Argv == nil || hasTwin(short.Argv[0]) {
		return nil
	}
	for _, r := range stmt.Redirs {
		redirect, ok := redirection(r, outer)
		if !ok {
			return nil
		}
		short.Redirects = append(short.Redirects, redirect)
	}
	// Each assignment sees those before it, which the words and the redirections do not.
	for _, a := range call.Assigns {
		value, ok := literal(a.Value, environ(slices.Concat(env, short.Env)))
		if !ok || setByShell(a.Name.Value) {
			return nil
		}
		short.Env = append(short.Env, a.Name.Value+"="+value)
	}
	return short
}

// hasTwin reports a command of the shell for which there is also a program, whose output may differ.
func hasTwin(name string) bool { return oneOf(name, "echo printf pwd kill") }

var openFlags = map[syntax.RedirOperator]int{
	syntax.RdrIn:  os.O_RDONLY,
	syntax.RdrOut: os.O_WRONLY | os.O_CREATE | os.O_TRUNC,
	syntax.AppOut: os.O_WRONLY | os.O_CREATE | os.O_APPEND,
}

func redirection(r *syntax.Redirect, env expand.Environ) (redirect proc.Redirect, ok bool) {
	target, ok := literal(r.Word, env)
	if !ok || target == "" {
		return redirect, false
	}
	if r.Op != syntax.RdrIn {
		redirect.FD = 1
	}
	if r.N != nil {
		if redirect.FD, ok = standard(r.N.Value); !ok {
			return redirect, false
		}
	}
	if r.Op == syntax.DplOut {
		redirect.Like, ok = standard(target)
		return redirect, ok
	}
	redirect.Path = target
	redirect.Flag, ok = openFlags[r.Op]
	return redirect, ok
}

// standard reads the number of stdin, stdout or stderr.
func standard(text string) (fd int, ok bool) {
	fd, _ = strconv.Atoi(text)
	return fd, oneOf(text, "0 1 2")
}

// literal returns a word that is not split, as in an assignment or a redirection. A nil word is empty.
func literal(word *syntax.Word, env expand.Environ) (string, bool) {
	if word == nil {
		return "", true
	}
	special := func(part syntax.WordPart) bool {
		lit, ok := part.(*syntax.Lit)
		return ok && strings.ContainsAny(lit.Value, `~\`)
	}
	if slices.ContainsFunc(word.Parts, special) || !plain(word.Parts, env, true) {
		return "", false
	}
	text, err := expand.Literal(&expand.Config{Env: env}, word)
	return text, err == nil
}
