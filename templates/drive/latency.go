package drive

import (
	"errors"
	"math/bits"
	"strings"
	"time"
)

// octaveBits makes each bucket narrower than a thousandth of its latency.
const octaveBits = 10

var errUnanswered = errors.New("no answer within the timeout")

// A logbook gathers an Outcome, in memory that does not grow with the operations.
type logbook struct {
	total   Outcome
	timeout time.Duration
	octaves [64 - octaveBits][]int64
}

// add counts n operations of a latency, but leaves the Sum alone.
func (l *logbook) add(took time.Duration, n int64) {
	if n <= 0 {
		return
	}
	ns := uint64(max(1, took))
	shift := max(0, bits.Len64(ns)-octaveBits-1)
	if l.octaves[shift] == nil {
		l.octaves[shift] = make([]int64, 2<<octaveBits)
	}
	l.octaves[shift][ns>>shift] += n
	l.total.Operations += n
}

// ended counts n operations. One that fails is as slow as the timeout, and one that is slower fails.
func (l *logbook) ended(took time.Duration, n int64, err error) {
	if err == nil && took > l.timeout {
		err = errUnanswered
	}
	if err != nil && n > 0 {
		if l.total.Errors == 0 {
			text := err.Error()
			l.total.Error = strings.ToValidUTF8(text[:min(len(text), 300)], "")
		}
		took, l.total.Errors = max(took, l.timeout), l.total.Errors+n
	}
	l.add(took, n)
	l.total.Sum += float64(took) * float64(n)
}

// outcome gives each bucket its highest latency, so that none reads faster than it was.
func (l *logbook) outcome() Outcome {
	o := l.total
	for shift, counts := range l.octaves {
		for i, n := range counts {
			if n > 0 {
				o.Latency = append(o.Latency, Bucket{int64(i+1)<<shift - 1, n})
			}
		}
	}
	return o
}
