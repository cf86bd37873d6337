package files

import (
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/tabular"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

const ruleHandedOn = "what a program reads and hands to a writer goes into the output"

func link(s *lang.Scope, acts []act) {
	made := madeIn(acts)
	for _, a := range acts {
		f, in := &flow{scope: s}, &frame{function: a.From}
		switch a.Verb {
		case reads, writes, fetches:
			f.linkOpening(a, in)
		case calls:
			f.linkCall(a, in)
		case decodes:
			f.linkDecoding(a, in)
		case names, tries, makes:
			f.linkNames(a, in, made)
		}
	}
	linkUnnamedKeys(s)
}

// madeIn returns the columns that a file makes before it first reads them.
func madeIn(acts []act) map[string]bool {
	first := map[string]act{}
	for _, a := range acts {
		if known, ok := first[a.Object.Text]; (a.Verb == makes || a.Verb == names) && (!ok || a.Line < known.Line || a.Line == known.Line && a.Verb == names) {
			first[a.Object.Text] = a
		}
	}
	made := map[string]bool{}
	for name, a := range first {
		made[name] = a.Verb == makes
	}
	return made
}

// linkUnnamedKeys links code that takes a document, or a branch of one, and names nothing inside it, to
// all that is inside. A document that a function returns is left to its callers.
func linkUnnamedKeys(s *lang.Scope) {
	var taken []graph.Edge
	for _, e := range s.Edges {
		if e.Type == graph.Reads && strings.HasPrefix(e.To, "file:") && !tabular.IsTable(fileOf(e.To)) {
			taken = append(taken, e)
		}
	}
	for _, e := range taken {
		inside := e.To + "#"
		if strings.Contains(e.To, "#") {
			inside = e.To + "."
		}
		f, file := &flow{scope: s}, fileOf(e.To)
		if tabular.Params(s, file) == nil || slices.ContainsFunc(taken, func(other graph.Edge) bool { return strings.HasPrefix(other.To, inside) }) {
			continue
		}
		sig, _ := f.signatureOf(e.From)
		if e.To == graph.FileID(file) && slices.ContainsFunc(f.data(sig.Results, &frame{function: e.From}), func(k fact) bool { return k.file == file }) {
			continue
		}
		for _, part := range tabular.PartsOf(s, file) {
			if strings.HasPrefix(part.ID(file), inside) {
				f.edge(graph.Edge{From: e.From, Type: graph.Reads, To: part.ID(file), Line: e.Line, Rule: e.Rule, Implicit: true})
			}
		}
	}
}

// linkOpening links a function to the file that it opens. If its callers name the file, the edge is
// theirs, so that a shared helper does not join them all.
func (f *flow) linkOpening(a act, in *frame) {
	for _, file := range f.files(a.Object, a.Verb, in) {
		if file.in == in {
			f.access(a, a.Verb, file)
		}
		if a.Verb == writes && file.in == in {
			f.passColumns(a, f.sources(in, a.Values...), file.file)
		}
	}
}

// linkCall links a caller to the files that it names for its callee, and joins what goes into the
// call to what the callee writes. The functions on the way are siblings of the writer, so a change
// to one of them would not otherwise reach the output.
func (f *flow) linkCall(call act, in *frame) {
	var inputs, outputs []fact
	f.eachOpeningOf(call, in, effectHops, func(a act, callee *frame) {
		for _, file := range f.files(a.Object, a.Verb, callee) {
			if file.in == in {
				f.access(call, a.Verb, file)
			}
			if a.Verb == writes && file.in != nil && !file.in.outer {
				outputs = append(outputs, file)
				f.passColumns(call, f.sources(callee, a.Values...), file.file)
			} else if a.Verb != writes && file.in == in {
				inputs = append(inputs, file)
			}
		}
	})
	if len(outputs) == 0 {
		return
	}
	f.visits = 0
	feeders := producers(call.Values)
	if len(feeders) > 0 || (value{Of: call.Values}).mayHoldData() {
		feeders = append(feeders, call.From)
	}
	for _, input := range append(inputs, f.sources(in, call.Values...)...) {
		if !slices.ContainsFunc(outputs, func(output fact) bool { return output.file == input.file }) {
			feeders = append(feeders, Node(f.scope, input.file))
		}
	}
	for _, output := range outputs {
		for _, feeder := range feeders {
			f.edge(graph.Edge{From: feeder, Type: graph.Feeds, To: Node(f.scope, output.file), Line: call.Line, Rule: ruleHandedOn, Implicit: true})
		}
	}
}

func (f *flow) access(a act, v verb, file fact) {
	kind := graph.Reads
	if v == writes {
		kind = graph.Writes
	}
	f.edge(graph.Edge{From: a.From, Type: kind, To: Node(f.scope, file.file), Line: a.Line, Rule: file.rule, Implicit: isGiven(file.rule)})
	JoinSteps(f.scope, file.file, a.Line)
}

// isGiven reports whether a rule finds a name that the code does not spell.
func isGiven(rule string) bool { return rule == ruleSetting || rule == ruleCommand }

// edge adds an edge, which is inferred if it has a rule.
func (f *flow) edge(e graph.Edge) {
	if e.Confidence = graph.Exact; e.Rule != "" {
		e.Confidence = graph.Inferred
	}
	f.scope.Edges = append(f.scope.Edges, e)
}
