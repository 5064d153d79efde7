package progress

import (
	"fmt"
	"slices"
	"sync"
	"time"
)

// longestSilence is how long a log goes without a line while something is being built.
const longestSilence = 10 * time.Second

// A task is work that During shows.
type task struct {
	label string
	began time.Time
}

// During shows that slow, untimed work is still going on, until done is called. On a terminal the bar names
// the latest such work and counts its seconds. Elsewhere that gets a line after a long silence, even under OnlyBar.
func (m *Meter) During(label string) (done func()) {
	own := &task{label, time.Now()}
	m.mu.Lock()
	m.tasks = append(m.tasks, own)
	m.mu.Unlock()
	ticker, stop := time.NewTicker(time.Second), make(chan struct{})
	var ticking sync.WaitGroup
	ticking.Go(func() {
		for {
			select {
			case <-ticker.C:
				m.showTask()
			case <-stop:
				return
			}
		}
	})
	return func() {
		ticker.Stop()
		close(stop)
		ticking.Wait()
		m.mu.Lock()
		defer m.mu.Unlock()
		m.tasks = slices.DeleteFunc(m.tasks, func(t *task) bool { return t == own })
	}
}

func (m *Meter) showTask() {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.state
	s.Label = fmt.Sprintf("%s (%s)", m.tasks[len(m.tasks)-1].label, time.Since(m.tasks[0].began).Round(time.Second))
	switch {
	case m.level == Quiet:
	case m.columns > 0:
		m.show(s)
	case time.Since(m.spoke) >= longestSilence:
		fmt.Fprintln(m.w, Printable(s.Label))
		m.spoke = time.Now()
	}
}
