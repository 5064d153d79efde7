package main

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/assay/assay/exec/slurm"
	"github.com/assay/assay/stages"
)

// taskCommand is what the jobs of --backend slurm run.
func taskCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "task DIR INDEX",
		Short:  "Do one task of a batch on a cluster's node",
		Hidden: true,
		Args:   cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			index, err := strconv.Atoi(args[1])
			if err != nil {
				return fmt.Errorf("%q is no index of a task", args[1])
			}
			return slurm.Task(cmd.Context(), args[0], index, stages.Kinds())
		},
	}
}
