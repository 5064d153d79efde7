// Package proc runs, times and watches child processes, and sees to it that
// none outlives Assay.
//
// Run, Timer and Profile run a command to its end; a Worker stays to answer
// requests. Every child leads a process group and carries a mark in its
// environment. On Linux the first child also starts a guardian process, which
// kills all such groups and marked processes when Assay ends, however it ends;
// Shutdown does that in good order. No pause of Assay's counts against a
// time limit, and Unpaused repeats work that one touched. Off Linux children are started with
// os/exec, memory is not measured, and nothing guards against Assay's death.
//
// The package is Assay's own; its API may change in any release.
package proc

import "time"

// A Spec says what to start.
type Spec struct {
	Argv  []string // Argv[0] is a path, absolute or relative to Dir, or a name in PATH
	Dir   string
	Env   []string // KEY=VALUE, added to Assay's own environment
	Stdin string   // the path of a file; "" gives no input
	// Shortcut, if set, does the same as Argv, which is a shell. Run, a Timer and Profile take it where they can.
	Shortcut *Shortcut `json:",omitempty"`
	// Exits lists the exit codes that are no failure of Run, a Timer or Profile. Nil stands for 0 alone.
	Exits []int `json:",omitempty"`
	// Listen keeps the Outcome's Stderr whatever the exit code, and has Profile fill in its OutputSum.
	Listen bool `json:",omitempty"`
	// Observer, if not nil, is told of the paths that the command uses. A Timer ignores it.
	Observer *Observer `json:"-"`
	// Reset, if not nil, is called before Run or Profile repeats the command because
	// observing or tracing got in its way.
	Reset func() error `json:"-"`
}

// Limits bound one command, or one request to a worker. Zero means none.
type Limits struct {
	Timeout time.Duration
	Memory  int64 // bytes of RSS over the whole process tree
	Output  int64 // bytes of stdout, or of one reply
}

// A Cause says why a child failed.
type Cause string

// The causes.
const (
	Crash    Cause = "crash"
	Timeout  Cause = "timeout"
	Memory   Cause = "memory"
	Leftover Cause = "leftover"
	Flood    Cause = "output"
)

// A Failure is the error for a child that could not start, ended badly or was
// ended. It is a result of the child; any other error is Assay's own or an
// interruption, and must not be stored.
type Failure struct {
	Cause    Cause
	Message  string // one line: "exit code 2", "> 1 s"
	ExitCode *int   // nil unless it exited by itself
	Stderr   string // the tail, as valid UTF-8
	RSS      int64  // for Memory, the reading that passed the limit
}

func (f *Failure) Error() string {
	if f.Stderr == "" {
		return f.Message
	}
	return f.Message + "\n" + f.Stderr
}

// An Outcome describes a command that exited with one of its Spec's Exits.
type Outcome struct {
	Elapsed     time.Duration // from just before its start to its exit
	CPU         time.Duration // user and system, with the children that it waited for; not from Profile
	OutputBytes int64
	ExitCode    int
	Stderr      string // the tail, if ExitCode is not 0 or the Spec says Listen
	OutputSum   string // the SHA-256 of stdout in hex, if the Spec says Listen
}

// Usage is the memory of a process tree over a stretch of time.
type Usage struct {
	Peak    int64     // bytes, from the kernel's high-water marks; 0 if Unavailable
	Samples []Reading // evenly spaced, a few hundred at most
	// Floor is the least that Peak can read, where the method has such a bound.
	Floor int64
	// Untraced says that the command could not be traced: see Profile.
	Untraced bool
	// Unavailable says why there is no reading, or is "".
	Unavailable string
}

// A Reading is the RSS of a process tree at one moment.
type Reading struct {
	At  time.Duration
	RSS int64
}
