package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/doc/saved"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/progress"
	"github.com/assay/assay/render"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// A runner is one use of "assay run".
type runner struct {
	studyFlags
	dir                      string
	formats, redo, templates []string
	force, frozen            bool

	cmd    *cobra.Command
	opts   exec.Options
	output pipeline.Output
	taken  map[string]string // the study that has written each report
	failed int
}

func runCommand() *cobra.Command {
	r := &runner{taken: map[string]string{}}
	r.cmd = &cobra.Command{
		Use:   "run STUDY...",
		Short: "Run studies and write their reports",
		Long: `Run each study's stages, reusing all work whose inputs have not changed, and write
NAME.report.html, NAME.report.md and NAME.report.json beside NAME.md.

A folder stands for every study below it, and gets an index. Running a study runs its code.`,
		Example: `  assay run sort.md
  assay run sort.md --set alpha=0.01 --set 'sizes=[10, 1000]'
  assay run sort.md --redo benchmark
  assay run studies -o site --frozen`,
		RunE: func(_ *cobra.Command, args []string) error { return r.run(args) },
	}
	flags := r.cmd.Flags()
	flags.StringVarP(&r.dir, "output", "o", "", "write the reports into `DIR`")
	flags.StringSliceVar(&r.formats, "format", nil, "write only these `FORMATS`: html, md, json")
	flags.BoolVar(&r.force, "force", false, "do all work again, whatever the cache holds")
	flags.StringSliceVar(&r.redo, "redo", nil, "do the work of stage `ID` again (may be repeated)")
	flags.BoolVar(&r.frozen, "frozen", false, "draw the reports from NAME.report.json, running nothing")
	flags.StringArrayVar(&r.templates, "template", nil, "lay out the HTML or Markdown report by `FILE`, named *.html or *.md")
	r.add(r.cmd)
	r.cmd.MarkFlagsMutuallyExclusive("frozen", "force")
	r.cmd.MarkFlagsMutuallyExclusive("frozen", "redo")
	complete(r.cmd, "format", "html", "md", "json")
	return r.cmd
}

func (r *runner) run(args []string) error {
	if len(args) == 0 {
		return usageError(r.cmd, errors.New("name a study or a folder of studies"))
	}
	if err := r.prepare(); err != nil {
		return err
	}
	var indexes []string
	entries := map[string][]render.IndexEntry{}
	for _, arg := range args {
		if info, err := os.Stat(arg); err != nil || !info.IsDir() {
			if err := r.alone(arg); len(args) == 1 {
				return err
			} else if r.note(err) {
				return err
			}
			continue
		}
		index := cmp.Or(r.dir, arg)
		found, err := r.folder(arg, index)
		if r.note(err) {
			return err
		}
		if entries[index] == nil && found != nil {
			indexes = append(indexes, index)
		}
		entries[index] = append(entries[index], found...)
	}
	for _, index := range indexes {
		paths, err := pipeline.WriteIndex(index, entries[index], r.output.Formats)
		if err != nil {
			return err
		}
		r.say("", nil, paths)
	}
	if r.failed > 0 {
		return fmt.Errorf("%d of the studies failed", r.failed)
	}
	return nil
}

func (r *runner) prepare() (err error) {
	if r.opts, err = r.options(r.cmd); err != nil {
		return err
	}
	r.opts.Force, r.opts.Redo = r.force, r.redo
	r.output.Notify = func(message string) { fmt.Fprintln(r.cmd.ErrOrStderr(), progress.Printable(message)) }
	r.output.Mention = r.opts.Meter.Print
	if r.output.Layouts, err = readLayouts(r.templates); err != nil {
		return fmt.Errorf("--template: %w", err)
	}
	r.output.Formats, err = pipeline.ParseFormats(r.formats)
	return err
}

// note reports one study's error, since it must not stop the others, and says
// whether the whole run has been interrupted.
func (r *runner) note(err error) (interrupted bool) {
	if err != nil && r.cmd.Context().Err() == nil {
		r.failed++
		complain(r.cmd.ErrOrStderr(), err)
	}
	return err != nil && r.cmd.Context().Err() != nil
}

