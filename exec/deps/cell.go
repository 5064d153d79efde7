package deps

import (
	"regexp"
	"sync"
)

// A Program is code that a line runs, and that is in no file.
type Program struct {
	Name string // whose extension tells the language
	Code string
}

var quotedText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"([^"\n]+)"|'([^'\n]+)'`) })

// inline takes in what a program imports, and each file that one of its strings names.
func (s *search) inline(p Program) {
	if read := s.readerFor(p.Name, ""); read != nil {
		read(p.Code, s.root)
	}
	for _, match := range quotedText().FindAllStringSubmatch(p.Code, maxWords) {
		s.path(word{text: match[1] + match[2]}, false)
	}
}
