package race

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec/mask"
)

const (
	workTree = "work tree"
	// mostSettings stops a grid from growing long past the candidates that a study takes.
	mostSettings = 200
)

// An entrant is a candidate, as the study has it.
type entrant struct {
	Name      string           `toml:"name"`
	Command   string           `toml:"command,omitempty"`
	Bench     string           `toml:"bench,omitempty"`
	Package   string           `toml:"package,omitempty"`
	Ref       string           `toml:"ref,omitempty"`
	Build     string           `toml:"build,omitempty"`
	Prepare   string           `toml:"prepare,omitempty"`
	Teardown  string           `toml:"teardown,omitempty"`
	ExitCodes []int            `toml:"exit_codes,omitempty"`
	Params    map[string]param `toml:"params,omitempty"`

	current string // the name of the entrant that runs the same in the work tree
}

// A param is a value of the grid. It reaches a command just as it was typed.
type param string

// MarshalTOML writes a whole number as one, and all else as text.
func (p param) MarshalTOML() ([]byte, error) {
	if n, err := strconv.ParseInt(string(p), 10, 32); err == nil && strconv.FormatInt(n, 10) == string(p) {
		return []byte(p), nil
	}
	return toml.Marshal(string(p))
}

// entrants lists the candidates: each at every ref, and then in the work tree.
func (r Request) entrants() (all []entrant, err error) {
	pattern := r.Bench
	if strings.HasPrefix(pattern, "Benchmark") { // which a study would take for one exact name
		pattern = "^" + pattern
	}
	current := []entrant{{Name: workTree, Bench: pattern, Package: cmp.Or(r.Package, ".")}}
	if r.Bench == "" {
		if current, err = r.commands(); err != nil {
			return nil, err
		}
	}
	secrets := mask.New(strings.Join(r.Commands, "\n"), os.Environ()) // a command is its own name
	taken := map[string]bool{}
	unique := func(name string) string {
		free := name
		for n := 2; taken[free]; n++ {
			free = fmt.Sprintf("%s (%d)", name, n)
		}
		taken[free] = true
		return free
	}
	for _, e := range current {
		e.Name = unique(secrets.Text(e.Name))
		e.current = e.Name
		for i, ref := range r.Refs {
			if slices.Contains(r.Refs[:i], ref) {
				return nil, fmt.Errorf("--ref: %s is given twice", ref)
			}
			past := e
			if past.Ref, past.Name = ref, ref; r.Bench == "" {
				past.Name = e.Name + " at " + ref
			}
			past.Name = unique(past.Name)
			all = append(all, past)
		}
		all = append(all, e)
	}
	return all, nil
}

// commands gives each command each setting of the grid.
func (r Request) commands() (all []entrant, err error) {
	settings, err := r.settings()
	if err != nil {
		return nil, err
	}
	for i, command := range r.Commands {
		own := func(given []string) string {
			if len(given) == 0 {
				return ""
			}
			return given[min(i, len(given)-1)]
		}
		for _, setting := range settings {
			name := cmp.Or(own(r.Names), command)
			var pairs []string
			for _, key := range slices.Sorted(maps.Keys(setting)) {
				mark := "{" + key + "}"
				pairs = append(pairs, "$"+mark, "$"+mark, mark, string(setting[key])) // ${NAME} is the shell's
				if strings.Count(name, mark) == strings.Count(name, "$"+mark) {
					name += " " + key + "=" + mark
				}
			}
			fill := strings.NewReplacer(pairs...).Replace
			all = append(all, entrant{
				Name: strings.Join(strings.Fields(fill(name)), " "), Command: fill(command), Params: setting, ExitCodes: r.ExitCodes,
				Build: fill(own(r.Build)), Prepare: fill(own(r.Prepare)), Teardown: fill(own(r.Teardown)),
			})
		}
	}
	return all, nil
}

var gridForm = regexp.MustCompile(`(?s)^([A-Za-z]\w*)=(.+)$`)

// settings returns the combinations of the grid. Without a grid there is one, which is empty.
func (r Request) settings() ([]map[string]param, error) {
	all := []map[string]param{{}}
	for _, axis := range r.Grid {
		m := gridForm.FindStringSubmatch(axis)
		if m == nil {
			return nil, fmt.Errorf("--grid: %q is no name with values; write level=1,6,9", axis)
		}
		for key := range all[0] {
			if doc.SameParam(key, m[1]) {
				return nil, fmt.Errorf("--grid: %s is given twice", m[1])
			}
		}
		values := strings.Split(m[2], ",")
		if len(all)*len(values) > mostSettings {
			return nil, fmt.Errorf("--grid: there are more than %d combinations", mostSettings)
		}
		var longer []map[string]param
		for _, setting := range all {
			for _, value := range values {
				with := maps.Clone(setting)
				with[m[1]] = param(strings.TrimSpace(value))
				longer = append(longer, with)
			}
		}
		all = longer
	}
	return all, nil
}

