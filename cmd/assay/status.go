package main

import (
	"github.com/spf13/cobra"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/cmd/assay/internal/status"
)

func statusCommand() *cobra.Command {
	var flags studyFlags
	cmd := &cobra.Command{
		Use:   "status STUDY",
		Short: "Say which stages would run, and why",
		Long: `Say for each stage whether the cache holds its result and, if not, what has changed.

It runs none of the study's code, starts no process and writes nothing.`,
		Example: "  assay status sort.md\n  assay status sort.md --set 'sizes=[10, 1000]'",
		Args:    one("study"),
		RunE: func(cmd *cobra.Command, args []string) error {
			plan, err := pipeline.Open(args[0], flags.overrides)
			if err != nil {
				return err
			}
			return status.Write(cmd.Context(), cmd.OutOrStdout(), plan)
		},
	}
	flags.addSet(cmd)
	return cmd
}
