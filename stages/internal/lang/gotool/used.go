package gotool

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/exec"
)

// used is what the go commands of one variant have told of themselves in this run.
type used struct {
	mu                  sync.Mutex
	settings, libraries map[string]bool
}

func usedBy(job *exec.Job) *used {
	u, _ := exec.Shared(job, "what go used", func() (*used, error) {
		return &used{settings: map[string]bool{}, libraries: map[string]bool{}}, nil
	})
	return u
}

// Used returns the settings, as KEY=VALUE and without absolute paths, and the
// libraries, as PATH@VERSION, of what has been built for the job's variant.
func Used(job *exec.Job) (settings, libraries []string) {
	u := usedBy(job)
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.Sorted(maps.Keys(u.settings)), slices.Sorted(maps.Keys(u.libraries))
}

var (
	// folders matches an absolute path up to its last element.
	folders = regexp.MustCompile(`(^|[=,\s'"]|-[IL])(?:[A-Za-z]:)?[/\\](?:[^=,'"]*?[/\\])?([^/\\\s=,'"]*(?:$|[=,'"]|\s+-|\s+['"]))`)
	// ownModFile is how Build.Env gives a variant its modules.
	ownModFile = regexp.MustCompile(`\s*['"]?-modfile=[^=]* -mod=mod$`)
)

func (g Go) noteSettings(s Settings) {
	values := maps.Clone(s)
	for _, pair := range slices.Concat(os.Environ(), g.Job.Env(), g.Env) {
		if name, value, _ := strings.Cut(pair, "="); slices.Contains(runtimeSettings, name) {
			values[name] = value
		}
	}
	values["GOFLAGS"] = ownModFile.ReplaceAllString(values["GOFLAGS"], "")
	u := usedBy(g.Job)
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, name := range slices.Concat(target[2:], runtimeSettings, []string{"GOFLAGS", "CGO_ENABLED"}) {
		if value := values[name]; value != "" && (name != "GOFIPS140" || value != "off") {
			u.settings[name+"="+folders.ReplaceAllString(value, "$1$2")] = true
		}
	}
}

var runtimeSettings = []string{"GOGC", "GOMAXPROCS", "GOMEMLIMIT", "GODEBUG"}

// A listedModule is a module as "go list" describes it.
type listedModule struct {
	Path, Version, Dir, GoVersion string
	Replace                       *listedModule
}

func (g Go) noteLibrary(m *listedModule) {
	if m == nil || m.Version == "" { // the project's own
		return
	}
	text := m.Path + "@" + m.Version
	if r := m.Replace; r != nil && r.Version == "" {
		text = m.Path + " (from a folder)"
	} else if r != nil {
		text = m.Path + " => " + r.Path + "@" + r.Version
	}
	u := usedBy(g.Job)
	u.mu.Lock()
	defer u.mu.Unlock()
	u.libraries[text] = true
}
