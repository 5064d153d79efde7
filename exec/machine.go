package exec

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Machine describes the kind of machine, never the machine itself.
func Machine() string { return machine() }

var machine = sync.OnceValue(func() string {
	return fmt.Sprintf("%s/%s, %d CPUs", runtime.GOOS, runtime.GOARCH, runtime.NumCPU()) + system{os.DirFS("/")}.describe()
})

// A system is the files in which Linux tells of the machine.
type system struct{ root fs.FS }

func (s system) read(elem ...string) string {
	data, _ := fs.ReadFile(s.root, path.Join(".", path.Join(elem...)))
	return strings.TrimSpace(string(data))
}

func (s system) describe() (text string) {
	for _, processor := range s.processors() {
		text += ", " + processor
	}
	if quota := s.quota(); !math.IsInf(quota, 1) {
		text += fmt.Sprintf(", CPU quota %.4g", quota)
	}
	return text
}

// processors gives the model's name and, since on Arm that is missing or says
// little, each kind of core by its numbers.
func (s system) processors() []string {
	var model, cores []string
	for entry := range strings.SplitSeq(s.read("proc/cpuinfo"), "\n\n") {
		fields := map[string]string{}
		for line := range strings.Lines(entry) {
			name, value, _ := strings.Cut(line, ":")
			fields[strings.TrimSpace(name)] = strings.TrimSpace(value)
		}
		if name, ok := fields["model name"]; ok && model == nil {
			model = []string{name}
		}
		if part := fields["CPU part"]; part != "" {
			cores = append(cores, fmt.Sprintf("implementer %s part %s variant %s", fields["CPU implementer"], part, fields["CPU variant"]))
		}
	}
	slices.Sort(cores)
	return append(model, slices.Compact(cores)...)
}

// quota returns how many processors' worth of time the process may use: the least
// that its cgroup or one above it allows, or infinity.
func (s system) quota() float64 {
	least := math.Inf(1)
	for _, dir := range s.cgroups() {
		limit, period, unified := strings.Cut(s.read(dir, "cpu.max"), " ")
		if !unified {
			limit, period = s.read(dir, "cpu.cfs_quota_us"), s.read(dir, "cpu.cfs_period_us")
		}
		allowed, _ := strconv.ParseFloat(limit, 64) // no limit is "max" or -1
		if of, _ := strconv.ParseFloat(period, 64); allowed > 0 && of > 0 {
			least = min(least, allowed/of)
		}
	}
	return least
}

// cgroups lists the folders of the groups that govern the process's CPU time.
func (s system) cgroups() (dirs []string) {
	hasCPU := func(list string) bool { return slices.Contains(strings.Split(list, ","), "cpu") }
	groups := map[string]string{} // by the type of file system
	for line := range strings.SplitSeq(s.read("proc/self/cgroup"), "\n") {
		switch f := strings.SplitN(line, ":", 3); {
		case len(f) < 3:
		case f[1] == "":
			groups["cgroup2"] = f[2]
		case hasCPU(f[1]):
			groups["cgroup"] = f[2]
		}
	}
	for line := range strings.Lines(s.read("proc/self/mountinfo")) {
		before, after, _ := strings.Cut(line, " - ")
		mount, kind := strings.Fields(before), strings.Fields(after)
		if len(mount) < 5 || len(kind) < 3 || groups[kind[0]] == "" || kind[0] == "cgroup" && !hasCPU(kind[2]) {
			continue
		}
		// A container has only its own part of the tree mounted.
		shown, at := mount[3], mount[4]
		for group := path.Join("/", strings.TrimPrefix(groups[kind[0]], shown)); group != "/"; group = path.Dir(group) {
			dirs = append(dirs, path.Join(at, group))
		}
		dirs = append(dirs, at)
	}
	return dirs
}
