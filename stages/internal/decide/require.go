package decide

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
)

// A requirement is one entry of require: "p95 < 100ms", "allocs <= 0.5 * baseline",
// `licence != "GPL-3.0"` or `licence in ["MIT", "ISC"]`.
type requirement struct {
	text     string
	operator string // <, <=, >, >=, == or !=
	metric.Metric
	limit    float64
	stated   string // the limit as the author wrote it
	relative bool   // the limit is a multiple of the baseline's figure

	fact   string         // if set, it is on this fact and on no metric
	values []result.Value // that the fact is held against; with several, any one will do
}

var (
	requirementForm = regexp.MustCompile(`^([^<>=!]+?)\s*(<=|>=|==|!=|<|>)\s*("(?:[^"\\]|\\.)*"|'[^']*'|[^<>=!]+)$`)
	listForm        = regexp.MustCompile(`^([^<>=!]+?)\s+(in)\s*\[(.*)\]$`)
	itemForm        = regexp.MustCompile(`^\s*("(?:[^"\\]|\\.)*"|'[^']*'|[^\s,"']+)\s*(?:,\s*|$)`)
	relativeForm    = regexp.MustCompile(`(?i)^(?:(.+?)\s*[*×x]\s*)?baseline(?:\s*\*\s*(.+))?$`)
)

func parseRequirement(text string, in scope) (requirement, error) {
	r := requirement{text: strings.TrimSpace(text)}
	parts := requirementForm.FindStringSubmatch(strings.NewReplacer("≤", "<=", "≥", ">=", "≠", "!=").Replace(r.text))
	if list := listForm.FindStringSubmatch(r.text); list != nil {
		parts = list
	}
	if parts == nil {
		return r, fmt.Errorf(`requirement %.60q is not one metric or fact, one of <, <=, >, >=, == and !=, and a limit; write it like "p95 < 100ms" or 'licence in ["MIT", "ISC"]'`, text)
	}
	name, limit := parts[1], parts[3]
	r.operator = parts[2]
	var facts []string
	for _, own := range in.facts {
		facts = slices.AppendSeq(facts, maps.Keys(own))
	}
	slices.Sort(facts)
	m, err := in.metric(name)
	switch i := slices.IndexFunc(facts, func(fact string) bool { return strings.EqualFold(fact, name) }); {
	case err == nil && (i < 0 || !m.OfLoad()):
		err = r.onMetric(m, limit)
	case i >= 0 && r.operator == "in":
		err = r.onList(facts[i], limit, in)
	case i >= 0:
		err = r.onFact(facts[i], limit, in)
	case facts != nil:
		err = fmt.Errorf("%w (the facts are %s)", err, phrase.List(slices.Compact(facts)))
	}
	if err != nil {
		return r, fmt.Errorf("requirement %.60q: %w", text, err)
	}
	return r, nil
}

func (r *requirement) onMetric(m metric.Metric, limit string) (err error) {
	if r.operator == "in" {
		return fmt.Errorf("a list is for a fact, and %s is a metric; give it a limit with <= or >=", m.Name)
	}
	r.Metric, r.stated = m, limit
	factor := relativeForm.FindStringSubmatch(limit)
	r.relative = factor != nil
	if !r.relative {
		if strings.Contains(strings.ToLower(limit), "baseline") {
			return errors.New(`write a limit that is relative to the baseline like "0.5 * baseline"`)
		}
		r.limit, err = m.Unit.Parse(limit)
		return err
	}
	r.limit, err = metric.ParsePercent(cmp.Or(factor[1], factor[2], "1"))
	if err != nil || r.limit < 0 || factor[1] != "" && factor[2] != "" {
		return errors.New(`the baseline takes one factor, as in "0.5 * baseline"`)
	}
	return nil
}

// onList reads what stands between the brackets of a list of allowed values.
func (r *requirement) onList(fact, list string, in scope) error {
	r.operator = "=="
	for list != "" || r.values == nil {
		item := itemForm.FindStringSubmatch(list)
		if item == nil {
			return errors.New(`write one allowed value or more, like ["MIT", "ISC"]`)
		}
		if err := r.onFact(fact, item[1], in); err != nil {
			return err
		}
		list = list[len(item[0]):]
	}
	return nil
}

func (r *requirement) onFact(fact, limit string, in scope) error {
	value := factValue([]byte(limit))
	if inner, quoted := strings.CutPrefix(limit, "'"); quoted {
		value = result.Value{Text: strings.TrimSuffix(inner, "'")}
	} else if !json.Valid([]byte(limit)) {
		value.Bare = false // a word without its quotes
	}
	r.fact, r.values = fact, append(r.values, value)
	if _, number := value.Number(); !number && r.bounds() {
		return fmt.Errorf("%s takes a number; hold other facts by ==, != or in", r.operator)
	}
	for _, name := range in.names {
		if stated, ok := in.facts[name][fact]; ok && typeOf(factValue(stated)) != typeOf(value) {
			return fmt.Errorf("%s is %s, but the %s of %s is %s", limit, typeOf(value), fact, name, typeOf(factValue(stated)))
		}
	}
	return nil
}

func factValue(stated json.RawMessage) result.Value {
	v := result.Value{Text: string(stated)}
	v.Bare = json.Unmarshal(stated, &v.Text) != nil
	return v
}

func typeOf(v result.Value) string {
	if _, number := v.Number(); number {
		return "a number"
	} else if v.Bare {
		return "true or false"
	}
	return "a text"
}

// bounds reports that the limit is an upper or a lower one.
func (r requirement) bounds() bool { return strings.ContainsAny(r.operator, "<>") }

