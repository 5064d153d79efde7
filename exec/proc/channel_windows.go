package proc

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
)

func passChannel(cmd *exec.Cmd, requests, replies *os.File) error {
	handles := []syscall.Handle{syscall.Handle(requests.Fd()), syscall.Handle(replies.Fd())}
	for _, h := range handles {
		if err := syscall.SetHandleInformation(h, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return os.NewSyscallError("SetHandleInformation", err)
		}
	}
	cmd.SysProcAttr.AdditionalInheritedHandles = handles
	cmd.Env = slices.Concat(cmd.Env, []string{fmt.Sprintf("ASSAY_CHANNEL=%d,%d", handles[0], handles[1])})
	return nil
}
