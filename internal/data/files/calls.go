package files

import (
	"slices"
	"strconv"

	"github.com/ripple-graph/ripple/internal/lang"
)

// effectHops is how many functions deep the openings of a call are sought, so that a server's main
// function does not come to touch every file.
const effectHops = 3

func (f *flow) signatureOf(function string) (signature, bool) {
	if found := lookup(f.scope, signatureTopic, function); len(found) > 0 {
		return found[0], true
	}
	return signature{}, false
}

// given returns what a parameter holds: in the frame's own call if that is known, or else in any.
func (f *flow) given(origin string, in *frame) []fact {
	function, position := parameterOf(origin)
	function = classOf(function)
	var param value
	if sig, _ := f.signatureOf(function); position < len(sig.Params) {
		param = sig.Params[position]
	}
	passed := func(args []value, caller *frame) []fact {
		if arg, ok := entry(args, param.Text, position); ok {
			return f.evaluate(arg, caller)
		}
		if word := f.commandOption(function, param.Text, position, caller); word != nil {
			return word
		}
		return f.evaluate(param, caller)
	}
	own := function == in.function
	if own && in.caller != nil {
		return passed(in.args, in.caller)
	}
	callers := lookup(f.scope, callerTopic, function)
	if len(callers) == 0 {
		if here, ok := f.enter(*in, in); ok {
			return adopt(passed(nil, here), here, in)
		}
	}
	var found []fact
	for _, call := range callers {
		caller, ok := f.enter(frame{function: call.From, outer: own}, in)
		if !ok {
			break
		}
		// What a constructor or an enclosing function was given is this function's own.
		if facts := passed(call.Values, caller); own {
			found = append(found, facts...)
		} else {
			found = append(found, adopt(facts, nil, in)...)
		}
	}
	return found
}

// adopt makes a frame the supplier of the texts that another supplied, or of all for nil.
func adopt(facts []fact, from, by *frame) []fact {
	for i, k := range facts {
		if k.text != "" && (from == nil || k.in == from) {
			facts[i].in = by
		}
	}
	return facts
}

// returned returns what a call gives. One of an unknown function or a class holds its arguments.
func (f *flow) returned(call value, in *frame) []fact {
	sig, known := f.signatureOf(call.Text)
	if !known || sig.Results.Kind == nothing {
		if slices.ContainsFunc(call.Of, func(arg value) bool { return arg.Kind == named }) {
			return append(guess(f.data(value{Kind: list, Of: call.Of}, in), ruleResult), fact{members: call.Of, in: in})
		}
		return guess(f.data(value{Kind: list, Of: call.Of}, in), ruleResult)
	}
	callee, ok := f.enter(frame{function: call.Text, args: call.Of, caller: in}, in)
	if !ok {
		return nil
	}
	return adopt(f.evaluate(sig.Results, callee), callee, in)
}

// sources returns the files whose contents the values may hold. For a variable that cannot be
// followed, those are all that its function reads or is given.
func (f *flow) sources(in *frame, values ...value) []fact {
	var found []fact
	for _, k := range f.data(value{Kind: list, Of: values}, in) {
		if k.isUnknown() {
			found = append(found, guess(f.nearby(k.in), ruleNearby)...)
		} else {
			found = append(found, k)
		}
	}
	return found
}

func (f *flow) nearby(in *frame) []fact {
	var found []fact
	f.eachOpening(in, effectHops, func(a act, in *frame) {
		if a.Verb != writes {
			found = append(found, f.files(a.Object, a.Verb, in)...)
		}
	})
	const mostParams = 8
	for position := range mostParams {
		found = append(found, f.data(value{Kind: parameter, Text: lang.ParamOrigin(in.function, position)}, in)...)
	}
	return slices.DeleteFunc(found, fact.isUnknown)
}

// eachOpening visits the reads and writes of a frame's function and of its near callees, each with its frame.
func (f *flow) eachOpening(in *frame, hops int, visit func(act, *frame)) {
	for _, a := range actsOf(f.scope, in.function) {
		if a.Verb != calls {
			visit(a, in)
		} else {
			f.eachOpeningOf(a, in, hops-1, visit)
		}
	}
}

func (f *flow) eachOpeningOf(call act, in *frame, hops int, visit func(act, *frame)) {
	if !opens(f.scope, call.Callee, hops) {
		return
	}
	if callee, ok := f.enter(frame{function: call.Callee, args: call.Values, caller: in}, in); ok {
		f.eachOpening(callee, hops, visit)
	}
}

func actsOf(s *lang.Scope, function string) []act { return lookup(s, actTopic, function) }

// opens reports whether a function opens a file, itself or through fewer than so many calls.
func opens(s *lang.Scope, function string, hops int) bool {
	return hops > 0 && len(actsOf(s, function)) > 0 && lang.Memo(s, "files/opens:"+strconv.Itoa(hops)+function, func(s *lang.Scope) bool {
		return slices.ContainsFunc(actsOf(s, function), func(a act) bool { return a.Verb != calls || opens(s, a.Callee, hops-1) })
	})
}

func guess(sources []fact, rule string) []fact {
	for i := range sources {
		if sources[i].guessed = true; sources[i].rule != rulePattern {
			sources[i].rule = rule
		}
	}
	return sources
}
