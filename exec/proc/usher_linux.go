package proc

import (
	"errors"
	"maps"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// An usher is a copy of Assay's binary that installs the observer's filter,
// hands Assay the listener and becomes the command. Assay cannot fork from a
// filtered thread of its own: Go's collector waits for a thread that forks,
// which waits for an exec that only a running goroutine could allow.
//
// It sends two bytes at a time: what happened, and an errno.
const (
	usherFiltered = iota // with the listener, unless there is an errno
	usherFailed          // to exec
)

// usher is the life of the usher process. role is "DESCRIPTOR:PROGRAM".
func usher(role string) {
	fd, path, _ := strings.Cut(role, ":")
	socket := int(number([]byte(fd)))
	syscall.CloseOnExec(socket)
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, usherRole+"=") })
	var rights []byte
	listener, errno := installFilter()
	if errno == 0 {
		rights = unix.UnixRights(listener)
	}
	_ = unix.Sendmsg(socket, []byte{usherFiltered, byte(errno)}, rights, nil, 0)
	closeAll(listener)
	errno, _ = errors.AsType[syscall.Errno](syscall.Exec(path, os.Args, env))
	_ = unix.Sendmsg(socket, []byte{usherFailed, byte(errno)}, nil, nil, 0)
}

// installFilter makes the calling thread's path calls wait for a listener.
func installFilter() (listener int, errno syscall.Errno) {
	const load, equals, give = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, unix.BPF_RET | unix.BPF_K
	const callOffset, archOffset = 0, 4 // in struct seccomp_data
	calls := slices.AppendSeq(slices.Collect(maps.Keys(pathCalls)), maps.Keys(archCalls))
	filter := []unix.SockFilter{{Code: load, K: archOffset}, {Code: equals, K: auditArch, Jf: uint8(len(calls) + 1)}, {Code: load, K: callOffset}}
	for i, call := range calls {
		filter = append(filter, unix.SockFilter{Code: equals, K: uint32(call), Jt: uint8(len(calls) - i)})
	}
	filter = append(filter, unix.SockFilter{Code: give, K: unix.SECCOMP_RET_ALLOW}, unix.SockFilter{Code: give, K: unix.SECCOMP_RET_USER_NOTIF})
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	install := func(flags uintptr) {
		var fd uintptr
		flags |= unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW
		fd, _, errno = unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&program)))
		listener = int(fd)
	}
	flags := uintptr(unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
	if install(flags); errno == unix.EINVAL { // before Linux 5.19
		flags = 0
		install(flags)
	}
	if errno == unix.EACCES && unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == nil {
		install(flags)
	}
	return listener, errno
}

// cannotObserve says why the program at path must run unobserved, or returns "".
func cannotObserve(path string) string {
	var system unix.Utsname
	_ = unix.Uname(&system)
	major, rest, _ := strings.Cut(unix.ByteSliceToString(system.Release[:]), ".")
	minor, _, _ := strings.Cut(rest, ".")
	switch {
	case auditArch == 0:
		return "files are not observed on " + runtime.GOARCH
	case slices.Compare([]int64{number([]byte(major)), number([]byte(minor))}, []int64{5, 8}) < 0:
		return "files are not observed before Linux 5.8"
	case privileged(path):
		return gainsPrivileges(path)
	}
	return ""
}

// usherIn returns the command that starts c under its observer, which is c if
// there is none. Unless socket is nil, the child needs it as descriptor fd.
// Once the child has been started, or could not be, the caller must call
// entered, which waits until it has become c's program and returns exec's error.
func (c *command) usherIn(fd int) (_ *command, socket *os.File, entered func() error) {
	unobserved := func(why string) (*command, *os.File, func() error) {
		c.observer.miss(why)
		return c, nil, func() error { return nil }
	}
	if !c.observer.active() {
		return unobserved("")
	}
	if why := cannotObserve(c.path); why != "" {
		return unobserved(why)
	}
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return unobserved("socketpair: " + err.Error())
	}
	result := make(chan error, 1)
	go func() { result <- c.hearUsher(pair[0]) }()
	ushered := *c
	ushered.path, ushered.env = ownBinary, slices.Concat(c.env, []string{usherRole + "=" + strconv.Itoa(fd) + ":" + c.path})
	socket = os.NewFile(uintptr(pair[1]), "usher")
	return &ushered, socket, func() error {
		closeFiles(socket)
		return <-result
	}
}

func (c *command) hearUsher(socket int) error {
	defer closeAll(socket)
	for heard := false; ; {
		message, control := make([]byte, 2), make([]byte, unix.CmsgSpace(4))
		n, controlLen, _, _, err := unix.Recvmsg(socket, message, control, unix.MSG_CMSG_CLOEXEC)
		errno := syscall.Errno(message[1])
		switch {
		case errors.Is(err, unix.EINTR):
			continue
		case err != nil || n == 0:
			if !heard {
				c.observer.miss("the observer did not start")
			}
			return nil
		case message[0] == usherFailed:
			return errno
		case errno == unix.EBUSY:
			c.observer.miss("another program is already observing system calls")
		case errno != 0:
			c.observer.miss("seccomp was refused: " + errno.Error())
		default:
			parts, _ := unix.ParseSocketControlMessage(control[:controlLen])
			if len(parts) == 0 {
				return unix.EMFILE
			}
			fds, err := unix.ParseUnixRights(&parts[0])
			if err != nil {
				return err
			}
			go (&listener{fd: fds[0], command: c}).serve()
		}
		heard = true
	}
}

// fork starts c as attr says and waits, through settle if that is not nil,
// until the child has become c's program. settle is told how many times the
// child calls exec for that, and reaps it if it fails.
func (c *command) fork(attr syscall.ProcAttr, settle func(pid, execs int) error) (int, error) {
	first, socket, entered := c.usherIn(len(attr.Files))
	execs := 1
	if attr.Env = first.env; socket != nil {
		attr.Files, execs = slices.Concat(attr.Files, []uintptr{socket.Fd()}), 2
	}
	pid, err := syscall.ForkExec(first.path, first.argv, &attr)
	if err == nil && settle != nil {
		err = settle(pid, execs)
	}
	if failed := entered(); failed != nil {
		if err == nil {
			_ = syscall.Kill(pid, syscall.SIGKILL)
			_, _ = direct{}.reap(pid)
		}
		return 0, failed
	}
	return pid, err
}
