package build

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/lang"
)

// Spec says how to start a program in the site, with further variables.
func (s *Site) Spec(argv []string, env ...string) proc.Spec {
	if s.port != 0 {
		env = append([]string{fmt.Sprint("ASSAY_PORT=", s.port)}, env...)
	}
	return proc.Spec{Argv: argv, Dir: s.Job.Study.Dir, Env: slices.Concat(s.Job.Env(), s.env, env, []string{"ASSAY_WORK=" + s.Work}), Observer: s.Job.Observer()}
}

// Shell says how to run a line.
func (s *Site) Shell(line string, env ...string) proc.Spec {
	spec := s.Spec(nil, env...)
	spec.Argv = deps.Argv(line, spec.Env)
	return spec
}

// Worker says how to start the worker of a language in the layout of a round.
func (s *Site) Worker(language string, round int) (proc.Spec, error) {
	launch, err := s.runtimes[language].Launch(s.Layout(round))
	if launch.Line != "" {
		return s.Shell(launch.Line, launch.Env...), err
	}
	return s.Spec(launch.Argv, launch.Env...), err
}

// Link does ahead of time whatever is slow about a language's workers in the rounds from..to-1.
func (s *Site) Link(language string, from, to int) error {
	if r := s.runtimes[language]; r != nil && r.Link != nil {
		return r.Link(s.Layouts(from, to))
	}
	return nil
}

// A Recycler is the settings of a stage that may use each link order in several rounds. That saves links,
// but its intervals then leave out some of the luck of a placement, so no verdict may rest on them.
type Recycler interface {
	// LinkOrders returns how many it uses, or 0 if each round has its own.
	LinkOrders() int
}

// Layout returns the placement of code for a round. Studies with other seeds
// start elsewhere in one cycle, so that they can share the links. Each variant has a cycle of its own.
func (s *Site) Layout(round int) int {
	const cycle = 128
	if settings, ok := kind.Ask[Recycler](s.Job.Step); ok && settings.LinkOrders() > 0 {
		round %= settings.LinkOrders()
	}
	if round >= cycle {
		return s.place*lang.LayoutsEach + round
	}
	return s.place*lang.LayoutsEach + (int(uint64(s.Job.Step.Config.Seed)*37%cycle)+round)%cycle
}

// Layouts returns those of the rounds from..to-1.
func (s *Site) Layouts(from, to int) (layouts []int) {
	for round := from; round < to; round++ {
		layouts = append(layouts, s.Layout(round))
	}
	return layouts
}

// Serving gives a server's port to all that the site starts, until the result is called.
func (s *Site) Serving(port int) (done func()) {
	before := s.port
	s.port = port
	return func() { s.port = before }
}

// ParamsEnv gives a command its params: all as JSON in ASSAY_PARAMS, and each
// in ASSAY_PARAM_NAME.
func ParamsEnv(params string) []string {
	if params == "" {
		return nil
	}
	var members map[string]json.RawMessage
	_ = json.Unmarshal([]byte(params), &members) // Assay wrote the object
	env := []string{"ASSAY_PARAMS=" + params}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		text := string(members[name])
		_ = json.Unmarshal(members[name], &text) // a string loses its quotes; the rest stays JSON
		env = append(env, "ASSAY_PARAM_"+strings.ToUpper(strings.ReplaceAll(name, "-", "_"))+"="+text)
	}
	return env
}

// maxOutput is the most bytes of a generated input or an answer that Assay takes in.
const maxOutput = 256 << 20

// Limits bound one call of a candidate.
func (s *Site) Limits() proc.Limits {
	c := s.Job.Step.Config
	return proc.Limits{Timeout: time.Duration(c.Timeout), Memory: int64(c.MemoryBudget), Output: maxOutput}
}

// UntimedLimits bound what is not the candidates' doing. The study's limits, which
// may be tight, are not meant for that; these only stop a runaway.
func (s *Site) UntimedLimits() proc.Limits {
	lim := s.Limits()
	return proc.Limits{Timeout: max(lim.Timeout, time.Minute), Memory: max(2*lim.Memory, 4<<30), Output: maxOutput}
}
