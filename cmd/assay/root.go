package main

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/assay/assay/cmd/assay/internal/report"
)

func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "assay",
		Short: "Turn a Markdown study into a decision record with its evidence",
		Long: `Assay turns a Markdown study into a decision record with its evidence.

A study holds prose, code and stage blocks. Assay runs the stages in order,
caches each by content, and writes the record as HTML, Markdown and JSON.

Exit codes: 0 done; 1 a check, an audit or a race found that it does not hold; 2 an error.`,
		Example:       "  assay new sorting\n  assay run sorting.md\n  assay race --bench . --ref main",
		Version:       report.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(
		newCommand(),
		runCommand(),
		raceCommand(),
		checkCommand(),
		bisectCommand(),
		auditCommand(),
		benchCommand(),
		adrCommand(),
		exportCommand(),
		statusCommand(),
		serveCommand(),
		cacheCommand(),
		versionCommand(),
		taskCommand(),
	)
	return root
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}

// one requires a single argument, such as a "study".
func one(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return usageError(cmd, fmt.Errorf("name one %s", what))
		}
		return nil
	}
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			fmt.Fprintf(cmd.OutOrStdout(), "assay %s (%s, %s/%s)\n", report.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
		},
	}
}
