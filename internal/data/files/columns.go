package files

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/tabular"
	"github.com/ripple-graph/ripple/internal/data/workbook"
	"github.com/ripple-graph/ripple/internal/graph"
)

const (
	rulePassedOn = "a column passes through a program under its name"
	ruleUnseen   = "the code names this column of a file whose header is not in the repository"
	ruleMade     = "the code that makes a file names its column"
)

// A match is a part of a source.
type match struct {
	source
	part tabular.Part
}

// linkName links code to the column, key or sheet that it spells, in the files from which the value came.
func (f *flow) linkName(a act) {
	var matches []match
	var unseen []source
	for _, from := range f.inputsOf(a) {
		found := f.find(from, a, 0)
		matches = append(matches, found...)
		if len(found) == 0 && f.isUnseen(from.file) && from.rule != ruleNearby {
			unseen = append(unseen, from)
		}
	}
	if len(matches) == 0 {
		for _, from := range unseen {
			if part, ok := from.unseenPart(a.Name); ok {
				from.rule, from.guessed = ruleUnseen, true
				matches = append(matches, match{from, part})
			}
		}
	}
	matches = distinct(matches, func(a, b match) bool { return a.part.ID(a.file) == b.part.ID(b.file) })
	// The files of one pattern are alike, so a name means all of them.
	if len(matches) > 1 && slices.ContainsFunc(matches, func(m match) bool { return m.guessed && m.rule != rulePattern }) {
		f.scope.Unresolved(a.Name, a.Line)
		return
	}
	for _, m := range matches {
		f.edge(graph.Edge{
			From: a.From, Type: graph.Reads, To: f.partNode(m.file, m.part), Line: a.Line, Rule: m.rule,
			Implicit: !strings.EqualFold(m.part.Name(), a.Name),
		})
	}
}

// find returns the parts of a source that the act's name may mean.
func (f *flow) find(from source, a act, hops int) []match {
	if f.isUnseen(from.file) {
		return f.findThroughWriters(from, a, hops)
	}
	parts := tabular.PartsOf(f.scope, from.file)
	names := append(slices.Clone(from.keys), a.Name)
	if from.sheet != "" {
		names = slices.Insert(names, 0, from.sheet)
	}
	if digits, ok := strings.CutPrefix(names[0], byPosition); ok {
		position, _ := strconv.Atoi(digits)
		sheet, ok := parts.At(position)
		if !ok {
			return nil
		}
		names[0] = sheet.Name()
	}
	if part, ok := parts.Find(names...); ok {
		return []match{{from, part}}
	}
	if position, isCell := workbook.ColumnAt(a.Name); isCell && from.sheet == "" && len(names) == 2 && isWorkbook(from.file) {
		if part, ok := parts.At(position, names[0]); ok {
			return []match{{from, part}}
		}
	}
	var matches []match
	if from.guessed && from.sheet == "" {
		for _, part := range parts.Named(a.Name) {
			matches = append(matches, match{from, part})
		}
	}
	return matches
}

// findThroughWriters finds a column of an output that the repository lacks among the inputs from which it is made.
func (f *flow) findThroughWriters(from source, a act, hops int) []match {
	part, ok := from.unseenPart(a.Name)
	if f.visits++; !ok || hops == maxHops || f.visits >= maxVisits {
		return nil
	}
	var matches []match
	for _, w := range writersOf(f.scope, from.file) {
		for _, input := range f.inputsOf(w) {
			if input.file == from.file {
				continue
			}
			for _, origin := range f.find(input, a, hops+1) {
				f.derive(f.partNode(from.file, part), from.file, origin, a.Line)
				matches = []match{{from, part}}
			}
		}
	}
	return matches
}

// isUnseen reports whether the file is a table whose columns are known only from the code that names them.
func (f *flow) isUnseen(file string) bool {
	return isTable(file) && len(tabular.PartsOf(f.scope, file)) == 0
}

func (from source) unseenPart(name string) (tabular.Part, bool) {
	names := append(slices.Clone(from.keys), name)
	if from.sheet != "" && !strings.HasPrefix(from.sheet, byPosition) {
		names = slices.Insert(names, 0, from.sheet)
	}
	fits := len(names) == 1 || len(names) == 2 && isWorkbook(from.file) && len(from.keys) == 0
	return tabular.Part{Names: names}, fits && !strings.HasPrefix(name, byPosition)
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
func (f *flow) passColumns(a act, output string) {
	if !isTable(output) || f.isUnseen(output) {
		return
	}
	for _, input := range f.inputsOf(a) {
		if input.file == output || !isTable(input.file) || f.isUnseen(input.file) {
			continue
		}
		for _, column := range tabular.PartsOf(f.scope, output) {
			if isWorkbook(output) && len(column.Names) == 1 {
				continue
			}
			for _, origin := range f.find(input, act{Name: column.Name()}, 0) {
				if strings.EqualFold(origin.part.Name(), column.Name()) {
					f.derive(column.ID(output), output, origin, a.Line)
				}
			}
		}
	}
}

func (f *flow) derive(column, output string, origin match, line int) {
	from := f.partNode(origin.file, origin.part)
	f.edge(graph.Edge{From: column, Type: graph.DerivedFrom, To: from, Line: line, Rule: rulePassedOn, Implicit: true})
	f.edge(graph.Edge{From: from, Type: graph.Feeds, To: Node(f.scope, output), Line: line, Rule: rulePassedOn, Implicit: true})
}

// linkMadeColumn links a name to that column of the tables that its function writes or returns for writing.
func (f *flow) linkMadeColumn(a act) {
	outputs := slices.Clone(f.effectsOf(a.From, 2))
	for _, taker := range f.lookup(takerTopic, a.From) {
		if taker.Verb == writes {
			outputs = append(outputs, effect{writes, taker.Path})
		}
		for _, e := range f.effectsOf(taker.Name, effectHops) {
			outputs = append(outputs, effect{e.verb, e.path.bind(taker.From, taker.Values)})
		}
	}
	for _, e := range outputs {
		if e.verb != writes {
			continue
		}
		for _, t := range f.targets(e.path, writes, frame{function: a.From}) {
			if columns := tabular.PartsOf(f.scope, t.file).Named(a.Name); isTable(t.file) && len(columns) == 1 {
				f.edge(graph.Edge{From: a.From, Type: graph.Writes, To: columns[0].ID(t.file), Line: a.Line, Rule: ruleMade})
			}
		}
	}
}

func isWorkbook(file string) bool { return strings.HasPrefix(strings.ToLower(path.Ext(file)), ".xls") }
