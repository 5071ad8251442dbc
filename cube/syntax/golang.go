package syntax

import (
	"go/ast"
	"slices"
	"strconv"
)

// RepackageGo gives a parsed source another package, and blanks the unused imports that benchmarks'
// prompts carry for their tests. Every line keeps its number.
func RepackageGo(source string, file *ast.File, name string) string {
	used := map[string]bool{}
	ast.Inspect(file, func(n ast.Node) bool {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			if x, ok := selector.X.(*ast.Ident); ok {
				used[strconv.Quote(x.Name)] = true
			}
		}
		return true
	})
	replace := func(n ast.Node, text string) {
		source = source[:n.Pos()-file.FileStart] + text + source[n.End()-file.FileStart:]
	}
	for _, spec := range slices.Backward(file.Imports) {
		if path := spec.Path.Value; spec.Name == nil && !used[path] && (path == `"fmt"` || path == `"testing"`) {
			replace(spec, `_ "fmt"`)
		}
	}
	replace(file.Name, name)
	return source
}
