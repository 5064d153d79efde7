package harness

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// A Use is code in a role.
type Use struct {
	Role protocol.Role
	Code result.Code
}

// A Kit runs the code of one proposal, within the job's timeout and memory
// budget. It is for one goroutine. Where a method's error is a *result.Failure,
// it is a result of the candidate; any other error must not be stored.
type Kit struct {
	job      *exec.Job
	proposal *result.Proposal
	extra    []Use
	work     string // $ASSAY_WORK
	scratch  string
	excused  int      // the pauses whose work Unpaused has repeated
	env      []string // for the go command; see buildFresh
	port     int      // of the server whose clients are at work, or 0

	runtimes map[string]*runtime
	untimed  map[string]*worker // by language; they run what is no candidate
	filed    *Input             // whose data is in the input file
	agrees   map[string]bool    // by case: the generator gives the work tree's inputs

	variant result.Variant
	place   int                 // among the kits
	made    map[string]products // by build line

	// The work tree's kit makes the inputs, and hands a candidate to its variant's.
	kits  []*Kit
	kitOf map[string]*Kit
}

func newKit(job *exec.Job, proposal *result.Proposal, extra []Use) *Kit {
	return &Kit{job: job, proposal: proposal, extra: extra, runtimes: map[string]*runtime{}, untimed: map[string]*worker{}, agrees: map[string]bool{}}
}

// With builds the proposal's code, and any more that the stage uses, and calls
// do with it. No process is left when it returns. Call it only within costly work.
// If the run is suspended meanwhile, it starts again with a new kit.
func With[T any](job *exec.Job, proposal *result.Proposal, extra []Use, do func(*Kit) (T, error)) (out T, err error) {
	err = proc.Unpaused(func() (_ int, err error) {
		k := newKit(job, proposal, extra)
		out, err = with(k, do)
		return k.excused, err
	})
	return out, err
}

// Unpaused repeats do until no suspension of the run has touched it, which
// spares With from repeating everything.
func (k *Kit) Unpaused(do func() error) error {
	before := proc.Pauses()
	latest := before
	err := proc.Unpaused(func() (int, error) {
		latest = proc.Pauses()
		return 0, do()
	})
	k.excused += latest - before
	return err
}

func with[T any](k *Kit, do func(*Kit) (T, error)) (out T, err error) {
	workTree := k.workTree()
	if err := k.split(); err != nil {
		return out, err
	}
	defer k.close()
	work := func() (err error) {
		out, err = do(k)
		return err
	}
	for _, kit := range k.kits {
		if err := kit.build(); err != nil {
			return out, kit.inVariant(err)
		}
		work = kit.watched(work)
	}
	if err := k.checkProducts(); err != nil {
		return out, err
	}
	err = work()
	k.describe(workTree)
	return out, err
}

// watched makes work note the files that the kit's command lines write.
func (k *Kit) watched(work func() error) func() error {
	var lines []string
	for _, code := range k.codes() {
		if line := code.Line(); line != "" {
			lines = append(lines, line)
		}
	}
	return func() error { return deps.Watch(k.job, work, lines...) }
}

func (k *Kit) close() {
	for _, kit := range k.kits {
		for _, w := range kit.untimed {
			w.close()
		}
		defer os.RemoveAll(kit.scratch)
	}
	if n := proc.Sweep(); n > 0 {
		k.job.Meter.Detail(fmt.Sprintf("ended %d processes that were left running", n))
	}
}

// uses lists all the kit's code but the candidates themselves and their builds.
func (k *Kit) uses() []Use {
	var uses []Use
	add := func(role protocol.Role, code *result.Code) {
		if code != nil {
			uses = append(uses, Use{role, *code})
		}
	}
	add(protocol.Generator, k.proposal.Generator)
	for _, c := range k.proposal.Candidates {
		add(protocol.Setup, c.Setup)
		add(protocol.Decoder, c.Decode)
		add(protocol.Step, c.Prepare)
		add(protocol.Step, c.Teardown)
	}
	for _, m := range k.proposal.Metrics {
		add(protocol.Metric, m.Code)
	}
	return append(uses, k.extra...)
}

func (k *Kit) codes() []result.Code {
	var codes []result.Code
	for _, c := range k.proposal.Candidates {
		if c.Code.Lang != "" {
			codes = append(codes, c.Code)
		}
		if c.Server != nil {
			codes = append(codes, c.Server.Command)
		}
	}
	for _, use := range k.uses() {
		codes = append(codes, use.Code)
	}
	return codes
}

func (k *Kit) build() (err error) {
	if k.work, err = deps.Work(k.job); err != nil {
		return err
	}
	if k.scratch, err = k.job.Scratch(); err != nil {
		return err
	}
	k.made = map[string]products{}
	for _, c := range k.proposal.Candidates {
		if c.Build == nil {
			continue
		}
		k.made[c.Build.Text], err = exec.Shared(k.job, "build "+c.Build.Text, func() (products, error) {
			return k.productsOf(func() error {
				return deps.Watch(k.job, func() error { return k.buildFresh(c.Build.Text) }, c.Build.Text)
			})
		})
		if f, ok := errors.AsType[*proc.Failure](err); ok {
			return k.fault(c.Name, fmt.Sprintf("the build of %q failed: %v", c.Name, f))
		} else if err != nil {
			return err
		}
	}
	if err := k.readyGoLines(); err != nil {
		return err
	}
	for _, code := range k.codes() {
		if code.Lang != result.Command && k.runtimes[code.Lang] == nil {
			r, err := languageOf(code.Lang).open(k)
			if err != nil {
				return err
			}
			r.kit, k.runtimes[code.Lang] = k, r
		}
	}
	return nil
}

