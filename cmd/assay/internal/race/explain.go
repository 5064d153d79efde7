package race

import (
	"bytes"
	"fmt"

	"github.com/BurntSushi/toml"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// explaining is the settings of an explain stage.
type explaining struct {
	Candidates []string `toml:"candidates"`
	Cases      string   `toml:"cases"`
	Top        int      `toml:"top"`
}

// writeExplain adds, if that is asked for, a stage for each ref that explains the benchmarks which are slower in the work tree.
func (r Request) writeExplain(study *bytes.Buffer, entrants []entrant) error {
	for i, e := range entrants {
		if !r.Explain || e.Ref == "" {
			continue
		}
		id := ""
		if i > 0 {
			id = fmt.Sprint(" id=explain", i+1)
		}
		settings, err := toml.Marshal(explaining{Candidates: []string{e.Name, e.current}, Cases: "slower", Top: 5})
		if err != nil {
			return err
		}
		fmt.Fprintf(study, "\n```toml stage=explain%s\n%s```\n", id, settings)
	}
	return nil
}

// Explanations returns what the explain stages of a run have found, case by case.
func Explanations(results []*exec.Result) (all []result.Explanation, err error) {
	for _, r := range results {
		if r.Step.Kind != "explain" {
			continue
		}
		found, err := exec.Decode[result.Explanations](r)
		if err != nil {
			return nil, err
		}
		all = append(all, found.All()...)
	}
	return all, nil
}

// explain adds a table for each explanation, with its sentence below it.
func (o *Outcome) explain(results []*exec.Result) (err error) {
	o.Explanations, err = Explanations(results)
	for _, e := range o.Explanations {
		if e.Finding == result.NotProfiled {
			o.notes = append(o.notes, say.Explanation(e))
		} else {
			o.tables = append(o.tables, stages.ExplanationTable(e))
		}
	}
	return err
}
