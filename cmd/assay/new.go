package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"

	"github.com/assay/assay/cmd/assay/internal/starter"
	"github.com/assay/assay/exec/progress"
)

func newCommand() *cobra.Command {
	var template, list string
	var choices []string
	for _, t := range starter.Templates {
		list += fmt.Sprintf("\n  %-12s%s", t.Name, t.About)
		choices = append(choices, cobra.CompletionWithDesc(t.Name, t.About))
	}
	cmd := &cobra.Command{
		Use:               "new NAME",
		Short:             "Write a starter study that runs as it is",
		Long:              "Write NAME.md, a small study that runs as it is and explains its own parts.\nAn existing file is never replaced. The templates compare:\n" + list,
		Example:           "  assay new sorting\n  assay new docs/compression --template commands",
		Args:              one("new study, such as `assay new sorting`"),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := starter.Write(args[0], template)
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "wrote %s\n\nNext:\n  assay run %[2]s      # run it and write its reports\n  assay serve %[2]s    # see the report as you edit\n",
				progress.Printable(path), progress.Printable(argument(path)))
			return nil
		},
	}
	cmd.Flags().StringVarP(&template, "template", "t", starter.Templates[0].Name, "the `KIND` of study")
	complete(cmd, "template", choices...)
	return cmd
}

// argument spells a path so that it can be pasted into a command line.
func argument(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	if quoted, err := syntax.Quote(path, syntax.LangPOSIX); err == nil {
		return quoted
	}
	return path
}
