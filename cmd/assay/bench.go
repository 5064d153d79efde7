package main

import (
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/assay/assay/cmd/assay/internal/bench"
	"github.com/assay/assay/render"
)

func benchCommand() *cobra.Command {
	var study studyFlags
	var req bench.Request
	var force bool
	cmd := &cobra.Command{
		Use:   "bench STUDY",
		Short: "Show a study's times and memory in the terminal",
		Long: `Run some of a study's candidates and show their time and memory. No report is written.

The study needs only a propose stage. With no flag the method is the candidate named
"default", or else the first, and the section is --benchmark. Only the chosen methods run,
apart from the oracle that checks them. Sections come in the order of their flags below.`,
		Example: `  assay bench sort.md --all
  assay bench sort.md --method insertion --memory-trace --memory-per-case
  assay bench sort.md --all --trace-compare --set sizes=100000`,
		Args: one("study"),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch named := cmd.Flags().Changed("method"); {
			case named && req.All:
				return usageError(cmd, errors.New("write --method NAME or --all, not both"))
			case named && req.Method == "":
				return usageError(cmd, errors.New("--method: write the name of a candidate"))
			}
			opts, err := study.options(cmd)
			if err != nil {
				return err
			}
			req.Path, req.Overrides, opts.Force = args[0], study.overrides, force
			exhibits, err := bench.Run(cmd.Context(), req, opts)
			if err != nil {
				return err
			}
			return render.Terminal(cmd.OutOrStdout(), exhibits, screenOf(cmd.OutOrStdout()))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&req.Method, "method", "", "run the candidate `NAME`")
	flags.BoolVar(&req.All, "all", false, "run every candidate")
	flags.BoolVar(&req.Benchmark, "benchmark", false, "show time bars, then time, pass rate and memory by method")
	flags.BoolVar(&req.Trace, "memory-trace", false, "show each method's RSS over time")
	flags.BoolVar(&req.Compare, "trace-compare", false, "rank the methods by peak RSS, with their stability")
	flags.BoolVar(&req.PerCase, "memory-per-case", false, "list the cases that take most memory")
	flags.BoolVar(&req.Estimate, "estimate", false, "add a fit of how time and memory grow, and its cases")
	flags.BoolVar(&force, "force", false, "measure again, replacing what the cache holds")
	study.add(cmd)
	return cmd
}

// screenOf gives colour and a width to a terminal, and neither to a pipe.
func screenOf(w io.Writer) render.TerminalOptions {
	f, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(f.Fd())) {
		return render.TerminalOptions{}
	}
	width, _, _ := term.GetSize(int(f.Fd())) // 0, which is no limit, if unknown
	return render.TerminalOptions{Width: max(width, 0), Color: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}
