package gocode

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
)

// A shelf bounds the disk that one run's links of test binaries take, which would otherwise
// grow with the number of packages. Their benchmarks are timed package by package, and each
// pass has link orders of its own, so what is dropped is seldom linked again.
type shelf struct {
	room int64 // bytes

	mu       sync.Mutex
	programs []*Program // the latest used last
	bytes    map[*Program]int64
}

var testLinks = shelf{room: 200 << 20}

// atHand is how many of the latest used programs keep their links in any case. They may be about to start.
const atHand = 4

// use notes that a program's links are wanted.
func (s *shelf) use(p *Program) {
	if p.tested == "" {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.programs = append(slices.DeleteFunc(s.programs, func(q *Program) bool { return q == p }), p)
}

// add counts a new link, and makes room for it at the cost of the other packages that are longest unused.
func (s *shelf) add(p *Program, size int64) {
	if p.tested == "" {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.bytes == nil {
		s.bytes = map[*Program]int64{}
	}
	s.bytes[p] += size
	var total int64
	for _, size := range s.bytes {
		total += size
	}
	for _, old := range s.programs[:max(0, len(s.programs)-atHand)] {
		if total > s.room && s.bytes[old] > 0 && old.tested != p.tested {
			total -= s.bytes[old]
			delete(s.bytes, old)
			old.unlink()
		}
	}
}

// unlink removes the links that this run has used. Path makes them again.
func (p *Program) unlink() {
	for layout := range p.links.Range {
		p.links.Delete(layout)
		_ = os.Remove(p.pathOf(layout.(int))) // one that stays is only kept for longer
	}
}

func (p *Program) pathOf(layout int) string {
	return filepath.Join(p.dir, "layout-"+strconv.Itoa(layout)+".exe")
}
