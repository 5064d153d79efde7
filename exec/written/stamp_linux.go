package written

import (
	"io/fs"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// passes says that Pass does its work.
const passes = true

// StampOf returns the stamp of a file.
func StampOf(info fs.FileInfo) Stamp {
	s := info.Sys().(*syscall.Stat_t)
	return Stamp{info.Size(), info.ModTime().UnixNano(), s.Ctim.Nano(), s.Ino}
}

// Pass waits until the clock that stamps files, which lags by up to a tick, has
// passed a moment. Any edit from then on bears a later time.
func Pass(moment time.Time) {
	const longestTick = 20 * time.Millisecond
	for time.Since(moment) < longestTick {
		var now unix.Timespec
		if unix.ClockGettime(unix.CLOCK_REALTIME_COARSE, &now) != nil || now.Nano() > moment.UnixNano() {
			return
		}
		time.Sleep(200 * time.Microsecond)
	}
}

// BornSince reports that a file was made after a moment, where the file system can tell.
func BornSince(path string, moment time.Time) bool {
	var s unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME, &s)
	return err == nil && s.Mask&unix.STATX_BTIME != 0 && time.Unix(s.Btime.Sec, int64(s.Btime.Nsec)).After(moment)
}
