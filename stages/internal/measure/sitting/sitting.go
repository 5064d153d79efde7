// Package sitting keeps the rounds of a measuring stage in the cache, and adds to them
// for as long as the scheduler has orders.
//
// Each order is one visit to a case, and one unit. A case's first visit lies under the
// case's key, and each further one under the seal of the visit before. So no entry is ever
// rewritten, and rounds of other code, or from before a --redo, cannot be reached.
package sitting

import (
	"maps"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/measure/schedule"
	"github.com/assay/assay/stages/result"
)

// An Errand is all that a visit needs. It may travel as JSON. S describes the case, and N
// is what one visit hands to the next, such as a calibration.
type Errand[S, N any] struct {
	Spec  S
	Order *schedule.Order
	Notes *N // nil in a case's first visit
}

// A Visit is what an errand has added to a case.
type Visit[N any] struct {
	// Series has all the candidates in a first visit, and later those who ran.
	Series   []result.Series
	Progress schedule.Progress
	Notes    N
	Seal     cache.Key
}

// Visiting returns the work of a unit, given what carries out its order.
func Visiting[S, N any](do func(*exec.Job, Errand[S, N]) ([]result.Series, N, error)) func(*exec.Job, Errand[S, N]) (Visit[N], error) {
	return func(job *exec.Job, e Errand[S, N]) (v Visit[N], err error) {
		if v.Series, v.Notes, err = do(job, e); err != nil {
			return v, err
		}
		v.Progress = e.Order.Done()
		v.Seal = cache.KeyOf(v)
		return v, nil
	}
}

// A Unit is a case as the results before it make it.
type Unit[S any] struct {
	Label string
	Key   cache.Key
	Spec  S
	Names []string // of the candidates to run
}

// A Stage is what a kind tells the sitting.
type Stage[S, N any] struct {
	Cases  []result.Case
	Policy schedule.Policy
	Demand schedule.Demand
	Visit  func(*exec.Job, Errand[S, N]) (Visit[N], error) // made by Visiting
	// Stands, if set, can reject a stored visit.
	Stands func(S, N) bool
	// Begin starts a new Gathering, which happens whenever rounds have been added.
	Begin func() Gathering[S, N]
}

// A Gathering puts the cases together, in order. What it takes may change later units,
// as a timeout spares a candidate the larger sizes.
type Gathering[S, N any] interface {
	// Unit may be asked ahead of its turn, and again.
	Unit(i int) Unit[S]
	// Take gets a series of its own for each name of the unit, and the latest notes.
	Take(i int, series []result.Series, notes N)
	// Timings returns all that was taken, without its Effort.
	Timings() *result.Timings
}

// A ledger is a case with all its visits so far.
type ledger[S, N any] struct {
	Unit[S]
	Visit[N]
	sampled bool
}

func (l *ledger[S, N]) add(v Visit[N]) {
	for _, more := range v.Series {
		i := slices.IndexFunc(l.Series, func(s result.Series) bool { return s.Candidate == more.Candidate })
		if i < 0 {
			l.Series = append(l.Series, more)
		} else {
			l.Series[i].Extend(more)
		}
	}
	l.Progress, l.Notes, l.Seal = v.Progress, v.Notes, v.Seal
}

// next returns the key of the visit that follows.
func (l *ledger[S, N]) next() cache.Key { return cache.KeyOf([]cache.Key{l.Key, l.Seal}) }

// copies returns the series for a taker to change. One that has failed has no samples.
func (l *ledger[S, N]) copies() []result.Series {
	series := slices.Clone(l.Series)
	for i := range series {
		series[i].Readings = maps.Clone(series[i].Readings)
		if series[i].Failure != nil {
			series[i].Discard()
		}
	}
	return series
}

type sitting[S, N any] struct {
	Stage[S, N]
	job     *exec.Job
	known   map[cache.Key]*ledger[S, N]
	current map[result.Case]*ledger[S, N]
}

