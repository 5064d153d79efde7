package upkeep

import (
	"slices"

	"github.com/assay/assay/exec/cache"
)

// Passing returns what removes the programs that a cache gains from now on. It is for work that
// builds many and will need none again. Call both while the cache is locked.
func Passing(c *cache.Cache) (remove func()) {
	built := func() []file {
		files, _ := inventory(c) // one that is left over does no harm
		return ofClass(files, programs)
	}
	before := built()
	return func() {
		for _, f := range built() {
			if !slices.Contains(before, f) {
				_ = (&Target{cache: c}).unlink(f.path)
			}
		}
	}
}
