package syntax_test

import (
	"strings"
	"testing"

	python "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/syntax"
)

var grammar = &syntax.Grammar{Language: python.Language}

func TestNodes(t *testing.T) {
	tree := grammar.Parse([]byte("x = 1 # trails\n# leads\nasync def f(a):\n    pass\n"), new(lang.Facts))
	defer tree.Release()
	f := tree.Root().Child(1)
	if f.Kind() != "function_definition" || f.Field("name").Text() != "f" || !f.Has("async") || f.Line() != 3 || f.EndLine() != 4 {
		t.Errorf("got a %s on lines %d-%d: %q", f.Kind(), f.Line(), f.EndLine(), f.Text())
	}
	if f.Comment() != "# leads" || len(tree.Comments()) != 2 {
		t.Errorf("got the comment %q of %v", f.Comment(), tree.Comments())
	}
	if missing := f.Field("nothing").Child(3).Find("x"); missing != (syntax.Node{}) || missing.Kind()+missing.Text()+missing.Comment() != "" {
		t.Errorf("a missing node is %v", missing)
	}
}

// The text has more nodes than the first array has room for, and its tree outgrows the arena.
func TestDenseFile(t *testing.T) {
	const lines = 50_000
	var facts lang.Facts
	tree := grammar.Parse([]byte(strings.Repeat("a(b)\n", lines)), &facts)
	defer tree.Release()
	if last := tree.Root().Child(lines - 1); last.Text() != "a(b)" || last.Line() != lines || len(facts.Gaps) > 0 {
		t.Errorf("the last statement is %q on line %d, with gaps %v", last.Text(), last.Line(), facts.Gaps)
	}
}
