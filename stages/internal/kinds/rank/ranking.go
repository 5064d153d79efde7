package rank

import (
	"cmp"
	"math"
	"slices"

	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/stages/stats"
)

// leastForFriedman is the fewest optimizers, and functions, that the test takes.
const leastForFriedman = 3

// rank fills in the ranks and their tests. It ranks the optimizers that have
// any score, on the functions that all of those have one for: a mean rank over
// other functions than a rival's would not compare.
func (a *analysis) rank(out *Output) {
	out.Ranks, out.Scaled = map[string]float64{}, map[string]float64{}
	blocks := out.blocks()
	out.Pairs = a.testPairs(out)
	out.Functions = len(blocks)
	if len(blocks) == 0 {
		return
	}
	losses := make([][]float64, len(blocks))
	for i, block := range blocks {
		losses[i] = a.rankBlock(block)
	}
	test := stats.Friedman(losses)
	for j, e := range blocks[0] {
		out.Ranks[e.Optimizer] = test.Ranks[j]
		scaled := make([]float64, len(blocks))
		for i, block := range blocks {
			scaled[i] = *block[j].Scaled
		}
		out.Scaled[e.Optimizer] = stats.Mean(scaled)
	}
	if len(blocks) >= leastForFriedman && len(blocks[0]) >= leastForFriedman {
		out.Friedman = &result.Friedman{Chi2: test.Chi2, P: test.P, F: result.Finite(test.F), FP: test.FP}
		if p, ok := stats.ExactFriedman(losses); ok {
			out.Friedman.FP, out.Friedman.Exact = p, true
		}
	}
}

// blocks returns the entries that are ranked, a function to a row.
func (o *Output) blocks() [][]*Entry {
	scored := map[string]bool{}
	for _, e := range o.Summary {
		if e.Seeds > 0 {
			scored[e.Optimizer] = true
		}
	}
	var blocks [][]*Entry
	for _, row := range o.byFunction() {
		var block []*Entry
		for i := range row {
			if row[i].Seeds > 0 {
				block = append(block, &row[i])
			}
		}
		if len(block) > 0 && len(block) == len(scored) {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// loss returns a score with lower being better.
func (a *analysis) loss(score *float64) float64 {
	if a.HigherIsBetter {
		return -*score
	}
	return *score
}

// scale returns what puts an entry's mean between the worst (0) and the best (1)
// single trial of some entries of one function.
func (a *analysis) scale(among ...*Entry) func(*Entry) float64 {
	best, worst := math.Inf(1), math.Inf(-1)
	for _, e := range among {
		best, worst = min(best, a.loss(e.Best)), max(worst, a.loss(e.Worst))
	}
	return func(e *Entry) float64 {
		if width := worst/2 - best/2; width > 0 { // halves cannot overflow
			return (worst/2 - a.loss(e.Mean)/2) / width
		}
		return 1
	}
}

// rankBlock scales and ranks one function's entries, and returns their means
// with lower being better. The ranks come from the means, which have the order
// of the scaled scores but keep what scaling would round away.
func (a *analysis) rankBlock(block []*Entry) []float64 {
	scaled, losses := a.scale(block...), make([]float64, len(block))
	for i, e := range block {
		losses[i] = a.loss(e.Mean)
	}
	for i, rank := range stats.Ranks(losses) {
		block[i].Rank, block[i].Scaled = &rank, new(scaled(block[i]))
	}
	return losses
}

// differences returns by how much the i-th optimizer leads the j-th on each
// function that both have a score for. No other optimizer has a part in it.
func (a *analysis) differences(rows [][]Entry, i, j int) (leads []float64) {
	for _, row := range rows {
		if first, second := &row[i], &row[j]; first.Seeds > 0 && second.Seeds > 0 {
			scaled := a.scale(first, second)
			leads = append(leads, scaled(first)-scaled(second))
		}
	}
	return leads
}

// testPairs tests each two optimizers that have a function in common.
func (a *analysis) testPairs(out *Output) []result.RankPair {
	pairs, rows := []result.RankPair{}, out.byFunction()
	var p, effects []float64
	for i, first := range out.Names {
		for j := i + 1; j < len(out.Names); j++ {
			differences := a.differences(rows, i, j)
			if differences == nil {
				continue
			}
			test := stats.Wilcoxon(differences)
			p, effects = append(p, test.P), append(effects, test.Effect)
			pairs = append(pairs, result.RankPair{A: first, B: out.Names[j], P: test.P, Verdict: result.Undecided})
		}
	}
	switch a.Correction {
	case "holm":
		p = stats.Holm(p)
	case "bonferroni":
		p = stats.Bonferroni(p)
	}
	for i := range pairs {
		switch pairs[i].PAdjusted = p[i]; {
		case p[i] >= a.alpha:
		case effects[i] > 0:
			pairs[i].Verdict = result.AFaster
		default:
			pairs[i].Verdict = result.BFaster
		}
	}
	return pairs
}

// standings returns the ranked optimizers, best first.
func (o *Output) standings() []string {
	names := slices.DeleteFunc(slices.Clone(o.Names), func(name string) bool { return o.Ranks[name] == 0 })
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(o.Ranks[a], o.Ranks[b]) })
	return names
}

// wins holds each optimizer with each that a test puts behind it.
func (o *Output) wins() map[[2]string]bool {
	wins := map[[2]string]bool{}
	for _, p := range o.Pairs {
		wins[[2]string{p.A, p.B}], wins[[2]string{p.B, p.A}] = p.Verdict == result.AFaster, p.Verdict == result.BFaster
	}
	return wins
}

// runs returns the first and last index of each maximal run of two or more
// neighbours in the standings in which no pair is significant.
func (o *Output) runs() [][2]int {
	names, wins := o.standings(), o.wins()
	var runs [][2]int
	for first := range names {
		last := first
		for last+1 < len(names) && !slices.ContainsFunc(names[first:last+1], func(name string) bool {
			return wins[[2]string{name, names[last+1]}] || wins[[2]string{names[last+1], name}]
		}) {
			last++
		}
		if last > first && (runs == nil || last > runs[len(runs)-1][1]) {
			runs = append(runs, [2]int{first, last})
		}
	}
	return runs
}

// unbarred returns the places in the standings of each two that no test separates, and yet share no run.
func (o *Output) unbarred(runs [][2]int) (pairs [][2]int) {
	names, wins := o.standings(), o.wins()
	for i, a := range names {
		for j := i + 1; j < len(names); j++ {
			barred := slices.ContainsFunc(runs, func(run [2]int) bool { return run[0] <= i && j <= run[1] })
			if !barred && !wins[[2]string{a, names[j]}] && !wins[[2]string{names[j], a}] {
				pairs = append(pairs, [2]int{i, j})
			}
		}
	}
	return pairs
}
