package main

import (
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/assay/assay/cmd/assay/internal/serve"
	"github.com/assay/assay/exec/progress"
)

func serveCommand() *cobra.Command {
	var flags studyFlags
	var opts serve.Options
	cmd := &cobra.Command{
		Use:   "serve STUDY",
		Short: "Show a study's report in a browser as you edit",
		Long: `Serve a study's report on this machine only, and keep it up to date with the study
and the files that it depends on. Progress and errors show in the page.

It runs the study's code and fills the cache, but writes no report. Ctrl-C stops it.`,
		Example: "  assay serve sort.md\n  assay serve sort.md --port 8080 --set budget=1s",
		Args:    one("study"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if opts.Port < 0 || opts.Port > math.MaxUint16 {
				return errors.New("--port: write a number from 1 to 65535, or 0 for any that is free")
			}
			opts.Study, opts.Overrides, opts.Meter = args[0], flags.overrides, progress.New(cmd.ErrOrStderr(), progress.Normal)
			opts.Ready = func(url string) {
				opts.Meter.Clear()
				fmt.Fprintf(cmd.OutOrStdout(), "serving %s at %s (Ctrl-C stops)\n", progress.Printable(opts.Study), url)
			}
			return serve.Serve(cmd.Context(), opts)
		},
	}
	cmd.Flags().IntVarP(&opts.Port, "port", "p", 0, "listen on `PORT` of 127.0.0.1 (default: any that is free)")
	flags.addSet(cmd)
	return cmd
}
