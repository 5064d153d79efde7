package request

import (
	"io"
	"math/rand/v2"
	"sync"
	"sync/atomic"
)

// The most bodies, and about the most bytes, that a client holds of all its requests together.
const (
	sampledBodies = 256
	sampledBytes  = 16 << 20
)

// A sample holds some of the bodies that one request got. Each is as likely to be in it as any other.
type sample struct {
	share int64        // it has one in so many of the client's bodies and bytes
	seen  atomic.Int64 // bodies so far
	size  atomic.Int64 // of the latest that was kept

	mu     sync.Mutex
	bodies map[int64][]byte // by slot
}

// read reads a body to its end, and may keep it. It does no more, since the request's latency is still running.
func (s *sample) read(body io.Reader) error {
	slots := max(1, min(sampledBodies, sampledBytes/max(1, s.size.Load()))/s.share)
	slot := s.seen.Add(1) - 1
	if slot >= slots {
		slot = rand.Int64N(slot + 1)
	}
	if slot >= slots {
		return discard(body)
	}
	data, err := io.ReadAll(io.LimitReader(body, MaxBody))
	if err != nil {
		return err
	}
	s.size.Store(int64(len(data)))
	s.keep(slot, data)
	return discard(body)
}

func (s *sample) keep(slot int64, data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.bodies == nil {
		s.bodies = map[int64][]byte{}
	}
	s.bodies[slot] = data
}

func discard(body io.Reader) error {
	_, err := io.Copy(io.Discard, body)
	return err
}

// Bodies returns, for each request, a sample of the bodies that Do has read with a right status, and begins a new one.
func (c *Client) Bodies() [][][]byte {
	all := make([][][]byte, len(c.calls))
	for i, call := range c.calls {
		s := call.sample
		s.mu.Lock()
		for _, body := range s.bodies {
			all[i] = append(all[i], body)
		}
		s.bodies = nil
		s.seen.Store(0)
		s.mu.Unlock()
	}
	return all
}
