package files

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/tabular"
	"github.com/ripple-graph/ripple/internal/lang"
)

// Bounds on the evaluation of one act.
const (
	maxHops   = 12
	maxVisits = 300
	maxFacts  = 64
)

// A flow evaluates values across functions, for one file's linker.
type flow struct {
	scope  *lang.Scope
	visits int
	// passed holds the source files through which the current act's values have come.
	passed []string
	// seeking is set while the outputs of the whole repository are being found.
	seeking bool
}

// A frame is the function in whose terms a value is given.
type frame struct {
	function string
	// args holds the arguments in the caller's terms. With no caller, parameters hold what any call passes.
	args   []value
	caller *frame
	hops   int
	// outer marks a frame that calls, directly or not, the function whose act is being linked.
	outer bool
}

// A fact is something that a value may be: a text, a list, or the data of a file.
type fact struct {
	text    string
	members []value
	// in is the frame of a list's members, or the one that supplied the last name in a text.
	in *frame

	file string
	// keys leads from the file to the sheet, column or key.
	keys []string
	// guessed marks data that the value may hold, as against data that it surely does.
	guessed bool
	// rule names the convention on which the fact rests, if any.
	rule string
}

const (
	ruleResult  = "a function returns what it is given"
	ruleNearby  = "a variable holds what its function reads or is given"
	ruleSetting = "a settings file gives the name"
)

func (f *flow) enter(next frame, from *frame) (*frame, bool) {
	f.visits++
	if file := fileOf(next.function); !slices.Contains(f.passed, file) {
		f.passed = append(f.passed, file)
	}
	next.hops = from.hops + 1
	return &next, next.hops <= maxHops && f.visits <= maxVisits
}

// lookup returns the exports under a key, which are decoded once for all files.
func lookup[T any](s *lang.Scope, topic lang.Topic[T], key string) []T {
	if len(s.Lookup(string(topic)+":"+key)) == 0 {
		return nil
	}
	return lang.Memo(s, string(topic)+":"+key, func(s *lang.Scope) (values []T) {
		for _, found := range topic.Lookup(s, key) {
			values = append(values, found.Value)
		}
		return values
	})
}

func (f *flow) evaluate(v value, in *frame) []fact {
	var facts []fact
	switch v.Kind {
	case literal:
		return []fact{{text: v.Text, in: in}}
	case commandWord:
		return []fact{{text: v.Text, in: in, rule: ruleCommand}}
	case joined, nested:
		facts = f.composed(v, in)
	case list:
		return []fact{{members: v.Of, in: in}}
	case choice, named:
		for _, one := range v.Of {
			facts = append(facts, f.evaluate(one, in)...)
		}
	case parameter:
		facts = f.given(v.Text, in)
	case result:
		facts = f.returned(v, in)
	case item:
		for _, whole := range f.evaluate(v.Of[0], in) {
			facts = append(facts, f.selected(whole, v.Of[1], in)...)
		}
	case contents:
		facts = f.files(v.Of[0], reads, in)
	case response:
		facts = f.files(v.Of[0], fetches, in)
	case derived:
		facts = f.data(v.Of[0], in)
	case argv, options:
		facts = f.commandLines(v, in)
	case unknown:
		return []fact{{in: in, guessed: true}}
	case nothing:
	}
	facts = distinct(facts, func(a, b fact) bool {
		return a.members == nil && b.members == nil && a.text == b.text && a.file == b.file && slices.Equal(a.keys, b.keys) && a.guessed == b.guessed
	})
	return facts[:min(len(facts), maxFacts)]
}

// isUnknown reports whether the fact stands for a variable that cannot be followed.
func (k fact) isUnknown() bool { return k.guessed && k.file == "" }

// data returns the files whose contents a value may hold, and its unknowns.
func (f *flow) data(v value, in *frame) []fact {
	var found []fact
	for _, k := range f.evaluate(v, in) {
		if k.file != "" || k.isUnknown() {
			found = append(found, k)
		}
		for _, m := range k.members {
			found = append(found, f.data(m, k.in)...)
		}
	}
	return found
}

