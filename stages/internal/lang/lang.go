// Package lang says what Assay needs of a language. Each language is a package below it,
// and package languages lists them. All other code asks what a language can do, never which it is.
package lang

import (
	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/result"
)

// A Language is one in which a study can write functions.
type Language interface {
	Abilities() Abilities
	// Digest identifies a function's code, and adds its files and tools to key. It starts no process.
	Digest(job *exec.Job, name string, key *exec.Key) (string, error)
	// Open readies functions to be run in workers.
	Open(Functions) (*Runtime, error)
}

// Abilities are what a language's worker can do beyond the protocol's minimum.
// The zero value is right for any worker that passes the conformance test.
type Abilities struct {
	// Compiled says that building the worker checks the signatures of the candidates.
	Compiled bool
	// Axes says that it takes a case's axes apart from a candidate's params.
	Axes bool
	// SameInputs says that a generator's input does not depend on the worker's layout.
	SameInputs bool
	// SeesChanges says that it can tell for certain whether a call has changed its input.
	SeesChanges bool
	// Digests says that it gives the digest of an answer without sending the answer.
	Digests bool
	// Drives says that it can put a function under load.
	Drives bool

	// NoJIT says that its runtime compiles no code to the machine's while it runs, so a short warm-up is enough.
	NoJIT bool
	// Quiet says that, with its collector off, it does no work of its own between calls.
	// Other runtimes compile and collect on threads that cannot be told from the candidate's.
	Quiet bool
	// Monitored says that its runtime has a thread that wakes now and then to watch the others.
	Monitored bool
	// Serial says that it reports whether calls ran on one thread, so that it may be kept on one core.
	Serial bool
	// Settles says that it can bring its heap to any phase between two collections, reports
	// each batch's garbage, and can put off counting allocations until after a batch.
	Settles bool
	// Weighs says that it can tell how much of its heap is live.
	Weighs bool
	// WatchAllocates says that watching the heap's peak adds to the peak.
	WatchAllocates bool
	// NetAllocs says that its counts of allocations leave out what a call frees again.
	NetAllocs bool
}

// A Builtin is a language whose source blocks Assay reads itself.
type Builtin interface {
	Language
	// Name is the word on its blocks and in a result.Code, and Title the word for readers.
	Name() string
	Title() string
	// Read parses the study's blocks, without running anything.
	Read(study *doc.Study) (Scope, doc.Faults)
	// Trial says how to start the program that runs the given functions and optimizers of an
	// optimize stage. It takes a role and a name as its further arguments.
	Trial(job *exec.Job, code []TrialCode) (Launch, error)
}

// A Scope knows the names in a study's blocks of one language.
type Scope interface {
	Declares(name string) bool
	CouldImport(name string) bool
	Functions() []string
	// Ignores reports that a function is seen never to use its parameter at a position, from 0.
	Ignores(name string, parameter int) bool
}

// Functions are the code of one language that one variant runs.
type Functions struct {
	Job        *exec.Job
	Variant    result.Variant
	Candidates []result.Candidate
	Others     []string // the names of generators, set-ups, checks and the like
	Layout     int      // of the first round
	Arguments  bool     // each candidate takes a state and an argument, with or without a set-up
	Profiled   bool     // the workers will be asked for profiles: see Profiler
}

// A Runtime starts workers. A layout is one of many placements of the same code;
// each round has its own, so that no candidate is timed on one lucky placement.
type Runtime struct {
	Launch func(layout int) (Launch, error)
	// Link, if set, does ahead of time whatever is slow about some layouts.
	Link func(layouts []int) error
}

// LayoutsEach is how far apart the layouts of two variants are.
const LayoutsEach = 1 << 20

// A Launch says how to start a program: by its arguments or, if it has none, by a command line.
type Launch struct {
	Argv []string
	Line string
	Env  []string
}

// TrialCode is a function to minimise, or an optimizer.
type TrialCode struct {
	Name      string
	Optimizer bool
	Params    bool // the optimizer takes some
}

// A Loader is a Language whose code can fail while a worker loads it.
type Loader interface {
	// LoadFault places such a failure in the study.
	LoadFault(job *exec.Job, message, trace string) error
}

// A Toolchain is a Language whose compiler heeds a variant's build_flags and modules,
// and can also be called from any command line.
type Toolchain interface {
	// VariantEnv returns the variables under which the compiler builds a variant.
	// Spare holds the versions of modules that only other variants name.
	VariantEnv(job *exec.Job, v result.Variant, spare map[string]string) ([]string, error)
	// LineEnv returns the variables that keep the compiler's own cache from serving stale code
	// to the lines, which run under env. It returns nil if they need none.
	LineEnv(job *exec.Job, env []string, lines ...string) ([]string, error)
	// Describe adds the settings and libraries with which a candidate was built, if the compiler built it.
	Describe(job *exec.Job, c result.Candidate, b *cache.Build)
	// Furnish has the compiler find in a copy what it finds in the work tree and git does not hold.
	// It returns the variables that this takes.
	Furnish(job *exec.Job, c Copy) []string
}

// A Copy is a checkout of a commit. The folder that holds its top is its own too.
type Copy struct {
	WorkTree, Top string // the tops of the work tree and of the copy
	Origin, Dir   string // the study's folder in each
	// Twin returns what stands in the copy for an absolute path into the work tree, or "".
	Twin func(path string) string
	// Tracked reports whether git holds a file of the work tree today.
	Tracked func(path string) bool
}

// An Interpreter is a Language that finds code as it runs, in environments and along a search
// path. A checkout of another commit must keep the first, and lead the second to itself.
type Interpreter interface {
	// Program returns the interpreter that the study has chosen, or "".
	Program(job *exec.Job) string
	// IsEnvironment reports whether a folder holds an installation, with its programs one folder down.
	IsEnvironment(dir string) bool
	// SearchPath returns the folders in which the study's interpreter, and any beside one of the
	// programs, finds modules that are not installed, and the variable that is searched before them.
	SearchPath(job *exec.Job, programs []string) (variable string, folders []string)
}
