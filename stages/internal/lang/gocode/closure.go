package gocode

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"strings"
	"sync"
)

var closureSuffix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.func\d+(\.\d+)*$`) })

// closureNames returns, by their first lines, the names that a file's closures have where nothing is inlined.
// The compiler names a copy after each function that it is inlined into, so one closure would else be several, and
// an edit that stops the inlining would look like a new cost. A file that cannot be parsed gives none.
func closureNames(path string) map[int]string {
	positions, names := token.NewFileSet(), map[int]string{}
	file, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
	if err != nil {
		return names
	}
	var within func(body *ast.BlockStmt, prefix string)
	within = func(body *ast.BlockStmt, prefix string) {
		count := 0
		ast.Inspect(body, func(node ast.Node) bool {
			closure, ok := node.(*ast.FuncLit)
			if !ok {
				return true
			}
			count++
			name := fmt.Sprint(prefix, count)
			if line := positions.Position(closure.Pos()).Line; names[line] == "" {
				names[line] = name
			}
			within(closure.Body, name+".")
			return false
		})
	}
	for _, decl := range file.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok && function.Body != nil {
			within(function.Body, receiverPrefix(function)+function.Name.Name+".func")
		}
	}
	return names
}

// receiverPrefix is what stands before a method's name in a profile: "T." or "(*T).".
func receiverPrefix(function *ast.FuncDecl) string {
	if function.Recv == nil || len(function.Recv.List) == 0 {
		return ""
	}
	receiver, _, _ := strings.Cut(types.ExprString(function.Recv.List[0].Type), "[")
	if strings.HasPrefix(receiver, "*") {
		return "(" + receiver + ")."
	}
	return receiver + "."
}
