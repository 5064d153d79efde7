package imports

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/result"
)

// A hyperfineResult has the fields of both schemas. Its memory figures are not
// read: they can be those of an earlier command.
type hyperfineResult struct {
	Command    string
	Name       string
	Parameters json.RawMessage

	Times        []number // seconds
	ExitCodes    []number `json:"exit_codes"` // null for a signal
	Median       *number
	User, System *number // means over the runs

	Measurements []struct {
		Wall     hyperfineTime `json:"time_wall_clock"`
		User     hyperfineTime `json:"time_user"`
		System   hyperfineTime `json:"time_system"`
		ExitCode number        `json:"exit_code"`
	}
	Summary struct {
		Wall struct{ Median *number } `json:"time_wall_clock"`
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
	stems, seen := commandStems(file.Results), map[string]int{}
	for i, r := range file.Results {
		name, params := cmp.Or(r.Name, r.Command), parameters(r.Parameters)
		if stems[i] == name && len(params) > 0 { // --command-name need not mention them
			name += "/" + joinParts(params)
		}
		if seen[name]++; seen[name] > 1 { // a command set against itself
			again := fmt.Sprintf(" #%d", seen[name])
			name, stems[i] = name+again, stems[i]+again
		}
		s, err := im.find(identity{name: name}, append([]part{{value: stems[i]}}, params...))
		if err == nil {
			err = r.addTo(im, s)
		}
		if err != nil {
			return err
		}
	}
	return im.takenAs(result.Independent, 0)
}

func (r hyperfineResult) addTo(im *importer, s *series) error {
	im.note(s, result.CPUColumn, "", r.User.times(1e9)+r.System.times(1e9), noRound)
	if len(r.Times)+len(r.Measurements) == 0 {
		return s.summarise(cmp.Or(r.Median, r.Summary.Wall.Median).times(1e9))
	}
	for i, m := range r.Measurements {
		scale := nanosecondsIn(cmp.Or(m.Wall.Unit, "second"))
		if scale == 0 {
			return sheet.Errorf(0, "measurement %d of %.100q has the unknown unit %.20q", i+1, s.name, m.Wall.Unit)
		}
		if err := im.add(s, m.Wall.Value.times(scale), 0); err != nil {
			return err
		}
		im.note(s, result.CPUColumn, "", m.User.ns()+m.System.ns(), noRound)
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
	return im.addAll(s, r.Times, 1e9)
}

// commandStems returns each command as it was typed, with {name} for the value
// of a parameter. hyperfine keeps only the commands that it ran, in one order
// for each set of values. A value may also occur by chance, as 1 does in
// "gzip -1", so the stem with the fewest holes that fits is taken.
func commandStems(results []hyperfineResult) []string {
	stems, turns := make([]string, len(results)), make([]int, len(results))
	seen, best := map[string]int{}, map[int]string{}
	for i, r := range results {
		params := parameters(r.Parameters)
		stems[i], turns[i] = replace(cmp.Or(r.Name, r.Command), params, true), seen[joinParts(params)]
		seen[joinParts(params)]++
		if b, ok := best[turns[i]]; !ok || strings.Count(stems[i], "{") < strings.Count(b, "{") {
			best[turns[i]] = stems[i]
		}
	}
	for i, r := range results {
		if b := best[turns[i]]; replace(b, parameters(r.Parameters), false) == cmp.Or(r.Name, r.Command) {
			stems[i] = b
		}
	}
	return stems
}

// replace puts holes in place of values, or values in place of holes.
func replace(text string, params []part, toHoles bool) string {
	var pairs []string
	for _, p := range params {
		switch hole := "{" + p.key + "}"; {
		case len(text) > maxName || len(hole)+len(p.value) > maxName:
		case !toHoles:
			pairs = append(pairs, hole, p.value)
		case p.value != "":
			pairs = append(pairs, p.value, hole)
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
