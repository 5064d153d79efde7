package proc

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_AARCH64

var archCalls = map[int32][]operand{
	unix.SYS_NEWFSTATAT: at(asks),
	unix.SYS_RENAMEAT:   {{0, 1, moves}, {2, 3, writes}},
}
