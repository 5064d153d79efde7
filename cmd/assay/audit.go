package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay/assay/cmd/assay/internal/audit"
	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec/progress"
)

func auditCommand() *cobra.Command {
	var study string
	cmd := &cobra.Command{
		Use:   "audit REPORT",
		Short: "Recompute a report from the samples inside it",
		Long: `Recompute every statistic and the decision of an HTML, JSON or .json.gz report from the samples
inside it, and exit 1 on any difference. It needs no study, cache or compiler, and runs no code.
If another release decided, and today's rules would decide otherwise, it says so and exits 0.

With the study beside the report, it also says which sources have changed since.
An audit shows that a report is consistent, not who made its samples.`,
		Example:           "  assay audit sort.report.html\n  assay audit site/sort.report.json --study sort.md",
		Args:              one("report"),
		ValidArgsFunction: cobra.FixedCompletions([]string{"html", "json", "gz"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE:              func(cmd *cobra.Command, args []string) error { return runAudit(cmd, args[0], study) },
	}
	cmd.Flags().StringVar(&study, "study", "", "the study's `FILE`, if it is not beside the report")
	return cmd
}

func runAudit(cmd *cobra.Command, path, study string) error {
	if strings.EqualFold(filepath.Ext(path), ".md") {
		return fmt.Errorf("%s: Markdown holds no samples; name the .report.html or the .report.json", path)
	}
	if _, err := os.Stat(study); study != "" && err != nil {
		return fmt.Errorf("--study: %w", err)
	}
	out, err := audit.File(cmd.Context(), path, study)
	if err != nil {
		return err
	}
	var text strings.Builder
	if n := len(out.Differences); n > 0 {
		fmt.Fprintf(&text, "%s does not agree with its own evidence:\n%s", path, bullets(out.Differences, 200))
	} else if out.Otherwise != nil {
		fmt.Fprintf(&text, "%s is consistent: its statistics follow from the samples inside it.\n", path)
	} else {
		fmt.Fprintf(&text, "%s is consistent: its statistics and its decision follow from the samples inside it.\n", path)
	}
	if out.Redecision != "" {
		fmt.Fprintln(&text, out.Redecision)
	}
	if out.Otherwise != nil {
		fmt.Fprintf(&text, "Today's rules give other values, which is no fault of the report:\n%s", bullets(out.Otherwise, 10))
	}
	for _, limit := range out.Limits {
		fmt.Fprintln(&text, limit)
	}
	study = out.Study
	if study == "" {
		fmt.Fprintln(&text, "The study is not beside it, so its sources were not compared.")
	} else if changes := audit.Sources(cmd.Context(), study, out.Report); changes != nil {
		fmt.Fprintf(&text, "The sources of %s have changed since:\n%s", study, bullets(changes, 200))
	} else {
		fmt.Fprintf(&text, "The sources of %s are as they were.\n", study)
	}
	fmt.Fprint(cmd.OutOrStdout(), progress.Printable(text.String()))
	if len(out.Differences) > 0 {
		return errDoesNotHold
	}
	return nil
}

func bullets(items []string, most int) string {
	if more := len(items) - most; more > 0 {
		items = append(items[:most:most], "and "+unit.Count(more)+" more")
	}
	return "  - " + strings.Join(items, "\n  - ") + "\n"
}
