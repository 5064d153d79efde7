package doc

import (
	"testing"
)

func configBlock(body string) string { return "´´´toml config\n" + body + "\n´´´\n" }

func TestDefaults(t *testing.T) {
	wantEqual(t, mustParse(t, "").Config.Values(append(configFields().names(), "other")), map[string]string{
		"sizes": "[100,1000,10000]", "distributions": `["random"]`, "seed": "0", "warmup": "unset", "repetitions": "unset", "rounds": "20",
		"budget": "unset", "timeout": "1m", "build_timeout": "unset", "alpha": "0.05", "min_effect_size": "0.1", "min_difference": "0.01", "memory_budget": "1024MB",
		"figures": `"embedded"`, "python": `""`, "dir": `""`, "slurm": `{"partition":"","account":"","time_limit":0}`,
		"adr": `{"status":"proposed","date":"","deciders":null,"supersedes":null}`,
	})
}

func TestValuesAreCanonical(t *testing.T) {
	values := func(body string) map[string]string {
		return mustParse(t, configBlock(body)).Config.Values([]string{"sizes", "budget", "warmup"})
	}
	want := map[string]string{"sizes": "[1000,5]", "budget": "1m30s", "warmup": "0"}
	wantEqual(t, values("sizes=[1e3,5]\nbudget='1.5 min'\nwarmup=0"), want)
	wantEqual(t, values("warmup=0\nbudget='90s'\nsizes=[1_000,5]"), want)
}

func TestConfigFaults(t *testing.T) {
	for body, want := range map[string]string{
		"alpha = 1": "below 1", "alpha = 0": "above 0", "alpha = nan": "finite", "sizes = []": "empty", "sizes = [-1]": "0 or more",
		"sizes = [1, 1.0]": "twice", "sizes = 1e30": "nearer to 0", "sizes = ['1']": "whole number", "distributions = ['']": "a name",
		"warmup = -1": "0 or more", "warmup = 'x'": "whole number", "repetitions = 0": "1 or more", "rounds = 0": "1 or more",
		"budget = '0s'": "above 0", "timeout = 60": "unit", "timeout = '0s'": "above 0", "min_effect_size = 2": "0 to 1",
		"min_difference = -1": "0 or more", "memory_budget = '0MB'": "above 0", "figures = 'x'": "embedded, files",
		"repetition = 3": `did you mean "repetitions"?`, "status = 'x'": "write adr.status", "adr = 1": "a table", "adr.status = ''": "a status",
		"adr.date = '01/02/2026'": "ambiguous; write 2026-02-01 or 2026-01-02", "adr.date = '2026-02-30'": "not a date",
		"adr.date = '1/2/26'": "not a date", "adr.supersedes = -1": "record", "slurm.partion = 'x'": `"partition"?`,
	} {
		_, faults := parse(configBlock(body))
		wantFaults(t, faults, "s.md:2: …"+want)
	}
}

func TestADR(t *testing.T) {
	for _, date := range []string{
		"2026-03-21", "2026-03-21T23:00:00-08:00", "20260321", "'2026/3/21'", "'21.03.2026'", "'3/21/2026'",
		"'21st of March 2026'", "'Sat, MAR 21, 2026'", "'21-Mar-2026'", "'2026-03-21 10:00'",
	} {
		s := mustParse(t, configBlock("[adr]\nstatus = 'Accepted'\ndeciders = 'Core, storage'\nsupersedes = [3, 'a.md']\ndate = "+date))
		wantEqual(t, s.Config.ADR, ADR{"accepted", "2026-03-21", []string{"Core, storage"}, []string{"3", "a.md"}, ""})
	}
	wantEqual(t, mustParse(t, configBlock("adr.date = '02/02/2026'")).Config.ADR.Date, "2026-02-02")
}

func TestOverrides(t *testing.T) {
	s := mustParse(t, configBlock("sizes = [1]\nalpha = 0.2\nadr.deciders = 'Core'"),
		"sizes=10,1e2", "distributions=[a,b c]", "seed=1", "seed = 2", "timeout=5s", "python=3.10", "adr.status=accepted", "adr.supersedes=7", "slurm.time_limit='1h'")
	want := DefaultConfig()
	want.Sizes, want.Distributions, want.Seed, want.Alpha = []int{10, 100}, []string{"a", "b c"}, 2, 0.2
	want.Timeout, want.Python, want.Slurm.TimeLimit = 5e9, "3.10", 3600e9
	want.ADR = ADR{Status: "accepted", Deciders: []string{"Core"}, Supersedes: []string{"7"}}
	wantEqual(t, s.Config, want)

	for set, want := range map[string]string{
		"sizes": "write KEY=VALUE", "=1": "write KEY=VALUE", "size=1": `did you mean "sizes"?`, "sizes=1,x": "whole number", "sizes=": "empty",
		"alpha=2": "below 1", "sizes[0]=1": "as a whole", "verfy.x=1": `did you mean "verify"?`, "verify.list[1]=1": "no such item",
		"verify.from=x": "no earlier stage", "seed=1\nalpha=0.1": "whole number", "sizes=1,000,000": "whole number",
	} {
		_, faults := parse("´´´toml stage=verify\nlist = [1]\n´´´", set)
		wantFaults(t, faults[:min(1, len(faults))], "--set: "+set+": …"+want)
	}
}

func TestOverrideOrder(t *testing.T) {
	for want, sets := range map[int][]string{1: nil, 2: {"sizes=2"}, 3: {"a.sizes=3", "sizes=2"}} {
		stage, _, faults := decode(t, "sizes = 1", sets...)
		wantFaults(t, faults)
		wantEqual(t, stage.Config.Sizes, []int{want})
	}
	_, got, faults := decode(t, "gc = 'on'\n[[candidate]]\nname = 'x'", "a.gc=off", "a.candidate[0].params.k=3", "a.require=p95 < 5ms,quality > 0.5", "a.n=x")
	wantFaults(t, faults, "--set: a.n=x: n is")
	wantEqual(t, append(got.Require, got.GC, got.Candidates[0].Name, got.Candidates[0].Params.JSON), []string{"p95 < 5ms", "quality > 0.5", "off", "x", `{"k":3}`})
}

func TestStageOverrideStaysInItsStage(t *testing.T) {
	s := mustParse(t, configBlock("warmup = 1\nsizes = [1]")+"´´´toml stage=a\nwarmup = 2\nsizes = [2]\n´´´\n´´´toml stage=b\n´´´")
	_, faults := s.Stages[0].Decode(&struct{}{}, []string{"warmup", "sizes"})
	wantFaults(t, faults)
	for i, c := range []Config{s.Stages[0].Config, s.Stages[1].Config, s.Config} {
		want := max(1, 2-i)
		wantEqual(t, []int{*c.Warmup, c.Sizes[0]}, []int{want, want})
	}
}
