package files

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/tabular"
	"github.com/ripple-graph/ripple/internal/data/workbook"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

const (
	rulePassedOn = "a column passes through a program under its name"
	ruleUnseen   = "the code names this column of a file whose header is not in the repository"
	ruleMade     = "the code that makes a file names its column"
)

// A match is a part of a source.
type match struct {
	fact
	part tabular.Part
}

// linkNames links code to the columns, keys or sheets that it spells: in the files from which the
// value came, and in those that it goes into.
func (f *flow) linkNames(a act, in *frame, made map[string]bool) {
	sources := f.sources(in, a.Values...)
	if len(sources) == 0 && a.Verb != makes {
		return
	}
	for _, name := range f.names(a.Object, in) {
		if strings.Contains(name.text, lang.Hole) {
			continue
		}
		f.visits = 0
		isMade := a.Verb == makes || made[name.text] || slices.ContainsFunc(f.scope.Lookup(madeKey+name.text), func(maker lang.Export) bool {
			return maker.Path != f.scope.Path && slices.Contains(f.passed, maker.Path)
		})
		f.linkName(a, name, sources, a.Verb == names && !isMade)
	}
	if a.Verb == makes {
		f.linkMadeColumn(a, in)
	}
}

// linkName links one name. If the sources must have it and none does, that is a gap.
func (f *flow) linkName(a act, name fact, sources []fact, required bool) {
	var matches []match
	for _, from := range sources {
		matches = append(matches, f.find(from, name.text, a.Line, 0)...)
	}
	lacking := false
	if len(matches) == 0 && required && positionOf(name.text) < 0 {
		for _, from := range sources {
			if part, ok := from.unseenPart(name.text); ok && f.isUnseen(from.file) && from.rule != ruleNearby {
				from.rule, from.guessed = ruleUnseen, true
				matches = append(matches, match{from, part})
			}
			lacking = lacking || from.rule != ruleNearby && len(tabular.PartsOf(f.scope, from.file).In(from.keys...)) > 0
		}
	}
	matches = distinct(matches, func(a, b match) bool { return a.part.ID(a.file) == b.part.ID(b.file) })
	// The files of one pattern are alike, so a name means all of them.
	ambiguous := len(matches) > 1 && slices.ContainsFunc(matches, func(m match) bool { return m.rule == ruleNearby || m.rule == ruleUnseen })
	if ambiguous || lacking && len(matches) == 0 {
		f.scope.Unresolved(name.text, a.Line)
		return
	}
	for _, m := range matches {
		e := graph.Edge{From: a.From, Type: graph.Reads, To: f.partNode(m.file, m.part), Line: a.Line, Rule: cmp.Or(name.rule, m.rule)}
		if e.Implicit = !strings.EqualFold(m.part.Name(), lang.OneLine(name.text)) || isGiven(name.rule); a.Speller != "" {
			f.edge(graph.Edge{From: a.Speller, Type: e.Type, To: e.To, Rule: e.Rule, Implicit: e.Implicit})
			e.Implicit = true
		}
		f.edge(e)
	}
}

// find returns the parts of a source that a name or a position may mean.
func (f *flow) find(from fact, name string, line, hops int) []match {
	if f.isUnseen(from.file) {
		return f.findThroughWriters(from, name, line, hops)
	}
	parts := tabular.PartsOf(f.scope, from.file)
	part, ok := parts.Find(append(slices.Clip(from.keys), name)...)
	if !ok && isWorkbook(from.file) {
		if position, isCell := workbook.ColumnAt(name); isCell && len(from.keys) == 1 {
			part, ok = parts.At(position, from.keys...)
		} else if len(from.keys) == 0 {
			part, ok = parts.At(positionOf(name))
		}
	}
	if ok {
		return []match{{from, part}}
	}
	var matches []match
	if from.guessed && len(from.keys) == 0 {
		for _, part := range parts.Named(name) {
			from.rule = ruleNearby
			matches = append(matches, match{from, part})
		}
	}
	return matches
}

// findThroughWriters finds a column of an output that the repository lacks among the inputs from which it is made.
func (f *flow) findThroughWriters(from fact, name string, line, hops int) []match {
	part, ok := from.unseenPart(name)
	if f.visits++; !ok || hops == maxHops || f.visits >= maxVisits {
		return nil
	}
	var matches []match
	for _, w := range f.writersOf(from.file) {
		for _, input := range f.writtenBy(w) {
			if input.file == from.file {
				continue
			}
			for _, origin := range f.find(input, name, line, hops+1) {
				f.derive(f.partNode(from.file, part), from.file, origin, line)
				matches = []match{{from, part}}
			}
		}
	}
	return matches
}

