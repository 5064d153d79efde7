// Package selection is the select stage: package decide makes its decision, and
// package say words it.
package selection

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/decide"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/kinds/propose"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/say"
)

// Kind returns the select stage.
func Kind() *exec.Kind {
	return kind.New(kind.Spec[decide.Settings, result.Decision]{
		Kind: exec.Kind{
			Name: "select", Mode: exec.Pure,
			Config: []string{"memory_budget"},
			Gives:  []string{result.Choice},
		},
		Check:   check,
		Run:     run,
		Present: present,
		Rows:    rows,
	})
}

func run(job *exec.Job, s *decide.Settings) (*result.Decision, error) {
	d, err := decide.Decide(job, s)
	if err != nil {
		return nil, err
	}
	d.Legend = strings.TrimSpace(s.Legend)
	say.Decision(d)
	return d, nil
}

func present(job *exec.Job, _ *decide.Settings, d *result.Decision) ([]exhibit.Exhibit, error) {
	if field, err := exec.Read[decide.Field](job, result.Ranks); err != nil {
		return nil, err
	} else if field != nil {
		return say.RankScreen(d, field), nil
	}
	board, err := decide.Review(job, d)
	if err != nil {
		return nil, err
	}
	return say.Screen(d, board), nil
}

// maxRequirements bounds the columns of the table of options.
const maxRequirements = 100

func check(d *exec.Draft) *decide.Settings {
	s := &decide.Settings{}
	d.Need(result.Comparisons, result.Ranks)
	if !exec.Settings(d, s) {
		return s
	}
	switch because := strings.TrimSpace(s.Because); {
	case s.Choose != "" && because == "":
		d.Fault("choose", `choose needs its reason; add because = "..."`)
	case s.Choose == "" && because != "":
		d.Fault("because", `because gives the reason for a choice; add choose = "NAME", or remove it`)
	}
	if d.Input(result.Ranks) != nil {
		for _, key := range []string{"require", "objective", "weights", "baseline", "switch_if"} {
			if d.Has(key) && (key != "require" || len(s.Require) > 0) {
				d.Fault(key, "a rank stage has no times, memory or quality to decide by; remove "+key)
			}
		}
		return s
	}
	times := d.Want(result.Times)
	d.Want(result.Checks)
	d.Want(result.Footprints)
	switch declared := kind.Settings[propose.Settings](d.Want(result.Candidates)); {
	case len(s.Require) > maxRequirements:
		d.Fault("require", fmt.Sprintf("there are %d requirements; keep to %d", len(s.Require), maxRequirements))
	case declared != nil && declared.Declared().OfBenches(): // their cases and metrics are still to be found
	case declared != nil && times != nil && (times.Kind == "benchmark" || times.Kind == "load"):
		// All is known beforehand, so a mistake costs no measuring.
		p := *declared.Declared()
		s.Foresee(&p, input.Cases(&p, times.Config, true), times.Kind == "load", d.Fault)
	}
	return s
}

func rows(out *result.Decision) result.Rows {
	rows := result.Rows{Columns: []string{"candidate", "eligible", "wins", "losses", "score", "mean_rank", "reasons"}}
	for _, s := range out.Standings {
		rows.Cells = append(rows.Cells, []string{
			s.Name, strconv.FormatBool(s.Eligible), strconv.Itoa(s.Wins), strconv.Itoa(s.Losses), strconv.Itoa(s.Score),
			result.Cell(s.MeanRank), strings.Join(s.Reasons, "; "),
		})
	}
	return rows
}
