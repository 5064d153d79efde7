package build

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/checkout"
	"github.com/assay/assay/stages/internal/lang"
	"github.com/assay/assay/stages/internal/lang/languages"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// A Site is where the code of one variant is built and started.
type Site struct {
	Job *exec.Job
	// Proposal has only the candidates of the variant.
	Proposal *result.Proposal
	Work     string // $ASSAY_WORK
	Scratch  string // a folder that lasts as long as the set

	variant  result.Variant
	copied   *checkout.Tree // of the variant's commit, or nil
	place    int            // among the sites
	extra    []Use
	runtimes map[string]*lang.Runtime // by language
	made     map[string]products      // by build line
	env      []string                 // for compilers; see buildFresh
	port     int                      // of the server whose clients are at work, or 0
}

// IsTree reports whether the site is the work tree as it stands.
func (s *Site) IsTree() bool { return s.place == 0 }

// Uses lists all the site's code but the candidates themselves and their builds.
func (s *Site) Uses() []Use {
	var uses []Use
	add := func(role protocol.Role, code *result.Code) {
		if code != nil {
			uses = append(uses, Use{role, *code})
		}
	}
	add(protocol.Generator, s.Proposal.Generator)
	add(protocol.Argument, s.Proposal.Argument)
	for _, c := range s.Proposal.Candidates {
		add(protocol.Setup, c.Setup)
		add(protocol.Decoder, c.Decode)
		add(protocol.Step, c.Prepare)
		add(protocol.Step, c.Teardown)
	}
	for _, m := range s.Proposal.Metrics {
		add(protocol.Metric, m.Code)
	}
	return append(uses, s.extra...)
}

func (s *Site) codes() []result.Code {
	var codes []result.Code
	for _, c := range s.Proposal.Candidates {
		if c.Code.Lang != "" {
			codes = append(codes, c.Code)
		}
		if c.Server != nil {
			codes = append(codes, c.Server.Command)
		}
	}
	for _, use := range s.Uses() {
		codes = append(codes, use.Code)
	}
	return codes
}

// lines lists the command lines of the site's code.
func (s *Site) lines() (lines []string) {
	for _, code := range s.codes() {
		if line := code.Line(); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// watched makes work note the files that the site's command lines write.
func (s *Site) watched(work func() error) func() error {
	return func() error { return deps.Watch(s.Job, work, s.lines()...) }
}

func (s *Site) build() (err error) {
	if s.Work, err = deps.Work(s.Job); err != nil {
		return err
	}
	if s.Scratch, err = s.Job.Scratch(); err != nil {
		return err
	}
	s.made = map[string]products{}
	for _, c := range s.Proposal.Candidates {
		if c.Build == nil {
			continue
		}
		s.made[c.Build.Text], err = exec.Shared(s.Job, "build "+c.Build.Text, func() (products, error) {
			return s.productsOf(func(observer *proc.Observer) error {
				return deps.Watch(s.Job, func() error { return s.buildFresh(c.Build.Text, observer) }, c.Build.Text)
			})
		})
		if f, ok := errors.AsType[*proc.Failure](err); ok {
			return s.Fault(c.Name, fmt.Sprintf("the build of %q failed: %v", c.Name, f))
		} else if err != nil {
			return err
		}
	}
	if err := s.readyLines(); err != nil {
		return err
	}
	return s.openRuntimes()
}

func (s *Site) runBuild(line string, observer *proc.Observer) error {
	defer s.Job.Meter.During("building: " + s.Job.Mask(line))()
	spec := s.Shell(line)
	spec.Observer = observer
	_, err := proc.Run(s.Job.Context, spec, proc.Limits{Timeout: s.Job.Step.Config.BuildLimit()}, io.Discard)
	if f, ok := errors.AsType[*proc.Failure](err); ok && f.Cause == proc.Timeout {
		f.Message = "it took too long (" + f.Message + `); allow it more with build_timeout = "2h" in the config`
	}
	if f, ok := errors.AsType[*proc.Failure](err); ok && f.Cause == proc.Leftover {
		return nil // a compiler's server, which has been ended
	}
	return err
}

// buildFresh runs a build so that a compiler's own cache serves it no stale code. A
// line that has itself changed a header or library before it compiles runs twice.
func (s *Site) buildFresh(line string, observer *proc.Observer) (err error) {
	defer func() { s.env = nil }()
	if s.env, err = s.compilerEnv(line); err != nil {
		return err
	}
	if err := s.runBuild(line, observer); err != nil || s.env == nil {
		return err
	}
	before := s.env
	if s.env, err = s.compilerEnv(line); err != nil || slices.Equal(before, s.env) {
		return err
	}
	return s.runBuild(line, observer)
}

// readyLines does the same for commands that compile as they run, once all is built.
func (s *Site) readyLines() (err error) {
	lines := s.lines()
	s.env, err = exec.Shared(s.Job, "compilers in "+strings.Join(lines, "\n"), func() ([]string, error) { return s.compilerEnv(lines...) })
	return err
}

func (s *Site) compilerEnv(lines ...string) (env []string, err error) {
	for _, tools := range languages.Toolchains {
		own, err := tools.LineEnv(s.Job, []string{"ASSAY_WORK=" + s.Work}, lines...)
		if err != nil {
			return nil, err
		}
		env = append(env, own...)
	}
	return env, nil
}

func (s *Site) openRuntimes() (err error) {
	s.runtimes = map[string]*lang.Runtime{}
	for _, code := range s.codes() {
		if code.Lang == result.Command || s.runtimes[code.Lang] != nil {
			continue
		}
		if s.runtimes[code.Lang], err = languages.Of(code.Lang).Open(s.functions(code.Lang)); err != nil {
			return err
		}
	}
	return nil
}

// functions returns the site's code in one language.
func (s *Site) functions(language string) lang.Functions {
	f := lang.Functions{Job: s.Job, Variant: s.variant, Layout: s.Layout(0), Arguments: s.Proposal.Argument != nil}
	f.Profiled = slices.Contains(s.Job.Step.Gives, result.Causes)
	for _, c := range s.Proposal.Candidates {
		if c.Code.Lang == language {
			f.Candidates = append(f.Candidates, c)
		}
	}
	for _, use := range s.Uses() {
		if use.Code.Lang == language {
			f.Others = append(f.Others, use.Code.Text)
		}
	}
	return f
}