// writtenBy returns the tables whose data a write may hold.
func (f *flow) writtenBy(write act) []fact {
	data := write.Values
	if len(data) == 0 {
		data = []value{{Kind: unknown}}
	}
	return slices.DeleteFunc(f.sources(&frame{function: write.From}, data...), func(k fact) bool { return !tabular.IsTable(k.file) })
}

// isUnseen reports whether the file is a table whose columns are known only from the code that names them.
func (f *flow) isUnseen(file string) bool {
	return tabular.IsTable(file) && len(tabular.PartsOf(f.scope, file)) == 0
}

func (k fact) unseenPart(name string) (tabular.Part, bool) {
	names := append(slices.Clone(k.keys), lang.OneLine(name))
	return tabular.Part{Names: names}, positionOf(name) < 0 && (len(names) == 1 || len(names) == 2 && isWorkbook(k.file))
}

// partNode returns the id of a part's node, and makes that node if the file's parts are unseen.
func (f *flow) partNode(file string, part tabular.Part) string {
	if f.isUnseen(file) {
		Node(f.scope, file)
		n := part.Node(file, 0)
		n.Parent = ""
		addNode(f.scope, n)
	}
	return part.ID(file)
}

// passColumns joins the columns of an output to those of the same name in the data that is written.
func (f *flow) passColumns(a act, inputs []fact, output string) {
	for _, input := range inputs {
		if input.file == output || tabular.Params(f.scope, input.file) != nil || f.isUnseen(input.file) {
			continue
		}
		for _, column := range tabular.PartsOf(f.scope, output) {
			if isWorkbook(output) && len(column.Names) == 1 {
				continue
			}
			for _, origin := range f.find(input, column.Name(), a.Line, 0) {
				if strings.EqualFold(origin.part.Name(), column.Name()) {
					f.derive(column.ID(output), output, origin, a.Line)
				}
			}
		}
		if f.isUnseen(output) && !input.guessed && len(input.keys) <= 1 {
			// Which columns arrive is not known, so any of them may.
			for _, column := range tabular.PartsOf(f.scope, input.file).In(input.keys...) {
				f.edge(graph.Edge{From: column.ID(input.file), Type: graph.Feeds, To: Node(f.scope, output), Line: a.Line, Rule: ruleHandedOn, Implicit: true})
			}
		}
	}
}

func (f *flow) derive(column, output string, origin match, line int) {
	from := f.partNode(origin.file, origin.part)
	f.edge(graph.Edge{From: column, Type: graph.DerivedFrom, To: from, Line: line, Rule: rulePassedOn, Implicit: true})
	f.edge(graph.Edge{From: from, Type: graph.Feeds, To: Node(f.scope, output), Line: line, Rule: rulePassedOn, Implicit: true})
}

// linkMadeColumn links a name to that column of the files that its function writes or returns for writing.
func (f *flow) linkMadeColumn(a act, in *frame) {
	var outputs []fact
	collect := func(opening act, in *frame) {
		if opening.Verb == writes {
			outputs = append(outputs, f.files(opening.Object, writes, in)...)
		}
	}
	f.eachOpening(in, effectHops, collect)
	for _, taker := range lookup(f.scope, takerTopic, a.From) {
		if at := (&frame{function: taker.From}); taker.Verb == calls {
			f.eachOpeningOf(taker, at, effectHops, collect)
		} else {
			collect(taker, at)
		}
	}
	for _, output := range outputs {
		columns := tabular.PartsOf(f.scope, output.file).Named(a.Object.Text)
		if part, ok := output.unseenPart(a.Object.Text); ok && f.isUnseen(output.file) && !isWorkbook(output.file) {
			columns = tabular.Parts{part}
		}
		if len(columns) == 1 {
			f.edge(graph.Edge{From: a.From, Type: graph.Writes, To: f.partNode(output.file, columns[0]), Line: a.Line, Rule: ruleMade, Implicit: a.Speller != ""})
			if a.Speller != "" {
				f.edge(graph.Edge{From: a.Speller, Type: graph.Writes, To: columns[0].ID(output.file), Rule: ruleMade})
			}
		}
	}
}
