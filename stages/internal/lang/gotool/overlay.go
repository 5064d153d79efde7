package gotool

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
)

// An Overlay gives, by a file's absolute path, where the go command is to find its content, or "" if it is to see no such file.
type Overlay map[string]string

// overlayFile is the form that -overlay reads.
type overlayFile struct{ Replace Overlay }

// Overlay returns the one that GOFLAGS names, or an empty one. The go command obeys only one -overlay,
// so Assay's own must hold this too. In the copy of a commit, it covers the files that stand for the user's.
func (g Go) Overlay(s Settings) (Overlay, error) {
	overlay, named := Overlay{}, s.Values("overlay")
	if len(named) == 0 || named[len(named)-1] == "" {
		return overlay, nil
	}
	file := deps.Resolve(g.Dir, named[len(named)-1])
	g.declare(proc.Read, file)
	written, err := readOverlay(file)
	if err != nil {
		return nil, fmt.Errorf("cannot read the -overlay in GOFLAGS: %w", err)
	}
	for path, stored := range written {
		if stored != "" {
			stored = deps.Resolve(g.Dir, stored)
		}
		overlay[deps.Resolve(g.Dir, path)] = stored
		if filepath.IsAbs(path) {
			overlay[deps.Resolve(g.Job.Study.Dir, deps.Relative(g.Job.Origin(), path))] = stored
		}
	}
	return overlay, nil
}

func readOverlay(file string) (Overlay, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var written overlayFile
	err = json.Unmarshal(data, &written)
	return written.Replace, err
}

// Write writes the overlay to a file, and returns the flag that names it.
func (o Overlay) Write(file string) (flag string, err error) {
	data, _ := json.Marshal(overlayFile{o}) // it holds only text
	return "-overlay=" + file, os.WriteFile(file, data, 0o666)
}

// Path returns where the go command finds the content of a file.
func (o Overlay) Path(file string) string {
	if stored, ok := o[file]; ok {
		return stored
	}
	return file
}

// Stored lists the files that have the content.
func (o Overlay) Stored() []string { return slices.Compact(slices.Sorted(maps.Values(o))) }
