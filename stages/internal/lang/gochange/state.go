package gochange

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
)

// Feeds reports that one top-level benchmark may leave something in a
// package's variables that another reads, or that itself reads again.
func (c *Change) Feeds(writer, reader string) bool {
	if c.None() {
		return false
	}
	written := c.graph.uses(writer).written
	for name := range c.graph.uses(reader).read {
		if written[name] {
			return true
		}
	}
	return false
}

// uses are the variables of packages that a benchmark's code writes, and reads. To add to one, as to a sink, is no reading.
type uses struct{ written, read map[string]bool }

func (g *graph) uses(benchmark string) uses {
	if u, ok := g.used[benchmark]; ok {
		return u
	}
	u := uses{map[string]bool{}, map[string]bool{}}
	// Here a method counts only if it is called by name, or every use of a type would share all its caches.
	seen := map[string]bool{}
	for queue := []string{benchmark}; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if seen[name] {
			continue
		}
		seen[name] = true
		for _, d := range slices.Concat(g.named[name], g.methods[name]) {
			if (d.receiver == "" || d.name == name) && (d.keyword == token.FUNC || d.keyword == token.VAR) {
				g.noteUses(d, u)
				queue = append(queue, d.mentions...)
			}
		}
	}
	g.used[benchmark] = u
	return u
}

func (g *graph) noteUses(d *decl, u uses) {
	assigned := map[ast.Node]bool{}
	if spec, ok := d.node.(*ast.ValueSpec); ok {
		for _, name := range spec.Names {
			assigned[name] = true
		}
	}
	write := func(targets ...ast.Expr) {
		for _, x := range targets {
			assigned[x], u.written[root(x)] = true, true
			if field, ok := x.(*ast.SelectorExpr); ok && g.packages[root(x)] { // a variable of another package
				u.written[field.Sel.Name] = true
			}
		}
	}
	for node := range ast.Preorder(d.node) {
		switch n := node.(type) {
		case *ast.AssignStmt:
			if n.Tok != token.DEFINE {
				write(n.Lhs...)
			}
		case *ast.IncDecStmt:
			write(n.X)
		case *ast.CallExpr:
			for _, name := range g.handedOver(n) {
				u.written[name] = true
			}
		case *ast.Ident:
			if variable, _ := g.variable(n.Name); variable != nil && !assigned[n] {
				u.read[n.Name] = true
			}
		}
	}
}

// changingMethod matches the usual names of a library's methods that change their receiver.
var changingMethod = regexp.MustCompile(`Store|Swap|^(Add|Clear|Delete|Insert|Push|Remove|Reset|Set|Write)`)

// handedOver returns the variables that a call may change. Data that start-up has
// prepared and the product's own tables are passed about all the time, and taken to be only read.
func (g *graph) handedOver(call *ast.CallExpr) (names []string) {
	if slices.Contains([]string{"copy", "clear", "delete"}, types.ExprString(call.Fun)) && len(call.Args) > 0 {
		return []string{root(call.Args[0])}
	}
	if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		changes := g.methods[method.Sel.Name] != nil || changingMethod.MatchString(method.Sel.Name)
		if d, _ := g.variable(root(method.X)); d != nil && (changes || d.file.isTest()) {
			names = append(names, root(method.X))
		}
	}
	for _, arg := range call.Args {
		d, spec := g.variable(root(arg))
		if d == nil {
			continue
		}
		empty := len(spec.Values) == 0 && !g.atStartUp()[root(arg)]
		if empty || d.file.isTest() && len(spec.Values) > 0 && !slices.ContainsFunc(spec.Values, isText) {
			names = append(names, root(arg))
		}
	}
	return names
}

// isText reports a literal such as "abc" or []byte("abc").
func isText(x ast.Expr) bool {
	if call, ok := x.(*ast.CallExpr); ok && len(call.Args) == 1 && !calls(x) {
		x = call.Args[0]
	}
	_, ok := x.(*ast.BasicLit)
	return ok
}

// variable returns the declaration of a package's variable with a name, or nil.
func (g *graph) variable(name string) (*decl, *ast.ValueSpec) {
	for _, d := range g.named[name] {
		if spec, ok := d.node.(*ast.ValueSpec); ok && d.keyword == token.VAR && name != "_" {
			return d, spec
		}
	}
	return nil, nil
}

// Apart reports that the sub-benchmarks of a top-level one can leave nothing for each other:
// it does no more than to run them, from tables of constants if it has any.
func (c *Change) Apart(benchmark string) bool {
	if c.None() || c.Feeds(benchmark, benchmark) {
		return false
	}
	return !slices.ContainsFunc(c.graph.named[benchmark], func(d *decl) bool {
		return !d.hasBody() || !onlyRuns(d.node.(*ast.FuncDecl).Body.List)
	})
}

func onlyRuns(body []ast.Stmt) bool {
	return !slices.ContainsFunc(body, func(statement ast.Stmt) bool {
		switch s := statement.(type) {
		case *ast.RangeStmt:
			_, table := s.X.(*ast.CompositeLit)
			return !table || !isConstant(s.X) || !onlyRuns(s.Body.List) || len(s.Body.List) > 1
		case *ast.ExprStmt:
			return !isLeaf(s.X)
		}
		return true
	})
}

// isLeaf reports a call of b.Run with a function literal that has no such call itself.
func isLeaf(x ast.Expr) bool {
	call, ok := x.(*ast.CallExpr)
	if !ok || len(call.Args) != 2 {
		return false
	}
	method, isMethod := call.Fun.(*ast.SelectorExpr)
	leaf, isLiteral := call.Args[1].(*ast.FuncLit)
	if !isMethod || method.Sel.Name != "Run" || !isLiteral || leaf.Type.Params.NumFields() != 1 || len(leaf.Type.Params.List[0].Names) != 1 {
		return false
	}
	b := leaf.Type.Params.List[0].Names[0].Name
	for node := range ast.Preorder(leaf.Body) {
		inner, ok := node.(*ast.CallExpr)
		if !ok {
			continue
		}
		// A function that is given b may run sub-benchmarks of its own.
		if types.ExprString(inner.Fun) == b+".Run" || slices.ContainsFunc(inner.Args, func(arg ast.Expr) bool { return types.ExprString(arg) == b }) {
			return false
		}
	}
	return true
}

// isConstant reports a table whose rows can point to nothing in common.
func isConstant(x ast.Expr) bool {
	switch x := x.(type) {
	case *ast.BasicLit, *ast.FuncLit:
		return true
	case *ast.BinaryExpr:
		return isConstant(x.X) && isConstant(x.Y)
	case *ast.KeyValueExpr:
		return isConstant(x.Value)
	case *ast.CompositeLit:
		return !slices.ContainsFunc(x.Elts, func(e ast.Expr) bool { return !isConstant(e) })
	}
	return false
}
