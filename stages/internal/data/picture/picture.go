// Package picture reads the figures that a study's own programs draw.
package picture

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
)

// Limits on the pictures of one stage. A report carries each several times.
const (
	maxFile  = 5 * unit.MB
	maxTotal = 25 * unit.MB
	maxCount = 50
)

// A Picture is one figure. It has either SVG, as text in which secrets are masked like any other, or Pixels.
type Picture struct {
	Name   string `json:"name"` // of its file, without the extension
	SVG    string `json:"svg,omitempty"`
	Pixels []byte `json:"pixels,omitempty"`
}

// Content returns the picture's format, such as "png", and bytes that are safe to show,
// even if the picture comes from a report that someone has edited.
func (p Picture) Content() (format string, data []byte, err error) {
	if p.Pixels == nil {
		if data, err = cleanSVG([]byte(p.SVG)); err != nil {
			return "", nil, fmt.Errorf("it is no valid SVG: %w", err)
		}
		return "svg", data, nil
	}
	format = strings.TrimPrefix(http.DetectContentType(p.Pixels), "image/")
	if !slices.Contains([]string{"png", "jpeg", "gif", "webp"}, format) {
		return "", nil, errors.New("its content is no PNG, JPEG, GIF or WebP picture")
	}
	return format, p.Pixels, nil
}

// Gather returns the pictures in and below a folder, in the order of their names. Other files are passed over.
func Gather(dir string) ([]Picture, error) {
	files := os.DirFS(dir)
	names, err := pictureNames(files)
	if err != nil {
		return nil, err
	}
	if len(names) > maxCount {
		return nil, fmt.Errorf("there are %d pictures; the limit is %d", len(names), maxCount)
	}
	var pictures []Picture
	total := 0
	for _, name := range names {
		p, err := read(files, name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if slices.ContainsFunc(pictures, func(other Picture) bool { return other.Name == p.Name }) {
			p.Name += "-" + path.Ext(name)[1:]
		}
		if total += len(p.SVG) + len(p.Pixels); total > maxTotal {
			return nil, fmt.Errorf("the pictures are larger than %s together; draw fewer", unit.Bytes(maxTotal))
		}
		pictures = append(pictures, p)
	}
	return pictures, nil
}

func pictureNames(files fs.FS) (names []string, err error) {
	var unfit string
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		switch strings.ToLower(path.Ext(name)) {
		case ".png", ".svg", ".jpg", ".jpeg", ".gif", ".webp":
			names = append(names, name)
		case ".pdf", ".eps", ".ps", ".tif", ".tiff", ".bmp":
			unfit = name
		}
		return nil
	})
	if err == nil && names == nil && unfit != "" {
		err = fmt.Errorf("%s: a report cannot show this format; write PNG or SVG", unfit)
	}
	// With its numbers padded, fig10 follows fig9.
	number := regexp.MustCompile(`\d+`)
	padded := func(name string) string {
		return number.ReplaceAllStringFunc(name, func(digits string) string { return fmt.Sprintf("%020s", digits) })
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(cmp.Compare(padded(a), padded(b)), cmp.Compare(a, b)) })
	return names, err
}

func read(files fs.FS, name string) (Picture, error) {
	p := Picture{Name: strings.ReplaceAll(strings.TrimSuffix(name, path.Ext(name)), "/", "-")}
	switch info, err := fs.Stat(files, name); {
	case err != nil || !info.Mode().IsRegular():
		return p, errors.New("it is no plain file")
	case info.Size() == 0:
		return p, errors.New("it is empty; close the file or the device before the end")
	case info.Size() > maxFile:
		return p, fmt.Errorf("it is larger than %s; draw fewer points, or write a smaller PNG", unit.Bytes(maxFile))
	}
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return p, err
	}
	if !strings.EqualFold(path.Ext(name), ".svg") {
		p.Pixels = data
		_, _, err = p.Content()
		return p, err
	}
	_, data, err = Picture{SVG: string(data)}.Content()
	p.SVG = string(data)
	return p, err
}
