package metric

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"encoding/base64"
	"errors"
	"io"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"

	"github.com/assay/assay/stages/result"
)

// MaxLatency is the longest that a histogram is sure to hold.
const MaxLatency = 24 * time.Hour

// NewLatency returns an empty histogram of nanoseconds. Its buckets are at most
// 0.8% wide: a third digit would make a report several times as large.
func NewLatency() *hdrhistogram.Histogram { return hdrhistogram.New(1, int64(MaxLatency), 2) }

// EncodeLatency returns a histogram in HdrHistogram's compressed V2 form, in base64.
func EncodeLatency(h *hdrhistogram.Histogram) string {
	text, err := h.Encode(hdrhistogram.V2CompressedEncodingCookieBase)
	if err != nil {
		panic(err) // it writes to memory, in a form that it knows
	}
	return string(text)
}

var errDamaged = errors.New("a latency histogram is damaged")

// DecodeLatency reads what EncodeLatency made of a NewLatency, and refuses all else.
func DecodeLatency(text string) (*hdrhistogram.Histogram, error) {
	// The library allocates what the text asks for, so that is checked first.
	if shape := shapeOf(text); shape == nil || !bytes.Equal(shape, latencyShape()) {
		return nil, errDamaged
	}
	h, err := hdrhistogram.Decode([]byte(text))
	if err != nil || h.TotalCount() < 0 || h.TotalCount() > 1<<50 {
		return nil, errDamaged
	}
	return h, nil
}

var latencyShape = sync.OnceValue(func() []byte { return shapeOf(EncodeLatency(NewLatency())) })

// shapeOf returns the part of an encoded header that gives the digits and the range, or nil.
func shapeOf(text string) []byte {
	const envelope, header, most = 8, 40, 64 << 10
	packed, err := base64.StdEncoding.DecodeString(text)
	if err != nil || len(packed) < envelope {
		return nil
	}
	r, err := zlib.NewReader(bytes.NewReader(packed[envelope:]))
	if err != nil {
		return nil
	}
	plain, err := io.ReadAll(io.LimitReader(r, most))
	if err != nil || len(plain) < header || len(plain) == most {
		return nil
	}
	return plain[12:32]
}

// Latencies are the buckets of one or more histograms that hold anything, in order.
type Latencies []hdrhistogram.Bar

// decoded spares each metric, test and exhibit the unpacking of the same turn.
var decoded = struct {
	sync.Mutex
	turns map[string]Latencies
}{turns: map[string]Latencies{}}

const mostDecoded = 4096

// LatenciesOf pools the histograms of some turns. A damaged one adds nothing.
func LatenciesOf(turns ...result.Turn) Latencies {
	decoded.Lock()
	defer decoded.Unlock()
	var pool Latencies
	for _, turn := range turns {
		own, known := decoded.turns[turn.Latency]
		if !known {
			if h, err := DecodeLatency(turn.Latency); err == nil {
				own = slices.Clone(slices.DeleteFunc(h.Distribution(), func(b hdrhistogram.Bar) bool { return b.Count == 0 }))
			}
			if len(decoded.turns) == mostDecoded {
				clear(decoded.turns)
			}
			decoded.turns[turn.Latency] = own
		}
		pool = pool.with(own)
	}
	return pool
}

func (l Latencies) with(other Latencies) Latencies {
	sum := make(Latencies, 0, max(len(l), len(other)))
	for len(l) > 0 && len(other) > 0 {
		switch cmp.Compare(l[0].From, other[0].From) {
		case -1:
			sum, l = append(sum, l[0]), l[1:]
		case 1:
			sum, other = append(sum, other[0]), other[1:]
		default:
			sum = append(sum, hdrhistogram.Bar{From: l[0].From, To: l[0].To, Count: l[0].Count + other[0].Count})
			l, other = l[1:], other[1:]
		}
	}
	return append(append(sum, l...), other...)
}

// Count returns how many operations were timed.
func (l Latencies) Count() (n int64) {
	for _, b := range l {
		n += b.Count
	}
	return n
}

// Quantile returns the latency that a share q of the operations did not pass, or NaN
// of none. It takes a bucket's operations to lie evenly, so that rounds seldom tie.
func (l Latencies) Quantile(q float64) float64 {
	rank := max(1, int64(math.Ceil(q*float64(l.Count())-1e-6)))
	for _, b := range l {
		if rank <= b.Count {
			return float64(b.From) + float64(b.To-b.From)*(float64(rank)-0.5)/float64(b.Count)
		}
		rank -= b.Count
	}
	return math.NaN()
}

// beyond is how many operations must lie past a percentile for it to be given.
const beyond = 10

// Needed returns how many timed operations a quantile needs: 1,000 for p99.
func Needed(q float64) int64 {
	if q <= 0 || q >= 1 {
		return 1
	}
	return int64(min(math.Ceil(beyond/min(q, 1-q)*(1-1e-9)), 1<<60))
}

// Short returns how many timed operations a series under load needs for the
// metric, if it has fewer, and else 0.
func (m Metric) Short(s *result.Series) int64 {
	if m.quantile != nil && len(s.Turns) > 0 && LatenciesOf(s.Turns...).Count() < Needed(*m.quantile) {
		return Needed(*m.quantile)
	}
	return 0
}
