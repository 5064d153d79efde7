package gochange

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/assay/assay/stages/internal/lang/gocode"
	"github.com/assay/assay/stages/internal/lang/gotool"
)

// A Probe is the later side's test binary, in which each changed function notes that it runs. Unlike the go
// command's coverage, it takes in test files, tells the order of events, and slows down no code that is unchanged.
type Probe struct {
	Path string
	log  string // to which the process and its children append
}

// fewestCalls is the least length of a run that can show a path which one call in a hundred takes.
const fewestCalls = 100

// probeCode is appended to each file that has a probe. It keeps to the oldest Go, and its state is in the
// environment, which all packages share. Its arguments are the file's number, the log, and fewestCalls.
const probeCode = `
func assayNote%[1]d(key, value string) {
	if assayOS.Getenv(key) != value {
		assayOS.Setenv(key, value)
		if key == "ASSAY_BEGUN" {
			assayOS.Unsetenv("ASSAY_CHANGED")
		}
		log, err := assayOS.OpenFile(%[2]q, assayOS.O_WRONLY|assayOS.O_APPEND|assayOS.O_CREATE, 0666)
		if err == nil {
			_, err = log.WriteString(assayStrconv.FormatInt(assayTime.Now().UnixNano(), 10) + " " + key + " " + value + "\n")
		}
		if err != nil {
			assayOS.Exit(3)
		}
		log.Close()
	}
}

func assayEnded%[1]d(name string, calls *int) {
	if *calls >= %[3]d {
		assayNote%[1]d("ASSAY_LONG", name)
	}
}
`

// Probe builds one. After an error, nothing is known of what runs.
func (c *Change) Probe() (*Probe, error) {
	recompiled, err := c.recompiled()
	if err != nil {
		return nil, err
	}
	changed := map[*decl]bool{}
	for _, d := range slices.Concat(c.functions, recompiled) {
		changed[d] = true
	}
	tool := c.after.tool
	dir, err := tool.Job.Scratch()
	if err != nil {
		return nil, err
	}
	p := &Probe{Path: filepath.Join(dir, "probe.exe"), log: filepath.Join(dir, "log")}
	overlay := gotool.Overlay{} // the user has none, or all would count as changed
	for i, f := range c.graph.files {
		if text, ok := f.probed(i, changed, p.log); ok {
			overlay[f.path] = filepath.Join(dir, fmt.Sprint(i, ".go"))
			err = errors.Join(err, os.WriteFile(overlay[f.path], []byte(text), 0o666))
		}
	}
	flag, errOverlay := overlay.Write(filepath.Join(dir, "overlay.json"))
	if err := errors.Join(err, errOverlay); err != nil {
		return nil, err
	}
	build := []string{"go", "test", "-c", "-vet=off", "-o", p.Path, flag}
	_, err = tool.Run(slices.Concat(build, c.after.settings.LinkFlags("-s", "-w"), c.after.flags, []string{c.after.tested()})...)
	return p, err
}

// probed returns the file with a probe in each function of a changed declaration, and in each benchmark.
func (f *file) probed(number int, changed map[*decl]bool, log string) (string, bool) {
	var out strings.Builder
	copied, found := 0, false
	insert := func(at token.Pos, code string) {
		offset := f.lines.Offset(at)
		out.WriteString(string(f.src[copied:offset]) + code)
		copied = offset
	}
	insert(f.syntax.Name.End(), `; import assayOS "os"; import assayTime "time"; import assayStrconv "strconv"`)
	for _, d := range f.decls {
		for node := range ast.Preorder(d.node) {
			signature, body := partsOf(node)
			if body == nil {
				continue
			}
			code := ""
			if b := gocode.BenchmarkParameter(signature); b != "" {
				code = fmt.Sprintf(`assayNote%d("ASSAY_BEGUN", %s.Name()); defer assayEnded%[1]d(%[2]s.Name(), &%[2]s.N);`, number, b)
			}
			if changed[d] {
				code += fmt.Sprintf(`assayNote%d("ASSAY_CHANGED", "1");`, number)
			}
			if code != "" {
				insert(body.Lbrace+1, code)
				found = true
			}
		}
	}
	return out.String() + string(f.src[copied:]) + fmt.Sprintf(probeCode, number, log, fewestCalls), found
}

// partsOf returns those of a function, and nil for any other node.
func partsOf(node ast.Node) (*ast.FuncType, *ast.BlockStmt) {
	switch f := node.(type) {
	case *ast.FuncDecl:
		return f.Type, f.Body
	case *ast.FuncLit:
		return f.Type, f.Body
	}
	return nil, nil
}

// A Step is the part of a run from the beginning of one benchmark to that of the next.
type Step struct {
	Benchmark string // its whole name; "" for start-up
	Changed   bool   // changed code ran
	Long      bool   // it made enough calls for a rare path to show
	// Clear is how long it ran before changed code did, if any did.
	Clear time.Duration
}

// Steps returns what the probe has noted since it was last asked. The first is start-up.
func (p *Probe) Steps() ([]Step, error) {
	data, err := os.ReadFile(p.log)
	if errors.Is(err, fs.ErrNotExist) {
		return []Step{{}}, nil
	} else if err != nil {
		return nil, err
	}
	steps := []Step{{}}
	var began int64
	for line := range strings.Lines(string(data)) {
		clock, event, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		key, name, _ := strings.Cut(event, " ")
		now, _ := strconv.ParseInt(clock, 10, 64) // the probe wrote it
		switch last := &steps[len(steps)-1]; {
		case key == "ASSAY_CHANGED" && !last.Changed:
			last.Changed, last.Clear = true, time.Duration(now-began)
		case key == "ASSAY_LONG":
			last.Long = last.Long || name == last.Benchmark
		case key == "ASSAY_BEGUN" && name != "": // one that testing.Benchmark runs has no name
			steps, began = append(steps, Step{Benchmark: name}), now
		}
	}
	return steps, os.Remove(p.log)
}
