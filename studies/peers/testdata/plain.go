// The plain loop: "plain FUNCTION SIZE DURATION" calls one function on fresh inputs, and
// prints the nanoseconds of a call by the clock and by the processor. It shares no code with Assay.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"syscall"
	"time"
	"unsafe"
)

const (
	chunkBytes = 256 << 10
	// longestChunk keeps slow calls on small inputs from overrunning the duration.
	longestChunk = 50 * time.Millisecond
)

// loops has one for each function. They are generated, so that each calls its function directly.
var loops = map[string]func(size int, duration time.Duration){}

func main() {
	size, err := strconv.Atoi(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	duration, err := time.ParseDuration(os.Args[3])
	if err != nil {
		log.Fatal(err)
	}
	loops[os.Args[1]](size, duration)
}

// sinkOf returns a place on the heap for the results of a function, so that no call can be dropped.
//
//go:noinline
func sinkOf[I, O any](func(I) O) *O { return new(O) }

func cpuTime() time.Duration {
	var used syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &used); err != nil {
		log.Fatal(err)
	}
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}

// bytesOf returns the memory that one input keeps alive.
func bytesOf[I any](draw func() I) int {
	live := func() int {
		var heap runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties the pools
		runtime.ReadMemStats(&heap)
		return int(heap.HeapAlloc)
	}
	inputs := make([]I, 16)
	draw() // whatever the generator keeps for itself
	before := live()
	for i := range inputs {
		inputs[i] = draw()
	}
	after := live()
	runtime.KeepAlive(inputs)
	return max(0, after-before)/len(inputs) + int(unsafe.Sizeof(inputs[0]))
}

// loop makes inputs in untimed chunks, and times the calls on each chunk. The first fifth of the duration is a warm-up.
func loop[I any](generate func(int, string, *rand.Rand) I, call func([]I)) func(int, time.Duration) {
	return func(size int, duration time.Duration) {
		r := rand.New(rand.NewPCG(rand.Uint64(), 1))
		draw := func() I { return generate(size, "random", r) }
		chunk := make([]I, 1, max(1, chunkBytes/bytesOf(draw)))
		var calls, clock, cpu float64
		for began := time.Now(); time.Since(began) < duration || calls == 0; {
			clear(chunk)
			for i := range chunk {
				chunk[i] = draw()
			}
			cpuBefore, start := cpuTime(), time.Now()
			call(chunk)
			took, used := time.Since(start), cpuTime()-cpuBefore
			if start.Sub(began) > duration/5 {
				calls, clock, cpu = calls+float64(len(chunk)), clock+float64(took), cpu+float64(used)
			}
			if took < longestChunk/2 {
				chunk = chunk[:min(2*len(chunk), cap(chunk))]
			}
		}
		fmt.Println(clock/calls, cpu/calls)
	}
}