func (r *runner) folder(dir, index string) (entries []render.IndexEntry, err error) {
	studies, err := pipeline.Studies(dir)
	if err == nil && len(studies) == 0 {
		err = fmt.Errorf("no study below %s; a study is a Markdown file with a stage block", dir)
	}
	if err != nil {
		return nil, err
	}
	for _, path := range studies {
		rel, err := filepath.Rel(dir, path)
		if err != nil {
			return nil, err
		}
		r.opts.Meter.Print(path)
		rec, reports, err := r.study(path, filepath.Join(index, filepath.Dir(rel)))
		switch {
		case r.note(err):
			return nil, err
		case err != nil:
			first, _, _ := strings.Cut(strings.ReplaceAll(err.Error(), path, rel), "\n")
			entries = append(entries, render.IndexEntry{Title: filepath.ToSlash(rel), Error: first})
		default:
			entries = append(entries, rec.Entry(index, reports))
		}
	}
	return entries, nil
}

// alone runs a study that was named by itself, and keeps any index that lists it up to date.
func (r *runner) alone(path string) error {
	rec, reports, err := r.study(path, r.dir)
	if err != nil {
		return err
	}
	indexes, err := rec.UpdateIndexes(reports)
	r.say("", nil, indexes)
	return err
}

func (r *runner) study(path, dir string) (rec *pipeline.Record, reports []string, err error) {
	out := r.output
	if out.Dir, err = r.place(path, dir); err != nil {
		return nil, nil, err
	}
	for _, f := range out.Formats { // before anything is measured
		if err := pipeline.Spare(pipeline.ReportPath(path, out.Dir, f)); err != nil {
			return nil, nil, err
		}
	}
	if r.frozen {
		rec, err = r.recorded(path, out)
	} else {
		rec, err = r.current(path, out)
	}
	if err != nil {
		return nil, nil, err
	}
	decision, err := report.Output[result.Decision](rec.Results, result.Choice)
	if err != nil {
		return nil, nil, err
	}
	if reports, err = rec.Write(out); err == nil {
		r.say(rec.Report.Recommendation, say.Brief(decision), reports)
	}
	return rec, reports, err
}

// recorded returns the study with the evidence of its JSON report.
func (r *runner) recorded(path string, out pipeline.Output) (*pipeline.Record, error) {
	recorded, err := pipeline.Recorded(path, out.Dir)
	if err != nil {
		return nil, err
	}
	rec, err := pipeline.Frozen(r.cmd.Context(), path, recorded, r.overrides)
	if err == nil {
		rec.TellChanges(out.Notify)
	}
	return rec, err
}

// current runs the study. The report that it is about to replace gives the samples, if those are newer.
func (r *runner) current(path string, out pipeline.Output) (*pipeline.Record, error) {
	plan, err := pipeline.Open(path, r.overrides)
	if err != nil {
		return nil, err
	}
	rec, err := pipeline.Run(r.cmd.Context(), plan, r.opts)
	if err != nil {
		return nil, err
	}
	earlier := pipeline.ReportPath(path, out.Dir, pipeline.JSON)
	if _, err := os.Stat(earlier); err != nil {
		earlier = pipeline.ReportPath(path, out.Dir, pipeline.HTML)
	}
	rec, from := rec.Newest(r.cmd.Context(), earlier)
	if from != "" {
		out.Notify("using the samples in " + from + ", which are newer than the cache's; --force measures here again")
	}
	return rec, nil
}

// place returns the folder for a study's reports. If another study of this run
// has its name, it is a folder within dir, named as the study's own.
func (r *runner) place(study, dir string) (string, error) {
	full, err := filepath.Abs(study)
	if err != nil {
		return "", err
	}
	for {
		report := pipeline.ReportPath(study, dir, pipeline.JSON)
		if other, ok := r.taken[report]; !ok || other == full {
			r.taken[report] = full
			return dir, nil
		}
		dir = filepath.Join(cmp.Or(dir, filepath.Dir(study)), filepath.Base(filepath.Dir(full)))
	}
}

func (r *runner) say(decision string, notes, paths []string) {
	if r.quiet {
		return
	}
	if decision != "" {
		fmt.Fprintln(r.cmd.OutOrStdout(), progress.Printable(decision))
	}
	for _, note := range notes {
		fmt.Fprintln(r.cmd.OutOrStdout(), " ", progress.Printable(note))
	}
	for _, path := range paths {
		fmt.Fprintln(r.cmd.OutOrStdout(), "wrote", progress.Printable(path))
	}
}

// readLayouts reads users' templates for a report, each for the format that its name gives.
func readLayouts(paths []string) (layouts map[pipeline.Format]string, err error) {
	layouts = map[pipeline.Format]string{}
	for _, path := range paths {
		format := pipeline.Markdown
		if strings.Contains(strings.ToLower(filepath.Base(path)), ".htm") {
			format = pipeline.HTML
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		layouts[format] = saved.Text(data)
	}
	return layouts, nil
}
