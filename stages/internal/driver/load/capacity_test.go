package load

import "testing"

func TestSearch(t *testing.T) {
	for _, c := range []struct {
		capacity, generator, want float64
		capped                    bool
	}{{800, 1e9, 800, false}, {12, 1e9, 12, false}, {1, 1e9, 0, false}, {9e4, 2e4, 2e4, true}, {1e9, 1e9, MaxRate, true}} {
		f, err := search(100, 2, 5, func(rate float64) (answer, error) {
			if rate > c.generator {
				return unsent, nil
			} else if rate > c.capacity {
				return missed, nil
			}
			return met, nil
		})
		if err != nil || f.rate > c.want || f.rate*resolution < c.want || f.capped != c.capped {
			t.Errorf("%+v: found %+v, %v", c, f, err)
		}
	}
}

func TestGeneratorsLimitMakesNoWinner(t *testing.T) {
	f := findings{0: {"a": {900, true}, "b": {1000, true}, "slow": {300, false}}}
	if a, b, slow := f.reading(0, "a"), f.reading(0, "b"), f.reading(0, "slow"); a != 900 || b != 900 || slow != 300 {
		t.Errorf("read %v, %v and %v", a, b, slow)
	}
}
