//go:build !linux

package proc

import (
	"net"
	"strconv"
	"time"
)

type kept struct{}

func (*Server) signalStrays(bool)             {}
func (*Server) release()                      {}
func (*Server) usage() (time.Duration, int64) { return 0, 0 }

// Listens reports whether a loopback port accepts. Whose it is, is known only on Linux.
func (*Server) Listens(port int) bool {
	conn, err := net.DialTimeout("tcp4", "127.0.0.1:"+strconv.Itoa(port), time.Second)
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}
