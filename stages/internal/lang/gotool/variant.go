package gotool

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
)

// A Build is how a variant's Go code is built.
type Build struct {
	Flags   []string
	Modules map[string]string // versions by path
	// Spare has versions for those modules that nothing else requires.
	Spare map[string]string
}

// Env returns the variables under which every go command of the job builds so.
// The module's own go.mod and go.sum are left alone.
func (b Build) Env(job *exec.Job) ([]string, error) {
	if len(b.Flags)+len(b.Modules)+len(b.Spare) == 0 {
		return nil, nil
	}
	root := deps.Above(job.Study.Dir, "go.mod")
	g := Go{Job: job, Dir: cmp.Or(root, job.Study.Dir)}
	s, err := g.ask(nil, "GOFLAGS", "GOVERSION")
	if err != nil {
		return nil, err
	}
	flags := s.Flags()
	for _, flag := range b.Flags {
		if file, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), "pgo="); ok && file != "auto" && file != "off" {
			flag = "-pgo=" + deps.Resolve(job.Origin(), file)
		}
		flags = append(flags, flag)
	}
	if len(b.Flags) > 0 {
		if _, err := g.With(goFlags(flags)).Run("go", "list", "unsafe"); err != nil {
			return nil, fmt.Errorf("build_flags: %w", err)
		}
	}
	file, err := b.modFile(g, root, s.Language())
	if err != nil {
		return nil, fmt.Errorf("modules: %w", err)
	}
	if file != "" {
		flags = append(flags, "-modfile="+file, "-mod=mod")
	}
	return []string{goFlags(flags)}, nil
}

func goFlags(flags []string) string {
	quoted := slices.Clone(flags)
	for i, flag := range flags {
		if strings.Contains(flag, "'") {
			quoted[i] = `"` + flag + `"`
		} else if strings.ContainsAny(flag, " \t\n\"\\$*") {
			quoted[i] = "'" + flag + "'"
		}
	}
	return "GOFLAGS=" + strings.Join(quoted, " ")
}

// EmptyModule returns the go.mod of a study that is in no module.
func EmptyModule(language string) []byte {
	return fmt.Appendf(nil, "module study\n\ngo %s\n", strings.TrimPrefix(language, "go"))
}

// modFile returns a copy of the go.mod in root that requires the versions, or "" if none is needed.
func (b Build) modFile(g Go, root, language string) (_ string, err error) {
	data, sums := EmptyModule(language), []byte(nil)
	if root != "" {
		if data, err = os.ReadFile(filepath.Join(root, "go.mod")); err != nil {
			return "", err
		}
		sums, _ = os.ReadFile(filepath.Join(root, "go.sum")) // a module without requirements has none
	}
	mod, err := modfile.Parse("go.mod", data, nil)
	if err != nil {
		return "", err
	}
	versions := map[string]string{}
	maps.Copy(versions, b.Spare)
	for _, r := range mod.Require {
		delete(versions, r.Mod.Path)
	}
	if maps.Copy(versions, b.Modules); len(versions) == 0 {
		return "", nil
	}
	for _, r := range slices.Clone(mod.Replace) { // which would stand in for every version
		if versions[r.Old.Path] != "" {
			_ = mod.DropReplace(r.Old.Path, r.Old.Version) // it gives no error
		}
	}
	mod.Cleanup()
	dir, err := g.Job.Scratch()
	if err != nil {
		return "", err
	}
	file := filepath.Join(dir, "go.mod")
	if err := cmp.Or(os.WriteFile(file, modfile.Format(mod.Syntax), 0o666), os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o666)); err != nil {
		return "", err
	}
	get := []string{"go", "get", "-modfile=" + file}
	if root == "" {
		g, get = Go{Job: g.Job, Dir: dir, Env: []string{"GOWORK=off"}}, get[:2]
	}
	for _, path := range slices.Sorted(maps.Keys(versions)) {
		get = append(get, path+"@"+versions[path])
	}
	_, err = g.Run(get...)
	return file, err
}
