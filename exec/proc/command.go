package proc

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// A command is a Spec with its program found and its environment complete.
type command struct {
	exits []int
	path  string // absolute
	argv  []string
	dir   string
	env   []string
	stdin string // never ""

	redirects []Redirect // with absolute paths

	mark     string // the entry of env that only this command and its descendants have
	observer *Observer
	upsets   *upsets // of its observed runs
	reset    func() error
	listen   bool
	used     bool
}

// afresh readies the command for a run, which may not be its first.
func (c *command) afresh() error {
	if c.used && c.reset != nil {
		return c.reset()
	}
	c.used = true
	return nil
}

// upsets says whether a signal ended a call that was waiting for the observer.
// Most programs have such a call restarted; a shell takes it to have failed.
type upsets struct{ some, ofShell atomic.Bool }

// prepare resolves spec. A program that is missing or not executable is a
// Failure; a missing folder or input is the caller's fault and a plain error.
func prepare(spec Spec) (*command, error) {
	if len(spec.Argv) == 0 || spec.Argv[0] == "" {
		return nil, errors.New("the command is empty")
	}
	for _, path := range []string{spec.Dir, spec.Stdin} {
		if _, err := os.Stat(path); path != "" && err != nil {
			return nil, fmt.Errorf("starting %s: %w", spec.Argv[0], err)
		}
	}
	if stdin, err := filepath.Abs(spec.Stdin); spec.Stdin != "" && err == nil {
		spec.Observer.add(Access{stdin, Read})
	}
	path, err := locate(spec)
	if err != nil {
		return nil, cannotStart(spec.Argv[0], whyNotFound(err))
	}
	cmd := exec.Cmd{Dir: spec.Dir}
	mark := fmt.Sprintf("%s=%08X", runMark(), commands.Add(1))
	cmd.Env = append(append(cmd.Environ(), spec.Env...), mark)
	return &command{exits: spec.Exits, path: path, argv: spec.Argv, dir: spec.Dir, env: cmd.Environ(), stdin: cmp.Or(spec.Stdin, os.DevNull), mark: mark, observer: spec.Observer, upsets: new(upsets), reset: spec.Reset, listen: spec.Listen}, nil
}

// locate finds the program as a shell started in spec.Dir with spec.Env would.
func locate(spec Spec) (string, error) {
	name := spec.Argv[0]
	if filepath.Base(name) != name {
		return executable(spec, name)
	}
	search := os.Getenv("PATH")
	for _, pair := range spec.Env {
		if value, ok := strings.CutPrefix(pair, "PATH="); ok {
			search = value
		}
	}
	for _, folder := range filepath.SplitList(search) {
		if path, err := executable(spec, filepath.Join(folder, name)); err == nil {
			return path, nil
		}
	}
	return "", exec.ErrNotFound
}

func executable(spec Spec, path string) (string, error) {
	if !filepath.IsAbs(path) {
		var err error
		if path, err = filepath.Abs(filepath.Join(spec.Dir, path)); err != nil {
			return "", err
		}
	}
	spec.Observer.add(Access{path, Stat})
	return exec.LookPath(path)
}

func whyNotFound(err error) string {
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "not found in PATH"
	case errors.Is(err, fs.ErrNotExist):
		return "not found"
	}
	return "not executable"
}

// startError tells a program that cannot be run, which is a Failure, from a
// machine that is out of processes, memory or descriptors, which is not.
func (c *command) startError(err error) error {
	switch {
	case errors.As(err, new(*Failure)):
		return err
	case errors.Is(err, fs.ErrNotExist):
		return cannotStart(c.argv[0], "it or its interpreter (the #! line) was not found")
	case errors.Is(err, fs.ErrPermission):
		return cannotStart(c.argv[0], "not executable")
	case errors.Is(err, syscall.ENOEXEC):
		return cannotStart(c.argv[0], "not a program for this machine; a script needs a #! line")
	case errors.Is(err, syscall.E2BIG):
		return cannotStart(c.argv[0], "its arguments are too long")
	}
	return fmt.Errorf("starting %s: %w", c.argv[0], err)
}

// whileBusy repeats start while the program is open for writing. A file just
// written is so for a moment if another goroutine forked at the time.
func whileBusy(start func() error) error {
	for pause := time.Millisecond; ; pause *= 2 {
		if err := start(); !errors.Is(err, syscall.ETXTBSY) || pause > time.Second {
			return err
		}
		time.Sleep(pause)
	}
}

// cmd returns the command for os/exec, as the leader of a new group.
func (c *command) cmd() *exec.Cmd {
	return &exec.Cmd{Path: c.path, Args: c.argv, Dir: c.dir, Env: c.env, SysProcAttr: groupAttr()}
}

// births is held for reading from before a child is started until it has its
// group, and for writing by whoever needs all children to be known and still.
var births sync.RWMutex

var commands atomic.Uint32 // how many have been prepared

// runMark names the variable that marks every descendant of this process. The
// token is in the name, so the children of a nested run carry both marks.
var runMark = sync.OnceValue(func() string { return fmt.Sprintf("ASSAY_RUN_%016X", rand.Uint64()) })
