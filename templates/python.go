package templates

import (
	"embed"
	"io/fs"
)

//go:embed python/*.py
var python embed.FS

// Python returns the scripts that run a study's Python code, and their modules.
func Python() fs.FS {
	files, _ := fs.Sub(python, "python") // the path is valid
	return files
}
