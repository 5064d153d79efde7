package proc

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

var archCalls = map[int32][]operand{
	unix.SYS_OPEN: plain(opens), unix.SYS_CREAT: plain(writes), unix.SYS_GETDENTS: {{0, none, lists}},
	unix.SYS_NEWFSTATAT: at(asks), unix.SYS_STAT: plain(asks), unix.SYS_LSTAT: plain(asks),
	unix.SYS_ACCESS: plain(asks), unix.SYS_READLINK: plain(asks),
	unix.SYS_MKDIR: plain(creates), unix.SYS_MKNOD: plain(creates), unix.SYS_SYMLINK: {{none, 1, creates}},
	unix.SYS_LINK:   {{none, 0, reads}, {none, 1, creates}},
	unix.SYS_UNLINK: plain(writes), unix.SYS_RMDIR: plain(writes),
	unix.SYS_RENAME:   {{none, 0, moves}, {none, 1, writes}},
	unix.SYS_RENAMEAT: {{0, 1, moves}, {2, 3, writes}},
}
