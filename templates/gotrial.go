package templates

import (
	"embed"
	"io/fs"
)

//go:embed internal/gotrial/gotrial.go
var goTrial embed.FS

// GoTrial returns the files of package gotrial, the harness for a study's Go
// optimizers and the functions that they minimise.
func GoTrial() fs.FS {
	files, _ := fs.Sub(goTrial, "internal/gotrial") // the path is valid
	return files
}
