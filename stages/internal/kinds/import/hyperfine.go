package imports

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/internal/show/phrase"
	"github.com/assay/assay/stages/result"
)

// A hyperfineResult has the fields of both schemas. Its memory figures are not
// read: they can be those of an earlier command.
type hyperfineResult struct {
	Command    string
	Name       string
	Parameters json.RawMessage
	params     []part

	Times        []number // seconds
	ExitCodes    []number `json:"exit_codes"` // null for a signal
	Mean, Median *number
	User, System *number // means over the runs

	Measurements []struct {
		Wall     hyperfineTime `json:"time_wall_clock"`
		User     hyperfineTime `json:"time_user"`
		System   hyperfineTime `json:"time_system"`
		ExitCode number        `json:"exit_code"`
	}
	Summary struct {
		Wall struct{ Mean, Median *number } `json:"time_wall_clock"`
	}
}

type hyperfineTime struct {
	Value *number
	Unit  string
}

// ns is NaN if the time is missing or its unit unknown.
func (t hyperfineTime) ns() float64 {
	return t.Value.times(cmp.Or(nanosecondsIn(cmp.Or(t.Unit, "second")), math.NaN()))
}

func readHyperfine(im *importer, in input) error {
	var file struct{ Results []hyperfineResult }
	if err := sheet.Decode(in.json, &file); err != nil {
		return err
	}
	if len(file.Results) == 0 {
		return sheet.Errorf(0, `it has no "results"; save them with hyperfine --export-json`)
	}
	for i, r := range file.Results {
		file.Results[i].params = parameters(r.Parameters)
	}
	return addCommands(im, file.Results)
}

func addCommands(im *importer, results []hyperfineResult) error {
	commands := make([]*command, len(results))
	for i, r := range results {
		commands[i] = &command{text: cmp.Or(r.Name, r.Command), params: r.params}
	}
	// With one typed command, or where the stage says what the candidates are, it is the parameters that compete.
	rivals := findStems(commands) > 1 && im.label == "" && im.settings.Pattern == "" && im.settings.Candidate == ""
	turns, names := map[[2]string]int{}, map[string]int{}
	for i, c := range commands {
		name, stem, values := c.text, c.stem, joinParts(c.params)
		if unused := slices.DeleteFunc(slices.Clone(c.params), func(p part) bool { return strings.Contains(stem, "{"+p.key+"}") }); len(unused) > 0 {
			name += "/" + joinParts(unused)
		}
		turns[[2]string{stem, values}]++
		if turns[[2]string{stem, values}] > 1 { // a command set against itself
			stem += fmt.Sprintf(" #%d", turns[[2]string{stem, values}])
		}
		names[name]++
		if names[name] > 1 {
			name += fmt.Sprintf(" #%d", names[name])
		}
		s, err := im.find(identity{name: name}, append([]part{{value: stem}}, c.params...))
		if err == nil {
			s.command, s.spread = true, rivals && len(c.params) > 1
			err = results[i].addTo(im, s)
		}
		if err != nil {
			return err
		}
	}
	return im.takenAs(result.Independent, 0)
}

func (r hyperfineResult) addTo(im *importer, s *series) error {
	run := sampled(scaled(r.Times, 1e9))
	run.mean, run.median = cmp.Or(r.Mean, r.Summary.Wall.Mean).times(1e9), cmp.Or(r.Median, r.Summary.Wall.Median).times(1e9)
	cpu := []float64{r.User.times(1e9) + r.System.times(1e9)}
	for i, m := range r.Measurements {
		scale := nanosecondsIn(cmp.Or(m.Wall.Unit, "second"))
		if scale == 0 {
			return sheet.Errorf(0, "measurement %d of %.100q has the unknown unit %.20q", i+1, s.name, m.Wall.Unit)
		}
		run.samples = append(run.samples, m.Wall.Value.times(scale))
		cpu = append(cpu, m.User.ns()+m.System.ns())
		r.ExitCodes = append(r.ExitCodes, m.ExitCode)
	}
	for i, code := range r.ExitCodes {
		if s.failure == nil && code != 0 {
			s.failure = &result.Failure{Cause: result.Crashed, Message: "ended by a signal", Run: i + 1}
			if !math.IsNaN(float64(code)) {
				s.failure.Message, s.failure.ExitCode = fmt.Sprint("exit code ", int(code)), new(int(code))
			}
		}
	}
	fork, err := im.addRun(s, run)
	for _, ns := range cpu {
		im.note(s, result.CPUColumn, "", ns, fork)
	}
	return err
}

// checkRivals refuses commands that differ in several ways, unless the stage says which of
// those makes the candidates. A command would otherwise win for having the smallest input.
func (sp splitter) checkRivals(all []*series) error {
	if sp.pattern != nil || sp.keys[0] != "" {
		return nil
	}
	var varied []string
	first, seen, several := map[string]string{}, map[string]bool{}, false
	for _, s := range all {
		if !s.command || s.spread || s.label != "" {
			continue
		}
		params := s.parts[1:]
		several = several || len(params) > 0 && seen[joinParts(params)]
		seen[joinParts(params)] = true
		for _, p := range params {
			value, known := first[p.key]
			if !known {
				first[p.key] = p.value
			} else if value != p.value && !slices.Contains(slices.Concat(varied, sp.keys, sp.axes), p.key) {
				varied = append(varied, p.key)
			}
		}
	}
	const allCompete = `; if all are rivals, write pattern = '(?P<candidate>.+)'`
	switch {
	case len(varied) > 1:
		return fmt.Errorf(`hyperfine varied %.200s, and nothing says which is the candidate; name it with candidate = "PARAMETER"`+allCompete, phrase.List(varied))
	case len(varied) == 1 && several:
		role := fmt.Sprintf("axes = [%.60q]", varied[0])
		if !canBeAxis(varied[0]) {
			role = fmt.Sprintf("distribution = %.60q", varied[0])
		}
		return fmt.Errorf(`hyperfine varied the command and %.60s, and nothing says which is the candidate; `+
			`write %s to compare the commands, or candidate = %.60[1]q to compare its values`+allCompete, varied[0], role)
	}
	return nil
}
