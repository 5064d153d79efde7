package templates

import (
	"embed"
	"io/fs"
)

//go:embed internal/goworker/clone.go internal/goworker/decode.go internal/goworker/encode.go
//go:embed internal/goworker/fingerprint.go internal/goworker/function.go internal/goworker/memory.go
//go:embed internal/goworker/serve.go internal/goworker/slot.go internal/goworker/worker.go
var goWorker embed.FS

// GoWorker returns the files of package goworker, the harness for Go candidates.
func GoWorker() fs.FS {
	files, _ := fs.Sub(goWorker, "internal/goworker") // the path is valid
	return files
}
