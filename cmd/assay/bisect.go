package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay/assay/cmd/assay/internal/adr"
	"github.com/assay/assay/cmd/assay/internal/bisect"
	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/exec/progress"
	"github.com/assay/assay/stages/result"
)

// bisectFlags are those of "assay bisect". What it races without a study, it takes as "assay race" does.
type bisectFlags struct {
	racing raceFlags
	bisect.Request
	force bool
}

// racingFlags are the flags of "assay race" that say what a command or a benchmark is, and how to run it.
var racingFlags = []string{"bench", "package", "build", "prepare", "teardown", "exit-codes", "ignore-failure", "warmup"}

func bisectCommand() *cobra.Command {
	f := new(bisectFlags)
	cmd := &cobra.Command{
		Use:   "bisect [STUDY | COMMAND] --good GIT-REF",
		Short: "Find the commit that made something slower",
		Long: `Find the commit that made a study's winner, a Go benchmark or a command slower,
or that made the winner wrong.

Each commit is built in a copy of its own, so the work tree, the index and git's own
bisect are not touched. If it is interrupted, the same command resumes it.

Exit 0 if it found the commit, 1 if the bad end is no slower than the good one, 2 on an
error, and 3 if it cannot tell or the change is spread over many commits.`,
		Example: `  assay bisect sort.md --good v1.4.0
  assay bisect --bench Split --package ./... --good HEAD~40
  assay bisect './tool big.log' --build 'make tool' --good v1.4.0 --bad main`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.Good, "good", "", "a `GIT-REF` at which all was well")
	flags.StringVar(&f.Bad, "bad", "HEAD", "a later `GIT-REF` at which it is slower")
	flags.StringVar(&f.Metric, "metric", "", "follow `METRIC`, such as allocs (default: time, or what a study's decision rests on)")
	flags.StringVar(&f.Candidate, "candidate", "", "follow the study's candidate `NAME` (default: the recorded winner)")
	flags.StringVar(&f.Report, "report", "", "the recorded report's `FILE`, JSON or HTML, if it is not beside the study")
	r := &f.racing
	flags.StringVar(&r.Bench, "bench", "", "follow the Go benchmarks that match `PATTERN`, as in go test -bench")
	flags.StringArrayVar(&r.packages, "package", nil, "the `PACKAGES` of the benchmarks, such as ./... (default .; may be repeated)")
	flags.StringArrayVar(&r.Build, "build", nil, "run `COMMAND` first, in the copy of each commit")
	flags.StringArrayVarP(&r.Prepare, "prepare", "p", nil, "run `COMMAND` before every run, untimed")
	flags.StringArrayVar(&r.Teardown, "teardown", nil, "run `COMMAND` after every run, untimed")
	r.addForCommands(cmd)
	flags.StringVar(&f.racing.json, "json", "", "write the result as JSON to `FILE`")
	flags.BoolVar(&f.force, "force", false, "measure again what the cache has from an earlier search")
	f.racing.add(cmd)
	flags.Lookup("backend").Hidden, flags.Lookup("jobs").Hidden = true, true
	return cmd
}

func (f *bisectFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.prepare(cmd, args); err != nil {
		return usageError(cmd, err)
	}
	if err := f.checkFile(); err != nil {
		return err
	}
	opts, err := f.racing.options(cmd)
	if err != nil {
		return err
	}
	opts.Meter.OnlyBar, opts.Force = !f.racing.verbose, f.force
	out, err := bisect.Run(cmd.Context(), f.Request, opts)
	if err != nil {
		return err
	}
	fmt.Fprint(cmd.OutOrStdout(), progress.Printable(out.Text()))
	data, err := out.JSON()
	if err := errors.Join(err, writeResult(f.racing.json, data)); err != nil {
		return err
	}
	switch out.Answer {
	case result.CommitFound:
		return nil
	case result.NoChange:
		return errDoesNotHold
	}
	return errCannotTell
}

func (f *bisectFlags) prepare(cmd *cobra.Command, args []string) error {
	switch {
	case f.Good == "" || f.Bad == "":
		return errors.New("name a commit at which all was well with --good, and a later one with --bad if that is not HEAD")
	case len(args) > 1:
		return errors.New("name one study, or one command in quotes")
	case len(args) == 0 && f.racing.Bench == "":
		return errors.New("name a study, a command, or Go benchmarks with --bench")
	case f.racing.backend != "local":
		return errors.New("--backend: a search measures on this machine")
	case len(args) == 1 && isStudy(args[0]):
		if i := slices.IndexFunc(racingFlags, cmd.Flags().Changed); i >= 0 {
			return fmt.Errorf("--%s does not go with a study, which says itself what to run", racingFlags[i])
		}
		f.Study, f.Racing.Overrides = args[0], f.racing.overrides
		if f.Report == "" {
			f.Report = adr.Filed(f.Study, f.Racing.Overrides)
		}
		return nil
	case f.Candidate != "" || f.Report != "":
		return errors.New("--candidate and --report need a study")
	}
	err := f.racing.prepare(cmd, args)
	f.Racing = f.racing.Request
	return err
}

// isStudy tells a study's path from a command, which may end in the name of a Markdown file too.
func isStudy(argument string) bool {
	if !slices.Contains([]string{".md", ".markdown"}, strings.ToLower(filepath.Ext(argument))) {
		return false
	}
	_, err := os.Stat(argument)
	return err == nil || !strings.ContainsAny(argument, " \t")
}

// checkFile refuses, before anything is measured, a file that could not be written afterwards, or that holds a record.
func (f *bisectFlags) checkFile() error {
	path := f.racing.json
	if f.Study != "" && isOneOf(path, f.Report, pipeline.ReportPath(f.Study, "", pipeline.JSON), pipeline.ReportPath(f.Study, "", pipeline.HTML)) {
		return fmt.Errorf("a search leaves %s alone; give --json a file of its own", path)
	}
	return f.racing.checkFiles()
}