// Run measures what the cache lacks, and returns the timings once no need is left that
// the budget can serve. The caller tells the meter to expect one unit for each case.
func Run[S, N any](job *exec.Job, stage Stage[S, N]) (*result.Timings, error) {
	st := &sitting[S, N]{Stage: stage, job: job, known: map[cache.Key]*ledger[S, N]{}}
	st.Policy.Distant = job.Distant()
	for {
		t, err := st.gather()
		if err != nil {
			return nil, err
		}
		var needs []schedule.Need
		if st.Policy.Rounds == 0 {
			needs = st.Demand.Needs(t)
		}
		orders := st.Policy.Next(needs, st.standing)
		if len(orders) == 0 {
			t.Effort = st.efforts(needs)
			return t, nil
		}
		if err := st.revisit(orders); err != nil {
			return nil, err
		}
	}
}

func (st *sitting[S, N]) standing(at result.Case) schedule.Standing {
	l := st.current[at]
	return schedule.Standing{Progress: l.Progress, Sampled: l.sampled}
}

func (st *sitting[S, N]) stands(e Errand[S, N], v Visit[N]) bool {
	return v.Seal != "" && (st.Stands == nil || st.Stands(e.Spec, v.Notes))
}

// gather takes every case, and opens those that have had no visit.
func (st *sitting[S, N]) gather() (*result.Timings, error) {
	g := st.Begin()
	st.current = map[result.Case]*ledger[S, N]{}
	take := func(i int, l *ledger[S, N]) {
		st.current[st.Cases[i]] = l
		g.Take(i, l.copies(), l.Notes)
	}
	from := 0
	for ; len(st.known) > 0 && from < len(st.Cases); from++ {
		l := st.known[g.Unit(from).Key]
		if l == nil {
			break
		}
		take(from, l)
	}
	units := map[int]Unit[S]{}
	err := exec.Walk(st.job, exec.Chain[Errand[S, N], Visit[N]]{
		Len: len(st.Cases) - from, Do: st.Visit, Valid: st.stands,
		Piece: func(i int) *exec.Piece[Errand[S, N]] {
			u := g.Unit(from + i)
			units[i] = u
			return &exec.Piece[Errand[S, N]]{Label: u.Label, Key: u.Key, In: Errand[S, N]{Spec: u.Spec, Order: st.Policy.First(u.Names, st.Demand.Opening)}}
		},
		Take: func(i int, first Visit[N]) { take(from+i, st.open(units[i], first)) },
	})
	if err != nil {
		return nil, err
	}
	return g.Timings(), nil
}

// open returns the ledger that begins with a visit, and has those that the cache holds after it.
func (st *sitting[S, N]) open(u Unit[S], first Visit[N]) *ledger[S, N] {
	l := &ledger[S, N]{Unit: u}
	key := u.Key
	for v, ok := first, true; ok && st.stands(Errand[S, N]{Spec: u.Spec}, v); v, ok = exec.Stored[Visit[N]](st.job, key) {
		l.add(v)
		l.sampled = l.sampled || st.job.Made(key)
		key = l.next()
	}
	st.known[u.Key] = l
	return l
}

// revisit carries out orders, in the order of the cases.
func (st *sitting[S, N]) revisit(orders map[result.Case]*schedule.Order) error {
	batch := exec.Batch[Errand[S, N], Visit[N]]{Do: st.Visit}
	var ledgers []*ledger[S, N]
	for _, at := range st.Cases {
		if l := st.current[at]; orders[at] != nil {
			errand := Errand[S, N]{Spec: l.Spec, Order: orders[at], Notes: &l.Notes}
			batch.Pieces = append(batch.Pieces, exec.Piece[Errand[S, N]]{Label: l.Label + ", more rounds", Key: l.next(), In: errand})
			ledgers = append(ledgers, l)
		}
	}
	batch.Valid = func(i int, v Visit[N]) bool { return st.stands(batch.Pieces[i].In, v) }
	st.job.Meter.Expect(len(ledgers))
	visits, err := exec.Map(st.job, batch)
	for i, v := range visits {
		ledgers[i].add(v)
		ledgers[i].sampled = true
	}
	return err
}

func (st *sitting[S, N]) efforts(left []schedule.Need) (efforts []result.Effort) {
	byCase := map[result.Case][]schedule.Need{}
	for _, need := range left {
		for _, at := range need.Cases {
			byCase[at] = append(byCase[at], need)
		}
	}
	for _, at := range st.Cases {
		e := schedule.Effort(at, st.current[at].Progress, byCase[at], st.Demand.Sidelined)
		e.Settled = e.Settled && st.Policy.Rounds == 0
		efforts = append(efforts, e)
	}
	return efforts
}
