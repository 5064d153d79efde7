package proc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A notice is the kernel's struct seccomp_notif: a system call that waits.
type notice struct {
	id         uint64
	tid, flags uint32
	call       int32
	arch       uint32
	ip         uint64
	args       [6]uint64
}

// An answer is the kernel's struct seccomp_notif_resp.
type answer struct {
	id    uint64
	value int64
	errno int32
	flags uint32
}

// A listener notes the path calls of one command's tree and lets each go on.
type listener struct {
	fd      int
	command *command
	next    uint64 // the id that the next notice has, unless a call was interrupted
	buffer  [unix.PathMax]byte
	// stampers are the processes of git that the go command has started, and that may still run.
	stampers []int
}

// serve returns when the last process of the tree has gone.
func (l *listener) serve() {
	defer closeAll(l.fd)
	// From Linux 6.6 the caller and Assay can take turns on one processor.
	_ = unix.IoctlSetInt(l.fd, unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	for {
		ready := []unix.PollFd{{Fd: int32(l.fd), Events: unix.POLLIN}}
		if _, err := unix.Poll(ready, -1); err == nil && ready[0].Revents&(unix.POLLHUP|unix.POLLNVAL) != 0 {
			return
		}
		var n notice
		if ready[0].Revents&unix.POLLIN == 0 || l.ioctl(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&n)) != 0 {
			continue // a signal came first, to Assay or to the caller
		}
		if l.next != 0 && n.id != l.next {
			l.command.upsets.some.Store(true)
			if p, _ := readProcess(int(n.tid)); p.name == "sh" || p.name == "dash" {
				l.command.upsets.ofShell.Store(true)
			}
		}
		l.next = n.id + 1
		operands, ok := pathCalls[n.call]
		if !ok {
			operands = archCalls[n.call]
		}
		for _, o := range operands {
			l.note(&n, o)
		}
		reply := answer{id: n.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
		for l.ioctl(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&reply)) == unix.EINTR {
		}
	}
}

func (l *listener) ioctl(request uintptr, arg unsafe.Pointer) unix.Errno {
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(l.fd), request, uintptr(arg))
	return errno
}

func (l *listener) note(n *notice, o operand) {
	observer := l.command.observer
	if o.use == rings {
		const libuvPolling = 256 // the size of the ring that Node sets up for epoll alone
		if n.args[0] != libuvPolling {
			observer.miss("a program used io_uring, which cannot be observed")
		}
		return
	}
	path := l.path(n, o)
	if path == "" || l.stamps(n, o, path) {
		return
	}
	var ops []Op
	switch o.use {
	case opens:
		ops = opening(path, n.args[o.path+1])
	case opensHow:
		if how := l.peek(n, n.args[o.path+1], 8); len(how) == 8 {
			ops = opening(path, binary.NativeEndian.Uint64(how))
		}
	case runs:
		l.noteProgram(n, path)
	case lists:
		ops = []Op{List}
	case asks:
		ops = []Op{Stat}
	case reads:
		ops = []Op{Read}
	case writes:
		ops = []Op{Write}
	case creates:
		ops = opening(path, unix.O_CREAT|unix.O_EXCL)
	case moves:
		ops = []Op{Read, Write}
	}
	for _, op := range ops {
		observer.add(Access{path, op})
	}
}

// stamps reports a call by which git tells the go command the state of the work tree. For that
// stamp git looks at every file of the repository, though none of them goes into the program.
func (l *listener) stamps(n *notice, o operand, path string) bool {
	l.stampers = slices.DeleteFunc(l.stampers, func(pid int) bool { return unix.Kill(pid, 0) != nil })
	startsGit := o.use == runs && filepath.Base(path) == "git"
	if !startsGit && len(l.stampers) == 0 {
		return false
	}
	caller, _ := readProcess(int(n.tid))
	if startsGit && caller.name == "go" {
		l.stampers = append(l.stampers, int(n.tid))
		return true
	}
	return caller.name == "git" && len(l.stampers) > 0
}

// opening returns what opening path with these flags amounts to.
func opening(path string, flags uint64) []Op {
	absent := func() bool { _, err := os.Lstat(path); return err != nil }
	switch mode := flags & unix.O_ACCMODE; {
	case flags&(unix.O_PATH|unix.O_DIRECTORY) != 0:
		return []Op{Stat}
	case flags&unix.O_CREAT != 0 && absent():
		return []Op{Write}
	case flags&unix.O_CREAT != 0 && flags&unix.O_EXCL != 0:
		return []Op{Stat}
	case flags&unix.O_TRUNC != 0 || mode == unix.O_WRONLY:
		return []Op{Write}
	case mode == unix.O_RDWR && !absent():
		return []Op{Read, Write}
	}
	return []Op{Read}
}

// noteProgram records a program and the interpreters that the kernel loads for it.
func (l *listener) noteProgram(n *notice, path string) {
	const deepest = 6 // the kernel follows no longer chain
	observer := l.command.observer
	for range deepest {
		if path == ownBinary {
			return
		}
		observer.add(Access{path, Exec})
		if privileged(path) {
			observer.retired.Store(true)
			observer.miss(gainsPrivileges(path))
		}
		next, foreign := interpreter(path)
		if foreign {
			observer.miss(filepath.Base(path) + " is a 32-bit program, which cannot be observed")
		}
		if next == "" {
			return
		}
		path = l.resolve(n, unix.AT_FDCWD, next)
	}
}

// path returns the operand's absolute path, or "" if it names no file.
func (l *listener) path(n *notice, o operand) string {
	dir, name := int32(unix.AT_FDCWD), ""
	if o.dir != none {
		dir = int32(n.args[o.dir])
	}
	if o.path != none {
		const usual = 256
		text, _, whole := bytes.Cut(l.peek(n, n.args[o.path], usual), []byte{0})
		if !whole {
			text, _, whole = bytes.Cut(l.peek(n, n.args[o.path], len(l.buffer)), []byte{0})
		}
		// Without a name, a call is about a file that is open already.
		if name = string(text); !whole || (name == "" && o.use != runs) {
			return ""
		}
	}
	return l.resolve(n, dir, name)
}

func (l *listener) resolve(n *notice, dir int32, name string) string {
	if !strings.HasPrefix(name, "/") {
		link := "cwd"
		if dir != unix.AT_FDCWD {
			link = "fd/" + strconv.Itoa(int(dir))
		}
		base, err := os.Readlink(procPath(int(n.tid), link))
		if l.check(n, err); !strings.HasPrefix(base, "/") {
			return ""
		}
		name = base + "/" + name
	}
	var parts []string
	for part := range strings.SplitSeq(name, "/") {
		if part != "" && part != "." {
			parts = append(parts, part)
		}
	}
	return "/" + strings.Join(parts, "/")
}

// peek returns up to size bytes of the caller's memory, until the next peek.
func (l *listener) peek(n *notice, address uint64, size int) []byte {
	local := []unix.Iovec{{Base: &l.buffer[0]}}
	local[0].SetLen(size)
	got, err := unix.ProcessVMReadv(int(n.tid), local, []unix.RemoteIovec{{Base: uintptr(address), Len: size}}, 0)
	l.check(n, err)
	return l.buffer[:max(got, 0)]
}

// check notes a refusal to look into the caller. Any other error means that the
// caller has gone or that its call will fail.
func (l *listener) check(n *notice, err error) {
	if errors.Is(err, os.ErrPermission) || errors.Is(err, unix.ENOSYS) {
		if p, ok := readProcess(int(n.tid)); ok && !p.dying() {
			l.command.observer.miss("the system does not let Assay look into " + p.name)
		}
	}
}
