package pycode

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/deps"
)

// sitesOf lists the folders under a prefix in which packages are installed.
func sitesOf(prefix, version string) []string {
	var sites []string
	for _, dir := range []string{
		"lib/python" + version + "/site-packages", "lib64/python" + version + "/site-packages",
		"lib/python" + version + "/dist-packages", "lib/python3/dist-packages", "Lib/site-packages",
	} {
		if path := filepath.Join(prefix, dir); deps.IsDir(path) {
			sites = append(sites, path)
		}
	}
	return sites
}

// searchPath lists PYTHONPATH and the folders of packages installed as editable,
// whose code changes while their version stays.
func searchPath(sites []string, dir string) []string {
	var paths []string
	for _, path := range filepath.SplitList(os.Getenv("PYTHONPATH")) {
		paths = append(paths, absolute(path, dir))
	}
	for _, site := range sites {
		for _, file := range matching(site, "*.pth") {
			for line := range strings.Lines(read(file)) {
				if path := absolute(strings.TrimSpace(line), site); path != site && deps.IsDir(path) {
					paths = append(paths, path)
				}
			}
		}
		for _, finder := range matching(site, "__editable__*.py") {
			for quoted := range strings.SplitSeq(read(finder), "'") {
				if filepath.IsAbs(quoted) {
					paths = append(paths, filepath.Dir(quoted))
				}
			}
		}
	}
	return paths
}

// addImports adds what code imports from this machine, apart from the known files.
func (in *interpreter) addImports(code, dir string, known []string, key *exec.Key) {
	files, others := deps.PythonImports(code, append([]string{dir}, in.paths...))
	installed := sync.OnceValue(func() *stock { return stockOf(in.sites) })
	for _, module := range others {
		for _, site := range in.sites {
			if !deps.IsDir(filepath.Join(site, module)) && len(matching(site, module+".*")) == 0 {
				continue
			}
			if !installed().addOwners(module, key) {
				loose, _ := deps.PythonImports("import "+module, []string{site})
				files = append(files, loose...)
			}
		}
	}
	for _, path := range files {
		if !slices.Contains(known, path) {
			sum, _ := cache.SumFile(path) // the import will meet the error itself
			key.Add(exec.Local, "this machine's "+filepath.Base(path), sum)
		}
	}
}

// A stock is the installed distributions: the folder of each one's metadata.
type stock struct {
	folders map[string]string // by normal name
	added   map[string]bool
}

func normal(name string) string {
	return strings.NewReplacer("-", "_", ".", "_").Replace(strings.ToLower(name))
}

// release reads "numpy-2.1.0.dist-info".
func release(folder string) (name, version string) {
	name, version, _ = strings.Cut(strings.TrimSuffix(filepath.Base(folder), filepath.Ext(folder)), "-")
	return name, version
}

func stockOf(sites []string) *stock {
	s := &stock{map[string]string{}, map[string]bool{}}
	for _, site := range slices.Backward(sites) {
		for _, folder := range matching(site, "*.*-info") {
			name, _ := release(folder)
			s.folders[normal(name)] = folder
		}
	}
	return s
}

// addOwners adds the distributions that provide a module, and reports any.
func (s *stock) addOwners(module string, key *exec.Key) (found bool) {
	if folder := s.folders[normal(module)]; folder != "" {
		key.Tool(describeRelease(folder))
		s.add(normal(module), key)
		return true
	}
	for name, folder := range s.folders {
		files := "\n" + read(folder, "top_level.txt") + "\n"
		if files == "\n\n" {
			files += read(folder, "RECORD")
		}
		if strings.Contains(files, "\n"+module+"\n") || strings.Contains(files, "\n"+module+"/") || strings.Contains(files, "\n"+module+".") {
			s.add(name, key)
			found = true
		}
	}
	return found
}

func describeRelease(folder string) string {
	name, version := release(folder)
	return strings.TrimSpace(name + " " + version)
}

// add adds a distribution, and those that it requires in any case.
func (s *stock) add(name string, key *exec.Key) {
	folder := s.folders[name]
	if folder == "" || s.added[name] {
		return
	}
	s.added[name] = true
	metadata := read(folder, "METADATA") + read(folder, "PKG-INFO")
	key.Add(exec.Local, "the Python package "+name, describeRelease(folder)+metadata+read(folder, "RECORD"))
	for line := range strings.Lines(metadata) {
		if need, ok := strings.CutPrefix(line, "Requires-Dist: "); ok && !strings.Contains(need, "extra ==") {
			if words := deps.PythonWords(normal(need)); len(words) > 0 {
				s.add(words[0], key)
			}
		}
	}
}

// moduleFolders lists where modules are found apart from the installed ones: by
// the study's interpreter, if there is one, and by any in the environment of one of
// the programs.
func moduleFolders(job *exec.Job, programs []string) (folders []string) {
	if in, err := interpreterOf(job); err == nil {
		folders = slices.Clone(in.paths)
	}
	for _, program := range programs {
		if in, err := describe(filepath.Join(filepath.Dir(program), "python"), job.Study.Dir); err == nil {
			folders = append(folders, in.paths...)
		}
	}
	return folders
}
