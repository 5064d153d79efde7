package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/progress"
	"github.com/assay/assay/exec/slurm"
)

// studyFlags are those of every command that runs a study's stages.
type studyFlags struct {
	overrides      []string
	quiet, verbose bool
	jobs           int
	backend        string
}

// addSet adds the one flag that a command needs to read a study.
func (f *studyFlags) addSet(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.overrides, "set", nil, "override a config key, or with ID.KEY a stage's (`KEY=VALUE`; may be repeated)")
	cmd.ValidArgsFunction = completeStudy
}

func (f *studyFlags) add(cmd *cobra.Command) {
	f.addSet(cmd)
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.IntVarP(&f.jobs, "jobs", "j", 0, "run `N` optimizer trials (1) or cells (one per core) at once; timing is never parallel")
	flags.StringVar(&f.backend, "backend", "local", "`WHERE` trials and benchmark cases run: local or slurm")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "print no progress")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "also say why each stage ran, and why a reading failed")
	cmd.MarkFlagsMutuallyExclusive("quiet", "verbose")
	complete(cmd, "backend", "local", "slurm")
}

// completeStudy offers Markdown files and folders to the shell.
var completeStudy = cobra.FixedCompletions([]string{"md", "markdown"}, cobra.ShellCompDirectiveFilterFileExt)

// complete offers a flag's values to the shell.
func complete(cmd *cobra.Command, flag string, values ...string) {
	if err := cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)); err != nil {
		panic(err)
	}
}

// options returns how to run, with progress on the command's stderr.
func (f *studyFlags) options(cmd *cobra.Command) (opts exec.Options, err error) {
	level := progress.Normal
	if f.quiet {
		level = progress.Quiet
	} else if f.verbose {
		level = progress.Verbose
	}
	opts = exec.Options{Meter: progress.New(cmd.ErrOrStderr(), level), Jobs: f.jobs}
	switch {
	case f.jobs < 1 && cmd.Flags().Changed("jobs"):
		return opts, errors.New("--jobs: write 1 or more")
	case f.backend == "slurm":
		opts.Backend, err = slurm.New()
	case f.backend != "local":
		return opts, fmt.Errorf("--backend: no back end %q; write local or slurm", f.backend)
	}
	return opts, err
}
