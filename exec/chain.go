package exec

import (
	"encoding/json"
	"errors"

	"github.com/assay/assay/exec/cache"
)

// A Chain is a row of units in which a result may change later pieces, as a
// timeout spares a candidate the larger sizes.
type Chain[In, Out any] struct {
	Len int
	// Piece returns a piece as the results taken so far make it, or nil if
	// there is nothing to do. It may be asked ahead of its turn, and again.
	Piece func(i int) *Piece[In]
	Do    func(j *Job, in In) (Out, error) // as in a Batch
	Valid func(in In, out Out) bool        // likewise
	// Take gets the results in order; that of a nil piece is zero.
	Take func(i int, out Out)
}

// Walk does a chain's pieces that the cache lacks. A dry run goes on past them,
// to find all. A back end gets them all at once, on the guess that no result
// changes a later one; a result or an error counts only if the guess held, so
// the stage takes what it would have taken one by one.
func Walk[In, Out any](j *Job, c Chain[In, Out]) error {
	if j.ships() && !j.run.Dry {
		w := &walk[In, Out]{job: j, Chain: c, arrived: map[cache.Key]cache.Entry{}}
		return w.run()
	}
	var pending error
	for i := range c.Len {
		outs, err := make([]Out, 1), error(nil)
		if p := c.Piece(i); p != nil {
			outs, err = Map(j, c.batch(*p))
		} else {
			j.Meter.Done(true)
		}
		switch {
		case errors.Is(err, ErrPending):
			pending = err
		case err != nil:
			return err
		default:
			c.Take(i, outs[0])
		}
	}
	return pending
}

func (c Chain[In, Out]) batch(p Piece[In]) Batch[In, Out] {
	return Batch[In, Out]{Pieces: []Piece[In]{p}, Do: c.Do, Valid: func(_ int, out Out) bool { return c.Valid == nil || c.Valid(p.In, out) }}
}

// A walk is a chain on its way through a back end.
type walk[In, Out any] struct {
	Chain[In, Out]
	job     *Job
	next    int                       // the first piece not taken
	arrived map[cache.Key]cache.Entry // ahead of their turn
}

// errRegroup ends a batch that does not hold the piece whose turn it is.
var errRegroup = errors.New("the pieces have changed")

func (w *walk[In, Out]) run() error {
	for end := w.Len; ; {
		if key, err := w.advance(nil); key == "" {
			return err
		}
		if err := w.job.begin(); err != nil {
			return err
		}
		if end <= w.next {
			end = w.Len
		}
		parcels, indexes, err := w.guess(end)
		if err != nil {
			return err
		}
		err = w.send(parcels)
		if failed, ok := errors.AsType[*ParcelError](err); ok && indexes[failed.Index] != w.next {
			end = indexes[failed.Index] // its turn may never come: first do those before it
		} else if err != nil && !errors.Is(err, errRegroup) {
			return err
		}
	}
}

// advance takes the results that are at hand, and returns the key of the first
// that is not, if any. Those that were sent are not looked for in the cache.
func (w *walk[In, Out]) advance(sent map[cache.Key]bool) (cache.Key, error) {
	for ; w.next < w.Len; w.next++ {
		var out Out
		p := w.Piece(w.next)
		if p == nil {
			w.job.Meter.Done(true)
			w.Take(w.next, out)
			continue
		}
		key := w.job.UnitKey(p.Key)
		if e, ok := w.arrived[key]; ok {
			if err := errors.Join(w.job.receive(key, e), json.Unmarshal(e.Data, &out)); err != nil {
				return "", err
			}
		} else if !sent[key] && w.batch(*p).cached(w.job, 0, &out) {
			w.job.Meter.Done(true)
		} else {
			return key, nil
		}
		w.Take(w.next, out)
	}
	return "", nil
}

// guess returns the parcels that seem to be missing before end, and their places in the chain.
func (w *walk[In, Out]) guess(end int) (parcels []Parcel, indexes []int, err error) {
	aside := w.job.branch() // what is only looked at does not count as used
	for i := w.next; i < end; i++ {
		p := w.Piece(i)
		if p == nil {
			continue
		}
		if _, ok := w.arrived[w.job.UnitKey(p.Key)]; ok || i > w.next && w.batch(*p).cached(aside, 0, new(Out)) {
			continue
		}
		parcel, err := pack(w.job, *p, true)
		if err != nil {
			return nil, nil, err
		}
		parcels, indexes = append(parcels, parcel), append(indexes, i)
	}
	return parcels, indexes, nil
}

func (w *walk[In, Out]) send(parcels []Parcel) error {
	sent := map[cache.Key]bool{}
	for _, p := range parcels {
		sent[p.Key] = true
	}
	return w.job.run.Backend.Run(w.job, parcels, func(n int) error {
		e, err := parcels[n].result(w.job.Cache)
		if err != nil {
			return err
		}
		w.arrived[parcels[n].Key] = e
		key, err := w.advance(sent)
		if err == nil && !sent[key] {
			return errRegroup
		}
		return err
	})
}
