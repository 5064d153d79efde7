package bbob

import "math"

// uniform returns the first n numbers of the suite's generator: Park and
// Miller's, behind a shuffle table.
func uniform(n int, seed int64) []float64 {
	const modulus = 1<<31 - 1
	next := func() int64 {
		seed = 16807 * seed % modulus
		return seed
	}
	for range 8 {
		next()
	}
	var table [32]int64
	for slot := len(table) - 1; slot >= 0; slot-- {
		table[slot] = next()
	}
	list, carried := make([]float64, n), table[0]
	for i := range list {
		slot := carried / 67108865
		carried, table[slot] = table[slot], next()
		list[i] = float64(carried) / modulus
	}
	return list
}

func gaussian(n int, seed int64) []float64 {
	u := uniform(2*n, seed)
	for i := range n {
		u[i] = math.Sqrt(-2*math.Log(u[i])) * math.Cos(2*math.Pi*u[n+i])
	}
	return u[:n]
}

func shift(dim int, seed int64) []float64 {
	at := uniform(dim, seed)
	for i, u := range at {
		if at[i] = 8*math.Floor(10000*u)/10000 - 4; at[i] == 0 {
			at[i] = -1e-5
		}
	}
	return at
}

// rotation makes the columns of a Gaussian matrix orthonormal, left to right.
func rotation(dim int, seed int64) matrix {
	g, m := gaussian(dim*dim, seed), newMatrix(dim)
	for c := range dim {
		column := g[c*dim:][:dim]
		for e := range c {
			earlier := g[e*dim:][:dim]
			along := dot(column, earlier)
			for i := range column {
				column[i] -= along * earlier[i]
			}
		}
		length := math.Sqrt(dot(column, column))
		for i := range column {
			column[i] /= length
			m[i][c] = column[i]
		}
	}
	return m
}
