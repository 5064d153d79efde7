package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages"
)

const studyOfEveryTool = "# Tools\n" + `
~~~toml config
python = "bin/python3.12"
~~~
~~~go source
func F(n int) int { return n }
~~~
~~~python source
def g(n): return n
~~~
~~~toml stage=propose
candidate = [{ name = "f", func = "F" }, { name = "g", func = "g" }, { name = "cat", command = "cat" }]
~~~
~~~toml stage=optimize
functions = ["sphere"]
budget_cu = 10
optimizer = ["random-search"]
~~~
`

// On another machine than the released data's, TestReleased cannot ask that a stage be served.
// This holds the parts that describe a machine to the way in which the releases found them.
func TestReleasedMachineParts(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs cat")
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	read := func(path string) string {
		data, err := os.ReadFile(path)
		must(err)
		return string(data)
	}
	sum := func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

	dir := t.TempDir()
	must(os.Mkdir(filepath.Join(dir, "bin"), 0o777))
	must(os.WriteFile(filepath.Join(dir, "bin", "python3.12"), []byte("never started"), 0o777))
	t.Setenv("GOGC", "50")
	t.Setenv("PYTHONHASHSEED", "3")
	cat, err := osexec.LookPath("cat")
	must(err)
	machine := fmt.Sprintf("%s/%s, %d CPUs", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	if model := regexp.MustCompile(`(?m)^model name\s*: *(.*?) *$`).FindSubmatch(info); model != nil {
		machine += ", " + string(model[1])
	}
	// The release did not tell Arm processors or quotas apart.
	machine += regexp.MustCompile(`, (implementer|CPU quota) .*`).FindString(exec.Machine())
	want := map[string]string{
		"the kind of machine":    machine,
		"the Go toolchain":       read(filepath.Join(goEnv(t)["GOROOT"], "VERSION")),
		"GOGC":                   "50",
		"the Python interpreter": "3.12 " + sum("never started"),
		"PYTHONHASHSEED":         "3",
		"this machine's cat":     sum(read(cat)),
	}

	study, faults := doc.Parse(filepath.Join(dir, "s.md"), []byte(studyOfEveryTool), nil)
	plan, more := exec.NewPlan(study, stages.Kinds())
	if len(faults)+len(more) > 0 {
		t.Fatal(faults, more)
	}
	results, err := exec.Run(t.Context(), plan, exec.Options{Cache: cache.At(filepath.Join(dir, ".assay")), Dry: true})
	must(err)
	got := map[string]string{}
	for _, result := range results {
		for _, part := range exec.Within(result.Parts, exec.Local) {
			got[part.Name] = part.Digest
		}
	}
	for name, value := range want {
		if got[name] != sum(value)[:32] {
			t.Errorf("%s has the digest %q, which is not that of %q", name, got[name], value)
		}
	}
}
