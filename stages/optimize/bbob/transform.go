package bbob

import "math"

// A matrix is square and kept by rows.
type matrix [][]float64

func newMatrix(dim int) matrix {
	m, cells := make(matrix, dim), make([]float64, dim*dim)
	for i := range m {
		m[i] = cells[i*dim:][:dim]
	}
	return m
}

// apply writes m v into dst, which must not be v, and returns dst.
func (m matrix) apply(dst, v []float64) []float64 {
	for i, row := range m {
		dst[i] = dot(row, v)
	}
	return dst
}

func (m matrix) times(n matrix) matrix {
	product := newMatrix(len(m))
	for i, row := range m {
		for k, factor := range row {
			for j, v := range n[k] {
				product[i][j] += factor * v
			}
		}
	}
	return product
}

func dot(a, b []float64) (sum float64) {
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}

// round takes halves upwards, unlike math.Round.
func round(v float64) float64 { return math.Floor(v + 0.5) }

func square(v float64) float64 { return v * v }

// ripple adds the suite's smooth irregularities to a number.
func ripple(v float64) float64 {
	if v == 0 {
		return 0
	}
	h, a, b := math.Log(math.Abs(v)), 10.0, 7.9
	if v < 0 {
		a, b = 5.5, 3.1
	}
	return math.Copysign(math.Exp(h+0.049*(math.Sin(a*h)+math.Sin(b*h))), v)
}

// oscillate ripples each coordinate, in place.
func oscillate(v []float64) []float64 {
	for i := range v {
		v[i] = ripple(v[i])
	}
	return v
}

// skew breaks the symmetry about zero, in place.
func (p *Problem) skew(strength float64, v []float64) []float64 {
	for i, x := range v {
		if x > 0 {
			v[i] = math.Pow(x, 1+strength*p.ramp[i]*math.Sqrt(x))
		}
	}
	return v
}

// weigh multiplies each coordinate by its weight, in place.
func (p *Problem) weigh(v []float64) []float64 {
	for i := range v {
		v[i] *= p.weights[i]
	}
	return v
}

// outside is the squared distance from x to the box of the given half-width.
func outside(x []float64, bound float64) (sum float64) {
	for _, v := range x {
		sum += square(max(0, math.Abs(v)-bound))
	}
	return sum
}

// stretch widens the Rosenbrock functions beyond 64 dimensions.
func stretch(dim int) float64 { return max(1, math.Sqrt(float64(dim))/8) }

// affine replaces each coordinate v by factor v + offset.
func affine(v []float64, factor, offset float64) []float64 {
	for i := range v {
		v[i] = factor*v[i] + offset
	}
	return v
}
