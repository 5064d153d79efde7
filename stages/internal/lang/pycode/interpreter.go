package pycode

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/proc"
)

// settings are the variables that change how the interpreter runs code. Those
// that say where code is count through the files that they lead to.
const settings = "PYTHONOPTIMIZE PYTHONHASHSEED PYTHONMALLOC PYTHONDEVMODE PYTHONTRACEMALLOC PYTHONUTF8 PYTHONWARNINGS " +
	"PYTHONNOUSERSITE PYTHONHOME PYTHONINTMAXSTRDIGITS PYTHON_GIL PYTHON_JIT PYTHON_CPU_COUNT " +
	"OMP_NUM_THREADS OPENBLAS_NUM_THREADS MKL_NUM_THREADS"

// An interpreter is a Python, known from its files.
type interpreter struct {
	command  string // not resolved, since a link's place selects its environment
	version  string // "3.12.1", "3.12" or ""
	identity string
	sites    []string // folders of installed packages, the first preferred
	paths    []string // further folders of modules
}

func interpreterOf(job *exec.Job) (*interpreter, error) {
	setting := job.Step.Config.Python
	return exec.Shared(job, "python interpreter "+setting, func() (*interpreter, error) {
		command, err := choose(setting, job.Study.Dir)
		if err != nil {
			return nil, err
		}
		if command = throughPyenv(command, job.Study.Dir); isWrapper(command) {
			if command, err = ask(job, command); err != nil {
				return nil, err
			}
		}
		return describe(command, job.Study.Dir)
	})
}

// choose takes the setting, which may be a name, a path or an environment's
// folder; else the active environment; else what PATH has.
func choose(setting, dir string) (string, error) {
	within := func(env string) []string {
		return []string{filepath.Join(env, "bin", "python"), filepath.Join(env, "Scripts", "python"), filepath.Join(env, "python")}
	}
	names := []string{"python3", "python"}
	if env := os.Getenv("VIRTUAL_ENV"); env != "" {
		names = append(within(env), names...)
	}
	if setting != "" {
		path := absolute(setting, dir)
		if names = within(path); filepath.Base(setting) == setting {
			path = setting
		}
		names = append(names, path)
	}
	for _, name := range names {
		if command, err := osexec.LookPath(name); err == nil {
			return filepath.Abs(command)
		}
	}
	if setting != "" {
		return "", fmt.Errorf("python = %q is no interpreter; write a name in PATH, or a path from the study's folder", setting)
	}
	return "", errors.New(`this study has Python code, but there is no python3 in PATH; install Python, or set python = "..."`)
}

