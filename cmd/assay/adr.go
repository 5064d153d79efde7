package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/assay/assay/cmd/assay/internal/adr"
	"github.com/assay/assay/exec/progress"
)

// adrFlags are those of "assay adr".
type adrFlags struct {
	studyFlags
	adr.Options
	reportTemplates []string
}

func adrCommand() *cobra.Command {
	f := new(adrFlags)
	cmd := &cobra.Command{
		Use:   "adr STUDY",
		Short: "File the decision in an ADR folder, or attach its evidence to a record",
		Long: `File a study's decision as the next record of the team's ADR folder, named and laid out as its
neighbours are, with its charts and the full report beside it.

Running it again updates that record. Text that a person wrote is never overwritten.
The figures of an accepted record never change: later evidence is added below them.
If the winner has changed since the record was decided, a new one is filed as proposed.
It takes the evidence from the cache or a recorded report, or else measures. To what it has
measured or cached it adds the rounds that a later assay check needs.`,
		Example: `  assay adr sort.md
  assay adr sort.md --set adr.status=accepted --set adr.supersedes=3
  assay adr sort.md --dir architecture/log --template nygard
  assay adr sort.md --attach docs/decisions/0007-event-log.md`,
		Args: one("study"),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.Dir, "dir", "", "the records are in `DIR` (default: the nearest ADR folder, else docs/decisions)")
	flags.StringVar(&f.Attach, "attach", "", "put an evidence section in the record `FILE`, and file no other")
	flags.StringVar(&f.Template, "template", "", "lay out the record or the section by `FILE`; madr or nygard picks a built-in form")
	flags.StringArrayVar(&f.reportTemplates, "report-template", nil, "lay out the full report by `FILE`, named *.html or *.md")
	flags.BoolVar(&f.Frozen, "frozen", false, "file the evidence in NAME.report.json, running nothing")
	flags.BoolVar(&f.Rewrite, "rewrite", false, "update the record even if it is accepted, superseded, deprecated or rejected")
	f.add(cmd)
	cmd.MarkFlagsMutuallyExclusive("dir", "attach")
	return cmd
}

func (f *adrFlags) run(cmd *cobra.Command, study string) (err error) {
	if info, err := os.Stat(study); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder; name one study", study)
	}
	if cmd.Flags().Changed("attach") && f.Attach == "" {
		return errors.New("--attach: it is empty; name a record")
	}
	if f.Exec, err = f.options(cmd); err != nil {
		return err
	}
	if f.Layouts, err = readLayouts(f.reportTemplates); err != nil {
		return fmt.Errorf("--report-template: %w", err)
	}
	f.Overrides = f.overrides
	f.Notify = func(message string) { fmt.Fprintln(cmd.ErrOrStderr(), progress.Printable(message)) }
	out, err := adr.File(cmd.Context(), study, f.Options)
	if err != nil || f.quiet {
		return err
	}
	say := func(text string) { fmt.Fprintln(cmd.OutOrStdout(), progress.Printable(text)) }
	if out.Decision != "" {
		say(out.Decision)
	}
	switch {
	case out.Left != "":
		say(out.Record + " is " + out.Left + ", so it stays as it is; --rewrite updates it")
	case out.Later != "":
		say(out.Record + " is accepted, so its figures stay; added later evidence below them, in " + out.Later)
	case out.Created:
		say("filed " + out.Record + ", with its evidence in " + out.Evidence)
	case out.Changed:
		say("updated " + out.Record + ", with its evidence in " + out.Evidence)
	default:
		say(out.Record + " is up to date")
	}
	for _, path := range out.Superseded {
		say("marked " + path + " as superseded")
	}
	return nil
}
