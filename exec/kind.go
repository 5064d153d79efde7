// Package exec runs a study's stages in order, each at most once for the same
// inputs. It knows no stage by name.
//
// The package is Assay's own; its API may change in any release.
package exec

import (
	"reflect"

	"github.com/assay/assay/exec/cache"
)

// Release is Assay's own version.
const Release = "0.3.0"

// A Mode says how a kind's work is cached.
type Mode int

// The modes.
const (
	// Pure stages compute their output from their settings and inputs alone.
	// They start no process and read no file, so an audit can run them again.
	Pure Mode = iota
	// Whole stages are costly, and their output is one cache entry.
	Whole
	// Units stages do all costly work through Unit or Map, and put their
	// output together from those entries on every run.
	Units
	// Declared stages are like Units stages, but their output follows from the
	// study and its files, so a frozen run makes it anew and skips the units.
	Declared
)

// AnyLang, in Kind.Langs, admits a cell in any language.
const AnyLang = "*"

// A Kind is a sort of stage, such as "verify".
type Kind struct {
	Name string
	// Version goes into every key. It rises when what a costly stage has stored
	// would be wrong, which sets users' measurements aside.
	Version int
	// Superseded says why each earlier Version was left.
	Superseded map[int]string
	// Open, which may be nil, returns the data of a costly stage's cache entry in
	// today's form, or else why it must not be served.
	Open func(cache.Entry) (data []byte, outdated string)
	Mode Mode
	// Langs lists the languages that its fence may have, of which the first is
	// the usual one. Nil stands for "toml" alone, and AnyLang for every language.
	Langs []string
	// Config lists the config keys that go into its key. A stage may override
	// these and the Advisory ones, which only say when to stop and stay out.
	Config   []string
	Advisory []string
	Gives    []string     // the products that later stages can ask for
	Output   reflect.Type // for checking {{ }} paths

	// Plan reads and checks one stage's settings before anything runs.
	Plan func(*Draft) Task
	// Remote does one unit of a Batch on another machine. It may be nil.
	Remote func(job *Job, in []byte) ([]byte, error)
}

// A Task is one stage with its settings read.
type Task interface {
	// Key adds what the output depends on, beyond config keys and inputs.
	Key(job *Job, key *Key) error
	// Run returns the output as JSON.
	Run(job *Job) ([]byte, error)
}
