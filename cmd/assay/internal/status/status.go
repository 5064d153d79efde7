// Package status says what a run of a study would do. It measures nothing.
package status

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/progress"
)

// Write writes a line for each stage, up to the first that could not start.
func Write(ctx context.Context, w io.Writer, plan *exec.Plan) error {
	c, err := cache.Open(plan.Study.Folder)
	if err != nil {
		return err
	}
	results, err := exec.Run(ctx, plan, exec.Options{Cache: c, Dry: true})
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, r := range results {
		fmt.Fprintf(table, "%s\t%s\n", r.Step.ID, state(r))
	}
	fmt.Fprint(table, unobserved(results))
	if exec.Fingerprints(results) != nil {
		fmt.Fprint(table, "\nNo fingerprint was run: each is taken to print what it last did.\n")
	}
	return cmp.Or(err, table.Flush())
}

func state(r *exec.Result) string {
	why := strings.Join(strings.Fields(progress.Printable(strings.Join(r.Why, "; ")+share(r))), " ")
	switch {
	case r.Cached:
		return "cached"
	case r.Key == "": // an earlier stage may yet give the output that it gave before
		return "may run\t" + why
	default:
		return "would run\t" + why
	}
}

// unobserved names the cached stages for which only their keys vouch.
func unobserved(results []*exec.Result) string {
	var reasons []string
	stages := map[string][]string{}
	for _, r := range results {
		if why := r.Unobserved; r.Cached && why != "" {
			if stages[why] == nil {
				reasons = append(reasons, why)
			}
			stages[why] = append(stages[why], r.Step.ID)
		}
	}
	text := ""
	for _, why := range reasons {
		text += fmt.Sprintf("\nNot observed (%s): %s.\nOnly a change to what the study names or imports is noticed there; list any other file in inputs.\n",
			progress.Printable(why), strings.Join(stages[why], ", "))
	}
	return text
}

// share says how much is left of a stage that knows all its units beforehand.
func share(r *exec.Result) string {
	nouns := map[string]string{"benchmark": "cases to measure", "load": "cases to measure", "optimize": "trials to run"}
	noun, lacking := nouns[r.Step.Kind], len(r.Lacks)
	if noun == "" || lacking == 0 {
		return ""
	}
	all := len(r.Used)
	for _, l := range r.Lacks {
		if _, read := slices.BinarySearch(r.Used, l.Key); !read { // one that was read may have proved too little
			all++
		}
	}
	text := fmt.Sprintf("%d of %d %s", lacking, all, noun)
	if lacking <= 3 && all > lacking {
		var labels []string
		for _, l := range r.Lacks {
			labels = append(labels, l.Label)
		}
		text += ": " + strings.Join(slices.Compact(labels), "; ")
	}
	return " (" + text + ")"
}
