package gochange

import (
	"go/ast"
	"go/types"
	"slices"
)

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
