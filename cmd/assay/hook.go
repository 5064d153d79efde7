package main

import (
	"os"
	"path/filepath"

	"github.com/assay/assay/exec"
)

// gitPlaces are the variables that tie git to one repository, whatever folder it runs in.
var gitPlaces = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY",
	"GIT_SHALLOW_FILE", "GIT_GRAFT_FILE", "GIT_QUARANTINE_PATH",
}

// leaveGitHook undoes what git sets for a hook or an alias. Those variables hold only in the
// folder where the hook began, and would turn any git that runs in a ref's copy, or in a benchmark's
// own folder, on the user's repository. They stay only where nothing else leads to the repository.
func leaveGitHook() {
	here, err := os.Getwd()
	if err != nil {
		return
	}
	gitDir := os.Getenv("GIT_DIR")
	if gitDir == "" || gitDir == "." || inWorkTree(here) { // a bare repository's hooks have "."
		for _, name := range append(gitPlaces, "GIT_PREFIX", "GIT_IMPLICIT_WORK_TREE") {
			_ = os.Unsetenv(name)
		}
		return
	}
	if os.Getenv("GIT_WORK_TREE") == "" {
		_ = os.Setenv("GIT_WORK_TREE", here) // as git takes it to be
	}
	for _, name := range gitPlaces {
		if path := os.Getenv(name); path != "" && !filepath.IsAbs(path) {
			_ = os.Setenv(name, filepath.Join(here, path))
		}
	}
}

func inWorkTree(dir string) bool {
	_, found := exec.WorkTreeTop(dir)
	return found
}