func (k *Kit) runBuild(line string) error {
	_, err := proc.Run(k.job.Context, k.shell(line), proc.Limits{Timeout: k.job.Step.Config.BuildLimit()}, io.Discard)
	if f, ok := errors.AsType[*proc.Failure](err); ok && f.Cause == proc.Timeout {
		f.Message = "it took too long (" + f.Message + `); allow it more with build_timeout = "2h" in the config`
	}
	if f, ok := errors.AsType[*proc.Failure](err); ok && f.Cause == proc.Leftover {
		return nil // a compiler's server, which has been ended
	}
	return err
}

// CheckSignatures returns a fault for each function that does not fit its role.
func (k *Kit) CheckSignatures() error {
	for _, kit := range k.kits {
		if err := kit.checkSignatures(); err != nil {
			return kit.inVariant(err)
		}
	}
	return nil
}

func (k *Kit) checkSignatures() error {
	var faults doc.Faults
	for lang, req := range k.signatures {
		w, err := k.untimedWorker(lang)
		if err != nil {
			return err
		}
		_, err = w.ask(w.placed(req, anyCombination(k.job.Step.Config)), k.untimedLimits())
		switch fault, ok := errors.AsType[doc.Fault](err); {
		case !ok && err != nil:
			return fmt.Errorf("the study's code failed as it was loaded: %s", k.locate(err))
		case ok && !slices.Contains(faults, fault):
			faults = append(faults, fault)
		}
	}
	return faults.Err()
}

// signatures yields a language and a request for each function to be checked.
// The compiler has checked the Go candidates.
func (k *Kit) signatures(yield func(string, protocol.Request) bool) {
	for _, use := range k.uses() {
		if use.Code.Lang != result.Command && use.Role != protocol.Step && !yield(use.Code.Lang, protocol.Request{Op: "fits", Func: use.Code.Text, Role: use.Role}) {
			return
		}
	}
	for _, c := range k.proposal.Candidates {
		req := about(c)
		req.Op, req.Role = "fits", protocol.Candidate
		if c.Code.Lang != "" && c.Code.Lang != result.Command && c.Code.Lang != result.Go && c.Code.Packages() == "" && !yield(c.Code.Lang, req) {
			return
		}
		for _, step := range []*result.Code{c.Prepare, c.Teardown} {
			if step != nil && step.Lang != result.Command && !yield(step.Lang, protocol.Request{Op: "fits", Func: step.Text, Role: protocol.Step, Setup: req.Setup}) {
				return
			}
		}
	}
}

// Candidate returns the candidate with a name, which the proposal must have.
func (k *Kit) Candidate(name string) result.Candidate {
	all := k.kitOf[name].proposal.Candidates
	return all[slices.IndexFunc(all, func(c result.Candidate) bool { return c.Name == name })]
}

// untimedWorker returns the worker that runs a language's generators and checks.
func (k *Kit) untimedWorker(lang string) (*worker, error) { return k.untimedWorkerFor(lang, 0) }

// makerOf returns the first round whose workers make the same input as those of a round.
// Only in Go does the layout have no bearing on that.
func makerOf(lang string, round int) int {
	if lang == result.Go {
		return 0
	}
	return round
}

// untimedWorkerFor returns one that makes the same input as the workers of a round.
func (k *Kit) untimedWorkerFor(lang string, round int) (*worker, error) {
	round = makerOf(lang, round)
	if w := k.untimed[lang]; w != nil && !w.dead && w.round == round {
		return w, nil
	}
	k.untimed[lang].close()
	w, err := k.start(lang, round)
	if err == nil {
		k.untimed[lang] = w
	}
	return w, err
}

// MaxFile is the most bytes of a fixed case's file.
const MaxFile = 1<<31 - 1

// maxOutput is the most bytes of a generated input or an answer that Assay takes in.
const maxOutput = 256 << 20

// limits bound one call of a candidate.
func (k *Kit) limits() proc.Limits {
	c := k.job.Step.Config
	return proc.Limits{Timeout: time.Duration(c.Timeout), Memory: int64(c.MemoryBudget), Output: maxOutput}
}

// untimedLimits bound what is not the candidates' doing. The study's limits, which
// may be tight, are not meant for that; these only stop a runaway.
func (k *Kit) untimedLimits() proc.Limits {
	lim := k.limits()
	return proc.Limits{Timeout: max(lim.Timeout, time.Minute), Memory: max(2*lim.Memory, 4<<30), Output: maxOutput}
}

// fault returns a fault at the line of the study that first quotes a name.
func (k *Kit) fault(name, message string) doc.Fault {
	return k.job.Study.FaultNaming(name, k.job.Step.Stage, message)
}

func (k *Kit) locate(err error) string { return string(k.job.Study.Locate([]byte(err.Error()))) }

// failure turns a child's failure into a result, and leaves other errors alone.
func (k *Kit) failure(err error) error {
	f, ok := errors.AsType[*proc.Failure](err)
	if !ok {
		return err
	}
	message := f.Message
	if f.Cause == proc.Memory {
		message = k.overBudget().Message
	}
	return &result.Failure{Cause: string(f.Cause), Message: k.Scrub(message), ExitCode: f.ExitCode, Stderr: k.Scrub(f.Stderr)}
}

func (k *Kit) overBudget() *result.Failure {
	return &result.Failure{Cause: result.OverBudget, Message: "over the memory budget of " + k.job.Step.Config.MemoryBudget.String()}
}
