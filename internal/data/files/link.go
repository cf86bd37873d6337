package files

import (
	"path"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

const ruleHandedOn = "what a program reads and hands to a writer goes into the output"

func link(s *lang.Scope, acts []act) {
	f := &flow{scope: s, effects: map[string][]effect{}, decoded: map[string][]act{}}
	for _, a := range acts {
		f.visits = 0
		switch a.Verb {
		case reads, writes:
			f.linkOpening(a)
		case calls:
			f.linkCall(a)
		case names:
			f.linkName(a)
			f.linkMadeColumn(a)
		case makes:
			f.linkMadeColumn(a)
		}
	}
}

// linkOpening links a function to the file that it opens. If its callers name the file, the edge is
// theirs, so that a shared helper does not join them all.
func (f *flow) linkOpening(a act) {
	if hasParams(path.Base(a.Path.Template)) {
		return
	}
	for _, t := range f.targets(a.Path, a.Verb, frame{function: a.From}) {
		f.access(a, a.Verb, t)
		if a.Verb == writes {
			f.passColumns(a, t.file)
		}
	}
}

func (f *flow) linkCall(a act) {
	for _, e := range f.effectsOf(a.Name, effectHops) {
		bound := e.path.bind(a.From, a.Values)
		if hasParams(path.Base(bound.Template)) {
			continue
		}
		for _, t := range locate(f.scope, bound.bind("", nil), e.verb) {
			if hasParams(path.Base(e.path.Template)) {
				f.access(a, e.verb, t)
			}
			if e.verb == writes {
				f.feed(a, t.file)
				f.passColumns(a, t.file)
			}
		}
	}
}

func (f *flow) access(a act, v verb, t target) {
	kind := graph.Reads
	if v == writes {
		kind = graph.Writes
	}
	f.edge(graph.Edge{From: a.From, Type: kind, To: Node(f.scope, t.file), Line: a.Line, Rule: t.rule})
	JoinSteps(f.scope, t.file, a.Line)
}

// feed joins what a call is given to what it writes. The functions on the way are siblings of the
// writer, so a change to one of them would not otherwise reach the output.
func (f *flow) feed(call act, output string) {
	inputs := producers(call.Values)
	for _, input := range f.inputsOf(call) {
		if input.file != output {
			inputs = append(inputs, Node(f.scope, input.file))
		}
	}
	for _, input := range inputs {
		f.edge(graph.Edge{From: input, Type: graph.Feeds, To: Node(f.scope, output), Line: call.Line, Rule: ruleHandedOn, Implicit: true})
	}
}

// inputsOf returns the sources of what an act writes or passes.
func (f *flow) inputsOf(a act) []source {
	return f.sources(value{Kind: mix, Of: a.Values}, frame{function: a.From})
}

// edge adds an edge, which is inferred if it has a rule.
func (f *flow) edge(e graph.Edge) {
	if e.Confidence = graph.Exact; e.Rule != "" {
		e.Confidence = graph.Inferred
	}
	f.scope.Edges = append(f.scope.Edges, e)
}
