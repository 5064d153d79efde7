package doc

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/assay/assay/doc/unit"
)

type program struct {
	Func    string `toml:"func,short"`
	Command string `toml:"command"`
}

type candidate struct {
	program
	Name   string `toml:"name"`
	Size   *int   `toml:"size"`
	Params Value  `toml:"params"`
}

type glob struct{ Pattern string }

func (g *glob) SetTOML(v Value) error {
	if g.Pattern = v.Text; !v.IsString {
		return errors.New("write a glob")
	}
	return nil
}

type settings struct {
	From       string             `toml:"from"`
	Generator  *program           `toml:"generator"`
	Properties []program          `toml:"properties"`
	Require    []string           `toml:"require"`
	GC         string             `toml:"gc" oneof:"on,off"`
	N          uint64             `toml:"n"`
	Small      int8               `toml:"small"`
	Share      float64            `toml:"share"`
	Trace      bool               `toml:"trace"`
	Wait       unit.Duration      `toml:"wait"`
	Room       unit.Bytes         `toml:"room"`
	Weights    map[string]float64 `toml:"weights"`
	File       glob               `toml:"file"`
	Input      Value              `toml:"input"`
	Candidates []candidate        `toml:"candidate"`
	Cases      []struct {
		Name string `toml:"name"`
	} `toml:"case"`
}

// decode reads body, whose first line is line 2, as a stage that uses sizes and warmup.
func decode(t *testing.T, body string, overrides ...string) (*Stage, settings, Faults) {
	t.Helper()
	stage := mustParse(t, "´´´toml stage=a\n"+body+"\n´´´\n", overrides...).Stages[0]
	into := settings{GC: "on", Small: 7}
	ok, faults := stage.Decode(&into, []string{"sizes", "warmup"})
	wantEqual(t, ok, len(faults) == 0)
	return stage, into, faults
}

func TestDecode(t *testing.T) {
	stage, got, faults := decode(t, `generator = "Gen"
properties = ["A", { command = "b" }]
require = "p95 < 1ms, or so"
gc = "OFF"
n = 1e6
share = 1
trace = true
wait = "2 min"
room = "1kb"
weights = { z = 1, a = 0.5 }
file = "*.txt"
caption = "c"
[[candidate]]
func = "F"
size = 0
[[candidate]]
name = "g"`)
	wantFaults(t, faults)
	wantEqual(t, jsonText(got), jsonText(settings{
		Generator: &program{Func: "Gen"}, Properties: []program{{Func: "A"}, {Command: "b"}}, Require: []string{"p95 < 1ms, or so"},
		GC: "off", N: 1e6, Small: 7, Share: 1, Trace: true, Wait: 120e9, Room: 1024, Weights: map[string]float64{"z": 1, "a": 0.5},
		File: glob{"*.txt"}, Candidates: []candidate{{program: program{Func: "F"}, Size: new(0)}, {Name: "g"}},
	}))
	wantEqual(t, stage.Keys("weights"), []string{"z", "a"})
	wantEqual(t, []bool{stage.Has("gc"), stage.Has("small"), stage.Has("candidate[0].size"), stage.Has("candidate[1].size")}, []bool{true, false, true, false})
}

func TestDecodeReportsEveryFault(t *testing.T) {
	_, _, faults := decode(t, `n = -1
N = 2
wait = 5
room = "64"
weights = 3
small = 300
share = nan
gc = false
file = 1
alpha = 0.1
sizes = [1,
  1]
generater = "G"
trace = "yes"
case = { name = "x" }
properties = [
  "A",
  { fnuc = "B" },
  7,
]
[[candidate]]
size = 1.5
[[candidate]]
size = 2
params = { any = { thing = 1 } }
caption = "late"`)
	wantFaults(t, faults,
		":2: n is -1; write 0 or more", `:3: unknown key "N"; keys are case-sensitive: did you mean "n"?`,
		`:4: wait is 5; …"5s"`, `:5: room: "64" has no unit`, ":6: weights is 3; write a table", ":7: small is 300",
		":8: share…finite", ":9: gc is false; write one of on, off", ":10: file: write a glob", `:11: stage a does not use the config key "alpha"`,
		`:14: …did you mean "generator"?`, ":15: …true or false", ":16: …[[case]]", `:19: unknown key "fnuc" in properties[1]; did you mean "func"?`,
		":20: properties[2] is 7", ":23: candidate[0].size is 1.5; write a whole number", ":27: …move it above", ":13: sizes holds 1 twice")
}

func TestFaultLines(t *testing.T) {
	stage, _, _ := decode(t, `text = """
[[candidate]] \"""
x = 1""""
'odd.key' = '''a = '' # ['''
"q\"" = 1979-05-27 07:32:00 # ]
require = [ # [
  "a]", 'b\',
  [1, {x = 2}],
]
[[candidate]]
[[candidate]]
  a . b = 1
[candidate.params]
k = {
  inner = 1,
}
[[candidate.sub]]
[[candidate]]
func = "F"`)
	for path, want := range map[string]int{
		"": 1, "x": 1, "text": 2, `"odd.key"`: 5, `'q"'`: 6, "require": 7, "require[1]": 8, "require[2][1].x": 9, "require[9]": 7,
		"candidate[0].func": 11, "candidate[1].a.b": 13, "candidate[1].params.k.inner": 16, "candidate[1].sub[0]": 18, "candidate[2].func": 20,
	} {
		if got := stage.Fault(path, "m").Line; got != want {
			t.Errorf("%s is on line %d, want %d", path, got, want)
		}
	}
}

func TestValue(t *testing.T) {
	for text, want := range map[string]Value{
		`"a<\n"`:                           {`"a<\n"`, true, "a<\n"},
		`""`:                               {`""`, true, ""},
		`{ b = 1e6, a = [0x10, 0.5, {}] }`: {JSON: `{"a":[16,0.5,{}],"b":1000000}`},
		`[inf, -inf, nan, false]`:          {JSON: `["Infinity","-Infinity","NaN",false]`},
		`9007199254740993`:                 {JSON: `9007199254740993`},
		`[2026-01-02, 07:00:00, 2026-01-02T07:00:00, 2026-01-02T07:00:00+02:00]`: {JSON: `["2026-01-02","07:00:00","2026-01-02T07:00:00","2026-01-02T07:00:00+02:00"]`},
	} {
		_, got, faults := decode(t, "input = "+text)
		wantFaults(t, faults)
		wantEqual(t, got.Input, want)
		var back Value
		if err := json.Unmarshal([]byte(jsonText(want)), &back); err != nil || back != want {
			t.Errorf("%s comes back as %v, %v", text, back, err)
		}
	}
}
