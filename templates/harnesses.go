package templates

import (
	"embed"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"testing/fstest"
)

//go:embed protocol/protocol.go answer/answer.go answer/diff.go answer/tree.go
//go:embed internal/goworker/clone.go internal/goworker/load.go internal/goworker/decode.go internal/goworker/digest.go internal/goworker/encode.go
//go:embed internal/goworker/fingerprint.go internal/goworker/function.go internal/goworker/memory.go internal/goworker/refusal.go
//go:embed internal/goworker/chunk.go internal/goworker/collector.go internal/goworker/stopwatch.go
//go:embed internal/goworker/axes.go internal/goworker/core_linux.go internal/goworker/serve.go internal/goworker/slot.go internal/goworker/suite.go internal/goworker/worker.go
//go:embed drive/drive.go drive/open.go drive/closed.go drive/start.go drive/latency.go drive/cpu_linux.go drive/timer_linux.go
//go:embed internal/goworker/profile.go internal/goprofile/profiler.go internal/goprofile/pacer_linux.go
var goWorker embed.FS

// The files of package goworker that only some of its forms have.
var (
	suiteFiles   = []string{"answer.go", "diff.go", "tree.go", "suite.go"}
	profileFiles = []string{"profile.go", "profiler.go", "pacer_linux.go"}
)

// GoWorker returns the files of package goworker, the harness for Go candidates.
func GoWorker() fs.FS {
	return onePackage(goWorker, "goworker", slices.Concat(suiteFiles, profileFiles)...)
}

// GoProfiler returns those of a GoWorker that can take profiles. It has runtime/pprof, which
// would add to the time of every link and to every candidate's memory.
func GoProfiler() fs.FS { return onePackage(goWorker, "goworker", suiteFiles...) }

// GoSuite returns those of a GoWorker, and the files that run a study's checks as Go tests.
func GoSuite() fs.FS { return onePackage(goWorker, "goworker", profileFiles...) }

// onePackage joins a harness with the packages that it shares with Assay, since a
// user's module cannot import them. Those are imported with a dot, so no name changes.
func onePackage(sources embed.FS, pkg string, without ...string) fs.FS {
	clause, dotImport := regexp.MustCompile(`(?m)^package \w+`), regexp.MustCompile(`(?m)^\t\. ".*`)
	files := fstest.MapFS{}
	_ = fs.WalkDir(sources, ".", func(name string, e fs.DirEntry, _ error) error { // they are embedded
		if !e.IsDir() && !slices.Contains(without, e.Name()) {
			text, _ := sources.ReadFile(name)
			files[path.Base(name)] = &fstest.MapFile{Data: clause.ReplaceAll(dotImport.ReplaceAll(text, nil), []byte("package "+pkg))}
		}
		return nil
	})
	return files
}

//go:embed internal/gotrial/gotrial.go
var goTrial embed.FS

// GoTrial returns the files of package gotrial, the harness for a study's Go
// optimizers and the functions that they minimise.
func GoTrial() fs.FS {
	files, _ := fs.Sub(goTrial, "internal/gotrial") // the path is valid
	return files
}

//go:embed python/*.py
var python embed.FS

// Python returns the scripts that run a study's Python code, and their modules.
func Python() fs.FS {
	files, _ := fs.Sub(python, "python") // the path is valid
	return files
}

//go:embed internal/gobench/*.go internal/goprofile/*.go
var goBench embed.FS

// GoBench returns the files of package gobench, the harness for testing.B benchmarks.
func GoBench() fs.FS { return onePackage(goBench, "gobench") }
