package compare

import (
	"context"
	"slices"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/stages/internal/data/timings"
	"github.com/assay/assay/stages/internal/measure/verdict"
	"github.com/assay/assay/stages/metric"
	"github.com/assay/assay/stages/result"
)

// A method is a stage's way of testing.
type method struct {
	verdict.Method
	perCase bool                     // each case is a family of tests
	stopped map[result.Case][]string // see result.Effort
}

func newMethod(s *Settings, c doc.Config, design result.Design) method {
	return method{
		Method:  verdict.Method{Rules: verdict.RulesOf(c), Design: design, MannWhitney: s.Test == mannWhitney, Correction: s.Correction},
		perCase: s.Family == "case",
	}
}

// Method returns the way in which the stage tests samples of a design.
func (s *Settings) Method(c doc.Config, design result.Design) verdict.Method {
	return newMethod(s, c, design).Method
}

func (m method) sequential() bool { return m.Design == result.Sequential }

// testAll tests and judges each pair of each group on one metric.
func (m method) testAll(ctx context.Context, of metric.Metric, groups []timings.Group) ([]verdict.Test, error) {
	var tests []verdict.Test
	for _, g := range groups {
		sides := make([]verdict.Side, len(g.Series))
		for i, s := range g.Series {
			sides[i] = verdict.NewSide(of, s)
		}
		first := len(tests)
		for i, a := range sides {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			for _, b := range sides[i+1:] {
				t := m.Test(a, b)
				t.Stopped = slices.Contains(m.stopped[t.Case], t.A) || slices.Contains(m.stopped[t.Case], t.B)
				tests = append(tests, t)
			}
		}
		if m.perCase {
			m.Judge(tests[first:])
		}
	}
	if !m.perCase {
		m.Judge(tests)
	}
	return tests, nil
}
