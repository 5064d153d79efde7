package proc

import (
	"slices"
	"sync"
	"sync/atomic"
)

// An Op is what a process did, or tried to do, with a path.
type Op string

// The operations.
const (
	Read  Op = "read"  // opened it for its content
	Exec  Op = "exec"  // ran it, or had it loaded as an interpreter
	List  Op = "list"  // read the names in a folder
	Stat  Op = "stat"  // asked whether it exists, what it is or where it leads
	Write Op = "write" // created, changed, renamed or removed it
)

// An Access is one use of a path, which need not exist. The path is absolute
// and as the process named it: links and ".." are not resolved.
type Access struct {
	Path string
	Op   Op
}

// An Observer collects the paths that commands and workers use, with all their
// descendants. It is safe for concurrent use, and a nil one collects nothing.
//
// On Linux (amd64 and arm64, from 5.8) a seccomp filter holds each system call
// that takes a path until Assay has noted it. That needs no privilege and no
// ptrace, so debuggers and sanitizers work. A signal that arrives in the moment
// before Assay takes up such a call interrupts it, as on a network file system,
// unless its handler asks for calls to be restarted. Run repeats a command
// unobserved if that seems to have hit a shell or made it fail. Where one cannot be
// observed it runs all the same, and Accesses says why.
type Observer struct {
	mu         sync.Mutex
	list       []Access
	seen       map[Access]bool
	unobserved string
	// retired is set once a program was denied its privileges. Without root the
	// filter does that, so all that starts later runs unobserved.
	retired *atomic.Bool
	whole   *Observer // of which it is a part, or nil
}

// NewObserver returns an Observer that has seen nothing.
func NewObserver() *Observer { return &Observer{seen: map[Access]bool{}, retired: new(atomic.Bool)} }

// Part returns an Observer for some of o's processes. It has seen nothing, and passes on to o all that it sees.
func (o *Observer) Part() *Observer {
	part := NewObserver()
	if o == nil {
		return part
	}
	part.whole, part.retired = o, o.retired
	if !o.active() {
		_, part.unobserved = o.Accesses()
	}
	return part
}

// Accesses returns each access so far once, in the order first seen, and why
// the list is not whole, or "" if it is.
func (o *Observer) Accesses() (list []Access, unobserved string) {
	if o == nil {
		return nil, ""
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.list), o.unobserved
}

// Add records accesses that were learnt of in another way.
func (o *Observer) Add(accesses ...Access) {
	for _, a := range accesses {
		o.add(a)
	}
}

// add records a and reports whether it is new.
func (o *Observer) add(a Access) bool {
	if o == nil {
		return false
	}
	o.whole.add(a)
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.seen[a] {
		return false
	}
	o.seen[a], o.list = true, append(o.list, a)
	return true
}

// active reports whether commands are still started under o.
func (o *Observer) active() bool { return o != nil && !o.retired.Load() }

// miss notes why the list is not whole. The first reason stands.
func (o *Observer) miss(why string) {
	if o == nil {
		return
	}
	o.whole.miss(why)
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.unobserved == "" {
		o.unobserved = why
	}
}
