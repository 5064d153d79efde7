package decide

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// Settings are the keys of a select stage.
type Settings struct {
	Require   []string               `toml:"require"`
	Objective []string               `toml:"objective" json:",omitempty"`
	Weights   []map[string]doc.Value `toml:"weights" json:",omitempty"`
	Baseline  string                 `toml:"baseline" json:",omitempty"`
	SwitchIf  doc.Value              `toml:"switch_if" json:",omitzero"`
	Choose    string                 `toml:"choose" json:",omitempty"`
	Because   string                 `toml:"because" json:",omitempty"`
	Legend    string                 `toml:"legend" json:",omitempty"`
}

// Decides lists the metrics that the stage ranks by, as written, for the stages that sample for it.
func (s *Settings) Decides() []string {
	if s.namesWins() {
		return append(slices.Clone(s.Objective), metric.Time.Name)
	}
	return s.Objective
}

// wins is the objective that counts the cases won on time, less those lost. A study's own metric of that name comes first.
const wins = "wins"

func isWins(name string) bool { return strings.EqualFold(strings.TrimSpace(name), wins) }

func (s *Settings) namesWins() bool { return slices.ContainsFunc(s.Objective, isWins) }

// Reference names the candidate that an earlier stage's ratios should refer to, or is "".
func (s *Settings) Reference() string { return s.Baseline }

// A scope is what the settings may name.
type scope struct {
	names   []string
	facts   map[string]result.Facts // by candidate
	metrics []result.Metric
	cases   []result.Case
	load    string // the axis of a load stage, or ""
	unsized bool   // the size of a fixed case is not known yet
}

// terms are the settings, read against a scope.
type terms struct {
	*Settings
	objective    []metric.Metric // empty if the cases won and lost decide
	requirements []requirement
	shares       map[result.Case]float64 // they add up to 1; nil without weights
	switchIf     *float64
}

// A faulter records a fault at the line of a key.
type faulter func(path, message string)

// Foresee records the faults of the settings that show before anything is measured.
func (s *Settings) Foresee(p *result.Proposal, cases []result.Case, underLoad bool, fault func(path, message string)) {
	early := *s
	in := scope{cases: cases, unsized: len(p.Fixed) > 0}
	if underLoad { // its cases are its own, and a closed loop allows the most
		in.load, early.Weights = result.ClientsAxis, nil
	}
	in.declare(p)
	for _, m := range p.Metrics {
		in.metrics = append(in.metrics, m.Metric)
	}
	early.read(in, fault)
}

func (in *scope) declare(p *result.Proposal) {
	in.facts = map[string]result.Facts{}
	for _, c := range p.Candidates {
		in.names, in.facts[c.Name] = append(in.names, c.Name), c.Facts
	}
}

func (s *Settings) read(in scope, fault faulter) terms {
	t := terms{Settings: s}
	for i, name := range s.Objective {
		m, err := in.metric(strings.TrimSpace(name))
		switch counts := err != nil && isWins(name); {
		case counts && (len(s.Objective) > 1 || s.Weights != nil):
			fault("objective", `"wins" counts each case once and has its own tie-break; it takes no further objective and no weights`)
		case counts:
		case err != nil:
			fault(fmt.Sprintf("objective[%d]", i), err.Error())
		case !slices.ContainsFunc(t.objective, m.Is):
			t.objective = append(t.objective, m)
		}
	}
	if s.Weights != nil {
		t.shares = in.shares(s.Weights, fault)
	}
	switch {
	case len(s.Objective) > 0:
	case in.load != "":
		t.objective = []metric.Metric{metric.Objective(in.load)}
	default:
		t.objective = []metric.Metric{metric.Time}
	}
	in.checkName("baseline", s.Baseline, fault)
	in.checkName("choose", s.Choose, fault)
	if !s.SwitchIf.IsZero() {
		share, err := metric.ParsePercent(cmp.Or(s.SwitchIf.Text, s.SwitchIf.JSON))
		switch t.switchIf = &share; {
		case s.Baseline == "":
			fault("switch_if", `switch_if says how far a rival must beat the baseline; add baseline = "NAME"`)
		case err != nil || share < 0 || share >= 1 && !s.SwitchIf.IsString:
			fault("switch_if", `switch_if is a share; write it like "20%"`)
		case share >= 1 && !t.decisive()[0].Higher:
			fault("switch_if", fmt.Sprintf(`no rival can have %s less %s; for "twice as good" write "50%%"`, unit.Percent(share), t.decisive()[0].Name))
		}
	}
	for i, text := range s.Require {
		r, err := parseRequirement(text, in)
		if err == nil && r.relative && s.Baseline == "" {
			err = fmt.Errorf(`requirement %.60q refers to the baseline; add baseline = "NAME"`, text)
		}
		if err != nil {
			fault(fmt.Sprintf("require[%d]", i), err.Error())
		}
		t.requirements = append(t.requirements, r)
	}
	if in.load != "" && !slices.ContainsFunc(t.requirements, func(r requirement) bool { return r.Is(metric.ErrorRate) }) {
		t.requirements = append(t.requirements, fewErrors)
	}
	return t
}

// decisive returns the metrics on which candidates are tested over all cases.
func (t terms) decisive() []metric.Metric {
	if len(t.objective) == 0 {
		return []metric.Metric{metric.Time}
	}
	return t.objective
}

func (in scope) checkName(key, name string, fault faulter) {
	if name != "" && !slices.Contains(in.names, name) {
		fault(key, fmt.Sprintf("no candidate is named %.60q; %s", name, doc.Suggest(name, in.names)))
	}
}

// shares deals each entry's weight out to the cases that it matches.
func (in scope) shares(entries []map[string]doc.Value, fault faulter) map[result.Case]float64 {
	shares, total, axes := map[result.Case]float64{}, 0.0, result.Columns(in.cases)
	for i, entry := range entries {
		path := fmt.Sprintf("weights[%d]", i)
		weight, err := metric.ParsePercent(cmp.Or(entry["weight"].Text, entry["weight"].JSON))
		if err != nil || weight < 0 {
			fault(path+".weight", "each entry of weights needs a weight of 0 or more, as in { size = 100, weight = 3 }")
			return nil
		}
		matched, unsure := slices.Clone(in.cases), false
		for _, axis := range slices.Sorted(maps.Keys(entry)) {
			if axis == "weight" {
				continue
			}
			if !slices.Contains(axes, axis) {
				fault(path+"."+axis, fmt.Sprintf("unknown axis %.40q; %s", axis, doc.Suggest(axis, axes)))
				return nil
			}
			unsure = unsure || axis == result.SizeAxis && in.unsized
			matched = slices.DeleteFunc(matched, func(c result.Case) bool { return !sameValue(c.On(axis), entry[axis]) })
		}
		if len(matched) == 0 && !unsure {
			fault(path, "this weight matches no case that is timed; the cases are"+phrase.At(in.cases...))
			return nil
		}
		for _, c := range matched {
			shares[c] += weight / float64(len(matched))
		}
		total += weight
	}
	if total == 0 || math.IsInf(total, 0) {
		fault("weights", "the weights must add up to a number above 0; give a case a weight, or remove weights")
		return nil
	}
	for c := range shares {
		shares[c] /= total
	}
	return shares
}

// sameValue holds 4, 4.0 and "4" to be one value, since an import cannot tell them apart.
func sameValue(v result.Value, written doc.Value) bool {
	text := written.JSON
	if written.IsString {
		text = written.Text
	}
	x, isNumber := v.Number()
	y, err := strconv.ParseFloat(text, 64)
	return v.Text == text || isNumber && err == nil && x == y
}
