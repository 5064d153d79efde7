package mask

import (
	"slices"
	"strconv"
	"strings"
)

// A level is how surely a name marks its value as a secret.
type level int

const (
	public     level = iota
	ambiguous        // "key": only if the value looks generated
	credential       // unless the value is a number or a switch
	passphrase       // whatever the value
)

// answers are the values of a switch, or the results of a test, as in qa_pass.
var answers = strings.Fields("true false yes no y n t f on off none 0 1 ok pass passed fail failed skip skipped error pending")

// trusts reports whether the name alone makes a secret of a literal value.
func (l level) trusts(value string) bool {
	if slices.Contains(answers, strings.ToLower(value)) {
		return false
	}
	return l == passphrase || l == credential && strings.Trim(value, "0123456789.") != ""
}

// InColumn returns the test of whether a cell is a secret, or nil if the name of its column marks none.
func InColumn(name string) func(cell string) bool {
	name = strings.ToUpper(strings.ReplaceAll(name, " ", "_"))
	if strings.HasPrefix(name, "HAS_") || strings.HasPrefix(name, "IS_") {
		return nil
	}
	generated := func(cell string) bool { return isGenerated(cell) && !isNumber(cell) }
	switch level := levelOf(name); {
	case level == passphrase:
		// A short number counts something, as in forgot_password.
		return func(cell string) bool {
			return isLiteral(cell) && passphrase.trusts(cell) && (!isNumber(cell) || len(cell) >= shortest)
		}
	case level == credential, name == "PWD", name == "PASS": // these may as well hold a word, a folder or a result
		return generated
	}
	return nil
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

// qualifiers may follow the name of a secret, and say only which one it is.
var qualifiers = strings.Fields("prod production staging stage dev test ci local ro rw readonly old new primary replica admin")

// levelOf goes by the end of a name, so MAX_TOKENS is public. In a variable's name, a secret's may stand further in.
func levelOf(name string) level {
	own := levelOfEnd(name)
	cut := strings.LastIndexByte(name, '_')
	if own != public || cut <= 0 || name != strings.ToUpper(name) {
		return own
	}
	inner := levelOf(name[:cut])
	if slices.Contains(qualifiers, strings.ToLower(name[cut+1:])) {
		return inner
	}
	if inner >= credential && !slices.Contains(describers, strings.ToLower(name[cut+1:])) {
		return ambiguous
	}
	return public
}

// describers follow the name of a secret in that of something else, as in TOKEN_FILE.
var describers = strings.Fields("file path dir url uri endpoint name id arn type hash hasher algorithm encoding model len length size version format scheme policy")

// steps are the words before _pass that make it a step of some work, or a test's result.
var steps = strings.Fields("qa tests first second third last next single multi one two forward backward compiler render opt by")

func levelOfEnd(name string) level {
	lower := strings.ToLower(strings.TrimRight(name, "0123456789_"))
	ends := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(lower, word) })
	}
	switch {
	case ends("password", "passwd", "passphrase", "_pwd"):
		return passphrase
	case ends("_pass"):
		before := strings.TrimSuffix(lower, "_pass")
		if slices.Contains(steps, before[strings.LastIndexAny(before, "_-.")+1:]) {
			return ambiguous
		}
		return passphrase
	case ends("token", "secret", "authorization", "credential", "secret_key_base", "webhook_url"):
		return credential
	case ends("key"):
		lower = strings.TrimRight(strings.TrimSuffix(lower, "key"), "_-.")
		if ends("api", "access", "secret", "private", "auth", "license", "signing", "encryption", "master") {
			return credential
		}
		if ends("sort", "cache", "partition", "primary", "foreign", "shard", "routing", "group", "index", "lookup") {
			return public
		}
		return ambiguous
	case ends("auth", "credentials", "_pat", "-pass", "cookie"):
		return ambiguous
	}
	return public
}
