package golang

import (
	"go/ast"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/golang/load"
	"github.com/ripple-graph/ripple/internal/lang/golang/platform"
)

// isTest reports whether a function in a test file is run by `go test`, or as a method of a suite.
func isTest(fn *ast.FuncDecl) bool {
	for _, prefix := range [...]string{"Test", "Fuzz", "Example", "Benchmark"} {
		if rest, ok := strings.CutPrefix(fn.Name.Name, prefix); ok {
			next, _ := utf8.DecodeRuneInString(rest)
			return !unicode.IsLower(next) && fn.Name.Name != "TestMain" && (fn.Recv == nil || prefix == "Test")
		}
	}
	return false
}

// runner returns the command that runs all tests of a folder under a platform's tags.
func runner(s *lang.Scope, dir string, p platform.Platform) string {
	words := []string{"go", "test"}
	if module := load.ModuleDir(s, dir); module != "." {
		words, dir = append(words, "-C", module), path.Join(".", strings.TrimPrefix(dir, module))
	}
	if tags := p.Tags(); len(tags) > 0 {
		words = append(words, "-tags", strings.Join(tags, ","))
	}
	if dir != "." {
		dir = "./" + dir
	}
	return lang.Command(append(words, dir)...)
}

// testCommand runs the whole package when no test is named, or one is a method of a suite: the go
// command selects neither files nor methods.
func testCommand(_, runner string, names []string) string {
	var tests, benchmarks []string
	for _, name := range names {
		switch {
		case strings.Contains(name, "."):
			return runner
		case strings.HasPrefix(name, "Benchmark"):
			benchmarks = append(benchmarks, name)
		default:
			tests = append(tests, name)
		}
	}
	if len(names) > 0 {
		runner += " " + lang.Command("-run", exactly(tests))
	}
	if len(benchmarks) > 0 {
		runner += " " + lang.Command("-bench", exactly(benchmarks))
	}
	return runner
}

func exactly(names []string) string {
	if len(names) > 1 {
		return "^(" + strings.Join(names, "|") + ")$"
	}
	return "^" + strings.Join(names, "") + "$"
}
