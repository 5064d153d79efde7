// Package checkout gives the files of a commit, by asking git. Nothing of the user's
// work tree, index or list of work trees changes, and code that runs in the copy is
// led away from the work tree, or refused.
package checkout

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
)

// A repository is git as it runs in one folder.
type repository struct {
	ctx context.Context
	dir string
	env []string
}

func (r repository) git(args ...string) (string, error) {
	if _, err := osexec.LookPath("git"); err != nil {
		return "", errors.New("it needs git, which is not on the PATH")
	}
	var out bytes.Buffer
	argv := append([]string{"git", "--no-optional-locks", "-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false"}, args...)
	_, err := proc.Run(r.ctx, proc.Spec{Argv: argv, Dir: r.dir, Env: r.env}, proc.Limits{}, &out)
	if f, ok := errors.AsType[*proc.Failure](err); ok {
		if err = nil; f.Cause != proc.Leftover {
			err = errors.New("git: " + cmp.Or(strings.TrimSpace(f.Stderr), f.Message))
		}
	}
	return strings.TrimRight(out.String(), "\r\n"), err
}

// A location is where a folder lies in its repository, with the commit that a revision names there.
type location struct {
	top, prefix string   // the top of the work tree, and the way from there to the folder
	gitDirs     []string // the work tree's own, and the one that all share
	commit      string   // "" if git knows none
}

// locate fails only outside a work tree.
func (r repository) locate(revision string) (location, error) {
	out, err := r.git("rev-parse", "--show-toplevel", "--show-prefix", "--path-format=absolute", "--git-dir", "--git-common-dir",
		"--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	lines := strings.Split(out, "\n")
	if len(lines) < 4 || r.ctx.Err() != nil {
		return location{}, cmp.Or(r.ctx.Err(), err, errors.New("git names no work tree"))
	}
	at := location{top: lines[0], prefix: lines[1], gitDirs: lines[2:4]}
	if err == nil {
		at.commit = lines[len(lines)-1]
	}
	return at, nil
}

func (r repository) commit(revision string) (string, error) {
	commit, err := r.git("rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return "", cmp.Or(r.ctx.Err(), unknownCommit(revision))
	}
	return commit, nil
}

func unknownCommit(revision string) error {
	return fmt.Errorf("git knows no commit %q; in a shallow clone, fetch it first", revision)
}

// tracks reports whether a file is in the index.
func (r repository) tracks(path string) bool {
	_, err := r.git("--literal-pathspecs", "ls-files", "--error-unmatch", "--", path)
	return err == nil
}

// A Point is a folder of a repository at one commit.
type Point struct {
	Commit string `json:"commit"`
	Prefix string `json:"prefix"`
}

// Resolve finds what a ref means for the study, and declares the files that
// git takes that from. Call it only within costly work.
func Resolve(job *exec.Job, ref string) (p Point, err error) {
	r := repository{ctx: job.Context, dir: job.Origin()}
	job.Observer() // from here on, a change to a declared file is one under the work
	at, err := r.locate(ref)
	if err != nil {
		return p, fmt.Errorf("a ref needs a git repository around the study; %w", err)
	}
	if at.commit == "" {
		return p, unknownCommit(ref)
	}
	name := ref[:strings.IndexAny(ref+"~", "~^")]
	files := []string{"packed-refs", "reftable/tables.list", "shallow", "refs/remotes/" + name + "/HEAD"}
	for _, folder := range []string{"", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"} {
		files = append(files, folder+name)
	}
	if name == "@" {
		files = append(files, "HEAD")
	}
	if full, _ := r.git("rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", name); full != "" {
		files = append(files, full) // where a symbolic ref leads
	}
	for _, folder := range at.gitDirs {
		for _, file := range files {
			job.Reads(proc.Access{Path: filepath.Join(folder, filepath.FromSlash(file)), Op: proc.Read})
		}
	}
	for dir := filepath.Join(at.top, at.prefix); len(dir) >= len(at.top) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		job.Reads(proc.Access{Path: filepath.Join(dir, ".git"), Op: proc.Read})
	}
	return Point{Commit: at.commit, Prefix: at.prefix}, nil
}

// Extract writes the files of a revision below temp, for a study in dir. It goes
// through an index of its own, and unlike an archive it leaves no file out.
func Extract(ctx context.Context, dir, revision, temp string) (*Tree, error) {
	r := repository{ctx, dir, []string{"GIT_INDEX_FILE=" + filepath.Join(temp, "index")}}
	at, err := r.locate(revision)
	if err != nil {
		return nil, err
	}
	if at.commit == "" {
		return nil, unknownCommit(revision)
	}
	tree := filepath.Join(temp, "tree")
	if err := os.Mkdir(tree, 0o777); err != nil {
		return nil, err
	}
	// Paths are compared with their links resolved.
	now, errNow := filepath.EvalSymlinks(at.top)
	then, errThen := filepath.EvalSymlinks(tree)
	// In a partial clone, read-tree fetches all that is missing at once, and checkout-index file by file.
	_, err = r.git("-C", at.top, "--git-dir="+at.gitDirs[0], "--work-tree="+tree, "read-tree", "--reset", "-u", "--no-recurse-submodules", at.commit)
	t := &Tree{Dir: filepath.Join(then, filepath.FromSlash(at.prefix)), origin: dir, now: now, then: then}
	return t, errors.Join(err, errNow, errThen, os.MkdirAll(t.Dir, 0o777))
}

// Head returns the commit that is checked out where a job's commands run, or "".
func Head(job *exec.Job) string {
	commit, _ := repository{ctx: job.Context, dir: job.Study.Dir}.commit("HEAD") // there may be no repository
	return commit
}

// Commit returns the commit that a ref names for the study, or "" if git cannot tell.
func Commit(job *exec.Job, ref string) string {
	commit, _ := repository{ctx: job.Context, dir: job.Origin()}.commit(ref) // there may be no repository
	return commit
}

// LastChange returns the latest commit that changed a file, or "" if there is none.
func LastChange(ctx context.Context, path string) string {
	r := repository{ctx: ctx, dir: filepath.Dir(path)}
	commit, _ := r.git("--literal-pathspecs", "log", "-1", "--format=%H", "--no-show-signature", "--", filepath.Base(path)) // there may be no repository
	return commit
}

// State returns the commit that is checked out around the study, or "", and whether the
// work tree differs from it: in a tracked file, or by an untracked one among those used,
// which are named from the study's folder.
func State(job *exec.Job, used []string) (commit string, dirty bool) {
	r := repository{ctx: job.Context, dir: job.Origin()}
	at, err := r.locate("HEAD")
	if err != nil {
		return "", false
	}
	top, prefix, commit := at.top, at.prefix, at.commit // there is none in a new repository
	status, err := r.git("-C", top, "status", "--porcelain", "-z", "--untracked-files=normal")
	for entry := range strings.SplitSeq(status, "\x00") {
		name, untracked := strings.CutPrefix(entry, "?? ")
		dirty = dirty || entry != "" && !untracked || untracked && slices.ContainsFunc(used, func(file string) bool {
			path := filepath.ToSlash(filepath.Join(prefix, file))
			return deps.Exists(filepath.Join(top, path)) && (path == name || strings.HasSuffix(name, "/") && strings.HasPrefix(path, name))
		})
	}
	return commit, commit != "" && (dirty || err != nil)
}
