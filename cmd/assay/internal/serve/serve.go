// Package serve shows a study's report in a browser and keeps it up to date.
//
// One goroutine, the session's, decides everything. After each change it makes a
// dry run, which needs no lock, and draws the page from that. A real run goes on
// beside it only to fill the cache.
package serve

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/progress"
)

// Options say what to serve.
type Options struct {
	Study     string
	Overrides []string
	Port      int // 0 is any that is free
	Meter     *progress.Meter
	// Ready is given the page's address once it can be opened.
	Ready func(url string)
}

// Serve serves until the context ends, and returns once its run has stopped.
func Serve(ctx context.Context, opts Options) error {
	if info, err := os.Stat(opts.Study); err != nil {
		return err
	} else if info.IsDir() {
		return fmt.Errorf("%s is a folder; name one study", opts.Study)
	}
	study, err := filepath.Abs(opts.Study)
	if err != nil {
		return err
	}
	c, err := cache.Open(filepath.Dir(study))
	if err != nil {
		return err
	}
	b, err := newBoard(study)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", opts.Port))
	if err != nil {
		return fmt.Errorf("%w; choose another --port", err)
	}
	defer listener.Close()
	w, err := newWatcher(study, c.Dir, opts.Meter.Print)
	if err != nil {
		return err
	}
	defer w.Close()

	s := newSession(ctx, opts, c, b, w)
	s.resume(true)
	server := &http.Server{Handler: b, ReadHeaderTimeout: 10 * time.Second}
	defer server.Close()
	go func() { _ = server.Serve(listener) }() // it ends only by Close
	opts.Ready("http://" + listener.Addr().String() + "/")
	s.loop()
	return nil
}
