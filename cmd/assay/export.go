package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay/assay/cmd/assay/internal/export"
	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/exec/whole"
)

// An exporter is one use of "assay export".
type exporter struct {
	studyFlags
	format, stage, out string
}

func exportCommand() *cobra.Command {
	e := new(exporter)
	cmd := &cobra.Command{
		Use:   "export STUDY",
		Short: "Write a stage's data for other tools",
		Long:  "Write a stage's data on stdout, running whatever the cache lacks up to that stage.",
		Example: `  assay export sort.md > samples.csv
  assay export sort.md --stage compare > pairs.csv
  assay export sort.md --format go | benchstat -col /candidate -
  assay export sort.md --format gotest > sort_test.go
  assay export sort.md --stage explain --format pprof -o profiles`,
		Args: one("study"),
		RunE: func(cmd *cobra.Command, args []string) error { return e.run(cmd, args[0]) },
	}
	cmd.Flags().StringVar(&e.format, "format", "csv", "the `FORMAT`: "+strings.Join(export.Names(), ", "))
	cmd.Flags().StringVar(&e.stage, "stage", "", "export stage `ID` (default: the last that measured or imported)")
	cmd.Flags().StringVarP(&e.out, "out", "o", "", "write the files of --format pprof into `DIR`")
	e.add(cmd)
	complete(cmd, "format", export.Names()...)
	return cmd
}

func (e *exporter) run(cmd *cobra.Command, path string) error {
	format, err := export.Named(e.format)
	if err != nil {
		return fmt.Errorf("--format: %w", err)
	}
	switch {
	case format.Files != nil && e.out == "":
		return fmt.Errorf("--format %s writes a file for each candidate; name their folder with -o DIR", format.Name)
	case format.Files == nil && e.out != "":
		return fmt.Errorf("-o: --format %s goes to stdout; send it to a file with >", format.Name)
	}
	opts, err := e.options(cmd)
	if err != nil {
		return err
	}
	plan, err := pipeline.Open(path, e.overrides)
	if err != nil {
		return err
	}
	if plan, err = format.Plan(plan, e.stage); err != nil {
		return err
	}
	if format.Written != nil {
		data, err := format.Written(plan)
		if err == nil {
			_, err = cmd.OutOrStdout().Write(data)
		}
		return err
	}
	results, err := pipeline.Results(cmd.Context(), plan, opts)
	if err != nil {
		return err
	}
	last := results[len(results)-1]
	last.Rewrite(plan.Study.Locate) // outputs are cached without the study's lines
	if format.Files == nil {
		return format.Write(cmd.OutOrStdout(), last)
	}
	files, err := format.Files(last)
	if err != nil {
		return err
	}
	return e.writeFiles(cmd.OutOrStdout(), files)
}

// writeFiles writes them into the folder, and lists them.
func (e *exporter) writeFiles(list io.Writer, files []export.File) error {
	if err := os.MkdirAll(e.out, 0o777); err != nil {
		return err
	}
	for _, file := range files {
		path := filepath.Join(e.out, file.Name)
		if err := whole.Write(whole.File{Path: path, Data: file.Data}); err != nil {
			return err
		}
		fmt.Fprintln(list, path)
	}
	return nil
}
