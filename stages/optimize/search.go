package optimize

import "math"

// draw fills x with a point drawn evenly from the box, and returns it.
func (p *Problem) draw(x []float64) []float64 {
	for i := range x {
		x[i] = p.Lower[i] + p.Rand.Float64()*(p.Upper[i]-p.Lower[i])
	}
	return x
}

// nudge fills x with a Gaussian neighbour of from, and returns it. The step is
// a share of each range.
func (p *Problem) nudge(x, from []float64, step float64) []float64 {
	for i := range x {
		x[i] = min(p.Upper[i], max(p.Lower[i], from[i]+step*p.Rand.NormFloat64()*(p.Upper[i]-p.Lower[i])))
	}
	return x
}

func (p *Problem) newPoint() []float64 { return make([]float64, len(p.Lower)) }

func randomSearch(p *Problem, _ Params) error {
	for x := p.newPoint(); ; {
		p.Eval(p.draw(x))
	}
}

// hillClimbing moves to any better neighbour, shrinks its step after a run of
// misses, and starts afresh when the step has all but vanished.
func hillClimbing(p *Problem, params Params) error {
	const leastStep = 1e-10
	patience, shrink := int(params["patience"]), params["shrink"]
	for here, next := p.newPoint(), p.newPoint(); ; {
		score := p.Eval(p.draw(here))
		for step := params["step"]; step > leastStep; step *= shrink {
			for misses := 0; misses < patience; misses++ {
				if s := p.Eval(p.nudge(next, here, step)); s < score {
					here, next, score, misses = next, here, s, -1
				}
			}
		}
	}
}

// simulatedAnnealing cools geometrically over the whole budget, and its step
// shrinks with the root of the temperature. A temperature of 1 is the mean
// change of score over a few first steps, so it suits a function of any scale.
func simulatedAnnealing(p *Problem, params Params) error {
	const probes = 10
	step, hot := params["step"], params["temperature"]
	cooling := math.Log(params["final_temperature"] / hot)
	here, next := p.newPoint(), p.newPoint()
	score, scale := p.Eval(p.draw(here)), 0.0
	for range probes {
		if change := math.Abs(p.Eval(p.nudge(next, here, step)) - score); change <= math.MaxFloat64 {
			scale += change / probes
		}
	}
	for {
		heat := math.Exp(cooling * p.Spent())
		s := p.Eval(p.nudge(next, here, step*math.Sqrt(heat)))
		if s <= score || s-score < scale*hot*heat*p.Rand.ExpFloat64() {
			here, next, score = next, here, s
		}
	}
}

// differentialEvolution is the rand/1/bin scheme. It starts afresh when all of
// the population scores alike.
func differentialEvolution(p *Problem, params Params) error {
	size := int(params["population"])
	if size == 0 {
		size = min(200, max(20, 10*len(p.Lower)))
	}
	weight, crossover := params["weight"], params["crossover"]
	members, scores, child := make([][]float64, size), make([]float64, size), p.newPoint()
	for {
		for i := range members {
			members[i] = p.draw(p.newPoint())
			scores[i] = p.Eval(members[i])
		}
		for spread := true; spread; {
			spread = false
			for i := range members {
				if s := p.Eval(p.breed(child, members, i, weight, crossover)); s <= scores[i] {
					members[i], child, scores[i] = child, members[i], s
				}
				spread = spread || better(scores[i], scores[0]) || better(scores[0], scores[i])
			}
		}
	}
}

// breed fills child with a cross of one member and a mutant of three others.
func (p *Problem) breed(child []float64, members [][]float64, parent int, weight, crossover float64) []float64 {
	a, b, c := parent, parent, parent
	for a == parent || b == parent || c == parent || a == b || a == c || b == c {
		a, b, c = p.Rand.IntN(len(members)), p.Rand.IntN(len(members)), p.Rand.IntN(len(members))
	}
	sure := p.Rand.IntN(len(child))
	for i, v := range members[parent] {
		if i == sure || p.Rand.Float64() < crossover {
			v = min(p.Upper[i], max(p.Lower[i], members[a][i]+weight*(members[b][i]-members[c][i])))
		}
		child[i] = v
	}
	return child
}

// better reports whether a score beats another by more than rounding.
func better(score, than float64) bool { return than-score > 1e-13*math.Abs(score) }