// study writes the study, and returns the overrides that it could not take in.
// The user's text stands only in TOML strings, each on one line, and in an
// indented block, so none can end a fence or be read as Markdown.
func (r Request) study(entrants []entrant) (text []byte, overrides []string, err error) {
	title := "Which command is fastest?"
	config := map[string]string{"sizes": "[0]", "timeout": `"1h"`, "memory_budget": `"16GB"`}
	if r.Bench != "" {
		// With its builds, a package of 20 unchanged benchmarks stays within about 100 s.
		title, config = "How fast are the benchmarks?", map[string]string{"budget": `"3s"`, "min_difference": "0.02", "memory_budget": `"16GB"`}
	}
	if len(r.Refs) > 0 {
		title = "Has the work tree changed in speed?"
	}
	if r.Limit != nil {
		// Rounds go to the limit, and stop once it is settled: a smaller difference is of no interest.
		const least, most = 0.01, 0.2
		config["min_difference"] = fmt.Sprint(min(max(*r.Limit, least), most))
		delete(config, "budget")
	}
	if config["dir"], err = r.wayBack(); err != nil {
		return nil, nil, err
	} else if config["dir"] == `"."` {
		delete(config, "dir")
	}
	overrides = absorb(config, r.Overrides)

	var b bytes.Buffer
	fmt.Fprintf(&b, "# %s\n\n<!-- Say here what is to be decided, and why it matters. -->\n\n", title)
	if len(overrides) > 0 {
		b.WriteString("It was raced with these overrides, each given to `--set`:\n\n")
		for _, o := range overrides {
			fmt.Fprintf(&b, "    %q\n", o)
		}
		b.WriteString("\n")
	}
	b.WriteString(configBlock(config) + "\n```toml stage=propose\n")
	enc := toml.NewEncoder(&b)
	enc.Indent = ""
	if err := enc.Encode(map[string][]entrant{"candidate": entrants}); err != nil {
		return nil, nil, err
	}
	b.WriteString("```\n\n```toml stage=benchmark\n")
	if r.Bench == "" {
		b.WriteString("listen = true\n")
	} else if len(r.Refs) > 0 && !r.All {
		b.WriteString("skip_untouched = true\n")
	}
	b.WriteString("```\n\n```toml stage=compare\n```\n\n```toml stage=select\n")
	choice, err := toml.Marshal(r.choice(entrants))
	b.Write(choice)
	b.WriteString("```\n")
	err = cmp.Or(err, r.writeExplain(&b, entrants))
	return b.Bytes(), overrides, err
}

// wayBack returns the path from the study's folder to the current one, as TOML.
func (r Request) wayBack() (string, error) {
	here, errHere := filepath.Abs(".")
	there, errThere := filepath.Abs(filepath.Dir(r.file()))
	way, errWay := filepath.Rel(there, here)
	quoted, err := toml.Marshal(filepath.ToSlash(way))
	return string(quoted), cmp.Or(errHere, errThere, errWay, err)
}

// A choice is the settings of the select stage.
type choice struct {
	Objective string   `toml:"objective,omitempty"`
	Baseline  string   `toml:"baseline,omitempty"`
	Require   []string `toml:"require,omitempty"`
}

// choice states the limit as requirements, so that the study decides as the race does.
func (r Request) choice(entrants []entrant) (c choice) {
	if r.Bench != "" && r.Limit == nil {
		c.Objective = "wins" // so that each benchmark is sampled for a verdict of its own
	}
	if len(r.Refs) != 1 || len(entrants) != 2 {
		return c
	}
	c.Baseline = entrants[0].Name
	if r.Limit == nil {
		return c
	}
	for _, name := range r.gated() {
		c.Require = append(c.Require, fmt.Sprintf("%s <= %.12g * baseline", name, 1+*r.Limit))
	}
	return c
}

func configBlock(config map[string]string) string {
	text := "```toml config\n"
	for _, key := range slices.Sorted(maps.Keys(config)) {
		text += key + " = " + config[key] + "\n"
	}
	return text + "```\n"
}

var plainOverride = regexp.MustCompile(`^(\w+)=([\w .,%+-]+)$`)

// absorb moves into the config each override that reads the same there, so that
// a saved study runs as the race did. It returns the others.
func absorb(config map[string]string, overrides []string) (others []string) {
	read := func(config map[string]string, overrides ...string) *doc.Config {
		study, faults := doc.Parse("config.md", []byte(configBlock(config)), overrides)
		if len(faults) > 0 {
			return nil
		}
		return &study.Config
	}
	for _, o := range overrides {
		m, want := plainOverride.FindStringSubmatch(o), read(config, o)
		// One that stays an override would prevail over any later one in the config.
		if m == nil || want == nil || len(others) > 0 || !slices.ContainsFunc([]string{m[2], `"` + m[2] + `"`, "[" + m[2] + "]"}, func(value string) bool {
			with := maps.Clone(config)
			with[m[1]] = value
			same := reflect.DeepEqual(read(with), want)
			if same {
				config[m[1]] = value
			}
			return same
		}) {
			others = append(others, o)
		}
	}
	return others
}
