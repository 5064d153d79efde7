package bbob

import "math"

// value returns the function's height above its optimum. y holds x less the
// optimum's position, and may be overwritten; z is spare room of the same length.
func (p *Problem) value(x, y, z []float64) float64 {
	switch p.function {
	case 1:
		return dot(y, y)
	case 2:
		return weightedSquares(p.weights, oscillate(y))
	case 3:
		return rastrigin(p.weigh(p.skew(0.2, oscillate(y))))
	case 4:
		return bueche(p.weigh(oscillate(y))) + 100*outside(x, Bound)
	case 5:
		return p.slope(x)
	case 6:
		return p.sector(p.mixed.apply(z, y))
	case 7:
		return p.steps(p.mixed.apply(z, y), y) + outside(x, Bound)
	case 8:
		return rosenbrock(affine(y, stretch(len(x)), 1))
	case 9:
		return rosenbrock(affine(p.q.apply(z, x), stretch(len(x)), 0.5))
	case 10:
		return weightedSquares(p.weights, oscillate(p.r.apply(z, y)))
	case 11:
		oscillate(p.r.apply(z, y))
		return 1e6*square(z[0]) + dot(z[1:], z[1:])
	case 12:
		p.r.apply(y, p.skew(0.5, p.r.apply(z, y)))
		return square(y[0]) + 1e6*dot(y[1:], y[1:])
	case 13:
		p.mixed.apply(z, y)
		return square(z[0]) + 100*math.Sqrt(dot(z[1:], z[1:]))
	case 14:
		return p.differentPowers(p.r.apply(z, y))
	case 15:
		return rastrigin(p.mixed.apply(y, p.skew(0.2, oscillate(p.r.apply(z, y)))))
	case 16:
		return weierstrass(p.mixed.apply(y, oscillate(p.r.apply(z, y)))) + 10/float64(len(x))*outside(x, Bound)
	case 17, 18:
		return schaffer(p.mixed.apply(y, p.skew(0.5, p.r.apply(z, y)))) + 10*outside(x, Bound)
	case 19:
		return griewankRosenbrock(affine(p.q.apply(z, x), stretch(len(x)), 0.5))
	case 20:
		return p.schwefel(p.mirror(y, x), z)
	case 21, 22:
		return p.gallagher(p.q.apply(z, x)) + outside(x, Bound)
	case 23:
		return katsuura(p.mixed.apply(z, y)) + outside(x, Bound)
	default:
		return p.lunacek(p.mirror(y, x), z) + 10000*outside(x, Bound)
	}
}

func weightedSquares(weights, z []float64) (sum float64) {
	for i, v := range z {
		sum += weights[i] * v * v
	}
	return sum
}

func waves(z []float64) (sum float64) {
	for _, v := range z {
		sum += math.Cos(2 * math.Pi * v)
	}
	return 10 * (float64(len(z)) - sum)
}

func rastrigin(z []float64) float64 { return waves(z) + dot(z, z) }

func bueche(z []float64) float64 {
	for i := 0; i < len(z); i += 2 {
		if z[i] > 0 {
			z[i] *= 10
		}
	}
	return rastrigin(z)
}

func (p *Problem) slope(x []float64) (sum float64) {
	for i, v := range x {
		sum += p.weights[i] * max(0, Bound-v*math.Copysign(1, p.at[i]))
	}
	return sum
}

func (p *Problem) sector(z []float64) float64 {
	for i, v := range z {
		if v*p.at[i] > 0 {
			z[i] *= 100
		}
	}
	return math.Pow(ripple(dot(z, z)), 0.9)
}

func (p *Problem) steps(y, room []float64) float64 {
	tilt := math.Abs(y[0]) / 10000
	for i, v := range y {
		if y[i] = round(v); math.Abs(v) <= 0.5 {
			y[i] = round(10*v) / 10
		}
	}
	return 0.1 * max(tilt, weightedSquares(p.weights, p.r.apply(room, y)))
}

func valley(a, b float64) float64 { return 100*square(a*a-b) + square(a-1) }

func rosenbrock(z []float64) (sum float64) {
	for i, next := range z[1:] {
		sum += valley(z[i], next)
	}
	return sum
}

func (p *Problem) differentPowers(z []float64) float64 {
	sum := 0.0
	for i, v := range z {
		sum += math.Pow(math.Abs(v), 2+4*p.ramp[i])
	}
	return math.Sqrt(sum)
}

func weierstrass(z []float64) float64 {
	const terms, atZero = 12, -2 + 1.0/2048 // at zero every cosine is -1
	sum := 0.0
	for _, v := range z {
		height, frequency := 1.0, 1.0
		for range terms {
			sum += height * math.Cos(2*math.Pi*(v+0.5)*frequency)
			height, frequency = height/2, frequency*3
		}
	}
	excess := sum/float64(len(z)) - atZero
	return 10 * excess * excess * excess
}

func schaffer(z []float64) float64 {
	sum := 0.0
	for i, next := range z[1:] {
		q := square(z[i]) + square(next)
		sum += math.Sqrt(math.Sqrt(q)) * (1 + square(math.Sin(50*math.Pow(q, 0.1))))
	}
	return square(sum / float64(len(z)-1))
}

func griewankRosenbrock(z []float64) float64 {
	sum := 0.0
	for i, next := range z[1:] {
		w := valley(z[i], next)
		sum += w/4000 - math.Cos(w)
	}
	return 10 + 10*sum/float64(len(z)-1)
}

// mirror writes 2x into dst, with each axis turned so that the optimum is positive.
func (p *Problem) mirror(dst, x []float64) []float64 {
	for i, v := range x {
		dst[i] = math.Copysign(2, p.at[i]) * v
	}
	return dst
}

const schwefelShift = 4.2096874637

func (p *Problem) schwefel(v, z []float64) float64 {
	sum := 0.0
	for i, y := range v {
		if i > 0 {
			y += 0.25 * (v[i-1] - schwefelShift)
		}
		z[i] = 100 * (p.weights[i]*(y-schwefelShift) + schwefelShift)
		sum += z[i] * math.Sin(math.Sqrt(math.Abs(z[i])))
	}
	return 0.01 * (418.9828872724339 - sum/float64(len(z)) + outside(z, 500))
}

func katsuura(z []float64) float64 {
	d := float64(len(z))
	exponent, product := 10/math.Pow(d, 1.2), 1.0
	for i, v := range z {
		sum, scale := 0.0, 1.0
		for range 32 {
			scale *= 2
			sum += math.Abs(scale*v-round(scale*v)) / scale
		}
		product *= math.Pow(1+float64(i+1)*sum, exponent)
	}
	return 10 / (d * d) * (product - 1)
}

const lunacekCentre = 2.5

func (p *Problem) lunacek(v, z []float64) float64 {
	d := float64(len(v))
	width := 1 - 1/(2*math.Sqrt(d+20)-8.2)
	decoy, far := -math.Sqrt((lunacekCentre*lunacekCentre-1)/width), 0.0
	for _, x := range v {
		far += square(x - decoy)
	}
	affine(v, 1, -lunacekCentre)
	return min(dot(v, v), d+width*far) + waves(p.mixed.apply(z, v))
}
