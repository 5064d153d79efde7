package load

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/driver/load"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/kinds/propose"
	"github.com/assay/assay/stages/internal/lang/languages"
	"github.com/assay/assay/stages/internal/measure/request"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/drive"
)

// The bounds of the settings.
const (
	maxCallers  = 4096
	maxLevels   = 32
	minDuration = 10 * time.Millisecond
	maxDuration = 10 * time.Minute
)

type settings struct {
	Rates    []float64         `toml:"rates"`
	Clients  []int             `toml:"clients"`
	Duration unit.Duration     `toml:"duration"`
	WarmUp   *unit.Duration    `toml:"warm_up"`
	InFlight int               `toml:"in_flight"`
	SLO      string            `toml:"slo"`
	Request  []request.Request `toml:"request"`
}

// Sends lets verify find the requests.
func (s *settings) Sends() []request.Request { return s.Request }

func check(d *exec.Draft) *settings {
	s := &settings{Duration: unit.Duration(time.Second), InFlight: drive.DefaultInFlight}
	readable := exec.Settings(d, s)
	var declared *propose.Settings
	if d.Need(result.Checks, result.Candidates) != nil {
		declared = kind.Settings[propose.Settings](d.Want(result.Candidates))
	}
	if !readable {
		return s
	}
	s.checkLevels(d)
	if t := time.Duration(s.Duration); t < minDuration || t > maxDuration {
		d.Fault("duration", `a turn lasts from 10ms to 10min; write, say, duration = "1s"`)
	}
	if s.WarmUp != nil && time.Duration(*s.WarmUp) > maxDuration {
		d.Fault("warm_up", "a warm-up lasts at most 10min")
	}
	if s.InFlight < 1 || s.InFlight > maxCallers {
		d.Fault("in_flight", fmt.Sprintf("in_flight must be from 1 to %s", unit.Count(maxCallers)))
	}
	_, err := s.slo()
	d.Refuse("slo", err)
	d.Report(request.Check(d.Stage, s.Request)...)
	if declared != nil {
		s.checkCandidates(d, declared.Declared().Candidates)
	}
	return s
}

func (s *settings) checkLevels(d *exec.Draft) {
	key, levels := "rates", s.written()
	if s.axis() == result.ClientsAxis {
		key = "clients"
	}
	switch {
	case len(s.Rates) > 0 && len(s.Clients) > 0:
		d.Fault("clients", "a stage has rates (an open loop) or clients (a closed one); remove one, or add a second load stage")
		return
	case len(levels) == 0:
		d.Fault("", "say how much load: rates = [500, 2000] in operations a second, or clients = [1, 4]")
		return
	case len(levels) > maxLevels:
		d.Fault(key, fmt.Sprintf("%s has %d values; keep to %d", key, len(levels), maxLevels))
		return
	}
	for i, x := range levels {
		switch at := fmt.Sprintf("%s[%d]", key, i); {
		case key == "clients" && (x < 1 || x > maxCallers):
			d.Fault(at, fmt.Sprintf("clients must be from 1 to %s", unit.Count(maxCallers)))
		case key == "rates" && !(x > 0 && x <= load.MaxRate):
			d.Fault(at, fmt.Sprintf("a rate must be above 0 and at most %s a second", unit.Count(load.MaxRate)))
		case key == "rates" && time.Duration(s.Duration) >= minDuration && x*time.Duration(s.Duration).Seconds() < 1:
			d.Fault(at, fmt.Sprintf("at %v a second a turn would hold no operation; raise the rate or duration", x))
		case slices.Contains(levels[:i], x):
			d.Fault(at, fmt.Sprintf("%s holds %v twice", key, x))
		}
	}
	for name := range d.Config.Axes {
		if doc.SameParam(name, s.axis()) {
			d.Fault(key, fmt.Sprintf("%s makes the axis %s, which [axes] has too; rename that one", key, s.axis()))
		}
	}
}

func (s *settings) checkCandidates(d *exec.Draft, candidates []result.Candidate) {
	const instead = "load calls Go functions, or sends HTTP requests to a candidate that is only a server. For any other client, " +
		"give the candidate a server and a command that drives it and writes $ASSAY_METRICS, and use a benchmark stage"
	for _, c := range candidates {
		switch {
		case onlyServer(c) && len(s.Request) == 0:
			d.Fault("", fmt.Sprintf(`%q is only a server, so say what to send it: add a [[request]] table with path = "/"`, c.Name))
		case onlyServer(c):
			continue
		case c.Code.Packages() != "":
			d.Fault("", fmt.Sprintf("%q is a testing.B benchmark, which makes its own calls; use a benchmark stage", c.Name))
		case c.Code.Lang == result.Command:
			d.Fault("", fmt.Sprintf("%q is a command; %s", c.Name, instead))
		case c.Code.Lang != "" && !languages.Can(c.Code.Lang).Drives:
			d.Fault("", fmt.Sprintf("%q is %s; %s", c.Name, undriven(c.Code), instead))
		default:
			continue
		}
		return
	}
	if len(s.Request) > 0 && !slices.ContainsFunc(candidates, onlyServer) {
		d.Fault("request", "no candidate is only a server, so these requests would go nowhere; remove them")
	}
}

// undriven says what a function is, in a language that cannot put it under load.
func undriven(code result.Code) string {
	if l, ok := languages.Named(code.Lang); ok {
		return "a " + l.Title() + " function"
	}
	var able []string
	for _, l := range languages.Builtin() {
		if l.Abilities().Drives {
			able = append(able, l.Title())
		}
	}
	return "no " + strings.Join(able, " or ") + " function"
}

func onlyServer(c result.Candidate) bool { return c.Server != nil && c.Code.Text == "" }

func (s *settings) axis() string {
	if len(s.Clients) > 0 {
		return result.ClientsAxis
	}
	return result.RateAxis
}

// written returns the rates or the clients, in the study's order.
func (s *settings) written() []float64 {
	levels := slices.Clone(s.Rates)
	for _, n := range s.Clients {
		levels = append(levels, float64(n))
	}
	return levels
}

func (s *settings) warmUp() time.Duration {
	return time.Duration(*cmp.Or(s.WarmUp, new(s.Duration/5)))
}

// at returns a case at one level of load.
func (s *settings) at(c result.Case, level float64) result.Case {
	c.Axes = result.NewAxes(append(c.Axes.Values(), result.Value{Axis: s.axis(), Text: strconv.FormatFloat(level, 'f', -1, 64), Bare: true})...)
	return c
}

var sloForm = regexp.MustCompile(`^\s*([^\s<≤]+)\s*(?:<=?|≤)\s*(\S.*)$`)

// slo returns nil if the stage has none.
func (s *settings) slo() (*result.SLO, error) {
	if s.SLO == "" {
		return nil, nil
	}
	errForm := errors.New(`an slo is a bound on a percentile of latency, or on its mean; write, say, slo = "p99 < 20ms"`)
	parts := sloForm.FindStringSubmatch(s.SLO)
	if parts == nil {
		return nil, errForm
	}
	m, err := metric.Named(parts[1], nil)
	if err != nil || !m.OfSamples() {
		return nil, errForm
	}
	limit, err := m.Unit.Parse(strings.TrimSpace(parts[2]))
	if err != nil {
		return nil, err
	}
	if limit <= 0 || limit*load.ProbeLimits > float64(maxDuration) {
		return nil, errors.New("the limit of an slo must be above 0 and at most 1min")
	}
	return &result.SLO{Metric: m.Name, Limit: limit}, nil
}
