package serve

import (
	"context"
	"errors"
	"slices"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/progress"
)

// A session keeps a board up to date with a study.
type session struct {
	Options
	ctx     context.Context
	cache   *cache.Cache
	board   *board
	watcher *watcher

	current *view  // the last that was shown as up to date
	html    []byte // the last report drawn, without a mark

	run      *run // nil when idle
	starting chan unit
	ended    chan error

	// restarts counts the runs since the last change that was surely a person's.
	restarts int
	failure  error       // of the last run
	failed   []cache.Key // the work that it left; only a save tries the same again
}

// A command that writes to a file it depends on looks like a person editing.
// These bounds on restarts keep it from doing so for ever.
const (
	mostInterruptions = 2
	mostRestarts      = 4
)

var errRestless = errors.New("a stage keeps changing a file that it depends on; let it write elsewhere, such as in $ASSAY_WORK")

// A run is the costly work under way.
type run struct {
	cancel    context.CancelFunc
	cancelled bool
	blocks    cache.Key // of the study that it runs
	current   unit
	// Once more than prose has changed, it may do only the units that are
	// still wanted, and another run follows it.
	outdated bool
	wanted   []cache.Key
}

// A unit is work that a run is about to do. The run waits for admitted.
type unit struct {
	stage    string
	key      cache.Key
	admitted chan struct{}
}

// stopUnlessWanted cancels the run if its current unit has lost its use.
func (r *run) stopUnlessWanted() {
	if r.outdated && !slices.Contains(r.wanted, r.current.key) {
		r.cancel()
		r.cancelled = true
	}
}

func newSession(ctx context.Context, opts Options, c *cache.Cache, b *board, w *watcher) *session {
	opts.Meter.Observe = b.setProgress
	return &session{Options: opts, ctx: ctx, cache: c, board: b, watcher: w, starting: make(chan unit), ended: make(chan error)}
}

func (s *session) loop() {
	for {
		select {
		case event := <-s.watcher.Events:
			s.watcher.note(event)
		case <-s.watcher.Errors: // events were lost
			s.watcher.assumeSaved()
		case <-s.watcher.due.C:
			s.changed(s.watcher.take())
		case u := <-s.starting:
			s.admit(u)
			close(u.admitted)
		case err := <-s.ended:
			s.finish(err)
		case <-s.ctx.Done():
			if s.run != nil {
				<-s.ended
			}
			return
		}
	}
}

// refresh shows the study as it stands. It returns nil if the study cannot be
// run. The last report stays, marked as old, until one as full can replace it.
func (s *session) refresh() (*view, error) {
	v, problem := s.look()
	if problem != nil {
		s.showOld()
		return nil, problem
	}
	html, problem := v.draw()
	switch {
	case problem != nil:
		s.showOld()
	case s.current != nil && v.loses(s.current):
		if html, ok := v.drawWith(s.current); ok {
			s.html = html
		}
		s.showOld()
	default:
		s.current, s.html = v, html
		s.board.setPage(html)
	}
	return v, problem
}

func (s *session) showOld() {
	if s.html != nil {
		s.board.setPage(markOld(s.html))
	}
}

// look makes a dry run.
func (s *session) look() (*view, error) {
	plan, err := pipeline.Open(s.Study, s.Overrides)
	if err != nil {
		return nil, err
	}
	results, err := exec.Run(s.ctx, plan, exec.Options{Cache: s.cache, Dry: true})
	return &view{plan, results}, err
}

// report shows an error, or with nil removes it.
func (s *session) report(err error) {
	if err == nil {
		s.board.setError("")
	} else if s.ctx.Err() == nil && s.board.setError(err.Error()) {
		s.Meter.Print(err.Error())
	}
}

// resume refreshes the page and starts a run if there is work to do.
func (s *session) resume(retry bool) {
	v, problem := s.refresh()
	if v != nil {
		s.watcher.follow(v.files())
		if s.failure != nil && !retry && slices.Equal(v.lacks(), s.failed) {
			s.report(errors.Join(problem, s.failure))
			return
		}
		if s.failure = nil; !v.cached() {
			s.start(v)
		}
	}
	s.report(problem)
}

func (s *session) start(v *view) {
	ctx, cancel := context.WithCancel(s.ctx)
	s.run = &run{cancel: cancel, blocks: v.blocks()}
	opts := exec.Options{Cache: s.cache, Meter: s.Meter, Starting: func(stage string, key cache.Key) {
		u := unit{stage, key, make(chan struct{})}
		select {
		case s.starting <- u:
			<-u.admitted
		case <-ctx.Done():
		}
	}}
	go func() {
		_, err := exec.Run(ctx, v.plan, opts)
		cancel()
		s.ended <- err
	}()
}

func (s *session) changed(c change) {
	r := s.run
	if r == nil {
		s.restarts = 0
		s.resume(c.study)
		return
	}
	if c.code {
		s.restarts = 0
	}
	files := c.code || c.data && s.restarts < mostInterruptions
	if !c.study && !files {
		return // the end of the run looks at everything again
	}
	v, problem := s.refresh()
	s.report(problem)
	if v != nil && v.blocks() != r.blocks {
		s.restarts = 0
	} else if !files && (v == nil || !r.outdated) {
		return // prose, or a half-written block
	}
	if r.outdated, r.wanted = true, nil; v != nil {
		r.wanted = v.lacks()
	}
	r.stopUnlessWanted()
}

// admit lets a unit begin. Before a stage's first it shows the results of the
// earlier stages, so that drawing them is over when the measuring starts.
func (s *session) admit(u unit) {
	r := s.run
	previous := r.current.stage
	r.current = u
	if r.stopUnlessWanted(); r.cancelled || previous == "" || previous == u.stage {
		return
	}
	v, problem := s.refresh()
	if s.report(problem); v != nil {
		s.watcher.follow(v.files())
	}
}

// finish shows how a run ended, and starts another if work is left.
func (s *session) finish(err error) {
	r := s.run
	s.run = nil
	if r.outdated {
		err = nil // the next run meets it again, unless it has been mended
	}
	v, problem := s.refresh()
	if v != nil && s.ctx.Err() == nil {
		s.watcher.follow(v.files())
		if s.restarts++; err == nil && (r.outdated || len(v.lacks()) > 0) && !v.cached() {
			if s.restarts <= mostRestarts {
				s.report(problem)
				s.start(v)
				return
			}
			err = errRestless
		}
		s.failure, s.failed = err, v.lacks()
	}
	if problem != nil && err != nil && problem.Error() == err.Error() {
		err = nil
	}
	s.report(errors.Join(problem, err))
	s.board.setProgress(progress.State{})
}
