package goprofile

import (
	"os"
	"runtime"
	"strconv"
	"syscall"
	"unsafe"
)

// Linux looks at a thread's timers only at its own tick, often 250 times a second, which is too
// few samples to tell a function that has grown by a fifth. So a thread of ours reads the other
// threads' clocks, and sends each the profiler's signal when it has run for another period.
const (
	samplePeriod = 250000 // nanoseconds, which are long beside what a sample costs
	mostThreads  = 512
)

func init() {
	startPacer = func() pacer {
		p := &threadPacer{process: os.Getpid(), random: 1, known: map[int]bool{}, ended: make(chan bool)}
		started := make(chan int)
		go p.run(started)
		p.known[<-started] = true
		if p.findThreads(); p.count == 0 {
			p.stop()
			return nil
		}
		return p
	}
}

// A threadPacer's fields are shared without locks, which its loop could not take. A race costs one sample.
type threadPacer struct {
	process int
	known   map[int]bool
	threads [mostThreads]pacedThread
	count   int

	gate             Gate
	entered, stopped bool
	visit            int // counts the times that it was entered
	ended            chan bool

	cpuBefore int64
	now       looks // since it was entered
	total     looks
	cpu       int64 // of the visits that have ended

	// Only the loop uses these.
	seenVisit int
	seenAt    int64
	random    uint32
	pause     syscall.Timespec
	stat      [64]byte
}

type pacedThread struct {
	id, stat    int   // the second is the descriptor of its state in /proc
	cpu, unpaid int64 // its clock at the last look, and what of that has had no sample
}

// looks adds up the nanoseconds that the loop has seen.
type looks struct {
	cpu, timedCPU int64 // the second while the gate was open
	timed, idle   int64 // the wall's time at an open gate, and what of that found every thread asleep
}

