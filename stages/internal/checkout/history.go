package checkout

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/result"
)

// A History is the commits from one revision to another, along first parents.
type History struct {
	// Commits has the oldest first. Each is the first parent of the next.
	Commits []result.Commit
	// Forked says that the earlier revision is not among them. They begin where its branch left the line.
	Forked bool
	// Dirty says that a tracked file of the work tree differs from the commit that is checked out.
	Dirty bool
	// GitDir is git's own folder, which all work trees share.
	GitDir string
}

// ReadHistory lists the commits between two revisions of the repository around dir, with both ends.
func ReadHistory(ctx context.Context, dir, from, to string) (h History, err error) {
	r := repository{ctx: ctx, dir: dir}
	var ends []string
	for _, revision := range []string{from, to} {
		at, err := r.locate(revision)
		if err != nil {
			return h, err
		} else if at.commit == "" {
			return h, unknownCommit(revision)
		}
		ends, h.GitDir = append(ends, at.commit), at.gitDirs[1]
	}
	first, last := ends[0], ends[1]
	if h.Commits, err = r.log(last, "^"+first); err != nil {
		return h, err
	}
	switch {
	case first == last:
		return h, fmt.Errorf("%s and %s are the same commit", from, to)
	case len(h.Commits) == 0:
		return h, fmt.Errorf("%s comes after %s; the earlier one is --good", from, to)
	}
	base, err := r.log("--max-count=1", h.Commits[len(h.Commits)-1].Hash+"^")
	if err != nil || len(base) == 0 {
		return h, fmt.Errorf("the first parents of %s lead to no commit in the history of %s; in a shallow clone, run git fetch --unshallow first", to, from)
	}
	h.Commits, h.Forked = append(h.Commits, base[0]), base[0].Hash != first
	slices.Reverse(h.Commits)
	changes, _ := r.git("status", "--porcelain", "--untracked-files=no") // it is only for a note
	h.Dirty = changes != ""
	return h, nil
}

// log lists some commits along first parents, the newest first.
func (r repository) log(revisions ...string) (commits []result.Commit, err error) {
	args := []string{"rev-list", "--first-parent", "--encoding=UTF-8", "--format=%H%x00%an%x00%cs%x00%s"}
	out, err := r.git(slices.Concat(args, revisions, []string{"--"})...)
	for line := range strings.SplitSeq(out, "\n") {
		if fields := strings.SplitN(line, "\x00", 4); len(fields) == 4 { // the other lines are headers
			commits = append(commits, result.Commit{Hash: fields[0], Author: fields[1], Date: fields[2], Subject: fields[3]})
		}
	}
	return commits, err
}

// Unaffected reports that two commits, of which the later descends from the earlier, differ in nothing that
// the study's work has used at a ref. The ref names one of them. In doubt it is false.
func Unaffected(job *exec.Job, ref, earlier, later string) (bool, error) {
	f := footprintOf(job, ref)
	if f.Gaps || f.Commit != earlier && f.Commit != later {
		return false, nil
	}
	d, err := differenceOf(job, earlier, later)
	return err == nil && !f.touchedBy(d), err
}
