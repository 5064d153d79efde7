// Package chart is the chart stage: it draws the rows of any stage.
//
// It is pure: the same rows and settings give the same chart, and nothing is
// measured.
package chart

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/result"
)

type settings struct {
	Kind    string    `toml:"kind" oneof:"line,scatter,bar,box,ecdf,histogram"`
	X       string    `toml:"x"`
	Y       string    `toml:"-"` // the column, if there is just one
	Ys      []string  `toml:"y" json:",omitempty"`
	Series  string    `toml:"series"`
	GroupBy string    `toml:"group_by" json:"-"` // another word for series
	Panel   string    `toml:"panel"`
	Filter  []string  `toml:"filter"`
	Summary string    `toml:"summary"`
	LogX    bool      `toml:"log_x"`
	LogY    bool      `toml:"log_y"`
	Rule    doc.Value `toml:"rule"`
	Low     string    `toml:"low" json:",omitempty"`
	High    string    `toml:"high" json:",omitempty"`
	Stack   bool      `toml:"stack" json:",omitempty"`
	Bins    int       `toml:"bins" json:",omitempty"`
	XLabel  string    `toml:"x_label" json:"-"`
	YLabel  string    `toml:"y_label" json:"-"`
}

// output is what the chart shows.
type output struct {
	X      string  `json:"x"` // the columns, as the rows spell them
	Y      string  `json:"y"`
	Points []point `json:"points"`
	// Units has those of X and Y that their names do not tell. Dates are seconds since 1970.
	Units result.Units `json:"units,omitempty"`
	// Rule is a value of Y, or in a distribution of X, to mark with a line.
	Rule *float64 `json:"rule,omitempty"`
	// RuleIsDate says that it is a value of X after all.
	RuleIsDate bool `json:"rule_is_date,omitempty"`
	// Summarised says that some point stands for several rows.
	Summarised bool     `json:"summarised"`
	Notes      []string `json:"notes,omitempty"`
}

// A point is a marker, a step, a bar or a box.
type point struct {
	Panel  string    `json:"panel,omitempty"`
	Series string    `json:"series,omitempty"`
	Label  string    `json:"label,omitempty"` // of a bar or box, in place of X
	X      float64   `json:"x"`
	Y      float64   `json:"y"`
	Spread *spread   `json:"spread,omitempty"`
	Band   *interval `json:"band,omitempty"` // around Y
	Bin    *interval `json:"bin,omitempty"`  // of X, in which Y rows lie
}

type interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// A spread is a box's quartiles, with whiskers to the least and greatest value.
type spread struct {
	Min float64 `json:"min"`
	Q1  float64 `json:"q1"`
	Q3  float64 `json:"q3"`
	Max float64 `json:"max"`
}

// Kind returns the chart stage.
func Kind() *exec.Kind {
	return kind.New(kind.Spec[settings, output]{
		Kind:  exec.Kind{Name: "chart", Mode: exec.Pure},
		Check: check, Key: key, Run: run, Present: show,
	})
}

// labelled reports that x holds names, not numbers.
func (s *settings) labelled() bool { return s.Kind == "bar" || s.Kind == "box" }

// distribution reports that the chart is of the values of x alone.
func (s *settings) distribution() bool { return s.Kind == "ecdf" || s.Kind == "histogram" }

// statisticName is sum for a stack, since medians do not add up.
func (s *settings) statisticName() string {
	if s.Stack {
		return strings.ToLower(cmp.Or(s.Summary, "sum"))
	}
	return strings.ToLower(cmp.Or(s.Summary, "median"))
}

func key(job *exec.Job, _ *settings, key *exec.Key) error {
	return kind.KeyTraits(job, key, job.Step.Source())
}

// ruleText returns the rule as it was written.
func (s *settings) ruleText() string { return cmp.Or(s.Rule.Text, strings.Trim(s.Rule.JSON, `"`)) }

func check(d *exec.Draft) *settings {
	s := &settings{Kind: "line"}
	ok := exec.Settings(d, s)
	d.Need(result.Table)
	if !ok {
		return s
	}
	if s.Series != "" && s.GroupBy != "" {
		d.Fault("group_by", "group_by is another word for series; keep one")
	}
	s.Series = cmp.Or(s.Series, s.GroupBy)
	if len(s.Ys) == 1 {
		s.Y, s.Ys = s.Ys[0], nil
	}
	checkAxes(d, s)
	checkMarks(d, s)
	d.CheckEach("filter", s.Filter, sheet.CheckCondition)
	if _, err := sheet.StatisticNamed(s.statisticName()); err != nil {
		d.Fault("summary", err.Error())
	} else if s.Summary != "" && (s.Kind == "box" || s.distribution()) {
		d.Fault("summary", fmt.Sprintf("a chart of kind %s shows all the values; remove summary", s.Kind))
	}
	return s
}

func checkAxes(d *exec.Draft, s *settings) {
	hasY := s.Y != "" || len(s.Ys) > 0
	counts := s.statisticName() == "count" && s.Kind != "scatter"
	switch {
	case s.Kind == "ecdf" && (s.X == "" || hasY):
		d.Fault("y", `an ecdf takes its values from x = "COLUMN" and has no y`)
	case s.Kind == "ecdf" && s.LogY:
		d.Fault("log_y", "the y axis of an ecdf is a share; write log_x")
	case s.Kind == "histogram" && (s.X == "" || hasY):
		d.Fault("y", `a histogram counts the values of x = "COLUMN" and has no y`)
	case s.distribution():
	case !hasY && !counts || s.X == "" && !s.labelled():
		d.Fault("", fmt.Sprintf(`a %s chart needs x = "COLUMN" and y = "COLUMN"`, s.Kind))
	case len(s.Ys) > 0 && (s.Series != "" || s.Low != ""):
		d.Fault("y", "each column of y is a series, so there can be no series, low or high; panel splits the chart further")
	case s.labelled() && s.LogX:
		d.Fault("log_x", fmt.Sprintf("x names each %s, so it has no scale; write log_y", s.Kind))
	}
}

func checkMarks(d *exec.Draft, s *settings) {
	switch {
	case (s.Low == "") != (s.High == ""):
		d.Fault("", `a band or error bars need both low = "COLUMN" and high = "COLUMN"`)
	case s.Low != "" && (s.distribution() || s.Kind == "box" || s.Stack):
		d.Fault("low", "low and high suit a line, a scatter, or bars that are not stacked")
	case s.Stack && s.Kind != "bar":
		d.Fault("stack", `only bars are stacked; write kind = "bar"`)
	case s.Stack && s.LogY:
		d.Fault("log_y", "parts do not add up on a log scale; remove log_y or stack")
	case d.Has("bins") && s.Kind != "histogram":
		d.Fault("bins", `only a histogram has bins; write kind = "histogram"`)
	case d.Has("bins") && (s.Bins < 1 || s.Bins > maxBins):
		d.Fault("bins", fmt.Sprintf("bins must be from 1 to %d; leave it out for round ones", maxBins))
	}
}
