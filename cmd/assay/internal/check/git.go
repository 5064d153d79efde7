package check

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"

	"github.com/assay/assay/exec/proc"
)

// extract writes the files of a revision below temp, and returns the folder
// there that stands for dir. It goes through an index of its own, so nothing of
// the user's work tree, index or list of work trees changes, and unlike an
// archive it leaves no file out.
func extract(ctx context.Context, dir, revision, temp string) (string, trees, error) {
	if _, err := osexec.LookPath("git"); err != nil {
		return "", trees{}, errors.New("it needs git, which is not on the PATH")
	}
	git := func(args ...string) (string, error) {
		var out bytes.Buffer
		argv := append([]string{"git", "-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false"}, args...)
		spec := proc.Spec{Argv: argv, Dir: dir, Env: []string{"GIT_INDEX_FILE=" + filepath.Join(temp, "index")}}
		_, err := proc.Run(ctx, spec, proc.Limits{}, &out)
		if f, ok := errors.AsType[*proc.Failure](err); ok {
			if err = nil; f.Cause != proc.Leftover {
				err = errors.New("git: " + cmp.Or(strings.TrimSpace(f.Stderr), f.Message))
			}
		}
		return strings.TrimRight(out.String(), "\r\n"), err
	}
	where, err := git("rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return "", trees{}, err
	}
	top, prefix, _ := strings.Cut(where, "\n")
	commit, err := git("rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return "", trees{}, fmt.Errorf("git knows no commit %q; in a shallow clone, fetch it first", revision)
	}
	tree := filepath.Join(temp, "tree")
	if err := os.Mkdir(tree, 0o777); err != nil {
		return "", trees{}, err
	}
	if _, err := git("-C", top, "read-tree", commit); err != nil {
		return "", trees{}, err
	}
	// Paths are compared with their links resolved.
	now, errNow := filepath.EvalSymlinks(top)
	then, errThen := filepath.EvalSymlinks(tree)
	_, err = git("-C", top, "checkout-index", "--all", "--prefix="+filepath.ToSlash(tree)+"/")
	return filepath.Join(then, filepath.FromSlash(prefix)), trees{now, then}, errors.Join(err, errNow, errThen)
}
