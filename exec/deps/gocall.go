package deps

import (
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/exec"
)

// A GoCall is a use of the go command that compiles.
type GoCall struct {
	Dir  string
	Env  []string // what the line sets, as KEY=VALUE
	Args []string // the packages, and the flags that choose their files
}

// GoCalls lists the calls in a line and in the shell scripts that it runs.
func GoCalls(job *exec.Job, line string) []GoCall {
	s := query{line: line}.newSearch(job)
	s.script(line)
	return s.goCalls
}

// noteGoCall notes a call in each folder where the line may stand.
func (s *search) noteGoCall(verb string, args []string) {
	var call GoCall
	for _, name := range slices.Sorted(maps.Keys(s.vars)) {
		if value := s.vars[name]; !strings.Contains(value, anyText) && !strings.Contains(value, workDir) {
			call.Env = append(call.Env, name+"="+value)
		}
	}
	var packages []string
	for i := 0; i < len(args); i++ {
		name, value, joined := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		if isFlag := strings.HasPrefix(args[i], "-"); verb == "run" && len(packages) > 0 && (isFlag || !strings.HasSuffix(args[i], ".go")) {
			break // the program's own arguments
		} else if !isFlag {
			packages = append(packages, args[i])
			continue
		}
		if !joined && i+1 < len(args) && oneOf(name, "o p tags mod modfile overlay pgo ldflags gcflags asmflags buildmode compiler exec toolexec run bench benchtime count") {
			i++
			value = args[i]
		}
		if oneOf(name, "tags mod modfile overlay pgo") {
			call.Args = append(call.Args, "-"+name+"="+value)
		}
	}
	call.Args = append(call.Args, packages...)
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(s.dirs))) {
		if call.Dir = dir; IsDir(dir) {
			s.goCalls = append(s.goCalls, call)
		}
	}
}
