package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay/assay/cmd/assay/internal/race"
	"github.com/assay/assay/exec/progress"
	"github.com/assay/assay/stages/result"
)

// raceFlags are those of "assay race".
type raceFlags struct {
	studyFlags
	race.Request
	limit, summary, json string
	packages             []string
	warmup, runs         int
	ignoreFailure        bool
}

func raceCommand() *cobra.Command {
	f := new(raceFlags)
	cmd := &cobra.Command{
		Use:   "race [COMMAND...]",
		Short: "Race commands, or Go benchmarks across commits, without a study",
		Long: `Time commands against each other, or Go benchmarks at a commit against the work tree.

It writes a study in memory, measures it afresh in this folder, and leaves no file behind.
Exit 1 if the work tree breaks the limit of --fail-if-worse, 2 on an error or a failed
command, and 3 if it cannot tell.`,
		Example: `  assay race 'gzip -1 -c big.log' 'zstd -c big.log'
  assay race 'gzip -{level} -c big.log' --grid level=1,6,9
  assay race --bench . --package ./... --ref main --fail-if-worse 5%`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.Bench, "bench", "", "race the Go benchmarks that match `PATTERN`, as in go test -bench")
	flags.StringArrayVar(&f.packages, "package", nil, "the `PACKAGES` of the benchmarks, such as ./... (default .; may be repeated)")
	flags.BoolVar(&f.All, "all", false, "time the benchmarks that the change does not touch too")
	flags.StringArrayVar(&f.Refs, "ref", nil, "race the work tree against `GIT-REF` (may be repeated)")
	flags.StringVar(&f.limit, "fail-if-worse", "", "exit 0 only if the work tree's time and allocations are within `SHARE` of the one --ref, as 5%")
	flags.BoolVar(&f.Explain, "explain", false, "profile each benchmark that is slower than at a --ref, and say in which function")
	flags.StringSliceVar(&f.Ignore, "ignore", nil, "leave a `METRIC` out of --fail-if-worse: allocs")
	flags.StringArrayVarP(&f.Names, "name", "n", nil, "call a command `NAME` (once for each)")
	flags.StringArrayVar(&f.Grid, "grid", nil, "run each command with each value, as {NAME} and $ASSAY_PARAM_NAME (`NAME=A,B`; may be repeated)")
	flags.StringArrayVar(&f.Build, "build", nil, "run `COMMAND` first (once for all commands, or once for each)")
	flags.StringArrayVarP(&f.Prepare, "prepare", "p", nil, "run `COMMAND` before every run, untimed (likewise)")
	flags.StringArrayVar(&f.Teardown, "teardown", nil, "run `COMMAND` after every run, untimed (likewise)")
	f.addForCommands(cmd)
	flags.IntVarP(&f.runs, "runs", "r", 0, "take `N` samples of each, in place of sampling until decided")
	flags.StringVar(&f.Save, "save", "", "write the study to `NAME.md`, which must not exist, and keep its samples")
	flags.StringVar(&f.summary, "summary", "", "write a Markdown summary for a pull request to `FILE`")
	flags.StringVar(&f.json, "json", "", "write the JSON report to `FILE`")
	f.add(cmd)
	flags.Lookup("backend").Hidden, flags.Lookup("jobs").Hidden = true, true
	cmd.ValidArgsFunction = nil
	return cmd
}

// addForCommands declares the flags on how commands run that race and bisect share.
func (f *raceFlags) addForCommands(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.IntSliceVar(&f.ExitCodes, "exit-codes", nil, "the exit `CODES` that are no failure, such as 0,1")
	flags.BoolVarP(&f.ignoreFailure, "ignore-failure", "i", false, "accept the exit codes from 0 to 125")
	flags.IntVarP(&f.warmup, "warmup", "w", 0, "make `N` untimed runs first")
	cmd.MarkFlagsMutuallyExclusive("exit-codes", "ignore-failure")
}

func (f *raceFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.prepare(cmd, args); err != nil {
		return usageError(cmd, err)
	}
	if err := f.checkFiles(); err != nil {
		return err
	}
	opts, err := f.options(cmd)
	if err != nil {
		return err
	}
	opts.Meter.OnlyBar = !f.verbose
	out, err := race.Run(cmd.Context(), f.Request, opts)
	if cmd.Context().Err() != nil {
		return errAbandoned
	} else if err != nil {
		return err
	}
	var account strings.Builder
	if err := out.Print(&account); err != nil {
		return err
	}
	fmt.Fprint(cmd.OutOrStdout(), progress.Printable(account.String()))
	evidence, err := out.Report.JSON()
	if err := errors.Join(err, writeNew(f.Save, out.Report.Study.Text), writeResult(f.summary, out.Markdown()), writeResult(f.json, evidence)); err != nil {
		return err
	}
	if out.Err != nil && out.Answer != result.LimitBroken {
		return out.Err
	}
	return endOf(out.Answer)
}

func (f *raceFlags) prepare(cmd *cobra.Command, args []string) error {
	if f.backend != "local" {
		return errors.New("--backend: a race measures on this machine")
	}
	f.Commands, f.Package = args, strings.Join(f.packages, " ")
	if cmd.Flags().Changed("warmup") {
		f.Overrides = append(f.Overrides, fmt.Sprint("warmup=", f.warmup))
	}
	if cmd.Flags().Changed("runs") {
		f.Overrides = append(f.Overrides, fmt.Sprint("repetitions=", f.runs))
	}
	f.Overrides = append(f.Overrides, f.overrides...)
	for code := 0; f.ignoreFailure && code < 126; code++ { // the rest are a shell's, for a program that did not run or was killed
		f.ExitCodes = append(f.ExitCodes, code)
	}
	if cmd.Flags().Changed("fail-if-worse") {
		limit, err := parseTolerance(f.limit)
		if err != nil {
			return fmt.Errorf("--fail-if-worse: %w", err)
		}
		f.Limit = &limit
	}
	return f.Check()
}

// checkFiles refuses, before anything is measured, what could not be written afterwards.
func (f *raceFlags) checkFiles() error {
	var taken []string
	for _, path := range []string{f.Save, f.summary, f.json} {
		if path == "" {
			continue
		}
		full, err := filepath.Abs(path)
		if err != nil {
			return err
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return fmt.Errorf("%s is a folder; name a file", path)
		} else if slices.Contains(taken, full) {
			return fmt.Errorf("%s is named twice; give --save, --summary and --json files of their own", path)
		}
		taken = append(taken, full)
	}
	if err := spareResults(f.summary, f.json); err != nil || f.Save == "" {
		return err
	}
	if _, err := os.Lstat(f.Save); err == nil {
		return fmt.Errorf("--save: %s exists, and is never overwritten; choose another name", f.Save)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("--save: %w", err)
	}
	return nil
}

// writeNew writes a file that was asked for and does not exist.
func writeNew(path, text string) error {
	if path == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
