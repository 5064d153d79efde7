package gochange

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// This file tells, without a type checker, the uses of a variable that cannot change it or lead to an alias.

// scalar stands for the type of any constant.
var scalar = ast.NewIdent("int")

// typeOf returns the type of a variable if its declaration spells it out, and else nil.
// One that is immutable counts as a scalar.
func typeOf(d *decl) ast.Expr {
	spec := d.node.(*ast.ValueSpec)
	switch {
	case isImmutable(d):
		return scalar
	case spec.Type != nil:
		return spec.Type
	case len(spec.Values) != 1:
		return nil
	}
	switch value := spec.Values[0].(type) {
	case *ast.BasicLit:
		return scalar
	case *ast.CompositeLit:
		return value.Type
	case *ast.CallExpr:
		if types.ExprString(value.Fun) == "make" && len(value.Args) > 0 {
			return value.Args[0]
		}
		return value.Fun // which is a type if this is a conversion, and else is not taken for one
	}
	return nil
}

// isImmutable reports a variable whose value no method changes.
func isImmutable(d *decl) bool {
	spec := d.node.(*ast.ValueSpec)
	return len(spec.Values) > 0 && !slices.ContainsFunc(spec.Values, func(value ast.Expr) bool {
		call, ok := value.(*ast.CallExpr)
		return !ok || !slices.Contains([]string{"errors.New", "fmt.Errorf", "regexp.MustCompile", "strings.Repeat"}, types.ExprString(call.Fun))
	})
}

// isFlat reports a type that holds no reference to anything that can change.
func isFlat(t ast.Expr) bool {
	switch t := t.(type) {
	case *ast.Ident:
		name, ok := types.Universe.Lookup(t.Name).(*types.TypeName)
		return ok && !types.IsInterface(name.Type())
	case *ast.ArrayType:
		return t.Len != nil && isFlat(t.Elt)
	case *ast.StructType:
		return !slices.ContainsFunc(t.Fields.List, func(f *ast.Field) bool { return !isFlat(f.Type) })
	}
	return false
}

// elementOf returns the type that an index gives, or nil.
func elementOf(t ast.Expr) ast.Expr {
	switch t := t.(type) {
	case *ast.Ident:
		if isFlat(t) { // a string
			return scalar
		}
	case *ast.ArrayType:
		return t.Elt
	case *ast.MapType:
		if isFlat(t.Key) { // which a loop is given too
			return t.Value
		}
	}
	return nil
}

// isCopied reports that a mention of a variable only takes flat values from it. The innermost of the nodes around it is the last.
func isCopied(variable *decl, x ast.Expr, around []ast.Node) bool {
	t := typeOf(variable)
	for _, parent := range slices.Backward(around) {
		switch p := parent.(type) {
		case *ast.ParenExpr:
			x = p
			continue
		case *ast.SelectorExpr: // of a flat type, all fields are
			x = p
			continue
		case *ast.IndexExpr:
			if p.X == x {
				x, t = p, elementOf(t)
				continue
			}
		case *ast.SliceExpr:
			if _, text := t.(*ast.Ident); p.X == x && !text {
				return false
			}
		case *ast.UnaryExpr:
			if p.Op == token.AND {
				return false
			}
		case *ast.RangeStmt:
			if p.X == x {
				t = elementOf(t)
			}
		case *ast.CallExpr:
			if name := types.ExprString(p.Fun); name == "len" || name == "cap" {
				return true
			}
		}
		return isFlat(t) && !isAssigned(x, parent)
	}
	return false
}
