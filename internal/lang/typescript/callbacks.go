package typescript

import (
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/semantic"
	"github.com/ripple-graph/ripple/internal/lang/syntax"
)

// arguments lowers the arguments of a call. A function among them is a node if the call gives it
// a label, as it does to a test or to the handler of a route.
func (l *lowering) arguments(call syntax.Node) (refs []semantic.Ref) {
	args := call.Field("arguments")
	for arg := range args.Children() {
		if !isFunction(arg) {
			refs = append(refs, l.expr(arg))
			continue
		}
		id := l.Declare(semantic.Function, "", arg.Line())
		l.label(id, call)
		refs = append(refs, l.callback(id, arg))
	}
	return refs
}

func (l *lowering) label(id semantic.DeclID, call syntax.Node) {
	function, first := call.Field("function"), call.Field("arguments").Child(0)
	node := graph.Node{Type: graph.Function, Start: call.Line(), End: call.EndLine()}
	if l.testFile && isTestCall(function) && !isFunction(first) {
		if node.Name = content(first); node.Name == "" {
			node.Name = "${" + first.Text() + "}"
		}
		node.Name, node.Traits = lang.OneLine(node.Name), graph.Test
		l.Decl(id).Line = int32(first.Line())
		l.Decl(semantic.Root).Traits |= semantic.Tests
		l.PublishAs(id, suiteSeparator, node)
		return
	}
	label := content(first)
	if receiver := function.Field("object"); label == "" && receiver.Field("function").Field("property").Text() == "route" {
		label = content(receiver.Field("arguments").Child(0))
	}
	verb := function.Field("property").Text()
	if verb == "" || !strings.HasPrefix(label, "/") && (label == "" || l.nested || l.Holder() != semantic.Root) {
		return
	}
	// A chain of calls starts on one line for all of them.
	node.Name, node.Start = lang.OneLine(verb+" "+label), function.Field("property").Line()
	if l.Publish(id, node); l.Holder() != semantic.Root {
		l.Mention(id)
	}
}
