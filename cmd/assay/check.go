package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay/assay/cmd/assay/internal/adr"
	"github.com/assay/assay/cmd/assay/internal/check"
	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec/progress"
)

// checkFlags are those of "assay check".
type checkFlags struct {
	studyFlags
	check.Options
	tolerance, summary, junit string
}

func checkCommand() *cobra.Command {
	f := new(checkFlags)
	cmd := &cobra.Command{
		Use:   "check STUDY",
		Short: "Measure afresh: does the recorded decision still hold?",
		Long: `Verify and measure a study afresh, and hold the result against NAME.report.json,
or against the report that assay adr has filed if that is newer.
The report and the cached results stay as they are.

Exit 1, with the reason, if the chosen candidate is now wrong, misses a requirement or is
decisively beaten, or if it has worsened beyond the tolerance. Exit 3 if it cannot tell.
It is raced against its own code at the record's commit, or else its ratios to its rivals
are held against the recorded ones. So a slower machine alone raises no alarm.`,
		Example: `  assay check sort.md
  assay check sort.md --verify-only
  assay check sort.md --against origin/main --summary check.md --junit check.xml`,
		Args: one("study"),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.VerifyOnly, "verify-only", false, "check answers only, and time nothing")
	flags.StringVar(&f.Against, "against", "", "race the chosen candidate against its own code at `GIT-REF` (default: the record's commit, if it is at hand)")
	flags.StringVar(&f.tolerance, "tolerance", unit.Percent(check.DefaultTolerance), "the `SHARE` by which a ratio may worsen, as 10% or 0.1")
	flags.StringVar(&f.Report, "report", "", "the recorded report's `FILE`, JSON or HTML, if it is not beside the study")
	flags.StringVar(&f.summary, "summary", "", "write a Markdown summary for a pull request to `FILE`")
	flags.StringVar(&f.junit, "junit", "", "write JUnit XML to `FILE`")
	f.add(cmd)
	flags.Lookup("backend").Hidden = true
	cmd.MarkFlagsMutuallyExclusive("verify-only", "against")
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command, study string) (err error) {
	named := f.Report != ""
	if !named {
		f.Report = adr.Filed(study, f.overrides)
	}
	if err := f.prepare(cmd, study); err != nil {
		return err
	}
	f.Bisect = []string{"assay", "bisect", study}
	if named {
		f.Bisect = append(f.Bisect, "--report", f.Report)
	}
	for _, override := range f.overrides {
		f.Bisect = append(f.Bisect, "--set", override)
	}
	if !named && f.Report != "" {
		f.Exec.Meter.Print("checking against the evidence filed in " + f.Report)
	}
	out, err := check.Run(cmd.Context(), study, f.Options)
	if err != nil {
		return err
	}
	var account strings.Builder
	if err := out.Print(&account); err != nil {
		return err
	}
	fmt.Fprint(cmd.OutOrStdout(), progress.Printable(account.String()))
	junit, err := out.JUnit()
	if err := errors.Join(err, writeResult(f.summary, out.Markdown()), writeResult(f.junit, junit)); err != nil {
		return err
	}
	return endOf(out.Answer())
}

func (f *checkFlags) prepare(cmd *cobra.Command, study string) (err error) {
	switch info, err := os.Stat(study); {
	case err == nil && info.IsDir():
		return fmt.Errorf("%s is a folder; name one study", study)
	case f.backend != "local":
		return errors.New("--backend: a check measures on this machine; leave the flag out")
	case cmd.Flags().Changed("against") && f.Against == "":
		return errors.New("--against: it is empty; name a commit, a branch or a tag")
	case f.summary != "" && filepath.Clean(f.summary) == filepath.Clean(f.junit):
		return errors.New("--summary and --junit name the same file")
	}
	kept := []string{study, f.Report}
	for _, format := range []pipeline.Format{pipeline.JSON, pipeline.HTML, pipeline.Markdown} {
		kept = append(kept, pipeline.ReportPath(study, "", format))
	}
	for _, path := range kept {
		if isOneOf(path, f.summary, f.junit) {
			return fmt.Errorf("a check leaves %s alone; give --summary and --junit files of their own", path)
		}
	}
	if err := spareResults(f.summary, f.junit); err != nil {
		return err
	}
	if f.Tolerance, err = parseTolerance(f.tolerance); err != nil {
		return fmt.Errorf("--tolerance: %w", err)
	}
	f.Overrides = f.overrides
	f.Exec, err = f.options(cmd)
	return err
}

func isOneOf(path string, others ...string) bool {
	info, err := os.Stat(path)
	for _, other := range others {
		if same, _ := os.Stat(other); err == nil && same != nil && os.SameFile(info, same) {
			return true
		}
	}
	return false
}

// parseTolerance refuses a bare "5", which would let a ratio grow sixfold.
func parseTolerance(text string) (float64, error) {
	digits, percent := strings.CutSuffix(strings.TrimSpace(text), "%")
	share, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	switch {
	case err != nil || !(share >= 0 && share < 1e9):
		return 0, fmt.Errorf("%q is no share; write 10%% or 0.1", text)
	case percent:
		return share / 100, nil
	case share > 1:
		return 0, fmt.Errorf("%s is ambiguous; write %[1]s%% or %g%%", digits, 100*share)
	}
	return share, nil
}
