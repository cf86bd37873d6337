package orm

import (
	"iter"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// observeRows finds the fields that are read from a query's rows, where the resolver could not.
func observeRows(s *lang.Scope, accesses iter.Seq[lang.Access]) {
	if inUse(s) == 0 {
		return
	}
	type spot struct {
		line int
		name string
	}
	resolved, doubted := map[spot]bool{}, map[spot]bool{}
	for _, e := range s.Edges {
		resolved[spot{e.Line, lastName(graph.Qualified(e.To))}] = true
	}
	for _, gap := range s.Gaps {
		doubted[spot{gap.Line, gap.Name}] = true
	}
	claimed := map[spot]bool{}
	for access := range accesses {
		here := spot{access.Line, access.Name}
		if access.Kind != lang.Member || isOneOf(access.Name, "objects query c length DoesNotExist") || strings.HasPrefix(access.Name, "$") {
			continue
		}
		row, ok := trace(s, access.Of[0])
		var variable ref
		if doubted[here] && inUse(s)&(django|alchemy) != 0 {
			variable = variableRef(access.Of[0])
		}
		if !ok && variable.Model == "" || row.typed && resolved[here] {
			continue
		}
		claimed[here] = true
		n := name{Text: access.Name, From: access.From, Line: access.Line, Write: access.Stored}
		use{ref: row.ref, From: access.From, Variable: variable, Names: []name{n}, Rule: "row of a model's query", Doubtful: doubted[here]}.offer(s)
	}
	// The linker brings back the gaps that it cannot close.
	s.Gaps = slices.DeleteFunc(s.Gaps, func(gap graph.Gap) bool { return gap.Kind == graph.Unresolved && claimed[spot{gap.Line, gap.Name}] })
}

// reflectiveCall reads getattr(user, "email") and its like.
func reflectiveCall(s *lang.Scope, call *lang.Call) {
	if n, ok := spelledName(call.From, call.Arg(1)); ok {
		if row, ok := trace(s, call.Arg(0)); ok {
			n.Write, n.Operator = call.Name == "setattr", true
			use{ref: row.ref, From: call.From, Names: []name{n}}.offer(s)
		}
	}
}