// excess grows as a figure nears the wrong side of its limit, and passes it.
func (r requirement) excess(x, limit float64) float64 {
	over := x - limit
	if r.relative && limit != 0 {
		over /= math.Abs(limit)
	}
	switch r.operator[0] {
	case '>':
		return -over
	case '=':
		return math.Abs(over)
	case '!':
		return -math.Abs(over)
	}
	return over
}

// find holds a candidate against a requirement.
func (e *evidence) find(c *entrant, r requirement) result.Finding {
	f := e.findInCases(c, r)
	if r.relative && c != e.baseline && !f.Missed() {
		f = e.findUnmatched(c, r, f)
	}
	f.Metric = r.Name
	return f
}

// findInCases holds a candidate against a requirement in every case.
func (e *evidence) findInCases(c *entrant, r requirement) (f result.Finding) {
	f.Text = r.text
	switch {
	case r.fact != "":
		return r.findFact(c)
	case r.relative && c == e.baseline:
		f.Met, f.Found = true, reason.IsBaseline
		return f
	case r.relative && e.timings.AllUntouched():
		f.Met, f.Found = r.holds(1, r.limit), reason.AllUntouched
		return f
	case c.wrong():
		f.Found = reason.NotMeasured
		return f
	}
	if s := e.growing(c); s != nil && r.capped() && r.IsPeak() {
		f.Case, f.Found = s.Case, reason.Grows.At(s.Case).With(*s.Retained)
		return f
	}
	if x, why := c.given(r.Metric); x != nil && !r.relative {
		f.Met, f.Worst, f.Limit, f.Found = r.holds(*x, r.limit), x, &r.limit, why
		return f
	}
	found := slices.DeleteFunc(e.readings(c, r.Metric), func(own reading) bool { return e.void(r.Metric, own.Case) })
	if r.Is(metric.Quality) && !r.relative {
		found = e.qualities(c)
	}
	var trials []trial
	var unheld []result.Case // in which there is nothing to hold it against
	for _, own := range found {
		// A baseline may be declared, but neither verified nor timed.
		if r.relative && (e.baseline == nil || e.baseline.figure(r.Metric, own.Case) == nil) {
			unheld = append(unheld, own.Case)
			continue
		}
		trials = append(trials, e.try(c, r, own))
	}
	if trials != nil {
		c.trials[r.text] = trials
		f = e.finding(r, r.worst(trials))
		if f.Missed() {
			return f
		}
	}
	if unheld != nil { // that is no fault of the candidate's
		f = result.Finding{
			Text: r.text, Case: unheld[0], Found: reason.BaselineLacks.On(e.described(r.Metric)).At(unheld...),
			Judged: &result.Judgement{Answer: result.CannotTell, Relative: true, Limit: r.limit},
		}
	}
	if at, missing := e.unmeasured(c, r, found); missing {
		f = result.Finding{Text: r.text, Case: at, Found: reason.Unmeasured.On(e.described(r.Metric)).At(at)}
		if needed := c.short(r.Metric); needed > 0 {
			f.Found = f.Found.With(float64(needed))
		}
	}
	return f
}

// growing returns the series in which a candidate retains most, or nil if its heap stops growing in all.
func (e *evidence) growing(c *entrant) (most *result.Series) {
	for _, at := range e.cases {
		if s := c.series[at]; s != nil && s.Grows() && (most == nil || *s.Retained > *most.Retained) {
			most = s
		}
	}
	return most
}

// findFact takes a fact that is not stated for one that does not meet the requirement.
func (r requirement) findFact(c *entrant) result.Finding {
	stated, ok := c.facts()[r.fact]
	if !ok {
		return result.Finding{Text: r.text, Found: reason.NotStated.Quoting(r.fact)}
	}
	own := factValue(stated)
	x, isNumber := own.Number()
	f := result.Finding{Text: r.text, Found: reason.Stated.Quoting(own.Text)}
	for _, value := range r.values {
		f.Met = (own.Text == value.Text) == (r.operator == "==")
		if limit, _ := value.Number(); isNumber {
			f.Met, f.Worst, f.Limit = r.holds(x, limit), &x, &limit
		}
		if f.Met {
			break
		}
	}
	return f
}

// answerless reports that a metric is of the answer, and a case has none since it expects an error.
func (e *evidence) answerless(m metric.Metric, at result.Case) bool {
	p := e.proposal
	if p == nil || !slices.ContainsFunc(p.Fixed, func(f result.FixedCase) bool { return f.ExpectError && f.Name == at.Name }) {
		return false
	}
	computed := func(d result.DeclaredMetric) bool { return d.Name == m.Name && d.Code != nil && !d.PerCandidate }
	return m.Is(metric.OutputBytes) || m.Is(metric.Quality) || slices.ContainsFunc(p.Metrics, computed)
}

// unmeasured returns the first case that lacks a required figure. A verified
// candidate's null quality means that there was nothing to find, and is no lack.
func (e *evidence) unmeasured(c *entrant, r requirement, found []reading) (result.Case, bool) {
	if len(found) == 0 {
		return result.Case{}, true
	}
	has := make(map[result.Case]bool, len(found))
	for _, reading := range found {
		has[reading.Case] = true
	}
	for _, at := range e.cases {
		if !has[at] && !r.keptByMean(c.series[at]) && !e.void(r.Metric, at) && !e.answerless(r.Metric, at) && (!r.Is(metric.Quality) || c.verified == nil || c.failures[at] != nil) {
			return at, true
		}
	}
	return result.Case{}, false
}