// names returns the texts that a value may be or, if it is a list, may hold.
func (f *flow) names(v value, in *frame) []fact {
	facts := f.evaluate(v, in)
	names := f.textsOf(facts, in)
	for _, k := range facts {
		for _, m := range k.members {
			names = append(names, f.textsOf(f.evaluate(m, k.in), k.in)...)
		}
	}
	return names
}

// textsOf returns the texts among the facts, with the values of settings in place of their keys.
func (f *flow) textsOf(facts []fact, in *frame) []fact {
	var texts []fact
	for _, k := range facts {
		if k.text != "" {
			texts = append(texts, k)
		}
		if len(k.keys) > 0 && !k.guessed {
			for _, setting := range tabular.Setting(f.scope, k.file, k.keys) {
				texts = append(texts, fact{text: setting, in: in, rule: ruleSetting})
			}
		}
	}
	return texts
}

// composed returns each text that the parts can make, and the data in them, since a sum of columns looks the same.
func (f *flow) composed(v value, in *frame) []fact {
	wholes := []fact{{in: in}}
	var data []fact
	for _, part := range v.Of {
		facts := f.evaluate(part, in)
		pieces := f.textsOf(facts, in)
		if len(pieces) == 0 && part.Kind != literal {
			pieces = []fact{{text: lang.Hole, in: in}}
			data = append(data, slices.DeleteFunc(facts, func(k fact) bool { return k.file == "" })...)
		} else if len(pieces) == 0 {
			continue
		}
		var longer []fact
		for _, whole := range wholes[:min(len(wholes), maxFacts)] {
			for _, piece := range pieces {
				next := fact{text: extend(v.Kind, whole.text, piece.text), in: piece.in, rule: cmp.Or(whole.rule, piece.rule)}
				if piece.in == in && v.Kind == joined && !strings.Contains(piece.text, "/") && !strings.HasSuffix(whole.text, "/") {
					next.in = whole.in
				}
				longer = append(longer, next)
			}
		}
		wholes = longer
	}
	return append(wholes, data...)
}

// selected returns what lies at a key of a list, a file's data or a path.
func (f *flow) selected(whole fact, key value, in *frame) []fact {
	names := f.textsOf(f.evaluate(key, in), in)
	var found []fact
	switch {
	case whole.members != nil && len(names) == 0:
		return f.evaluate(value{Kind: choice, Of: whole.members}, whole.in)
	case whole.members != nil:
		for _, name := range names {
			m, _ := entry(whole.members, name.text, positionOf(name.text))
			if len(whole.members) == 1 && whole.members[0].Kind == item && positionOf(name.text) >= 0 { // a comprehension
				m = whole.members[0]
			}
			found = append(found, f.evaluate(m, whole.in)...)
		}
		return found
	case whole.text != "" && key.Kind == literal:
		return ancestor(whole, key.Text)
	case whole.file == "":
		return []fact{whole}
	case len(names) != 1:
		// Of a table, these are some rows or columns. Of a document, the level is lost.
		whole.guessed = whole.guessed || key.Kind != nothing && !tabular.IsTable(whole.file)
	case positionOf(names[0].text) < 0:
		whole.keys = append(slices.Clip(whole.keys), names[0].text)
	case isWorkbook(whole.file) && len(whole.keys) == 0:
		if sheet, ok := tabular.PartsOf(f.scope, whole.file).At(positionOf(names[0].text)); ok {
			whole.keys = sheet.Names
		}
	}
	return []fact{whole}
}

// ancestor knows pathlib's parent and parents[n].
func ancestor(path fact, key string) []fact {
	switch n := positionOf(key); {
	case key == "parent" || key == "parents":
		path.text += "/.."
	case n >= 0 && strings.HasSuffix(path.text, "/.."):
		path.text += strings.Repeat("/..", n)
	default:
		return nil
	}
	return []fact{path}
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
