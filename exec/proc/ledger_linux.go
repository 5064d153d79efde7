package proc

import "time"

const (
	firstStep   = 250 * time.Microsecond // between samples, at first
	longestLook = 2 * time.Millisecond   // between looks, however thin the samples
	maxSamples  = 400
	markSlack   = 1 << 20 // a mark this far above the RSS could hide a spike
)

// A ledger turns successive looks at a tree's processes into a Usage.
type ledger struct {
	began   time.Time
	last    map[int]footprint
	peak    int64
	step    time.Duration
	samples []Reading
	latest  Reading
}

func newLedger() *ledger { return &ledger{began: time.Now(), step: firstStep} }

// record takes one look. A process whose high-water mark has risen since the
// last look was at that mark in between, while each other process is taken to
// have held the lesser of its two readings.
func (l *ledger) record(now map[int]footprint) {
	var total, held, spike int64
	for pid, f := range now {
		before, known := l.last[pid]
		least := min(before.own, f.own)
		total += f.own
		held += least
		replaced := !known || before.forked != f.forked
		if (replaced && !f.forked) || (!replaced && f.mark > before.mark) {
			spike = max(spike, f.own+f.mark-f.rss-least)
		}
		if !f.forked {
			l.peak = max(l.peak, f.mark)
		}
		// A lower spike still counts if it comes while others hold more.
		if len(now) > 1 && f.mark-f.rss > markSlack && resetMark(f.tid) {
			f.mark = f.rss
			now[pid] = f
		}
	}
	l.last, l.peak = now, max(l.peak, total, held+spike)
	if total > 0 {
		l.sample(Reading{At: time.Since(l.began), RSS: total})
	}
}

// sample extends the even grid of samples up to r, on the line from the
// previous reading. A full grid drops every other sample.
func (l *ledger) sample(r Reading) {
	from := l.latest
	if from.RSS == 0 {
		from.RSS = r.RSS
	}
	l.latest = r
	for {
		at := time.Duration(len(l.samples)+1) * l.step
		if at > r.At {
			return
		}
		share := float64(at-from.At) / float64(r.At-from.At)
		l.samples = append(l.samples, Reading{At: at, RSS: from.RSS + int64(share*float64(r.RSS-from.RSS))})
		if len(l.samples) == maxSamples {
			for i := range maxSamples / 2 {
				l.samples[i] = l.samples[2*i+1]
			}
			l.samples, l.step = l.samples[:maxSamples/2], 2*l.step
		}
	}
}

// pause returns the time until the next look, given when this one began.
// Looking takes at most half of a processor.
func (l *ledger) pause(looked time.Time) time.Duration {
	cost := time.Since(looked)
	return max(min(l.step, longestLook)-cost, min(cost, memoryPeriod))
}

func (l *ledger) usage() Usage {
	switch {
	case l.peak == 0:
		return Usage{Unavailable: "/proc gave no reading of memory"}
	case len(l.samples) == 0:
		return Usage{Peak: l.peak, Samples: []Reading{{At: l.latest.At, RSS: l.peak}}}
	}
	return Usage{Peak: l.peak, Samples: l.samples}
}
