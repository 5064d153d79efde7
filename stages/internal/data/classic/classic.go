// Package classic holds the textbook functions for testing optimizers,
// each with its bounds and its known optimum.
package classic

import "math"

// A Function is minimised within a box.
type Function struct {
	Name string
	// Plane says that it has two dimensions only. Others take any number from 2.
	Plane bool
	// Bounds has a lower and an upper bound for each axis, or one pair for all.
	Bounds [][2]float64
	// Least is the minimum within the bounds. With PerAxis it is per dimension.
	Least   float64
	PerAxis bool
	Eval    func(x []float64) float64
}

// Optimum returns the minimum in a dimension.
func (f Function) Optimum(dim int) float64 {
	if f.PerAxis {
		return f.Least * float64(dim)
	}
	return f.Least
}

// All lists the functions by name.
func All() []Function {
	within := func(r float64) [][2]float64 { return [][2]float64{{-r, r}} }
	plane := func(name string, bounds [][2]float64, least float64, f func(x, y float64) float64) Function {
		return Function{Name: name, Plane: true, Bounds: bounds, Least: least, Eval: func(p []float64) float64 { return f(p[0], p[1]) }}
	}
	return []Function{
		{Name: "ackley", Bounds: within(32.768), Eval: ackley},
		plane("beale", within(4.5), 0, beale),
		plane("booth", within(10), 0, booth),
		plane("branin", [][2]float64{{-5, 10}, {0, 15}}, 5/(4*math.Pi), branin),
		plane("bukin-n6", [][2]float64{{-15, -5}, {-3, 3}}, 0, bukin),
		plane("cross-in-tray", within(10), -2.0626118708227397, crossInTray),
		plane("drop-wave", within(5.12), -1, dropWave),
		plane("easom", within(100), -1, easom),
		plane("eggholder", within(512), -959.6406627208507, eggholder),
		plane("goldstein-price", within(2), 3, goldsteinPrice),
		{Name: "griewank", Bounds: within(600), Eval: griewank},
		plane("himmelblau", within(5), 0, himmelblau),
		plane("holder-table", within(10), -19.208502567886747, holderTable),
		plane("levi-n13", within(10), 0, levi),
		plane("matyas", within(10), 0, matyas),
		plane("mccormick", [][2]float64{{-1.5, 4}, {-3, 4}}, -math.Sqrt(3)/2-math.Pi/3, mccormick),
		{Name: "rastrigin", Bounds: within(5.12), Eval: rastrigin},
		{Name: "rosenbrock", Bounds: [][2]float64{{-5, 10}}, Eval: rosenbrock},
		plane("schaffer-n2", within(100), 0, schaffer),
		{Name: "schwefel", Bounds: within(500), Eval: schwefel},
		plane("six-hump-camel", [][2]float64{{-3, 3}, {-2, 2}}, -1.0316284534898774, sixHumpCamel),
		{Name: "sphere", Bounds: within(5.12), Eval: sphere},
		{Name: "styblinski-tang", Bounds: within(5), Least: -39.16616570377141, PerAxis: true, Eval: styblinskiTang},
		plane("three-hump-camel", within(5), 0, threeHumpCamel),
	}
}

func square(v float64) float64 { return v * v }

func sphere(x []float64) (sum float64) {
	for _, v := range x {
		sum += v * v
	}
	return sum
}

func cosines(x []float64) (sum float64) {
	for _, v := range x {
		sum += math.Cos(2 * math.Pi * v)
	}
	return sum
}

func ackley(x []float64) float64 {
	n := float64(len(x))
	return 20 + math.E - 20*math.Exp(-0.2*math.Sqrt(sphere(x)/n)) - math.Exp(cosines(x)/n)
}

func rastrigin(x []float64) float64 { return sphere(x) + 10*(float64(len(x))-cosines(x)) }

func griewank(x []float64) float64 {
	product := 1.0
	for i, v := range x {
		product *= math.Cos(v / math.Sqrt(float64(i+1)))
	}
	return 1 + sphere(x)/4000 - product
}

func rosenbrock(x []float64) (sum float64) {
	for i, next := range x[1:] {
		sum += 100*square(next-x[i]*x[i]) + square(1-x[i])
	}
	return sum
}

func schwefel(x []float64) (sum float64) {
	for _, v := range x {
		sum += 418.9828872724339 - v*math.Sin(math.Sqrt(math.Abs(v)))
	}
	return sum
}

func styblinskiTang(x []float64) (sum float64) {
	for _, v := range x {
		sum += (square(v*v) - 16*v*v + 5*v) / 2
	}
	return sum
}

func beale(x, y float64) float64 {
	return square(1.5-x+x*y) + square(2.25-x+x*y*y) + square(2.625-x+x*y*y*y)
}

func booth(x, y float64) float64 { return square(x+2*y-7) + square(2*x+y-5) }

func branin(x, y float64) float64 {
	return square(y-5.1/(4*math.Pi*math.Pi)*x*x+5/math.Pi*x-6) + 10*(1-1/(8*math.Pi))*math.Cos(x) + 10
}

func bukin(x, y float64) float64 { return 100*math.Sqrt(math.Abs(y-0.01*x*x)) + 0.01*math.Abs(x+10) }

func crossInTray(x, y float64) float64 {
	return -0.0001 * math.Pow(math.Abs(math.Sin(x)*math.Sin(y)*math.Exp(math.Abs(100-math.Hypot(x, y)/math.Pi)))+1, 0.1)
}

func dropWave(x, y float64) float64 {
	return -(1 + math.Cos(12*math.Hypot(x, y))) / (0.5*(x*x+y*y) + 2)
}

func easom(x, y float64) float64 {
	return -math.Cos(x) * math.Cos(y) * math.Exp(-square(x-math.Pi)-square(y-math.Pi))
}

func eggholder(x, y float64) float64 {
	y += 47
	return -y*math.Sin(math.Sqrt(math.Abs(x/2+y))) - x*math.Sin(math.Sqrt(math.Abs(x-y)))
}

func goldsteinPrice(x, y float64) float64 {
	return (1 + square(x+y+1)*(19-14*x+3*x*x-14*y+6*x*y+3*y*y)) *
		(30 + square(2*x-3*y)*(18-32*x+12*x*x+48*y-36*x*y+27*y*y))
}

func himmelblau(x, y float64) float64 { return square(x*x+y-11) + square(x+y*y-7) }

func holderTable(x, y float64) float64 {
	return -math.Abs(math.Sin(x) * math.Cos(y) * math.Exp(math.Abs(1-math.Hypot(x, y)/math.Pi)))
}

func levi(x, y float64) float64 {
	return square(math.Sin(3*math.Pi*x)) + square(x-1)*(1+square(math.Sin(3*math.Pi*y))) +
		square(y-1)*(1+square(math.Sin(2*math.Pi*y)))
}

func matyas(x, y float64) float64 { return 0.26*(x*x+y*y) - 0.48*x*y }

func mccormick(x, y float64) float64 { return math.Sin(x+y) + square(x-y) - 1.5*x + 2.5*y + 1 }

func schaffer(x, y float64) float64 {
	return 0.5 + (square(math.Sin(x*x-y*y))-0.5)/square(1+0.001*(x*x+y*y))
}

func sixHumpCamel(x, y float64) float64 {
	return (4-2.1*x*x+square(x*x)/3)*x*x + x*y + (4*y*y-4)*y*y
}

func threeHumpCamel(x, y float64) float64 {
	return (2-1.05*x*x+square(x*x)/6)*x*x + x*y + y*y
}
