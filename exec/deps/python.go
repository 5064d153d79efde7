package deps

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/doc/saved"
)

// PythonImports returns the files in dirs that code imports, directly or not,
// and the top-level names of the other modules that any of it imports. Both are
// sorted; a file's path begins with one of dirs. An import counts wherever it
// stands, even if it never runs. The code lies in the first of dirs.
func PythonImports(code string, dirs []string) (files, others []string) {
	m := pythonSearch{dirs: dirs, files: map[string]bool{}, others: map[string]bool{}}
	m.scan(code, dirs[0])
	return slices.Sorted(maps.Keys(m.files)), slices.Sorted(maps.Keys(m.others))
}

type pythonSearch struct {
	dirs          []string
	files, others map[string]bool
}

var (
	pythonImport = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)(?:^|[;:])[ \t]*(?:from\b[ \t]*([.\pL\pN_]+)[ \t]*)?\bimport\b[ \t]*(\([^)]*\)|[^;\n]*)` +
			`|\b(?:import_module|__import__)\(\s*["']([.\pL\pN_]+)["']`)
	})
	pythonPath = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`sys\.path\.(?:insert|append)\(.*`)
	})
	pythonString = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`["']([^"'\n]*)["']`) })
)

// scan follows the imports of code that lies in the folder home.
func (m *pythonSearch) scan(code, home string) {
	var bare strings.Builder
	for _, line := range PythonLines(saved.Text([]byte(code))) {
		bare.WriteString(strings.ReplaceAll(line.Text, "\\\n", " ") + "\n")
	}
	code = bare.String()
	m.extendPath(code, home)
	for _, match := range pythonImport().FindAllStringSubmatch(code, -1) {
		from, names := match[1]+match[3], strings.Trim(match[2], "()")
		if from != "" {
			m.load(from, home, false)
		}
		for item := range strings.SplitSeq(names, ",") {
			fields := strings.Fields(item)
			switch {
			case len(fields) == 0:
			case from == "":
				m.load(fields[0], home, false)
			case strings.HasSuffix(from, "."):
				m.load(from+fields[0], home, true)
			default:
				m.load(from+"."+fields[0], home, true)
			}
		}
	}
}

// extendPath adds the folders that code plainly puts on sys.path, taken from
// its own folder and from each of the others.
func (m *pythonSearch) extendPath(code, home string) {
	for _, call := range pythonPath().FindAllString(code, -1) {
		up := max(0, strings.Count(call, "dirname(")+strings.Count(call, ".parent")-1)
		elems := slices.Repeat([]string{".."}, up)
		for _, text := range pythonString().FindAllStringSubmatch(call, -1) {
			elems = append(elems, text[1])
		}
		for _, base := range append([]string{home}, m.dirs...) {
			dir := filepath.Join(base, filepath.Join(elems...))
			if len(m.dirs) < maxDirs && IsDir(dir) && !slices.Contains(m.dirs, dir) {
				m.dirs = append(slices.Clip(m.dirs), dir)
			}
		}
	}
}

// load follows a dotted name. A member is one whose last part may be no module.
func (m *pythonSearch) load(name, home string, member bool) {
	dirs, bare := m.dirs, strings.TrimLeft(name, ".")
	if dots := len(name) - len(bare); dots > 0 {
		dirs = []string{filepath.Join(home, strings.Repeat("../", dots-1))}
		m.file(filepath.Join(dirs[0], "__init__.py"))
	}
	parts := strings.Split(bare, ".")
	local := false
	for _, dir := range dirs {
		local = m.descend(dir, parts) || local
	}
	if !local && !member && bare == name && IsPythonName(parts[0]) {
		m.others[parts[0]] = true
	}
}

// descend takes each package on the way to a module, and reports any file.
func (m *pythonSearch) descend(dir string, parts []string) (found bool) {
	for _, part := range parts {
		if part == "*" {
			return m.matching(dir, func(name string) bool { return strings.HasSuffix(name, ".py") }) || found
		}
		if !IsPythonName(part) {
			break
		}
		found = m.matching(dir, func(name string) bool {
			return name == part+".py" || strings.HasPrefix(name, part+".") && (strings.HasSuffix(name, ".so") || strings.HasSuffix(name, ".pyd"))
		}) || found
		if dir = filepath.Join(dir, part); !IsDir(dir) {
			break
		}
		found = m.file(filepath.Join(dir, "__init__.py")) || found
	}
	return found
}

func (m *pythonSearch) matching(dir string, match func(name string) bool) (found bool) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if match(entry.Name()) {
			found = m.file(filepath.Join(dir, entry.Name())) || found
		}
	}
	return found
}

func (m *pythonSearch) file(path string) bool {
	if !m.files[path] && IsFile(path) {
		m.files[path] = true
		if strings.HasSuffix(path, ".py") {
			m.scan(readCode(path), filepath.Dir(path))
		}
	}
	return m.files[path]
}

// python searches the arguments of the interpreter.
func (s *search) python(args []word) {
	for i, arg := range args {
		previous := ""
		if i > 0 {
			previous = args[i-1].text
		}
		if strings.HasPrefix(arg.text, "-") || previous == "-W" || previous == "-X" {
			continue
		}
		switch {
		case strings.HasSuffix(previous, "c"):
			s.pythonCode(arg.text, "")
		case strings.HasSuffix(previous, "m"):
			s.pythonCode("import "+arg.text+".__main__", "")
		default:
			s.followAs(arg.text, s.pythonCode)
		}
		break
	}
	s.arguments(args, true)
}

func (s *search) pythonCode(code, dir string) {
	dirs := slices.Concat(s.dirs, s.localIncludes())
	if dir != "" {
		dirs = append([]string{dir}, dirs...)
	}
	files, _ := PythonImports(code, dirs)
	for _, path := range files {
		s.refer(path, nil)
	}
}