func absolute(path, dir string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func read(elem ...string) string {
	data, _ := os.ReadFile(filepath.Join(elem...))
	return string(data)
}

// throughPyenv returns the interpreter that a shim of pyenv would start in a
// folder, where files tell. Anything else comes back as it is.
func throughPyenv(command, dir string) string {
	root := filepath.Dir(filepath.Dir(command))
	if filepath.Base(filepath.Dir(command)) != "shims" {
		return command
	}
	versions := strings.ReplaceAll(os.Getenv("PYENV_VERSION"), ":", " ")
	for below := ""; versions == "" && dir != below; below, dir = dir, filepath.Dir(dir) {
		versions = read(dir, ".python-version")
	}
	if names := strings.Fields(cmp.Or(versions, read(root, "version"))); len(names) > 0 {
		if path, err := osexec.LookPath(filepath.Join(root, "versions", names[0], "bin", filepath.Base(command))); err == nil {
			return path
		}
	}
	return command
}

// isWrapper reports whether a command only stands for an interpreter.
func isWrapper(command string) bool {
	target, _ := filepath.EvalSymlinks(command)
	f, err := os.Open(target)
	if err != nil {
		return false
	}
	defer f.Close()
	start := make([]byte, 2)
	_, _ = f.Read(start)
	return string(start) == "#!" || !strings.Contains(strings.ToLower(filepath.Base(target)), "py")
}

// ask starts a wrapper to learn what it stands for. That costs a process in every
// run, but the wrapper's own bytes would hide a change of interpreter.
// A dry run goes by the last answer, or else by the wrapper, which matches no result.
func ask(job *exec.Job, wrapper string) (string, error) {
	const topic = "python"
	sum, _ := cache.SumFile(wrapper) // starting it will meet the error
	name := job.Study.Name + "\n" + sum
	last := cache.ReadNote[string](job.Cache, topic, name)
	if job.Dry() {
		if _, err := osexec.LookPath(last); err != nil {
			return wrapper, nil
		}
		return last, nil
	}
	var out bytes.Buffer
	spec := proc.Spec{Argv: []string{wrapper, "-c", "import sys; print(sys.executable)"}, Dir: job.Study.Dir}
	if _, err := proc.Run(job.Context, spec, proc.Limits{Timeout: time.Minute, Output: 1 << 16}, &out); err != nil {
		return "", fmt.Errorf("%s does not run Python: %s", filepath.Base(wrapper), err.Error())
	}
	command := strings.TrimSpace(out.String())
	if _, err := osexec.LookPath(command); err != nil {
		return "", fmt.Errorf("%s does not run Python; set python to an interpreter", filepath.Base(wrapper))
	}
	if command != last {
		_ = cache.WriteNote(job.Cache, topic, name, command) // without it, status only expects more work
	}
	return command, nil
}

func describe(command, dir string) (*interpreter, error) {
	target, err := filepath.EvalSymlinks(command)
	if err != nil {
		return nil, err
	}
	in := &interpreter{command: command}
	if in.identity, err = cache.SumFile(target); err != nil {
		return nil, err
	}
	env := prefixOf(command)
	config, prefix := read(env, "pyvenv.cfg"), prefixOf(target)
	if home := field(config, "home", "="); home != "" && prefix == env { // a copy, not a link
		prefix = prefixOf(filepath.Join(home, "python"))
	}
	short := shortVersion(filepath.Base(target), prefix)
	header := read(prefix, "include", "python"+short, "patchlevel.h") + read(prefix, "include", "patchlevel.h")
	in.version = cmp.Or(strings.Trim(field(header, "#define PY_VERSION", " "), `"`), field(config, "version", "="), short)
	// A small executable has the interpreter in a library, which is too large to read in every run.
	for _, library := range matching(filepath.Join(prefix, "lib"), "libpython"+short+"*") {
		if info, err := os.Stat(library); err == nil {
			in.identity += fmt.Sprint(" ", info.Size())
		}
	}
	if config != "" {
		in.sites = sitesOf(env, short)
	}
	if config == "" || strings.EqualFold(field(config, "include-system-site-packages", "="), "true") {
		home, _ := os.UserHomeDir()
		user := cmp.Or(os.Getenv("PYTHONUSERBASE"), filepath.Join(home, ".local"))
		in.sites = slices.Concat(in.sites, sitesOf(user, short), sitesOf(filepath.Join(prefix, "local"), short), sitesOf(prefix, short))
	}
	in.paths = searchPath(in.sites, dir)
	return in, nil
}

func prefixOf(command string) string {
	dir := filepath.Dir(command)
	if name := filepath.Base(dir); name == "bin" || name == "Scripts" {
		return filepath.Dir(dir)
	}
	return dir
}

// shortVersion returns "3.12" from the executable's name or its library's folder.
func shortVersion(name, prefix string) string {
	for _, path := range append([]string{name}, matching(filepath.Join(prefix, "lib"), "python3.*")...) {
		if version, ok := strings.CutPrefix(filepath.Base(path), "python3."); ok && version != "exe" {
			return "3." + version
		}
	}
	return ""
}

// field returns the value in the first line of the form "name separator value".
func field(text, name, separator string) string {
	for line := range strings.Lines(text) {
		if rest, ok := strings.CutPrefix(line, name); ok && (strings.HasPrefix(rest, separator) || strings.HasPrefix(rest, " "+separator)) {
			return strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(rest), separator))
		}
	}
	return ""
}

// matching lists the entries of a folder whose names match a pattern.
func matching(dir, pattern string) []string {
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		if ok, _ := filepath.Match(pattern, entry.Name()); ok {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

func (in *interpreter) addTo(key *exec.Key) {
	key.Add(exec.Local, "the Python interpreter", in.version+" "+in.identity)
	key.Tool(strings.TrimSpace("Python " + in.version))
	for name := range strings.FieldsSeq(settings) {
		if value := os.Getenv(name); value != "" {
			key.Add(exec.Local, name, value)
		}
	}
}
