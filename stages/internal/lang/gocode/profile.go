package gocode

import (
	"go/ast"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/google/pprof/profile"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/deps"
	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/lang"
	"github.com/assay/assay/stages/internal/stacks"
)

// ReadProfile reads a profile of time or of allocations, as runtime/pprof writes them.
func (Language) ReadProfile(job *exec.Job, data []byte) ([]stacks.Sample, error) {
	p, err := profile.ParseData(data)
	if err != nil {
		return nil, err
	}
	namer, err := newFrameNamer(job)
	if err != nil {
		return nil, err
	}
	var samples []stacks.Sample
	for _, s := range p.Sample {
		var lines []profile.Line
		for _, location := range s.Location {
			lines = append(lines, location.Line...) // a function that was inlined has one of its own
		}
		lines, timed := timedPart(lines)
		ofTime := p.PeriodType.Type == "cpu"
		// What the runtime allocates on its own stacks is mostly for the profile.
		if !timed || onlyRuntime(lines) && (!ofTime || slices.ContainsFunc(lines, sleeps)) {
			continue
		}
		if !ofTime && slices.ContainsFunc(lines, collects) { // the collector's own, within a call that helps it
			continue
		}
		sample := stacks.Sample{Weight: stacks.Weight{Amount: float64(s.Value[1])}}
		if ofTime {
			sample.Count, sample.Collector = int(s.Value[0]), slices.ContainsFunc(lines, collects)
		} else {
			sample.Objects = float64(s.Value[0])
		}
		for _, line := range lines {
			sample.Frames = append(sample.Frames, namer.frame(line))
		}
		samples = append(samples, sample)
	}
	return samples, nil
}

// ReadProfile is that of the Language.
func (Benchmarks) ReadProfile(job *exec.Job, data []byte) ([]stacks.Sample, error) {
	return Language{}.ReadProfile(job, data)
}

var _, _ lang.Profiler = Language{}, Benchmarks{}

// sleeps reports where a thread is found that went to sleep as its sample was asked for.
func sleeps(l profile.Line) bool {
	return slices.Contains([]string{"runtime.futex", "runtime.usleep", "runtime.netpoll"}, l.Function.Name)
}

func onlyRuntime(lines []profile.Line) bool {
	return !slices.ContainsFunc(lines, func(l profile.Line) bool { return !inRuntime(packageOf(l.Function.Name)) })
}

// timedPart returns the calls that a harness has made in order to time them. It reports
// false of the harness's own work, such as making inputs, and of the profiler's.
func timedPart(lines []profile.Line) (part []profile.Line, timed bool) {
	for i, line := range lines {
		name, pkg := line.Function.Name, packageOf(line.Function.Name)
		switch {
		case strings.HasPrefix(path.Base(line.Function.Filename), bindPrefix), name == "testing.(*B).runN":
			return lines[:i], i > 0
		case strings.HasSuffix(pkg, folderName+"/goworker"), strings.HasSuffix(pkg, "/assaybench"), pkg == "runtime/pprof", name == "runtime.main":
			return nil, false
		case pkg == "testing" && !strings.Contains(name, "RunParallel") && !strings.HasSuffix(name, ".Next") && !strings.HasSuffix(name, ".Loop"):
			return nil, false // it starts, stops or reports the timer
		}
	}
	return lines, len(lines) > 0
}

