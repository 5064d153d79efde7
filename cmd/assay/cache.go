package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/assay/assay/cmd/assay/internal/upkeep"
)

func cacheCommand() *cobra.Command {
	size := func(cmd *cobra.Command, t *upkeep.Target) error { return t.Size(cmd.OutOrStdout()) }
	root := cacheAction("cache", "Show, prune or clear the cache", size)
	root.Long = `Show, prune or clear the cache: .assay beside the study, or $ASSAY_CACHE.

Without a study or a folder, it is the cache of the current folder. Without an action, it shows the size.`
	root.Example = "  assay cache\n  assay cache prune\n  assay cache clear sort.md --measurements"
	root.ValidArgsFunction = cobra.NoFileCompletions
	root.Args = cobra.MatchAll(root.Args, func(cmd *cobra.Command, args []string) error {
		for _, arg := range args {
			if _, err := os.Stat(arg); err != nil {
				return usageError(cmd, fmt.Errorf("no action, study or folder %q; the actions are size, prune and clear", arg))
			}
		}
		return nil
	})
	var asked upkeep.Evidence
	prune := cacheAction("prune", "Remove built programs, and the computed results that no study uses", func(cmd *cobra.Command, t *upkeep.Target) error {
		return t.Prune(cmd.Context(), cmd.OutOrStdout(), asked, sayWaiting(cmd))
	})
	prune.Flags().BoolVar(&asked.Measurements, "measurements", false, "also remove the measurements that no study here uses, such as another branch's")
	empty := cacheAction("clear", "Remove all that can be made again without measuring", func(cmd *cobra.Command, t *upkeep.Target) error {
		return t.Clear(cmd.Context(), cmd.OutOrStdout(), asked, sayWaiting(cmd))
	})
	empty.Flags().BoolVar(&asked.Measurements, "measurements", false, "also remove the measurements, so that everything is measured again")
	for _, cmd := range []*cobra.Command{prune, empty} {
		cmd.Flags().BoolVar(&asked.Reports, "reports", false, "also remove the copies of earlier reports")
	}
	root.AddCommand(cacheAction("size", "Show what the cache holds", size), prune, empty)
	return root
}

func cacheAction(name, short string, do func(*cobra.Command, *upkeep.Target) error) *cobra.Command {
	return &cobra.Command{
		Use:   name + " [STUDY|FOLDER]",
		Short: short,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			return one("study or folder")(cmd, args)
		},
		ValidArgsFunction: completeStudy,
		RunE: func(cmd *cobra.Command, args []string) error {
			target, err := upkeep.Find(append(args, ".")[0])
			if err != nil {
				return err
			}
			return do(cmd, target)
		},
	}
}

func sayWaiting(cmd *cobra.Command) func() {
	return func() { fmt.Fprintln(cmd.ErrOrStderr(), "waiting for a run that uses this cache") }
}
