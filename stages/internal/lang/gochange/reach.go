package gochange

import (
	"go/ast"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/stages/internal/lang/gotool"
)

// A graph is the declarations of a test binary's local packages. It goes by names alone,
// and takes equal names in different scopes for one, which can only widen what is reached.
type graph struct {
	files []*file
	byID  map[string]*decl
	named map[string][]*decl // by each name that reaches them
	// frame identifies all that runs at start-up, in its order, and the frames of the files.
	frame []string
	// roots are the names that start-up code mentions, and code in other languages.
	roots       []string
	inInterface map[string]bool // the names of methods
	local       map[string]bool // the import paths of the packages
	benchmarks  []string        // the top-level ones, in the order in which they run

	// These are by benchmark, and filled as they are asked for.
	reached map[string]map[string]bool
	used    map[string]uses
	startUp uses
}

func (b *binary) parse() (*graph, error) {
	g := &graph{
		byID: map[string]*decl{}, named: map[string][]*decl{}, inInterface: map[string]bool{}, local: map[string]bool{},
		reached: map[string]map[string]bool{}, used: map[string]uses{},
	}
	for _, p := range b.local {
		g.local[p.PlainPath()] = true
		for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
			f, err := b.file(filepath.Join(p.Dir, name))
			if err != nil {
				return nil, err
			}
			g.add(p, f)
		}
		for _, name := range slices.Concat(p.SFiles, p.HFiles, p.CgoFiles) {
			text, err := os.ReadFile(filepath.Join(p.Dir, name))
			if err != nil {
				return nil, err
			}
			g.roots = append(g.roots, words(string(text))...)
		}
	}
	return g, nil
}

func (g *graph) add(p *gotool.Package, f *file) {
	g.files, g.frame = append(g.files, f), append(g.frame, f.frame...)
	g.roots = append(g.roots, words(strings.Join(f.frame, " "))...)
	for _, d := range f.decls {
		if d.startsUp {
			g.frame, g.roots = append(g.frame, d.sum), append(g.roots, d.mentions...)
		}
		id := p.ImportPath + " " + d.receiver + "." + d.name
		if d.name == "_" || d.name == "init" { // of which there can be many
			id += strings.Join(d.reachedBy, " ") + d.sum
		}
		g.byID[id] = d
		if d.isBenchmark() {
			g.benchmarks = append(g.benchmarks, d.name)
		}
		for _, name := range d.reachedBy {
			g.named[name] = append(g.named[name], d)
		}
	}
	for node := range ast.Preorder(f.syntax) {
		if t, ok := node.(*ast.InterfaceType); ok {
			for _, name := range identifiers(t) {
				g.inInterface[name] = true
			}
		}
	}
}

// words returns all that could be a name of Go's in other text. Assembly writes const_NAME and TYPE_FIELD.
func words(text string) (all []string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !token.IsIdentifier("_" + string(r)) }) {
		all = append(all, word, strings.TrimPrefix(word, "const_"))
		for i, r := range word {
			if r == '_' && i > 0 {
				all = append(all, word[:i])
			}
		}
	}
	return all
}

// from returns the names that some code mentions, by way of any declarations.
func (g *graph) from(names ...string) map[string]bool {
	seen := map[string]bool{}
	for queue := slices.Clone(names); len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !seen[name] {
			seen[name] = true
			for _, d := range g.named[name] {
				queue = append(queue, d.mentions...)
			}
		}
	}
	return seen
}

// reach returns the names that a top-level benchmark can come to, without start-up.
func (g *graph) reach(benchmark string) map[string]bool {
	if g.reached[benchmark] == nil {
		g.reached[benchmark] = g.from(benchmark)
	}
	return g.reached[benchmark]
}

// atStartUp returns the names that can be come to before any benchmark.
func (g *graph) atStartUp() map[string]bool {
	if g.reached[""] == nil {
		g.reached[""] = g.from(g.roots...)
	}
	return g.reached[""]
}

// A Reach is what the source says of a benchmark and a change.
type Reach int

// The answers of Reaches.
const (
	Never   Reach = iota // no path leads to anything that differs
	Perhaps              // one leads to a function that differs, and a Probe can tell whether it is taken
	Surely               // or at least no run could show otherwise
)

// Reaches says whether a top-level benchmark can depend on the change.
func (c *Change) Reaches(benchmark string) Reach {
	if c.None() {
		return Never
	}
	mentions := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return c.graph.reach(benchmark)[name] || c.graph.atStartUp()[name] })
	}
	meets := func(changed map[string]bool) bool { return mentions(slices.Collect(maps.Keys(changed))...) }
	// A test binary that starts itself can run any of its tests.
	startsItself := mentions("exec", "StartProcess", "ForkExec") && mentions("Args", "Executable")
	switch {
	case c.graph.named[benchmark] == nil || startsItself || meets(c.data):
		return Surely
	case !meets(c.code):
		return Never
	case c.graph.usesLength(benchmark):
		return Surely
	}
	return Perhaps
}

// usesLength reports that a benchmark's code has b.N elsewhere than at the head
// of a loop. A longer run may then take paths that a shorter one does not.
func (g *graph) usesLength(benchmark string) bool {
	for name := range g.reach(benchmark) {
		if slices.ContainsFunc(g.named[name], (*decl).usesLength) {
			return true
		}
	}
	return false
}

func (d *decl) usesLength() (found bool) {
	if !slices.Contains(d.mentions, "testing") {
		return false
	}
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.ForStmt:
			ast.Inspect(n.Body, visit)
			return false
		case *ast.RangeStmt:
			ast.Inspect(n.Body, visit)
			return false
		case *ast.SelectorExpr:
			found = found || n.Sel.Name == "N"
		}
		return true
	}
	ast.Inspect(d.node, visit)
	return found
}
