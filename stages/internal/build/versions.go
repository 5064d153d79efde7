package build

import (
	"bytes"
	"debug/buildinfo"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/result"
)

// programs names the machine's programs that a candidate's commands start, each with its version.
func (s *Site) programs(c result.Candidate) (named []string) {
	for _, path := range deps.Installed(s.Job, c.Lines(), slices.Concat(s.Job.Env(), s.env)) {
		version, _ := exec.SharedCalls(s.Job, "the version of "+path, func() (string, error) { return s.versionOf(path), nil })
		named = append(named, filepath.Base(path)+" "+version)
	}
	slices.Sort(named)
	return slices.Compact(named)
}

var dottedNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+(\.\d+)+`) })

// versionOf returns a program's version or, where it tells none, the start of its checksum. Only a program
// that mentions --version is given that flag: another might take it for an order to do its usual work.
func (s *Site) versionOf(path string) string {
	program, err := os.ReadFile(path)
	if err != nil {
		return "(cannot be read)"
	}
	if info, err := buildinfo.Read(bytes.NewReader(program)); err == nil && dottedNumber().MatchString(info.Main.Version) {
		return info.Main.Version
	}
	if bytes.Contains(program, []byte("--version")) {
		if version := s.askVersion(path); version != "" {
			return version
		}
	}
	return "(checksum " + cache.Sum(program)[:12] + ")"
}

// askVersion keeps only the number of what a program prints, on either stream. Some end it as they do a usage message.
func (s *Site) askVersion(path string) string {
	var out bytes.Buffer
	spec := proc.Spec{Argv: []string{path, "--version"}, Dir: s.Scratch, Listen: true, Exits: []int{0, 1, 2}}
	outcome, _ := proc.Run(s.Job.Context, spec, proc.Limits{Timeout: 2 * time.Second, Output: unit.MB}, &out)
	return dottedNumber().FindString(out.String() + "\n" + outcome.Stderr)
}
