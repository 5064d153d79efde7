package optimize

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"math"
	"os"
	"time"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/whole"
	"github.com/assay/assay/stages/optimize"
)

// A trace file lies beside its trial's entry, which holds its checksum. It is
// the dimension as a varint, and then the records. A record is five varints and
// then its score and point as little-endian float64s. The varints are the
// evaluation's and the overhead's nanoseconds, and how far the count of
// evaluations, the cost and the wall time have gone on since the record before.
const varints = 5

func tracePath(c *cache.Cache, key cache.Key) string { return c.Path(key) + ".trace" }

// storedTrace returns the path of the trace with a checksum, which may have been set aside.
func storedTrace(c *cache.Cache, key cache.Key, checksum uint32) string {
	path := asidePath(tracePath(c, key), checksum)
	if _, err := os.Stat(path); err != nil {
		return tracePath(c, key)
	}
	return path
}

func asidePath(path string, checksum uint32) string { return fmt.Sprintf("%s-%08x", path, checksum) }

// setAside keeps the trace of a result that is about to be displaced, for when
// the edit is undone.
func setAside(path string) error {
	if checksum, ok := sumTrace(path); ok {
		return os.Rename(path, asidePath(path, checksum))
	}
	return nil
}

// nanoseconds recovers the whole number from which a cost was worked out.
func nanoseconds(cu, unit float64) int64 { return int64(math.Round(cu * unit)) }

// A traceWriter streams records to a file, in constant memory.
type traceWriter struct {
	file *whole.Pending
	sum  hash.Hash32
	out  *bufio.Writer // it keeps the first error for commit
	unit float64
	last optimize.Record
	buf  []byte
}

func createTrace(path string, dim int, unit float64) (*traceWriter, error) {
	file, err := whole.Create(path)
	if err != nil {
		return nil, err
	}
	w := &traceWriter{file: file, sum: crc32.NewIEEE(), unit: unit}
	w.out = bufio.NewWriterSize(io.MultiWriter(file, w.sum), 64<<10)
	_, _ = w.out.Write(binary.AppendUvarint(nil, uint64(dim)))
	return w, nil
}

func (w *traceWriter) add(r optimize.Record) {
	buf := w.buf[:0]
	for _, n := range [varints]int64{
		nanoseconds(r.EvalCost, w.unit), nanoseconds(r.OverheadCost, w.unit), int64(r.Iter - w.last.Iter),
		nanoseconds(r.Cost, w.unit) - nanoseconds(w.last.Cost, w.unit), int64(r.Wall - w.last.Wall),
	} {
		buf = binary.AppendUvarint(buf, uint64(n))
	}
	buf = binary.LittleEndian.AppendUint64(buf, math.Float64bits(r.Score))
	for _, x := range r.Point {
		buf = binary.LittleEndian.AppendUint64(buf, math.Float64bits(x))
	}
	w.last, w.buf = r, buf
	_, _ = w.out.Write(buf)
}

// commit puts the file in place and returns its checksum.
func (w *traceWriter) commit() (uint32, error) {
	if err := w.out.Flush(); err != nil {
		return 0, err
	}
	return w.sum.Sum32(), w.file.Commit()
}

// intact reports whether a trace file is there with the given checksum.
func intact(path string, checksum uint32) bool {
	sum, ok := sumTrace(path)
	return ok && sum == checksum
}

func sumTrace(path string) (uint32, bool) {
	f, err := os.Open(path)
	if err != nil {
		return 0, false
	}
	defer f.Close()
	sum := crc32.NewIEEE()
	_, err = io.Copy(sum, f)
	return sum.Sum32(), err == nil
}

var errDamaged = errors.New("its trace is missing from the cache or damaged; run the study again")

// readTrace streams the records of a file that is intact. It reuses their Point.
func readTrace(path string, t Totals, each func(optimize.Record) error) error {
	const mostCoordinates = 1 << 16
	f, err := os.Open(path)
	if err != nil {
		return errDamaged
	}
	defer f.Close()
	in := bufio.NewReaderSize(f, 32<<10)
	dim, err := binary.ReadUvarint(in)
	if err != nil || dim > mostCoordinates {
		return errDamaged
	}
	r, cost := optimize.Record{Point: make([]float64, dim), Best: math.Inf(1)}, uint64(0)
	floats := make([]byte, 8*(dim+1))
	for r.Iter < t.Evaluations {
		var n [varints]uint64
		for i := range n {
			if n[i], err = binary.ReadUvarint(in); err != nil {
				return errDamaged
			}
		}
		if _, err := io.ReadFull(in, floats); err != nil {
			return errDamaged
		}
		cost += n[3]
		r.EvalCost, r.OverheadCost, r.Cost = float64(n[0])/t.Unit, float64(n[1])/t.Unit, float64(cost)/t.Unit
		r.Iter, r.Wall = r.Iter+int(n[2]), r.Wall+time.Duration(n[4])
		r.Score = math.Float64frombits(binary.LittleEndian.Uint64(floats))
		r.Best = min(r.Best, r.Score)
		for i := range r.Point {
			r.Point[i] = math.Float64frombits(binary.LittleEndian.Uint64(floats[8*(i+1):]))
		}
		if err := each(r); err != nil {
			return err
		}
	}
	return nil
}
