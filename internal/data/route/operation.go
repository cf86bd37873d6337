package route

import (
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/contract"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// An Operation is a route as a schema describes it.
type Operation struct {
	// ID is the node that describes it, on the Line.
	ID           string
	Line         int `json:",omitempty"`
	Method, Path string
	// Takes and Gives hold the types of the request's body and of the responses.
	Takes, Gives []contract.Type `json:",omitempty"`
}

const (
	operationTopic lang.Topic[Operation]      = "route/operation"
	describedTopic lang.Topic[[]registration] = "route/described"
)

// Describe reports the operations of a schema's file. If code registers them, they are bound
// to those routes. Otherwise a generator serves them, and they are routes themselves.
func Describe(out *lang.Facts, operations []Operation) {
	var all []registration
	for _, op := range operations {
		all = append(all, op.registration())
		operationTopic.Mention(out, op)
		exchangeTopic.Export(out, op.ID, exchange{Takes: op.Takes, Gives: op.Gives})
	}
	if all != nil {
		describedTopic.Export(out, "", all)
	}
}

func (op Operation) registration() registration {
	return registration{place: place{Path: join("", normalize(op.Path))}, Method: op.Method, Handler: op.ID}
}

// implementations returns the routes that a schema's operation describes.
func (t *table) implementations(file string, op registration) []route {
	to, _ := parseTarget(op.Path)
	routes, _ := t.match(file, op.Method, to, true)
	return slices.DeleteFunc(routes, func(r route) bool {
		return r.file == file || r.Subtree || isRest(r.pattern) && !isRest(op.Path) || strings.Count(r.pattern, "{") != strings.Count(op.Path, "{")
	})
}

// addUnimplemented adds the operations of the schemas that describe next to no known route.
// Protobuf's come first, since OpenAPI documents are often generated from them.
func (t *table) addUnimplemented(s *lang.Scope) {
	schemas := describedTopic.Lookup(s, "")
	for _, protobuf := range []bool{true, false} {
		for _, schema := range schemas {
			if strings.HasSuffix(schema.Path, ".proto") != protobuf || t.implements(schema.Path, schema.Value) {
				continue
			}
			for _, op := range schema.Value {
				t.add(t.expand(schema.Path, op))
			}
			t.generated = append(t.generated, schema.Path)
		}
	}
}

// implements reports whether the table has more of a schema's operations than a health check or two.
func (t *table) implements(file string, operations []registration) bool {
	found := 0
	for _, op := range operations {
		if len(t.implementations(file, op)) > 0 {
			found++
		}
	}
	return 4*found > len(operations)
}

func (l linker) linkOperations(s *lang.Scope, operations []Operation) {
	t := l.table(s)
	for _, op := range operations {
		if slices.Contains(t.generated, s.Path) {
			l.linkRoutes(s, []served{{op.registration(), op.Line}})
			continue
		}
		routes := t.implementations(s.Path, op.registration())
		if to, _ := parseTarget(op.registration().Path); len(routes) == 0 {
			s.Unresolved(op.Method+" "+to.String(), op.Line)
		}
		for _, r := range routes {
			const rule = "the schema describes the route"
			s.Infer(op.ID, graph.Requests, r.id, op.Line, rule)
			s.Edges = append(s.Edges, graph.Edge{From: r.id, Type: graph.Uses, To: op.ID, Confidence: graph.Inferred, Rule: rule, Implicit: true})
			request{Body: op.Takes, Then: exchange{Takes: op.Gives}}.meet(s, r)
		}
	}
}
