package pycode

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/doc/saved"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/deps"
)

// Digest identifies the code that a function can reach, the same on any machine,
// and adds to the key its files, the interpreter and the installed packages that
// it imports. Comments and blank lines do not count.
//
// Reach errs on the safe side: it takes in every statement that does more than
// define a function, and every function whose name appears in what is reached.
func (m *Module) Digest(job *exec.Job, name string, key *exec.Key) (string, error) {
	var code strings.Builder
	var literals []string
	for _, s := range m.reach(name) {
		for _, l := range s.lines {
			code.WriteString(l.Text + "\n")
			literals = append(literals, l.Literals...)
		}
	}
	if head, rest, dotted := strings.Cut(name, "."); dotted {
		code.WriteString("import " + head + "." + rest + "\n")
	}
	for _, source := range m.study.Sources {
		if strings.HasSuffix(source.File, ".py") {
			for _, l := range deps.PythonLines(source.Code) {
				code.WriteString(l.Text + "\n")
				literals = append(literals, l.Literals...)
			}
		}
	}

	own := new(exec.Key)
	m.addData(literals, m.study.Dir, own)
	files, _ := deps.PythonImports(code.String(), []string{m.study.Dir})
	for _, path := range files {
		m.addModule(path, own)
	}
	key.Merge(own)
	digest := string(cache.KeyOf([]string{name, code.String(), string(own.Sum())}))
	if job.Replaying() {
		return digest, nil
	}
	in, err := interpreterOf(job)
	if err != nil {
		return "", err
	}
	in.addTo(key)
	in.addImports(code.String(), m.study.Dir, files, key)
	return digest, nil
}

// reflective are the names through which code can reach a function without naming it.
const reflective = "globals locals vars eval exec modules inspect assay_study __globals__ f_globals __import__ import_module"

func (m *Module) reach(name string) []*statement {
	inert := map[string][]*statement{}
	var queue []*statement
	for _, s := range m.statements {
		if s.inert == "" {
			queue = append(queue, s)
		} else {
			inert[s.inert] = append(inert[s.inert], s)
		}
	}
	mentioned := map[string]bool{}
	mention := func(text string) {
		for _, word := range deps.PythonWords(text) {
			if !mentioned[word] {
				mentioned[word] = true
				queue = append(queue, inert[word]...)
			}
		}
	}
	mention(name + " __getattr__")
	for ; len(queue) > 0; queue = queue[1:] {
		for _, l := range queue[0].lines {
			mention(l.Text)
		}
	}
	all := slices.ContainsFunc(strings.Fields(reflective), func(word string) bool { return mentioned[word] })
	return slices.DeleteFunc(slices.Clone(m.statements), func(s *statement) bool {
		return !all && s.inert != "" && !mentioned[s.inert]
	})
}

// addModule adds a file that the study imports, and the data that it names.
func (m *Module) addModule(path string, key *exec.Key) {
	data, _ := os.ReadFile(path) // the import will meet the error itself
	content := string(data)
	if strings.HasSuffix(path, ".py") {
		var texts, literals []string
		for _, l := range deps.PythonLines(saved.Text(data)) {
			texts, literals = append(texts, l.Text), append(literals, l.Literals...)
		}
		content = strings.Join(texts, "\n")
		m.addData(literals, m.study.Dir, key)
		m.addData(literals, filepath.Dir(path), key)
	}
	key.Add(exec.OnDisk, deps.Relative(m.study.Dir, path), content)
}

// addData adds the files that string literals name, alone or joined to the one before.
func (m *Module) addData(literals []string, dir string, key *exec.Key) {
	const longestPath = 1024
	previous := ""
	for _, literal := range literals {
		if len(literal) > longestPath || filepath.IsAbs(literal) {
			continue
		}
		for _, path := range slices.Compact([]string{filepath.Join(dir, literal), filepath.Join(dir, previous, literal)}) {
			info, err := os.Stat(path)
			if err == nil && info.Mode().IsRegular() && deps.Relative(m.study.Dir, path) != filepath.Base(m.study.Path) {
				sum, _ := cache.SumFile(path) // the code will meet the error itself
				key.Add(exec.OnDisk, deps.Relative(m.study.Dir, path), sum)
			}
		}
		previous = literal
	}
}
