package proc

import (
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// redirect opens the command's files from left to right, and points its descriptors at them.
// The caller must close what it has opened, also after an error.
func (c *command) redirect(descriptors []uintptr) (opened []int, err error) {
	for _, r := range c.redirects {
		if r.Path == "" {
			descriptors[r.FD] = descriptors[r.Like]
			continue
		}
		access := Access{r.Path, Write}
		if r.Flag == os.O_RDONLY {
			access.Op = Read
		}
		c.observer.add(access)
		fd, err := unix.Open(r.Path, r.Flag|unix.O_CLOEXEC, 0o666)
		if err != nil {
			return opened, cannotOpen(r, err)
		}
		opened, descriptors[r.FD] = append(opened, fd), uintptr(fd)
	}
	return opened, nil
}

// cannotOpen is a result of the command, as it is under a shell.
func cannotOpen(r Redirect, err error) *Failure {
	return &Failure{Cause: Crash, Message: fmt.Sprintf("cannot open %s: %v", filepath.Base(r.Path), err)}
}
