package report

import (
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/result"
)

// markRuledOut tells each chart who is ruled out: in a decision's own charts by
// that decision, and elsewhere by every decision that judged the candidate.
func markRuledOut(exhibits map[string][]exhibit.Exhibit, rs Results) error {
	own, eligible := map[string][]string{}, map[string]bool{}
	var anywhere []string
	for _, done := range rs {
		if done.Output == nil || !slices.Contains(done.Step.Gives, result.Choice) {
			continue
		}
		d, err := exec.Decode[result.Decision](done)
		if err != nil {
			return err
		}
		var out []string
		for _, s := range d.Standings {
			if eligible[s.Name] = eligible[s.Name] || s.Eligible; !s.Eligible {
				out = append(out, s.Name)
			}
		}
		own[done.Step.ID], anywhere = out, append(anywhere, out...)
	}
	everywhere := slices.DeleteFunc(anywhere, func(name string) bool { return eligible[name] })
	for id, shown := range exhibits {
		out, decides := own[id]
		if !decides {
			out = everywhere
		}
		for _, e := range shown {
			if e.Chart != nil {
				e.Chart.RuledOut = out
			}
		}
	}
	return nil
}
