package imports

import (
	"slices"
	"strings"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/result"
)

// Limits on one import. Each lies far above real use.
const (
	maxFiles    = 10_000
	maxFileSize = 2 * unit.GB
	maxJSONSize = 256 * unit.MB // since it is held whole
	maxSamples  = 20_000_000
	maxScores   = 2_000_000
	maxSeries   = 100_000
	maxMetrics  = 200
	maxFigure   = 1e100
	maxName     = 4096 // bytes
	maxTime     = 1e24 // ns; squares and sums of such times stay finite
)

// An identity tells apart the series of one import.
type identity struct {
	label string // the key of the file table that led to it, or ""
	name  string // the benchmark's full name
	scope string // what tells equal names apart: a Go package, a JMH mode
	procs string // Go's suffix, such as "-8"
	// threads is JMH's count of them, under the name that it would have as an axis.
	threads part
	// CSV and an export give the case itself, and are then settled.
	result.Case
	sized, settled bool
}

// A part is a piece of a name. One with a key is a parameter.
type part struct{ key, value string }

func (p part) String() string {
	if p.key == "" {
		return p.value
	}
	return p.key + "=" + p.value
}

// A series is one benchmark's samples, under the name that its tool gave it.
type series struct {
	identity
	parts []part
	// spread makes an axis of each parameter that the stage gives no role.
	spread bool
	// command says that hyperfine ran it, so its parts are its stem and its parameters.
	command bool

	samples []float64 // ns per operation
	rounds  []int     // empty, or one for each sample
	forks   int       // how many numbers its forks have taken
	runs    *runs     // nil unless a run of a tool is its unit

	median, q1, q3 *float64 // from a file that has no samples
	failure        *result.Failure

	readings map[string]result.Readings // by column
}

// An importer holds all that has been read so far.
type importer struct {
	settings *settings
	label    string // of the file being read
	file     int    // its number, from 1
	// decimals has the marks that an earlier reading found, by file.
	decimals map[string]string

	series  []*series
	byID    map[identity]*series
	samples int
	design  result.Design

	scores []result.Score
	trials map[result.Score]bool // those read, with no score
	seeds  map[[2]string]int64   // the next one, by function and optimizer

	metrics []result.Metric      // those that are not built in, as first seen
	columns map[[2]string]string // by a figure's name and unit as written
	stated  map[string]statement // by column

	machines []string
	caveats  []result.Reason
}

func newImporter(s *settings, decimals map[string]string) *importer {
	return &importer{
		columns: map[[2]string]string{}, stated: map[string]statement{},
		settings: s, decimals: decimals, byID: map[identity]*series{}, trials: map[result.Score]bool{}, seeds: map[[2]string]int64{},
	}
}

// find returns the series with an identity, adding it if it is new. Files that
// share a label so pool their samples.
func (im *importer) find(id identity, parts []part) (*series, error) {
	id.label = im.label
	if s := im.byID[id]; s != nil {
		return s, nil
	}
	switch {
	case len(im.series) == maxSeries:
		return nil, sheet.Errorf(0, "there are more than %s series; import fewer", unit.Count(maxSeries))
	case len(id.name) > maxName:
		return nil, sheet.Errorf(0, "the name %.60q is longer than %d bytes", id.name, maxName)
	case strings.TrimSpace(id.name) == "" && id.label == "":
		return nil, sheet.Errorf(0, "a benchmark has no name")
	}
	s := &series{identity: id, parts: parts}
	im.byID[id], im.series = s, append(im.series, s)
	return s, nil
}

// valid returns text that JSON can hold.
func valid(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

func isTime(ns float64) bool { return ns >= 0 && ns <= maxTime }

// add appends a sample. line is 0 where the format has none to give.
func (im *importer) add(s *series, ns float64, line int) error {
	switch im.samples++; {
	case !isTime(ns):
		return sheet.Errorf(line, "sample %d of %.100q is not a time: it must be a number, finite and not negative", len(s.samples)+1, s.name)
	case im.samples > maxSamples:
		return sheet.Errorf(line, "there are more than %s samples; import fewer", unit.Count(maxSamples))
	}
	s.samples = append(s.samples, ns)
	return nil
}

// summarise gives a series that has no samples its median.
func (s *series) summarise(ns float64) error {
	if !isTime(ns) {
		return sheet.Errorf(0, "%.100q has neither samples nor a median time", s.name)
	}
	s.median = &ns
	return nil
}

// takenAs notes how the samples of the file being read were taken.
func (im *importer) takenAs(design result.Design, line int) error {
	if im.design != "" && im.design != design {
		return sheet.Errorf(line, "some samples have a round or fork and others do not; give it for all or for none")
	}
	im.design = design
	return nil
}

func (im *importer) warn(caveat result.Reason) {
	if !slices.ContainsFunc(im.caveats, func(r result.Reason) bool { return r.Kind == caveat.Kind }) {
		im.caveats = append(im.caveats, caveat)
	}
}

// ranOn notes a machine that a file names.
func (im *importer) ranOn(machine string) {
	machine = valid(strings.TrimSpace(machine))
	if machine != "" && len(im.machines) < 2 && !slices.Contains(im.machines, machine) {
		im.machines = append(im.machines, machine)
	}
}

// nanosecondsIn returns the length of a unit of time, or 0.
func nanosecondsIn(name string) float64 {
	d, _ := unit.ParseDuration("1 " + strings.TrimLeft(name, "0123456789.,_ "))
	return float64(d)
}

// splitName cuts a name at its slashes, and each piece at mark if it has one.
func splitName(name, mark string) []part {
	var parts []part
	for piece := range strings.SplitSeq(name, "/") {
		key, value, ok := strings.Cut(piece, mark)
		if !ok || key == "" || strings.HasPrefix(value, ":") {
			key, value = "", piece
		}
		parts = append(parts, part{key, value})
	}
	return parts
}

func joinParts(parts []part) string { return strings.Join(texts(parts), "/") }

func texts(parts []part) []string {
	list := make([]string, len(parts))
	for i, p := range parts {
		list[i] = p.String()
	}
	return list
}
