package graphql

import (
	"cmp"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/ripple-graph/ripple/internal/data/contract"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// An operation is a query, a mutation, a subscription or a fragment.
type operation struct {
	// From is its node, or the one that holds its string.
	From, Name, Kind string
	Line             int
	// Variables holds the types of the variables.
	Variables  []selection `json:",omitempty"`
	Selections []selection `json:",omitempty"`
	// Fault is set, in place of all else, for a string that only starts like an operation.
	Fault string `json:",omitempty"`
}

// A selection is a field, the spread of a fragment, or the selections on another type.
// Among a field's arguments, it is an argument or a field of an input object.
type selection struct {
	Field, Alias, Spread, On string      `json:",omitempty"`
	Line                     int         `json:",omitempty"`
	Args, Within             []selection `json:",omitempty"`
}

const (
	operationTopic lang.Topic[operation] = "graphql/operation"
	fragmentTopic  lang.Topic[string]    = "graphql/fragment"
)

func (d *document) operations(all *ast.QueryDocument) {
	for _, o := range all.Operations {
		op := operation{Name: o.Name, Kind: string(o.Operation), Selections: d.selections(o.SelectionSet)}
		for _, v := range o.VariableDefinitions {
			op.Variables = append(op.Variables, selection{On: v.Type.Name(), Line: d.line(v.Position.Line)})
		}
		d.operation(op, o.Position.Line, o.SelectionSet)
	}
	for _, f := range all.Fragments {
		on := selection{On: f.TypeCondition, Line: d.line(f.Position.Line), Within: d.selections(f.SelectionSet)}
		id := d.operation(operation{Name: f.Name, Kind: "fragment", Selections: []selection{on}}, f.Position.Line, f.SelectionSet)
		fragmentTopic.Export(d.out, f.Name, id)
	}
}

func (d *document) operation(op operation, line int, body ast.SelectionSet) string {
	if op.From, op.Line = d.holder, d.line(line); op.From == "" {
		op.From = d.declare("", cmp.Or(op.Name, op.Kind), graph.Query, line, lastLine(body), op.Kind+" "+op.Name)
	}
	operationTopic.Mention(d.out, op)
	return op.From
}

func lastLine(set ast.SelectionSet) int {
	if len(set) == 0 {
		return 0
	}
	last, inner := set[len(set)-1], ast.SelectionSet(nil)
	switch s := last.(type) {
	case *ast.Field:
		inner = s.SelectionSet
	case *ast.InlineFragment:
		inner = s.SelectionSet
	}
	return max(last.GetPosition().Line, lastLine(inner))
}

func (d *document) selections(set ast.SelectionSet) (all []selection) {
	for _, item := range set {
		one := selection{Line: d.line(item.GetPosition().Line)}
		switch s := item.(type) {
		case *ast.Field:
			one.Field, one.Alias, one.Within = s.Name, s.Alias, d.selections(s.SelectionSet)
			for _, arg := range s.Arguments {
				one.Args = append(one.Args, selection{Field: arg.Name, Within: d.inputs(arg.Value)})
			}
		case *ast.InlineFragment:
			one.On, one.Within = s.TypeCondition, d.selections(s.SelectionSet)
		case *ast.FragmentSpread:
			one.Spread = s.Name
		}
		all = append(all, one)
	}
	return all
}

// inputs returns the fields of input objects, and the values of enums, that a value spells.
func (d *document) inputs(value *ast.Value) (all []selection) {
	if value.Kind == ast.EnumValue {
		return []selection{{Field: value.Raw, Line: d.line(value.Position.Line)}}
	}
	for _, child := range value.Children {
		if inner := d.inputs(child.Value); child.Name == "" {
			all = append(all, inner...)
		} else {
			all = append(all, selection{Field: child.Name, Line: d.line(child.Position.Line), Within: inner})
		}
	}
	return all
}

func linkOperations(s *lang.Scope, operations []operation) {
	for _, op := range operations {
		if op.Fault != "" {
			if len(definitions(s, "Query")) > 0 {
				s.Partial(op.Line, "this string is not valid GraphQL (%s), so the fields that it selects are unknown", op.Fault)
			}
			continue
		}
		root := strings.ToUpper(op.Kind[:1]) + op.Kind[1:]
		b := binding{s, op.From, contract.GeneratedMembers(s, op.Name+root, strings.TrimSuffix(op.Name, root)+root)}
		for _, named := range rootTopic.Lookup(s, op.Kind) {
			root = named.Value
		}
		for _, v := range op.Variables {
			useType(s, op.From, v.On, v.Line)
		}
		b.bind(root, "", op.Selections)
	}
}

// A binding joins one operation to the schema.
type binding struct {
	*lang.Scope
	from string
	// generated holds the members of the types that are generated for the result, by their paths.
	generated map[string][]string
}

func (b binding) bind(on, path string, selections []selection) {
	for _, one := range selections {
		switch {
		case one.Spread != "":
			for _, found := range contract.Best(fragmentTopic.Lookup(b.Scope, one.Spread), func(f lang.Found[string]) int { return contract.Nearness(f.Path+"/", b.Path+"/") }) {
				b.Exact(b.from, graph.Uses, found.Value, one.Line)
			}
		case one.Field == "":
			useType(b.Scope, b.from, one.On, one.Line)
			b.bind(cmp.Or(one.On, on), path, one.Within)
		case !strings.HasPrefix(one.Field, "__"):
			b.field(on, path+"."+one.Alias, one)
		}
	}
}

func (b binding) field(on, path string, one selection) {
	fields := fieldsNamed(b.Scope, on, one.Field)
	if fields == nil {
		if len(definitions(b.Scope, on)) > 0 {
			b.Unresolved(one.Field, one.Line)
		}
		return
	}
	for _, f := range fields {
		b.Exact(b.from, graph.Uses, f.ID, one.Line)
		for _, id := range b.generated[path] {
			// An alias keeps its name when the field loses its own.
			if one.Alias == one.Field {
				b.Infer(id, graph.Mirrors, f.ID, 0, "generated from the GraphQL operation")
			}
		}
	}
	for _, arg := range one.Args {
		b.bind(fields[0].Args[arg.Field], "(", arg.Within)
	}
	b.bind(fields[0].Type, path, one.Within)
}
