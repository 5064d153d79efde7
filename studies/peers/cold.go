package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/result"
)

// cold runs studies/duplicates from an empty cache, as the release had it and as it
// is now, each with its own Assay. Go's build cache is warm for both.
func cold(l *lab) {
	root := must(filepath.Abs("."))
	header("Assay", "Time", "Of it", "Ruled out", "Chosen")
	var took [2]float64
	for i, commit := range []string{*release, "HEAD"} {
		dir := l.path("cold-" + commit)
		check(os.MkdirAll(dir, 0o777))
		l.run("git", "-C", root, "archive", "-o", dir+".tar", commit)
		l.run("tar", "-xf", dir+".tar", "-C", dir)
		l.run("go", "build", "-C", dir, "-o", "assay", "./cmd/assay")
		study := filepath.Join(dir, "studies/duplicates/study.md")
		l.run(dir+"/assay", "run", study, "--format=json", "--set=sizes=[10,20,30]", "--set=repetitions=1") // compiles what it imports
		check(os.RemoveAll(filepath.Join(filepath.Dir(study), ".assay")))
		_, progress, wall := l.runLogged(dir+"/assay", "run", study)
		took[i] = float64(wall)
		var stages []string
		for line := range strings.Lines(progress) {
			if name, time, ok := strings.Cut(strings.TrimSpace(line), ": done in "); ok && !strings.HasPrefix(time, "0.") {
				stages = append(stages, name+" "+time)
			}
		}
		d := decision(strings.TrimSuffix(study, "md") + "report.json")
		var out []string
		for _, s := range d.Standings {
			if !s.Eligible {
				out = append(out, s.Name)
			}
		}
		slices.Sort(out)
		row(commit, unit.Time(took[i]), strings.Join(stages, ", "), strings.Join(out, ", "), *d.Winner)
	}
	fmt.Printf("\nThe ratio is %s; at most a third: %s.\n", unit.Number(took[1]/took[0]), verdict(3*took[1] <= took[0]))
}

// decision reads that of a report's last stage.
func decision(path string) (d result.Decision) {
	var r struct {
		Stages []struct{ Output json.RawMessage }
	}
	check(json.Unmarshal(must(os.ReadFile(path)), &r))
	check(json.Unmarshal(r.Stages[len(r.Stages)-1].Output, &d))
	return d
}
