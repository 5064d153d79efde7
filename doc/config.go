package doc

import (
	"reflect"
	"sync"
	"time"

	"github.com/assay/assay/doc/unit"
)

// Config holds the settings of a whole study. A nil field is one that the
// author left unset, which means something other than any fixed value.
type Config struct {
	Sizes         []int                  `toml:"sizes" json:"sizes"`
	Distributions []string               `toml:"distributions" json:"distributions"`
	Axes          map[string][]AxisValue `toml:"axes" json:"axes,omitempty"`
	Seed          int64                  `toml:"seed" json:"seed"`
	Warmup        *int                   `toml:"warmup" json:"warmup"`
	Repetitions   *int                   `toml:"repetitions" json:"repetitions"`
	Vary          string                 `toml:"vary" json:"vary,omitempty" oneof:"round,call"`
	Rounds        int                    `toml:"rounds" json:"rounds"`
	Budget        *unit.Duration         `toml:"budget" json:"budget"`
	Timeout       unit.Duration          `toml:"timeout" json:"timeout"`
	BuildTimeout  *unit.Duration         `toml:"build_timeout" json:"build_timeout,omitempty"`
	Alpha         float64                `toml:"alpha" json:"alpha"`
	MinEffectSize float64                `toml:"min_effect_size" json:"min_effect_size"`
	MinDifference float64                `toml:"min_difference" json:"min_difference"`
	MemoryBudget  unit.Bytes             `toml:"memory_budget" json:"memory_budget"`
	Figures       string                 `toml:"figures" json:"figures" oneof:"embedded,files"`
	Python        string                 `toml:"python" json:"python"`     // the interpreter; "" picks one
	Dir           string                 `toml:"dir" json:"dir,omitempty"` // where commands run, from the study's folder
	ADR           ADR                    `toml:"adr" json:"adr"`
	Slurm         Slurm                  `toml:"slurm" json:"slurm"`
}

// ADR is the [adr] table: what a decision record says about itself.
type ADR struct {
	Status     string   `toml:"status" json:"status"`
	Date       string   `toml:"date" json:"date"` // YYYY-MM-DD, or "" for the day of measuring
	Deciders   []string `toml:"deciders" json:"deciders"`
	Supersedes []string `toml:"supersedes" json:"supersedes"`       // record numbers or file names
	Decision   string   `toml:"decision" json:"decision,omitempty"` // see Study.Decision
}

// Slurm is the [slurm] table: how --backend slurm submits its jobs.
type Slurm struct {
	Partition string        `toml:"partition" json:"partition"`
	Account   string        `toml:"account" json:"account"`
	TimeLimit unit.Duration `toml:"time_limit" json:"time_limit"` // of one task; 0 leaves it to the cluster
}

// DefaultConfig returns the settings of a study with no config block. Warmup
// and Budget are nil: their defaults adapt to what is measured.
func DefaultConfig() Config {
	return Config{
		Sizes:         []int{100, 1000, 10000},
		Distributions: []string{"random"},
		Rounds:        20,
		Timeout:       unit.Duration(60 * time.Second),
		Alpha:         0.05,
		MinEffectSize: 0.1,
		MinDifference: 0.01,
		MemoryBudget:  1024 * unit.MB,
		Figures:       "embedded",
		ADR:           ADR{Status: "proposed"},
	}
}

// BuildLimit returns the time that one build may take.
func (c Config) BuildLimit() time.Duration {
	if c.BuildTimeout == nil {
		return 30 * time.Minute
	}
	return time.Duration(*c.BuildTimeout)
}

// The values of Vary. Unset, each call gets an input of its own wherever that needs no new state.
const (
	VaryByCall  = "call"
	VaryByRound = "round"
)

var configFields = sync.OnceValue(func() fields { return fieldsOf(reflect.TypeFor[Config](), "toml") })

// Values returns the canonical text of each named key, for cache keys. Lists
// keep their written order. A name that is no config key is left out, and so
// are the axes of a study that has none, and vary at its default.
func (c Config) Values(keys []string) map[string]string {
	values := make(map[string]string, len(keys))
	for _, key := range keys {
		f := configFields().named(key)
		if f == nil || key == "axes" && len(c.Axes) == 0 || key == "vary" && c.Vary == "" {
			continue
		}
		v := reflect.Indirect(f.in(reflect.ValueOf(c)))
		if !v.IsValid() {
			values[key] = "unset"
			continue
		}
		switch value := v.Interface().(type) {
		case unit.Duration:
			values[key] = value.String()
		case unit.Bytes:
			values[key] = value.String()
		default:
			values[key] = jsonText(value)
		}
	}
	return values
}
