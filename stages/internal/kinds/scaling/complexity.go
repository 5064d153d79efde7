package scaling

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// maxComplexity bounds the text of a complexity, and with it the nesting.
const maxComplexity = 400

var (
	boundStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|\PL)(?:o|ο|θ|theta) ?\(`) })
	tokenText  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`log(?:_?\d+|_\pL|[₀-₉]+)?|lg|ln|sqrt|min|max|\d+(?:\.\d+)?|[⁰¹²³⁴-⁹]+|\pL+(?:_\w+)?|\S`)
	})
	spellings = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer("**", "^", "·", "*", "⋅", "*", "×", "*", `\cdot`, "*", `\times`, "*", "−", "-", "ⁿ", "^n",
			"√", " sqrt ", "sqrt", " sqrt ", "log", " log", "{", "(", "}", ")", "[", "(", "]", ")", `\`, " ", "$", "", "`", "", "|", " ")
	})
	superscripts = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer("⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9")
	})
)

// parseComplexity reads a declared complexity such as "O(n^2 * d)". Letters
// other than n are constants. Of several bounds, as in "O(n) on average, O(n²)
// at worst", it takes the steepest.
func parseComplexity(text string) (steepest complexity, ok bool) {
	if len(text) > maxComplexity {
		return complexity{}, false
	}
	text = spellings().Replace(strings.ToLower(text))
	starts := boundStart().FindAllStringIndex(text, -1)
	if starts == nil {
		// With no O( ) around it, other letters are more likely prose, such as "n/a".
		p := newParser(text + ")")
		o, ok := p.bound()
		return o, ok && !p.letters && len(p.tokens) == 0
	}
	for _, start := range starts {
		o, ok := newParser(text[start[1]:]).bound()
		if !ok {
			return complexity{}, false
		}
		if o.compare(steepest) > 0 {
			steepest = o
		}
	}
	return steepest, true
}

type parser struct {
	tokens  []string
	letters bool // it met a name other than n
	words   bool // it met a name of four letters or more
	failed  bool
}

func newParser(text string) *parser {
	p := &parser{}
	for _, token := range tokenText().FindAllString(text, -1) {
		switch digits := superscripts().Replace(token); {
		case digits != token:
			p.tokens = append(p.tokens, "^", digits)
		case strings.HasPrefix(token, "log"), token == "lg", token == "ln":
			p.tokens = append(p.tokens, "log")
		case token == "min", token == "max", !isName(token), strings.Contains(token, "_"), utf8.RuneCountInString(token) > 3:
			p.tokens = append(p.tokens, token)
		default: // a product such as "nk"
			p.tokens = append(p.tokens, strings.Split(token, "")...)
		}
	}
	return p
}

func isName(token string) bool {
	r, _ := utf8.DecodeRuneInString(token)
	return unicode.IsLetter(r)
}

func (p *parser) take(token string) bool {
	if len(p.tokens) == 0 || p.tokens[0] != token {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

// bound reads up to and including a closing parenthesis. A constant made of
// words, as in "O(input)", is more likely a size by another name, and unreadable.
func (p *parser) bound() (complexity, bool) {
	t := p.sum()
	closed := p.take(")")
	return t.complexity, closed && !p.failed && t.compare(complexity{}) >= 0 && (!p.words || !t.constant())
}

func (p *parser) sum() term {
	t := p.product()
	for {
		switch {
		case p.take("+"):
			t = t.plus(p.product())
		case p.take("-"):
			t = t.plus(p.product().times(term{coefficient: -1}))
		default:
			return t
		}
	}
}

func (p *parser) product() term {
	t := p.power()
	for len(p.tokens) > 0 && !slices.Contains([]string{"+", "-", ")", ","}, p.tokens[0]) {
		if p.take("/") {
			t = t.times(p.power().toThe(-1))
		} else {
			p.take("*")
			t = t.times(p.power())
		}
	}
	return t
}

func (p *parser) power() term {
	t := p.atom()
	if p.take("!") && !t.constant() {
		p.failed = p.failed || t.complexity != complexity{polynomial: 1}
		t = term{1, complexity{factorial: 1}}
	}
	if p.take("^") {
		t = t.raised(p.power())
	}
	if slices.ContainsFunc(t.complexity[:], func(x float64) bool { return !(math.Abs(x) <= 100) }) {
		p.failed = true
	}
	return t
}

func (p *parser) atom() term {
	if len(p.tokens) == 0 {
		p.failed = true
		return term{}
	}
	token := p.tokens[0]
	p.tokens = p.tokens[1:]
	switch {
	case token == "n":
		return term{1, complexity{polynomial: 1}}
	case token == "(", (token == "max" || token == "min") && p.take("("):
		// A constant may well exceed n, so even of a minimum only the steepest item is a sure bound.
		return p.list()
	case token == "sqrt":
		return p.atom().toThe(0.5)
	case token == "log":
		return p.logarithm()
	case isName(token):
		p.letters, p.words = true, p.words || utf8.RuneCountInString(token) > 3
		return term{coefficient: math.NaN()}
	}
	number, err := strconv.ParseFloat(token, 64)
	p.failed = p.failed || err != nil
	return term{coefficient: number}
}

// list reads the rest of a parenthesis and returns its steepest item.
func (p *parser) list() term {
	t := p.sum()
	for p.take(",") {
		t = t.plus(p.sum())
	}
	if !p.take(")") {
		p.failed = true
	}
	return t
}

// logarithm reads what follows "log": " n", "(n)" or "^2 n".
func (p *parser) logarithm() term {
	if p.take("^") {
		power := p.atom()
		return p.atom().logged().raised(power)
	}
	return p.atom().logged()
}
