package mask

import (
	"slices"
	"strings"
	"unicode"
)

// A Secret is a value in a text that its surroundings mark as one.
type Secret struct {
	Name       string // of its variable, flag or setting, or "a URL's password"
	Start, End int    // of the value, in bytes
}

// Find returns the secrets of a text, in order. None is a reference such as $TOKEN.
func Find(text string) (found []Secret) {
	for at := 0; at < len(text); {
		end := at + prefixLength(text[at:], inName)
		if end == at {
			at++
			continue
		}
		s, ok := password(text, end)
		if !ok {
			s, ok = dsnPassword(text, end)
		}
		if !ok {
			s, ok = curlPassword(text, at, end)
		}
		if !ok {
			s, ok = setting(text, at, end)
		}
		if ok {
			found, end = append(found, s), s.End
		}
		at = end
	}
	return found
}

func prefixLength(text string, in func(byte) bool) (n int) {
	for n < len(text) && in(text[n]) {
		n++
	}
	return n
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func inName(c byte) bool   { return isLetter(c) || isDigit(c) || c == '_' || c == '-' || c == '.' }

func until(text, ends string) string {
	if at := strings.IndexAny(text, ends); at >= 0 {
		return text[:at]
	}
	return text
}

const wordEnds = " \t\r\n\"'`\\"

// password finds that of a URL whose scheme ends at an offset, or a token that stands in place of its user.
func password(text string, scheme int) (Secret, bool) {
	rest, ok := strings.CutPrefix(text[scheme:], "://")
	if !ok {
		return Secret{}, false
	}
	authority := until(rest, wordEnds+"/")
	colon, at := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
	// What follows a colon and is no port begins a password, though that may hold a slash.
	if at < 0 && colon >= 0 && authority[0] != '[' && strings.Trim(until(authority[colon+1:], "?#,;)"), "0123456789") != "" {
		authority = until(rest, wordEnds)
		if at = strings.LastIndexByte(authority, '@'); at > 0 && authority[at-1] == '/' {
			at = -1 // a path, as in host:PORT/@scope
		}
	}
	if at < 0 {
		return Secret{}, false
	}
	start := len(text) - len(rest)
	if 0 <= colon && colon < at && isLiteral(authority[colon+1:at]) {
		return Secret{"a URL's password", start + colon + 1, start + at}, true
	}
	const shortestToken = 20 // "deploy_user1" is a user
	user := until(authority[:at], ":")
	return Secret{"a URL's token", start, start + len(user)}, len(user) >= shortestToken && isLiteral(user) && isGenerated(user)
}

// dsnPassword finds that of an address such as app:VALUE@tcp(db)/shop, whose user ends at an offset.
func dsnPassword(text string, user int) (Secret, bool) {
	rest, ok := strings.CutPrefix(text[user:], ":")
	if !ok {
		return Secret{}, false
	}
	const longest = 256 // so that a long word is searched in linear time
	word := until(rest[:min(len(rest), longest)], wordEnds)
	at := max(strings.Index(word, "@tcp("), strings.Index(word, "@unix("))
	if at < 0 || !isLiteral(word[:at]) || strings.HasPrefix(word, "//") {
		return Secret{}, false
	}
	return Secret{"a URL's password", user + 1, user + 1 + at}, true
}

// curlPassword finds that of curl's -u USER:VALUE, or the key in -u VALUE:, whose flag begins the word text[from:to].
func curlPassword(text string, from, to int) (Secret, bool) {
	var pair string
	switch flag := text[from:to]; {
	case flag == "-u", flag == "--user":
		pair = strings.TrimLeft(text[to:], " =\\\"'")
	case strings.HasPrefix(flag, "-u"):
		pair = text[from+len("-u"):]
	default:
		return Secret{}, false
	}
	const reach = 1024 // so that a long text is searched in linear time
	user, value, parted := strings.Cut(until(pair[:min(len(pair), reach)], wordEnds), ":")
	command := strings.ReplaceAll(text[max(0, from-reach):from], "\\\n", " ")
	if !parted || !strings.Contains(command[strings.LastIndexAny(command, "\n|;")+1:], "curl ") ||
		strings.LastIndex(command, "&&") > strings.LastIndex(command, "curl ") {
		return Secret{}, false
	}
	start := len(text) - len(pair)
	if value == "" {
		return Secret{"curl's key", start, start + len(user)}, isLiteral(user) && isGenerated(user)
	}
	start += len(user) + 1
	return Secret{"curl's password", start, start + len(value)}, isLiteral(value)
}

// inConnectionString reports whether the setting at an offset follows another of a database's
// connection string, as in "host=db password=VALUE" or "Server=db;Password=VALUE".
func inConnectionString(text string, at int) bool {
	if at == 0 || text[at-1] != ' ' && text[at-1] != ';' {
		return false
	}
	const reach = 256
	before := strings.TrimRight(text[max(0, at-reach):at], " ;")
	if strings.HasSuffix(before, ",") {
		return false // arguments in code
	}
	previous := strings.ToLower(before[strings.LastIndexAny(before, wordEnds+";")+1:])
	return slices.ContainsFunc([]string{"host=", "port=", "user=", "dbname=", "sslmode=", "server=", "database=", "uid=", "id=", "username="}, func(name string) bool {
		return strings.HasPrefix(previous, name) || strings.Contains(previous, "="+name)
	})
}

// setting finds the value that follows the name text[from:to], if that marks it as a secret.
func setting(text string, from, to int) (Secret, bool) {
	name, rest := text[from:to], text[to:]
	if rest == "" || !strings.ContainsRune("=: \"'\\", rune(rest[0])) {
		return Secret{}, false
	}
	inQuery := from > 0 && (text[from-1] == '?' || text[from-1] == '&')
	level := levelOf(name)
	if lower := strings.ToLower(name); inQuery && (lower == "sig" || strings.HasSuffix(lower, "signature")) {
		level = ambiguous // of a signed URL, or the name of an algorithm
	}
	if level == public {
		return Secret{}, false
	}
	isFlag := name[0] == '-'
	// In NAME=, --name=, -X pkg.name=, a query and a connection string the value is a literal. Elsewhere it may be code or prose.
	linked := strings.Contains(name, ".") && strings.HasSuffix(strings.TrimRight(text[:strings.LastIndexAny(text[:from], " =")+1], " ="), "-X")
	literal := rest[0] == '=' && (isFlag || linked || inQuery || inConnectionString(text, from) || name == strings.ToUpper(name))
	if from > 0 && text[from-1] == '/' && !linked {
		return Secret{}, false // part of a path, or of a benchmark's name
	}
	switch after := strings.TrimLeft(rest, "\\\"' "); {
	case strings.HasPrefix(after, "=") || strings.HasPrefix(after, ":"):
		rest = after[1:]
		if !literal {
			rest = strings.TrimLeft(rest, " ")
		}
	case isFlag && rest[0] == ' ':
		rest = rest[1:]
		literal = takesNextWord(name, until(rest, wordEnds+".,:"))
	default:
		return Secret{}, false
	}
	value, start, quoted := valueAt(rest)
	start += len(text) - len(rest)
	for _, scheme := range []string{"Bearer ", "Basic ", "Token ", "token "} {
		if strings.HasPrefix(text[start:], scheme) {
			start += len(scheme)
			value, literal = until(text[start:], wordEnds), true
		}
	}
	if !isLiteral(value) || value[0] == '-' || value[0] == '=' {
		return Secret{}, false
	}
	sure := literal && level.trusts(value) || quoted && level == passphrase && level.trusts(value)
	return Secret{name, start, start + len(value)}, sure || isGenerated(value)
}

// takesNextWord reports whether the word after a flag is its value. A sentence about the flag, as in
// "--password is required", gives it none, and nor does a switch such as --no-password.
func takesNextWord(flag, word string) bool {
	const prose = "flag option argument is was and or to for in if when not can cannot must needs requires"
	isSwitch := strings.HasPrefix(strings.TrimLeft(flag, "-"), "no-")
	return !isSwitch && !slices.Contains(strings.Fields(prose), word)
}

// valueAt returns the word or the quoted string with which a text begins, and its offset.
func valueAt(text string) (value string, start int, quoted bool) {
	for _, quote := range []string{`\"`, `"`, `'`} {
		rest, opens := strings.CutPrefix(text, quote)
		if value, _, closes := strings.Cut(until(rest, "\n"), quote); opens && closes && !strings.HasPrefix(value, " ") && !strings.HasPrefix(value, ",") {
			return value, len(quote), true
		}
	}
	value = until(text, wordEnds+"&;|,)]}<>")
	if strings.ContainsAny(value, "([") {
		return "", 0, false // code
	}
	return value, 0, false
}

// isLiteral reports whether a value is no reference to one, and no placeholder.
func isLiteral(value string) bool {
	return value != "" && value != Mark && !strings.ContainsRune("${<%*", rune(value[0])) && !strings.HasPrefix(value, "...") && !strings.HasPrefix(value, "…")
}

// isGenerated reports whether a value looks like no word, number, path or expression.
func isGenerated(value string) bool {
	const shortest = 10 // "aes128gcm" and "user_id2" are names
	path := strings.HasPrefix(value, "/") || strings.HasPrefix(value, "./") || strings.HasPrefix(value, "~/")
	return len(value) >= shortest && !path && !strings.Contains(value, " ") &&
		strings.ContainsFunc(value, unicode.IsLetter) && strings.ContainsFunc(value, unicode.IsDigit)
}
