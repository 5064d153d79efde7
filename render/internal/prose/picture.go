package prose

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Limits on the pictures that a report carries, in bytes.
const (
	maxPicture  = 5 << 20
	maxPictures = 25 << 20
)

// A Picture is an image file that prose shows.
type Picture struct {
	Data []byte // nil if the report cannot carry it
	Kind string // "png", "jpeg", "gif", "webp" or "svg"

	problem string // why a local file is not carried
}

// URI returns the picture as a data URI.
func (p *Picture) URI() string {
	kind := p.Kind
	if kind == "svg" {
		kind += "+xml"
	}
	return "data:image/" + kind + ";base64," + base64.StdEncoding.EncodeToString(p.Data)
}

// FileName returns that of the picture's copy, which follows from its content.
func (p *Picture) FileName() string {
	sum := sha256.Sum256(p.Data)
	return fmt.Sprintf("picture_%x.%s", sum[:6], p.Kind)
}

// picture returns the picture at a link's destination.
func (f *Folio) picture(destination string) *Picture {
	p := f.pictures[destination]
	if p == nil {
		p = readPicture(f.dir, destination)
		f.pictures[destination] = p
	}
	if f.inlined+len(p.Data) > maxPictures {
		return &Picture{problem: "the report's pictures exceed 25MB"}
	}
	f.inlined += len(p.Data)
	return p
}

// Pictured reports whether any text has named a picture.
func (f *Folio) Pictured() bool { return len(f.pictures) > 0 }

func readPicture(dir, destination string) *Picture {
	path := destination
	if u, err := url.Parse(destination); err == nil {
		if u.Scheme != "" || u.Host != "" {
			return &Picture{}
		}
		path = u.Path
	}
	if path = filepath.FromSlash(path); !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	switch info, err := os.Stat(path); {
	case err != nil || !info.Mode().IsRegular():
		return &Picture{problem: "no such file"}
	case info.Size() > maxPicture:
		return &Picture{problem: "larger than 5MB"}
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return &Picture{problem: "cannot be read"}
	}
	// Judging by content keeps any other file out of a report that gets passed on.
	switch kind := strings.TrimPrefix(http.DetectContentType(data), "image/"); {
	case slices.Contains([]string{"png", "jpeg", "gif", "webp"}, kind):
		return &Picture{Data: data, Kind: kind}
	case strings.EqualFold(filepath.Ext(path), ".svg") && bytes.Contains(data, []byte("<svg")):
		return &Picture{Data: data, Kind: "svg"}
	}
	return &Picture{problem: "not a PNG, JPEG, GIF, WebP or SVG file"}
}
