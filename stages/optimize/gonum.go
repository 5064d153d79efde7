package optimize

import (
	"math"

	gonum "gonum.org/v1/gonum/optimize"
)

// An objective scores a point, and says whether the method may go on.
type objective func(x []float64) (score float64, more bool)

func nelderMead(p *Problem, params Params) error {
	return restart(p, params["step"], 50*(len(p.Lower)+1), func(start []float64, eval objective) error {
		return drive(&gonum.NelderMead{
			SimplexSize: 1, Reflection: params["reflection"], Expansion: params["expansion"],
			Contraction: params["contraction"], Shrink: params["shrink"],
		}, start, eval)
	})
}

func cmaES(p *Problem, params Params) error {
	dim, population := len(p.Lower), int(params["population"])
	if population == 0 {
		population = 4 + int(3*math.Log(float64(dim)))
	}
	return restart(p, params["step"], 20*population+100*dim, func(start []float64, eval objective) error {
		method := &gonum.CmaEsChol{InitStepSize: 1, Population: population, StopLogDet: math.NaN(), Src: p.Rand}
		return drive(method, start, newZoom(start, population, eval).eval)
	})
}

// restart runs a method from one random point after another, each time until
// it stops or has gone for patience evaluations without a gain.
//
// The methods know no bounds and take first steps of length 1. So they work in
// a space whose unit is the step, and which is folded into the box as if by
// mirrors: clamping would leave them plateaus to get lost on.
func restart(p *Problem, step float64, patience int, attempt func(start []float64, eval objective) error) error {
	for x := p.newPoint(); ; {
		start := p.newPoint()
		for i := range start {
			start[i] = p.Rand.Float64() / step
		}
		best, misses := math.Inf(1), 0
		err := attempt(start, func(u []float64) (float64, bool) {
			for i, v := range u {
				share := math.Abs(v*step - 2*math.RoundToEven(v*step/2))
				if math.IsNaN(share) {
					return 0, false // the method has diverged
				}
				x[i] = p.Lower[i] + share*(p.Upper[i]-p.Lower[i])
			}
			score := p.Eval(x)
			if misses++; better(score, best) {
				best, misses = score, 0
			}
			return score, misses < patience
		})
		if err != nil {
			return err
		}
	}
}

// drive answers a method's requests until it is done or eval says to stop.
// gonum's Minimize would do so through three more goroutines, whose hand-overs
// the optimizer would be charged for, and which could not be ended from eval.
func drive(method gonum.Method, start []float64, eval objective) (err error) {
	method.Init(len(start), 1)
	requests, answers := make(chan gonum.Task, 1), make(chan gonum.Task, 1)
	var failure error
	go func() {
		defer func() {
			if v := recover(); v != nil {
				failure = panicked("optimizer", v)
				close(requests)
			}
		}()
		method.Run(requests, answers, []gonum.Task{{Location: &gonum.Location{X: start}}})
	}()
	defer func() {
		answers <- gonum.Task{Op: gonum.PostIteration}
		close(answers)
		for open := true; open; {
			_, open = <-requests
		}
		err = failure
	}()
	for task := range requests {
		more := task.Op != gonum.MethodDone
		if task.Op == gonum.FuncEvaluation {
			task.F, more = eval(task.X)
		}
		if !more {
			break
		}
		answers <- task
	}
	return nil
}