// findThreads adds those that have been started. The kernel lists them by age, and the second is the runtime's monitor.
func (p *threadPacer) findThreads() {
	tasks, err := os.Open("/proc/self/task")
	if err != nil {
		return
	}
	defer tasks.Close()
	names, _ := tasks.Readdirnames(mostThreads)
	for i, name := range names {
		id, _ := strconv.Atoi(name)
		if i == 1 || p.known[id] || p.count == mostThreads {
			continue
		}
		stat, err := syscall.Open("/proc/self/task/"+name+"/stat", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
		if err == nil {
			p.known[id], p.threads[p.count] = true, pacedThread{id: id, stat: stat, cpu: threadClock(id)}
			p.count++
		}
	}
}

func (p *threadPacer) enter(g Gate) {
	p.entered = false
	if threads, _ := runtime.ThreadCreateProfile(nil); threads > len(p.known)+1 {
		p.findThreads()
	}
	p.gate, p.now, p.cpuBefore = g, looks{}, p.clocks()
	p.visit++
	p.entered = true
}

func (p *threadPacer) leave() {
	if !p.entered {
		return
	}
	p.entered = false
	if cpu := p.clocks() - p.cpuBefore; cpu > 0 { // else a thread has ended, and its clock with it
		p.cpu += cpu
	}
	p.total = looks{p.total.cpu + p.now.cpu, p.total.timedCPU + p.now.timedCPU, p.total.timed + p.now.timed, p.total.idle + p.now.idle}
}

func (p *threadPacer) stop() Spent {
	p.stopped = true
	<-p.ended
	for _, t := range p.threads[:p.count] {
		_ = syscall.Close(t.stat)
	}
	spent := Spent{CPU: p.cpu}
	if p.total.timedCPU > 0 {
		spent.CPU = int64(float64(p.cpu) * float64(p.total.timedCPU) / float64(p.total.cpu))
	}
	if p.total.timed > 0 {
		spent.Idle = float64(p.total.idle) / float64(p.total.timed)
	}
	return spent
}

func (p *threadPacer) clocks() (sum int64) {
	for _, t := range p.threads[:p.count] {
		sum += threadClock(t.id)
	}
	return sum
}

// The runtime keeps these two for such use: see go.dev/issue/67401.
//
//go:linkname entersyscall runtime.entersyscall
func entersyscall()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()

// run passes for one long system call. So it takes none of the scheduler's processors from the
// calls, and goes on while those are all at work or the collector has stopped the world.
// Meanwhile it may not grow its stack or store a pointer.
//
//go:norace
func (p *threadPacer) run(started chan int) {
	runtime.LockOSThread()
	started <- syscall.Gettid()
	entersyscall()
	for !p.stopped {
		p.sleep()
		if p.entered {
			p.look()
		}
	}
	exitsyscall()
	close(p.ended)
}

// sleep varies, so that the samples fall into step with no loop.
//
//go:nosplit
//go:norace
//go:nocheckptr
func (p *threadPacer) sleep() {
	p.random = p.random*1664525 + 1013904223
	p.pause = syscall.Timespec{}
	for steps := 8 + p.random>>28; steps > 0; steps-- { // the field's type differs between systems
		p.pause.Nsec += samplePeriod / 25
	}
	_, _, _ = syscall.RawSyscall(syscall.SYS_NANOSLEEP, uintptr(unsafe.Pointer(&p.pause)), 0, 0)
}

//go:nosplit
//go:norace
func (p *threadPacer) look() {
	open := p.isOpen()
	fresh := p.seenVisit != p.visit
	const monotonic = 1
	now := readClock(monotonic)
	passed := now - p.seenAt
	p.seenVisit, p.seenAt = p.visit, now
	if fresh {
		passed = samplePeriod / 2
	}
	var ran int64
	awake := false
	for i := 0; i < p.count && i < mostThreads; i++ {
		t := &p.threads[i]
		cpu := threadClock(t.id)
		step := cpu - t.cpu
		if t.cpu = cpu; step <= 0 {
			continue
		}
		if fresh && step > samplePeriod { // most of it was before the calls
			step = samplePeriod
		}
		if ran += step; !open {
			continue
		}
		// A thread that has gone to sleep keeps its claim until it is found at work.
		t.unpaid += step
		if t.unpaid >= samplePeriod && p.runnable(t) && p.isOpen() { // to ask takes longer than some calls
			awake, t.unpaid = true, t.unpaid%samplePeriod
			_, _, _ = syscall.RawSyscall(syscall.SYS_TGKILL, uintptr(p.process), uintptr(t.id), uintptr(syscall.SIGPROF))
		}
	}
	if p.now.cpu += ran; !open {
		return
	}
	awake = awake || ran >= int64(p.pause.Nsec) //nolint:unconvert // it has 32 bits on some systems
	for i := 0; !awake && i < p.count && i < mostThreads; i++ {
		awake = p.runnable(&p.threads[i])
	}
	p.now.timedCPU += ran
	p.now.timed += passed
	if !awake {
		p.now.idle += passed
	}
}

//go:nosplit
//go:norace
func (p *threadPacer) isOpen() bool {
	running, started := p.gate.Running, p.gate.Started
	return p.entered && (running == nil || *running) && (started == nil || *started != p.gate.Before)
}

// runnable reports that a thread has or wants a processor.
//
//go:nosplit
//go:norace
//go:nocheckptr
func (p *threadPacer) runnable(t *pacedThread) bool {
	n, _, errno := syscall.RawSyscall6(syscall.SYS_PREAD64, uintptr(t.stat), uintptr(unsafe.Pointer(&p.stat)), uintptr(len(p.stat)), 0, 0, 0)
	for at := len(p.stat) - 3; errno == 0 && at >= 0; at-- { // "id (name) R ..."
		if uintptr(at) < n && p.stat[at] == ')' {
			return p.stat[at+2] == 'R'
		}
	}
	return false
}

// threadClock returns the nanoseconds for which a thread has run, or 0 if it is gone.
//
//go:nosplit
//go:norace
func threadClock(id int) int64 {
	const ofThread = 6 // as pthread_getcpuclockid gives it
	return readClock(^id<<3 | ofThread)
}

//go:nosplit
//go:norace
//go:nocheckptr
func readClock(id int) int64 {
	var t syscall.Timespec
	_, _, _ = syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, uintptr(id), uintptr(unsafe.Pointer(&t)), 0)
	return int64(t.Sec)*1e9 + int64(t.Nsec) //nolint:unconvert // they have 32 bits on some systems
}
