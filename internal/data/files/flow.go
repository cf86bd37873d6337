package files

import (
	"slices"

	"github.com/ripple-graph/ripple/internal/lang"
)

// Bounds on how far paths and contents are followed between functions.
const (
	maxHops    = 6
	maxEffects = 64
	maxVisits  = 500
)

// A flow follows paths and contents between functions, for one file's linker.
type flow struct {
	scope   *lang.Scope
	effects map[string][]effect
	decoded map[string][]act
	visits  int
}

// An effect is a read or a write that calling a function causes.
type effect struct {
	verb verb
	path location
}

// A source is a file, or a part of one, whose contents a value may hold.
type source struct {
	target
	sheet string
	keys  []string
	// guessed marks one that the value may hold, in whole or in part, as against one that it surely does.
	guessed bool
}

const (
	ruleResult = "a function returns what it reads or is given"
	ruleNearby = "a variable holds what its function reads or is given"
	ruleStep   = "a script reads the inputs of the step that runs it"
)

func (f *flow) lookup(topic lang.Topic[act], function string) []act {
	key := string(topic) + function
	acts, known := f.decoded[key]
	if !known {
		for _, found := range topic.Lookup(f.scope, function) {
			acts = append(acts, found.Value)
		}
		f.decoded[key] = acts
	}
	return acts
}

// effectsOf returns a function's effects in terms of its own parameters. Of those of its callees, it
// takes the near ones, so that a server's main function does not come to touch every file.
func (f *flow) effectsOf(function string, hops int) []effect {
	key := string(rune(hops)) + function
	effects, known := f.effects[key]
	if known || hops == 0 {
		return effects
	}
	add := func(e effect) {
		if len(effects) < maxEffects && !slices.Contains(effects, e) {
			effects = append(effects, e)
		}
	}
	for _, a := range f.lookup(actTopic, function) {
		if a.Verb != calls {
			add(effect{a.Verb, a.Path})
			continue
		}
		for _, e := range f.effectsOf(a.Name, hops-1) {
			add(effect{e.verb, e.path.bind(function, a.Values)})
		}
	}
	f.effects[key] = effects
	return effects
}

// effectHops is how many functions deep effectsOf looks.
const effectHops = 3

// A frame is the function in whose terms a value is given, and how many calls lie between it and the question.
type frame struct {
	function string
	hops     int
}

func (f *flow) enter(function string, from frame) (frame, bool) {
	f.visits++
	return frame{function, from.hops + 1}, from.hops < maxHops && f.visits < maxVisits
}

// targets returns the files that a location means in any call of its function.
func (f *flow) targets(l location, v verb, in frame) []target {
	var found []target
	if hasParams(l.Template) {
		for _, call := range f.lookup(callerTopic, in.function) {
			if caller, ok := f.enter(call.From, in); ok {
				found = append(found, f.targets(l.bind(call.From, call.Values), v, caller)...)
			}
		}
	}
	if len(found) == 0 {
		return locate(f.scope, l.bind("", nil), v)
	}
	return distinct(found, func(a, b target) bool { return a.file == b.file })
}

// sources returns the files whose contents a value may hold.
func (f *flow) sources(v value, in frame) []source {
	var found []source
	switch v.Kind {
	case contents:
		found = f.read(v.Path, in)
	case parameter:
		found = f.given(in, func(position int) bool { return position == v.Position })
	case mix:
		for _, ingredient := range v.Of {
			found = append(found, f.sources(ingredient, in)...)
		}
	case result:
		found = guess(f.returned(v.Function, v.Of, in), ruleResult)
	case unknown:
		found = guess(f.nearby(in), ruleNearby)
	case nothing, aPath:
	}
	for i := range found {
		found[i].keys = slices.Concat(found[i].keys, v.Keys)
	}
	return distinct(found, func(a, b source) bool { return a.file == b.file && a.sheet == b.sheet && slices.Equal(a.keys, b.keys) })
}

func (f *flow) read(l location, in frame) []source {
	var found []source
	for _, t := range f.targets(l, reads, in) {
		found = append(found, source{target: t, sheet: l.Sheet})
	}
	if len(found) > 0 || l.Served || l.bind("", nil).Template != lang.Hole && hasExtension(l.Template) && !hasParams(l.Template) {
		return found
	}
	// The path comes from a loop over a pattern, or from the command line.
	for _, e := range f.effectsOf(in.function, 1) {
		for _, t := range locate(f.scope, e.path.bind("", nil), e.verb) {
			if e.verb == reads && t.rule == rulePattern {
				found = append(found, source{target: t, sheet: l.Sheet})
			}
		}
	}
	for _, run := range runTopic.Lookup(f.scope, l.In) {
		for _, input := range run.Value.Inputs {
			for _, file := range append(Glob(f.scope, input+"/**"), input) {
				if isTable(file) {
					found = append(found, source{target: target{file, ruleStep}, sheet: l.Sheet, guessed: true})
				}
			}
		}
	}
	return found
}

// given returns what the callers of a function pass at the wanted positions.
func (f *flow) given(in frame, wanted func(position int) bool) []source {
	var found []source
	for _, call := range f.lookup(callerTopic, in.function) {
		for position, arg := range call.Values {
			if !wanted(position) || arg.Kind == nothing || arg.Kind == aPath {
				continue
			}
			if caller, ok := f.enter(call.From, in); ok {
				found = append(found, f.sources(arg, caller)...)
			}
		}
	}
	return found
}

// returned returns what a function reads or is given in one call.
func (f *flow) returned(function string, args []value, in frame) []source {
	found := f.readBy(function, in, func(l location) location { return l.bind(in.function, args) })
	for _, arg := range args {
		found = append(found, f.sources(arg, in)...)
	}
	return found
}

// nearby returns all that a function reads, itself or through its callees, and all that it is given.
func (f *flow) nearby(in frame) []source {
	return append(f.readBy(in.function, in, func(l location) location { return l }), f.given(in, func(int) bool { return true })...)
}

func (f *flow) readBy(function string, in frame, bind func(location) location) []source {
	var found []source
	for _, e := range f.effectsOf(function, effectHops) {
		if e.verb == reads {
			found = append(found, f.read(bind(e.path), in)...)
		}
	}
	return found
}

func guess(sources []source, rule string) []source {
	for i := range sources {
		if sources[i].guessed = true; sources[i].rule != rulePattern {
			sources[i].rule = rule
		}
	}
	return sources
}

func distinct[T any](items []T, same func(a, b T) bool) []T {
	var kept []T
	for _, item := range items {
		if !slices.ContainsFunc(kept, func(other T) bool { return same(item, other) }) {
			kept = append(kept, item)
		}
	}
	return kept
}