var collecting = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(runtime\.(_?GC$|gc[A-Z]|bgsweep|bgscavenge|wbBufFlush|sweepone|deductSweepCredit|\(\*sweepLocked\))|gcWriteBarrier)`)
})

func collects(l profile.Line) bool { return collecting().MatchString(l.Function.Name) }

// inRuntime also holds for the runtime's assembly, whose functions have no package.
func inRuntime(pkg string) bool {
	return pkg == "" || pkg == "runtime" || strings.HasPrefix(pkg, "internal/") || strings.HasPrefix(pkg, "runtime/internal/")
}

// packageOf returns the import path in a function's name, in which the linker has escaped the dots of its last part.
func packageOf(function string) string {
	function, _, _ = strings.Cut(function, "[")
	last := strings.LastIndexByte(function, '/') + 1
	dot := strings.IndexByte(function[last:], '.')
	if dot < 0 {
		return ""
	}
	return function[:last+dot]
}

// A frameNamer gives functions the names and files that a reader knows.
type frameNamer struct {
	deps.GoModules
	job   *exec.Job
	root  string // of the study's module or, outside one, its folder
	known map[*profile.Function]stacks.Frame

	closures map[string]map[int]string // by file
}

func newFrameNamer(job *exec.Job) (*frameNamer, error) {
	m, err := modulesOf(job)
	if err != nil {
		return nil, err
	}
	n := &frameNamer{GoModules: m.GoModules, job: job, root: m.root, known: map[*profile.Function]stacks.Frame{}}
	n.closures = map[string]map[int]string{}
	if m.root == "" { // benchmarks can be run from the root of a workspace
		n.root = job.Study.Dir
		_ = n.UseWorkspace(job.Study.Dir) // if it is faulty, the build has done without it
	}
	return n, nil
}

// inlinedIntoBinding matches how a closure's name begins if the function that holds it was inlined into a binding.
var inlinedIntoBinding = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^init\.\d+\.func\d+\.`) })

var typeArguments = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[.*\]`) })

func (n *frameNamer) frame(line profile.Line) stacks.Frame {
	f, ok := n.known[line.Function]
	if !ok {
		f = n.describe(line.Function)
		n.known[line.Function] = f
	}
	f.Line = int(line.Line)
	return f
}

func (n *frameNamer) describe(function *profile.Function) stacks.Frame {
	escaped := packageOf(function.Name)
	whole := typeArguments().ReplaceAllString(function.Name, "")
	name := strings.TrimPrefix(whole, escaped+".")
	pkg, _ := url.PathUnescape(escaped)
	dir, file := path.Dir(function.Filename), path.Base(function.Filename)
	f := stacks.Frame{Function: whole, File: path.Join(pkg, file), Start: int(function.StartLine), Runtime: inRuntime(pkg)}
	if strings.HasPrefix(file, "assay-source-") {
		f.Function, f.File, f.Own = inlinedIntoBinding().ReplaceAllString(name, ""), file, true
		return f
	}
	if pkg != "" { // a repository may be named only for its language
		f.Name = localName(new(ast.ImportSpec), strings.TrimSuffix(pkg, "/go")) + "." + name
	}
	if path.Base(dir) == "runtime" && path.Base(pkg) != "runtime" { // the runtime writes some functions of other packages
		f.File, f.Runtime = path.Join("runtime", file), true
	}
	for _, own := range slices.Compact([]string{pkg, strings.TrimSuffix(pkg, "_test")}) {
		// A closure has the package into which it was inlined, so the file must be there too. With -trimpath, its folder is the import path.
		folder := n.Folder(own)
		inFolder := path.Base(dir) == filepath.Base(folder) || dir == own
		if folder != "" && inFolder && folder != filepath.Join(n.Vendor, own) {
			f.File, f.Own, f.Runtime = n.ownFile(own, filepath.Join(folder, file)), true, false
			if written := n.closureName(function, filepath.Join(folder, file)); written != "" {
				f.Function, f.Name = escaped+"."+written, strings.TrimSuffix(f.Name, name)+written
			}
		}
	}
	return f
}

// closureName returns the name of a closure in a file of the user's, and "" for any other function.
func (n *frameNamer) closureName(function *profile.Function, file string) string {
	if !closureSuffix().MatchString(function.Name) {
		return ""
	}
	if n.closures[file] == nil {
		n.closures[file] = closureNames(file)
	}
	return n.closures[file][int(function.StartLine)]
}

// ownFile names a file of the user's. The way to one in another module could tell of the machine's
// folders, so that goes by its import path.
func (n *frameNamer) ownFile(importPath, file string) string {
	n.job.Reads(proc.Access{Path: file, Op: proc.Read}) // a digest leaves out the comments, which move its lines
	if !deps.Inside(n.root, file) {
		return path.Join(importPath, filepath.Base(file))
	}
	return deps.Relative(n.job.Study.Dir, file)
}
