package seen

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec/whole"
)

const separator = string(filepath.Separator)

// sharedMemory holds ordinary files, unlike the rest of /dev.
const sharedMemory = "/dev/shm"

func inside(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(dir, separator))
	return ok && (rest == "" || rest[0] == filepath.Separator)
}

// resolve follows the links in as much of a path as exists.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(resolve(dir), filepath.Base(path))
	}
	return path
}

// tidy cleans a path as the kernel reads it, for which ".." after a link is the
// parent of the link's target, and spells the study's folder in one way.
func (v *View) tidy(path string) string {
	if i := strings.LastIndex(path+"/", "/../"); i >= 0 {
		if dir, err := filepath.EvalSymlinks(path[:i+3]); err == nil {
			path = dir + path[i+3:]
		}
	}
	if path = filepath.Clean(path); inside(v.study.Dir, path) {
		return filepath.Join(v.dir, path[len(v.study.Dir):])
	}
	return path
}

func projectOf(dir string) string {
	for _, mark := range []string{".git", "go.mod"} {
		for at := dir; !public(at); at = filepath.Dir(at) {
			if _, err := os.Stat(filepath.Join(at, mark)); err == nil {
				return at
			}
		}
	}
	return dir
}

// public reports a folder whose contents do not move together.
func public(dir string) bool {
	home, _ := os.UserHomeDir()
	return filepath.Dir(dir) == dir || dir == home || dir == filepath.Clean(os.TempDir()) ||
		slices.Contains([]string{"/tmp", "/home", "/usr", "/usr/local", "/opt", "/var", "/var/tmp", "/mnt", "/srv", sharedMemory}, dir)
}

// name returns how a list spells a path. What lies beside the project, such as
// ../include where there is no repository, is relative too.
func (v *View) name(path string) string {
	common := v.dir
	for !inside(common, path) && filepath.Dir(common) != common {
		common = filepath.Dir(common)
	}
	if rel, err := filepath.Rel(v.dir, path); err == nil && (inside(v.project, path) || !public(common)) {
		return filepath.ToSlash(rel)
	}
	return path
}

// Path returns the absolute path for a name in a list.
func (v *View) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(v.dir, filepath.FromSlash(name))
}

// own reports a path of the project that no package manager put there.
func (v *View) own(path string) bool {
	return inside(v.project, path) && !installed(path[len(v.project):])
}

func installed(path string) bool {
	return within(path, "node_modules", "site-packages", "dist-packages", ".venv", "venv", "pyvenv.cfg", ".git")
}

// within reports whether a path has one of the names among its elements.
func within(path string, names ...string) bool {
	for element := range strings.SplitSeq(filepath.ToSlash(path), "/") {
		if slices.Contains(names, element) {
			return true
		}
	}
	return false
}

// toolFolders lists the kernel's folders and tools' caches. The user's cache
// folder as a whole is not among them: environments and data sets live there.
func toolFolders() []string {
	folders := []string{"/proc", "/sys", "/etc/ld.so.cache", filepath.Join(os.TempDir(), "node-compile-cache")}
	for _, name := range []string{"GOCACHE", "CCACHE_DIR", "SCCACHE_DIR", "PYTHONPYCACHEPREFIX", "NODE_COMPILE_CACHE"} {
		if dir := os.Getenv(name); filepath.IsAbs(dir) {
			folders = append(folders, filepath.Clean(dir))
		}
	}
	if dir, err := os.UserCacheDir(); err == nil {
		for _, tool := range []string{"go-build", "ccache", "sccache", "pip", "fontconfig", "zig"} {
			folders = append(folders, filepath.Join(dir, tool))
		}
	}
	if dir, err := os.UserConfigDir(); err == nil {
		folders = append(folders, filepath.Join(dir, "go", "telemetry"))
	}
	return folders
}

// skips reports a path that is never an input.
func (v *View) skips(path string) bool {
	v.skipping.RLock()
	defer v.skipping.RUnlock()
	return slices.ContainsFunc(v.skipped, func(dir string) bool { return inside(dir, path) }) ||
		inside("/dev", path) && !inside(sharedMemory, path) ||
		v.cache != nil && path == v.cache.Dir ||
		within(strings.TrimPrefix(path, v.dir), ".assay", "__pycache__", ".pytest_cache", ".mypy_cache", ".ccache", ".zig-cache")
}

// litter reports a name that editors and other tools leave in a folder.
func litter(name string) bool {
	return name == ".git" || name == ".DS_Store" || strings.HasPrefix(name, ".#") || strings.HasSuffix(name, "~") ||
		strings.HasSuffix(name, whole.TempSuffix) || name[0] == '.' && strings.HasSuffix(name, ".swp")
}

var (
	reportName = regexp.MustCompile(`^(.+)\.report\.(?:html|md|json)$`)
	indexName  = regexp.MustCompile(`^(?:assay-)?index\.(?:html|md)$`)
)

// writtenMark begins each page that Assay writes.
const writtenMark = "<!-- Written by Assay."

// isReport reports a file that Assay writes: an index, or the report of a study
// that lies beside it. Its name alone does not make it one.
func (v *View) isReport(path string) bool {
	dir, name := filepath.Split(path)
	if strings.Contains(name, "index.") && indexName.MatchString(name) {
		return bytes.Contains(head(path, 1<<10), []byte(writtenMark))
	}
	if !strings.Contains(name, ".report.") {
		return false
	}
	match := reportName.FindStringSubmatch(name)
	return match != nil && (v.isOwnReport(path) || slices.ContainsFunc([]string{".md", ".markdown"}, func(extension string) bool {
		return doc.IsStudy(head(dir+match[1]+extension, maxText))
	}))
}

func (v *View) isOwnReport(path string) bool {
	extension, ok := strings.CutPrefix(path, filepath.Join(v.dir, v.study.Name)+".report.")
	return ok && slices.Contains([]string{"html", "md", "json"}, extension)
}
