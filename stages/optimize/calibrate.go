package optimize

import (
	"math"
	"runtime"
	"slices"
	"time"
)

// Calibrate returns the nanoseconds that one compute unit takes now, as a
// median over a few milliseconds. The reference operation is, on vectors of 50
// numbers, a sum of squares, a sum of sines, a sum of exponentials and the
// product of a 50 by 50 matrix with a vector.
func Calibrate() float64 {
	var ref reference
	for i := range ref.x {
		ref.x[i] = float64(i)/25 - 1
		for j := range ref.m[i] {
			ref.m[i][j] = 1 / float64(1+i+j)
		}
	}
	samples := make([]float64, 61)
	for i := range samples {
		// A batch outlasts the clock's step, which on Windows can be a millisecond.
		start, calls, took := time.Now(), 0, time.Duration(0)
		for ; took < 50*time.Microsecond; took = time.Since(start) {
			for range 8 {
				ref.run()
				calls++
			}
		}
		samples[i] = float64(took) / float64(calls)
	}
	runtime.KeepAlive(&ref)
	slices.Sort(samples)
	return samples[len(samples)/2]
}

type reference struct {
	m    [50][50]float64
	x, y [50]float64
	sum  float64
}

//go:noinline
func (r *reference) run() {
	var squares, sines, exponentials float64
	for i, v := range &r.x {
		squares, sines, exponentials = squares+v*v, sines+math.Sin(v), exponentials+math.Exp(v)
		product := 0.0
		for j, w := range &r.m[i] {
			product += w * r.x[j]
		}
		r.y[i] = product
	}
	r.sum = squares + sines + exponentials
}
