//go:build linux && !amd64 && !arm64

package proc

const auditArch = 0 // nothing is observed

var archCalls map[int32][]operand
