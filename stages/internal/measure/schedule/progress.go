package schedule

import (
	"maps"
	"slices"
	"time"

	"github.com/assay/assay/stages/stats"
)

// Progress is what a case has had so far. Its zero value is a case without rounds.
type Progress struct {
	// Rounds is how many there have been, and so the number of the next.
	Rounds int
	Runs   map[string]Run `json:",omitempty"` // by candidate
	// Pauses has the value of Rounds at the end of each order.
	Pauses []int `json:",omitempty"`
	// Wall is all the time that the rounds have taken, with their links and with what no budget pays for.
	Wall time.Duration `json:",omitempty"`
}

// A Run is one candidate's part in the rounds of a case.
type Run struct {
	Rounds []int // their numbers, ascending
	// Spent is the time of all its rounds, and Last that of the latest. Builds are in neither.
	Spent, Last time.Duration
	Call        float64 // nanoseconds, roughly
	Failed      bool    `json:",omitempty"`
}

// Clone returns a copy to which rounds can be added.
func (p Progress) Clone() Progress {
	p.Runs, p.Pauses = maps.Clone(p.Runs), slices.Clip(p.Pauses)
	if p.Runs == nil {
		p.Runs = map[string]Run{}
	}
	return p
}

// Record notes a candidate's part in the round that is under way.
func (p *Progress) Record(name string, took time.Duration, call float64) {
	run := p.Runs[name]
	p.Runs[name] = Run{Rounds: append(slices.Clip(run.Rounds), p.Rounds), Spent: run.Spent + took, Last: took, Call: call}
}

// Fail takes a candidate out of all further rounds.
func (p *Progress) Fail(name string) {
	run := p.Runs[name]
	run.Failed = true
	p.Runs[name] = run
}

// Spent returns the time of all rounds.
func (p Progress) Spent() (spent time.Duration) {
	for _, run := range p.Runs {
		spent += run.Spent
	}
	return spent
}

// shared counts the rounds before a number that a pair has in common. If b is empty, it counts those of a.
func (p Progress) shared(a, b string, before int) (n int) {
	as, bs := p.Runs[a].Rounds, p.Runs[b].Rounds
	for _, round := range as {
		for len(bs) > 0 && bs[0] < round {
			bs = bs[1:]
		}
		if round < before && (b == "" || len(bs) > 0 && bs[0] == round) {
			n++
		}
	}
	return n
}

// hadFinalLook reports that a pair's test has been read between two interim looks.
func (p Progress) hadFinalLook(a, b string) bool {
	return slices.ContainsFunc(p.Pauses, func(end int) bool {
		n := p.shared(a, b, end)
		return n > 0 && !stats.IsLook(n)
	})
}

// farSlower is the factor from which a candidate's time does not count against the
// budget of a faster pair. It would starve a close race.
const farSlower = 3

// account returns what will have counted against a pair's budget after one more
// round, with room for that being slow.
func (p Progress) account(a, b string) (spent time.Duration) {
	slowest := max(p.Runs[a].Call, p.Runs[b].Call)
	latest := p.latest(a)
	for name, run := range p.Runs {
		if run.Call > farSlower*slowest {
			continue
		}
		spent += run.Spent
		if name == b || p.latest(name) == latest {
			spent += run.Last * 3 / 2
		}
	}
	return spent
}

// latest returns the number of a candidate's last round, or -1.
func (p Progress) latest(name string) int {
	if rounds := p.Runs[name].Rounds; len(rounds) > 0 {
		return rounds[len(rounds)-1]
	}
	return -1
}
