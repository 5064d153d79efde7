package proc

import "golang.org/x/sys/unix"

// An operand says where a system call has a path among its arguments, and what
// it does with it.
type operand struct {
	dir, path int // indices of the folder's descriptor and of the path; or none
	use       use
}

const none = -1

// A use is a kind of thing that system calls do with a path.
type use int

const (
	opens    use = iota // by the flags that follow the path
	opensHow            // by the flags in the struct that follows the path
	runs
	lists
	asks
	reads
	writes
	creates // unless it exists
	moves
	rings // sets up io_uring, through which files are opened unseen
)

func at(u use) []operand { return []operand{{0, 1, u}} }

func plain(u use) []operand { return []operand{{none, 0, u}} }

// pathCalls are the observed system calls that every architecture has.
var pathCalls = map[int32][]operand{
	unix.SYS_OPENAT: at(opens), unix.SYS_OPENAT2: at(opensHow),
	unix.SYS_EXECVE: plain(runs), unix.SYS_EXECVEAT: at(runs),
	unix.SYS_GETDENTS64: {{0, none, lists}},
	unix.SYS_STATX:      at(asks), unix.SYS_READLINKAT: at(asks), unix.SYS_CHDIR: plain(asks),
	unix.SYS_FACCESSAT: at(asks), unix.SYS_FACCESSAT2: at(asks),
	unix.SYS_MKDIRAT: at(creates), unix.SYS_MKNODAT: at(creates), unix.SYS_SYMLINKAT: {{1, 2, creates}},
	unix.SYS_LINKAT:   {{0, 1, reads}, {2, 3, creates}},
	unix.SYS_UNLINKAT: at(writes), unix.SYS_TRUNCATE: plain(writes),
	unix.SYS_RENAMEAT2:      {{0, 1, moves}, {2, 3, writes}},
	unix.SYS_IO_URING_SETUP: {{none, none, rings}},
}
