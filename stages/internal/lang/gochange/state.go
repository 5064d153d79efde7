package gochange

import (
	"go/ast"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Feeds reports that one top-level benchmark may leave something behind that another reads,
// or that itself reads again. What it did before the change counts too, since it may have ceased to.
func (c *Change) Feeds(writer, reader string) bool {
	if c.None() {
		return false
	}
	return c.graph.feeds(writer, reader) || c.earlier.feeds(writer, reader)
}

// Displaced returns the top-level benchmarks that run before one on a single side: they are gone, new or moved.
func (c *Change) Displaced(benchmark string) (names []string) {
	if c.None() {
		return nil
	}
	then, now := c.earlier.ahead(benchmark), c.graph.ahead(benchmark)
	return slices.DeleteFunc(slices.Concat(then, now), func(name string) bool {
		return slices.Contains(then, name) && slices.Contains(now, name)
	})
}

func (g *graph) ahead(benchmark string) []string {
	return g.benchmarks[:max(0, slices.Index(g.benchmarks, benchmark))]
}

func (g *graph) feeds(writer, reader string) bool {
	written := g.uses(writer).written
	for name := range g.uses(reader).read {
		if written[name] {
			return true
		}
	}
	return written[wholeProcess]
}

// uses are the variables of packages that a benchmark's code may write, and read. To add to one, as to a sink, is no reading.
type uses struct{ written, read map[string]bool }

// These stand among the variables for state that is in none of the local packages.
const (
	outside      = "files, servers and libraries"
	wholeProcess = "settings and goroutines" // on which any code depends
)

func (g *graph) uses(benchmark string) uses {
	if u, ok := g.used[benchmark]; ok {
		return u
	}
	if g.startUp.read == nil {
		g.startUp = g.usesWithin(g.atStartUp())
		delete(g.startUp.written, wholeProcess) // which it has done once and for all
	}
	u := g.usesWithin(g.reach(benchmark))
	// Start-up may have pointed such a variable at any other that it knows, or at a function that uses one.
	prepared := func(names map[string]bool) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(names)), func(name string) bool {
			return g.atStartUp()[name] && g.isVariable(name) && !g.isFlat(name)
		})
	}
	if prepared(u.written) {
		maps.Copy(u.written, g.startUp.written)
	}
	if prepared(u.read) {
		maps.Copy(u.read, g.startUp.read)
	}
	g.used[benchmark] = u
	return u
}

// usesWithin returns those of the declarations that some names reach.
func (g *graph) usesWithin(names map[string]bool) uses {
	u := uses{map[string]bool{}, map[string]bool{}}
	for name := range names {
		for _, d := range g.named[name] {
			if d.keyword == token.FUNC || d.keyword == token.VAR && !isImmutable(d) {
				g.noteVariables(d, u)
				g.noteOutside(d, u)
			}
		}
	}
	return u
}

// noteVariables takes each mention of a variable for a write, unless it surely gives a copy that leads nowhere.
func (g *graph) noteVariables(d *decl, u uses) {
	ast.PreorderStack(d.node, nil, func(node ast.Node, around []ast.Node) bool {
		id, ok := node.(*ast.Ident)
		if !ok || !g.isVariable(id.Name) {
			return true
		}
		var x ast.Expr = id
		last := len(around) - 1
		if of, ok := around[last].(*ast.SelectorExpr); ok && of.Sel == id {
			if d.file.imports[root(of.X)] == nil { // a field or a method
				return true
			}
			x, last = of, last-1
		}
		if spec, ok := around[last].(*ast.ValueSpec); ok && slices.Contains(spec.Names, id) {
			return true
		}
		if isAssigned(x, around[last]) {
			u.written[id.Name] = true
			return true
		}
		u.read[id.Name] = true
		if slices.ContainsFunc(g.named[id.Name], func(v *decl) bool { return v.keyword == token.VAR && !isCopied(v, x, around[:last+1]) }) {
			u.written[id.Name] = true
		}
		return true
	})
}

func isAssigned(x ast.Expr, parent ast.Node) bool {
	switch p := parent.(type) {
	case *ast.AssignStmt:
		return p.Tok != token.DEFINE && slices.Contains(p.Lhs, x)
	case *ast.IncDecStmt:
		return true
	case *ast.RangeStmt:
		return p.Key == x || p.Value == x
	}
	return false
}

// statelessPackage matches those of the standard library through which no benchmark leaves anything for another.
var statelessPackage = regexp.MustCompile(`^(bufio|bytes|cmp|compress|container|context|crypto|embed|encoding|errors|fmt|go|hash|html|image|io|iter|` +
	`maps|math|net/netip|net/url|path|reflect|regexp|runtime|slices|sort|strconv|strings|sync|testing|text|time|unicode|unsafe)(/|$)`)

// setter matches the names by which libraries let a program change them for good.
var setter = regexp.MustCompile(`^(Set|Register|Start|Enable|Disable|Use|Init|Chdir$|Clearenv$|GOMAXPROCS$|Seed$|Unsetenv$)`)

// noteOutside notes what a declaration may do to state beyond the local packages.
func (g *graph) noteOutside(d *decl, u uses) {
	foreign := func(names ...string) []string {
		return slices.DeleteFunc(d.file.imported(names...), func(path string) bool { return g.local[path] })
	}
	for _, path := range append(foreign(d.mentions...), foreign(".")...) {
		if !statelessPackage.MatchString(path) || strings.HasSuffix(path, "/ioutil") || strings.HasSuffix(path, "/filepath") {
			u.written[outside], u.read[outside] = true, true
		}
	}
	ast.PreorderStack(d.node, nil, func(node ast.Node, around []ast.Node) bool {
		switch n := node.(type) {
		case *ast.GoStmt:
			u.written[wholeProcess] = true
		case *ast.SelectorExpr:
			if len(foreign(root(n))) > 0 && (setter.MatchString(n.Sel.Name) || isAssigned(n, around[len(around)-1])) {
				u.written[wholeProcess] = true
			}
		}
		return true
	})
}

func (g *graph) isVariable(name string) bool {
	return slices.ContainsFunc(g.named[name], func(d *decl) bool { return d.keyword == token.VAR && name != "_" })
}

// isFlat reports that no variable of a name holds a reference.
func (g *graph) isFlat(name string) bool {
	return !slices.ContainsFunc(g.named[name], func(d *decl) bool { return d.keyword == token.VAR && !isFlat(typeOf(d)) })
}
