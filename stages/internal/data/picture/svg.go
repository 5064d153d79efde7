package picture

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/doc/saved"
)

const (
	svgSpace   = "http://www.w3.org/2000/svg"
	xlinkSpace = "http://www.w3.org/1999/xlink"
	xmlSpace   = "http://www.w3.org/XML/1998/namespace"

	maxDepth = 200 // of elements; a plot has about ten
)

// drawing lists the elements that only draw. Scripts, animations (which can set a
// link), foreign objects and fonts are not among them.
var drawing = strings.Fields(`svg g defs symbol use switch title desc style path rect circle ellipse line polyline polygon
	text tspan textPath image marker pattern clipPath mask linearGradient radialGradient stop filter feBlend feColorMatrix
	feComponentTransfer feComposite feConvolveMatrix feDropShadow feFlood feFuncA feFuncB feFuncG feFuncR feGaussianBlur
	feImage feMerge feMergeNode feMorphology feOffset feTile`)

// cleanSVG writes a drawing anew, from only those of its parts that can neither run a
// script nor load anything, wherever it is opened. A second pass changes nothing.
func cleanSVG(data []byte) ([]byte, error) {
	in := xml.NewDecoder(bytes.NewReader(saved.UTF8(data)))
	in.Entity = xml.HTMLEntity
	in.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	for {
		token, err := in.Token()
		if errors.Is(err, io.EOF) {
			return nil, errors.New("it has no <svg> element")
		} else if err != nil {
			return nil, err
		}
		if root, ok := token.(xml.StartElement); ok {
			if root.Name.Local != "svg" {
				return nil, fmt.Errorf("it begins with <%.40s>, not <svg>", root.Name.Local)
			}
			c := cleaner{in: in, space: root.Name.Space}
			err := c.element(root, 0)
			return c.out.Bytes(), err
		}
	}
}

type cleaner struct {
	in    *xml.Decoder
	space string // of the root, which may lack one
	out   bytes.Buffer
}

// element copies one whose start has been read.
func (c *cleaner) element(start xml.StartElement, depth int) error {
	name := start.Name.Local
	if name == "a" { // what it holds is drawn
		name, start.Attr = "g", slices.DeleteFunc(start.Attr, func(a xml.Attr) bool { return a.Name.Local == "href" })
	}
	switch {
	case start.Name.Space != c.space || !slices.Contains(drawing, name):
		return c.in.Skip()
	case depth > maxDepth:
		return fmt.Errorf("its elements are nested more than %d deep", maxDepth)
	}
	c.out.WriteString("<" + name)
	if depth == 0 {
		c.out.WriteString(` xmlns="` + svgSpace + `" xmlns:xlink="` + xlinkSpace + `"`)
	}
	for _, a := range start.Attr {
		if key, value := attribute(a); key != "" {
			c.out.WriteString(" " + key + `="` + escaper.Replace(value) + `"`)
		}
	}
	c.out.WriteByte('>')
	err := c.content(name == "style", depth)
	c.out.WriteString("</" + name + ">")
	return err
}

// content copies up to an element's end. A style sheet is judged whole, since a comment may split a word of it.
func (c *cleaner) content(isStyle bool, depth int) error {
	var sheet strings.Builder
	for {
		token, err := c.in.Token()
		switch t := token.(type) {
		case xml.EndElement:
			c.out.WriteString(escaper.Replace(cleanCSS(sheet.String())))
			return nil
		case xml.CharData:
			if isStyle {
				sheet.Write(t)
			} else {
				c.out.WriteString(escaper.Replace(string(t)))
			}
		case xml.StartElement:
			if isStyle {
				err = c.in.Skip()
			} else {
				err = c.element(t, depth+1)
			}
		}
		if err != nil {
			return err
		}
	}
}

var escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "\r", " ")

// attribute returns one as it is to be written, or "" for one to leave out.
func attribute(a xml.Attr) (key, value string) {
	switch name := a.Name.Local; {
	case name == "href" && !isInternal(a.Value):
		return "", ""
	case name == "href" && a.Name.Space == "":
		return name, a.Value
	case name == "href" && (a.Name.Space == xlinkSpace || a.Name.Space == "xlink"):
		return "xlink:href", a.Value
	case name == "space" && a.Name.Space == xmlSpace:
		return "xml:space", a.Value
	case a.Name.Space != "", name == "xmlns", strings.Contains(name, ":"), strings.HasPrefix(strings.ToLower(name), "on"):
		return "", ""
	default:
		return name, cleanCSS(a.Value)
	}
}

// isInternal reports an address within the drawing, or one that holds a picture of pixels or a font.
func isInternal(address string) bool {
	return slices.ContainsFunc([]string{"#", "data:image/png", "data:image/jpeg", "data:image/gif", "data:image/webp", "data:font/"},
		func(prefix string) bool { return strings.HasPrefix(address, prefix) })
}

var loading = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)@import|(?:src|image|image-set)\(|url\(["']?`)
})

// cleanCSS renames each construct that would load something, to one that a browser ignores.
// Backslashes go first, since they could spell any of those.
func cleanCSS(css string) string {
	css = strings.ReplaceAll(css, `\`, "")
	if !strings.ContainsAny(css, "(@") {
		return css
	}
	var out strings.Builder
	at := 0
	for _, match := range loading().FindAllStringIndex(css, -1) {
		word := css[match[0]:match[1]]
		if strings.EqualFold(word[:3], "url") && isInternal(css[match[1]:]) {
			continue
		}
		out.WriteString(css[at:match[0]])
		if open := strings.IndexByte(word, '('); open >= 0 {
			out.WriteString("removed" + word[open:])
		} else {
			out.WriteString("@removed")
		}
		at = match[1]
	}
	return out.String() + css[at:]
}
