package proc

import "time"

// wrapTime is less than a machine needs to give out every process id once.
const wrapTime = 500 * time.Millisecond

// A tree finds the members of a process group and their descendants. Not every
// kernel lists a task's children, so it looks through /proc, but only when ids
// have been given out since it last did, and only at those.
type tree struct {
	root    int
	adopts  func(process) bool // whether an orphan is a member
	started map[int]int64      // the members, with their start times
	// seen holds the last id at the two latest looks. Each id is looked for
	// twice, since a process has its id a moment before it shows in /proc.
	seen   [2]int
	looked time.Time
}

func newTree(root int, adopts func(process) bool) tree {
	return tree{root: root, adopts: adopts, seen: [2]int{root - 1, root - 1}, looked: time.Now()}
}

// members returns the tree's processes as they are now.
func (t *tree) members() []process {
	var found []process
	started := map[int]int64{}
	add := func(p process) { found, started[p.pid] = append(found, p), p.started }
	for pid, at := range t.started {
		if p, ok := readProcess(pid); ok && p.started == at {
			add(p)
		}
	}
	fresh := t.newcomers()
	for count := -1; count != len(found); {
		count = len(found)
		for _, p := range fresh {
			_, known := started[p.pid]
			if _, descends := started[p.parent]; !known && (descends || p.group == t.root || p.pid == t.root || t.adopts(p)) {
				add(p)
			}
		}
	}
	t.started = started
	return found
}

// newcomers returns at least the processes that began since the last look.
func (t *tree) newcomers() []process {
	from, to := t.seen[0], lastPID()
	all := to == 0 || to < from || time.Since(t.looked) > wrapTime
	t.seen, t.looked = [2]int{t.seen[1], to}, time.Now()
	if from == to && !all {
		return nil
	}
	var fresh []process
	for _, pid := range listPIDs() {
		if all || (pid > from && pid <= to) {
			if p, ok := readProcess(pid); ok {
				fresh = append(fresh, p)
			}
		}
	}
	return fresh
}
