package progress

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestALongBuildBreaksTheSilence(t *testing.T) {
	for _, c := range []struct {
		level Level
		takes time.Duration
		want  string
	}{
		{Normal, 9500 * time.Millisecond, ""},
		{Normal, 25 * time.Second, "building (10s)\nbuilding (20s)\n"},
		{Quiet, 25 * time.Second, ""},
	} {
		synctest.Test(t, func(t *testing.T) {
			var log strings.Builder
			m := New(&log, c.level)
			m.OnlyBar = true
			done := m.During("building")
			time.Sleep(c.takes)
			done()
			time.Sleep(time.Minute)
			if log.String() != c.want {
				t.Errorf("a build of %v at level %d wrote %q, want %q", c.takes, c.level, log.String(), c.want)
			}
		})
	}
}
