// Package selection is the select stage: it rules candidates out, ranks the
// rest and words the decision. It is pure, and never chooses one that is ruled out.
package selection

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/result"
)

// maxRequirements bounds the columns of the requirements table.
const maxRequirements = 100

type settings struct {
	Require []string `toml:"require"`

	requirements []requirement
}

// Kind returns the select stage.
func Kind() *exec.Kind {
	return kind.New(kind.Spec[settings, result.Decision]{
		Kind: exec.Kind{
			Name: "select", Version: 3, Mode: exec.Pure,
			Config: []string{"memory_budget"},
			Gives:  []string{result.Choice},
		},
		Check:   check,
		Run:     run,
		Present: present,
		Rows:    rows,
	})
}

func check(d *exec.Draft) *settings {
	s := &settings{}
	exec.Settings(d, s)
	d.Need(result.Comparisons, result.Ranks)
	switch {
	case d.Input(result.Ranks) == nil:
		d.Want(result.Times)
		d.Want(result.Checks)
		d.Want(result.Candidates)
	case len(s.Require) > 0:
		d.Fault("require", "a rank stage has no times, memory or quality to require anything of; remove require")
		return s
	}
	if len(s.Require) > maxRequirements {
		d.Fault("require", fmt.Sprintf("there are %d requirements; keep to %d", len(s.Require), maxRequirements))
		return s
	}
	for i, text := range s.Require {
		r, err := parseRequirement(text)
		if err != nil {
			d.Fault(fmt.Sprintf("require[%d]", i), err.Error())
		}
		s.requirements = append(s.requirements, r)
	}
	return s
}

func run(job *exec.Job, s *settings) (*result.Decision, error) {
	ranking, err := exec.Read[result.Ranking](job, result.Ranks)
	if err != nil {
		return nil, err
	}
	if ranking != nil {
		return decideByRank(ranking), nil
	}
	e := &evidence{budget: job.Step.Config.MemoryBudget, requirements: s.requirements}
	if e.comparison, err = exec.Read[result.Comparison](job, result.Comparisons); err != nil {
		return nil, err
	}
	if e.timings, err = exec.Read[result.Timings](job, result.Times); err != nil {
		return nil, err
	}
	if e.verification, err = exec.Read[result.Verification](job, result.Checks); err != nil {
		return nil, err
	}
	if e.proposal, err = exec.Read[result.Proposal](job, result.Candidates); err != nil {
		return nil, err
	}
	return e.decide(), nil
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
