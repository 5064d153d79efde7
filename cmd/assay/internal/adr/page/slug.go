package page

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Slug makes a file name of a title. Latin letters lose their accents, and the
// letters of other scripts stay.
func Slug(title string) string {
	const maxSlug = 80 // bytes
	var letters []rune
	for _, r := range norm.NFKD.String(strings.ToLower(title)) {
		accent := unicode.IsMark(r) && (len(letters) == 0 || !unicode.IsLetter(letters[len(letters)-1]) && !unicode.IsMark(letters[len(letters)-1]) ||
			unicode.Is(unicode.Latin, letters[len(letters)-1]))
		if !accent && r != '\'' && r != '’' {
			letters = append(letters, unicode.ToLower(r))
		}
	}
	plain := strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ı", "i").Replace(norm.NFC.String(string(letters)))
	s := strings.Join(strings.FieldsFunc(plain, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) }), "-")
	if len(s) > maxSlug {
		s = strings.ToValidUTF8(s[:maxSlug], "")
		if i := strings.LastIndexByte(s, '-'); i > maxSlug/2 {
			s = s[:i]
		}
	}
	return cmp.Or(s, "decision")
}
