package templates

import (
	"embed"
	"io/fs"
)

//go:embed internal/goworker/suite.go internal/goworker/same.go
var goSuite embed.FS

// GoSuite returns the files that, with those of GoWorker, run a study's checks
// as Go tests.
func GoSuite() fs.FS {
	files, _ := fs.Sub(goSuite, "internal/goworker") // the path is valid
	return files
}
