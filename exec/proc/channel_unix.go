//go:build unix

package proc

import (
	"os"
	"os/exec"
	"slices"
)

func passChannel(cmd *exec.Cmd, requests, replies *os.File) error {
	cmd.ExtraFiles = []*os.File{requests, replies}
	cmd.Env = slices.Concat(cmd.Env, []string{"ASSAY_CHANNEL=3,4"})
	return nil
}
