package files

import (
	"slices"
	"strconv"
	"strings"
)

// A value is an expression, reduced to what matters for files. Its kind says what its fields hold.
type value struct {
	Kind kind
	Text string
	Of   []value
}

type kind uint8

const (
	nothing kind = iota
	// literal is Text, which may hold lang.Hole and may start with lang.ThisFile.
	literal
	// joined is the texts Of side by side, and nested is the same with slashes between them.
	joined
	nested
	// choice is any of Of, or a mix of them.
	choice
	// list holds Of. Those of them that are named have the name Text and the value Of[0].
	list
	named
	// parameter has the origin Text. result is what the function Text gives for the arguments Of.
	parameter
	result
	// item is Of[0] at the key Of[1], which is nothing for any of its elements.
	item
	// contents is what the file at the path Of[0] holds, and response what the URL Of[0] serves.
	contents
	response
	// derived is what a library makes of Of[0]: the same data, but not the same text.
	derived
	// argv is the words that start the script Text, and options what a parser makes of them.
	argv
	options
	// commandWord is Text, as a pipeline's command spells it.
	commandWord
	// unknown is a variable that cannot be followed. It may hold whatever its function has read or was given.
	unknown
)

func text(s string) value { return value{Kind: literal, Text: s} }

// wrap returns a value of the kind that rests on another, or nothing if that is nothing.
func wrap(k kind, of ...value) value {
	if of[0].Kind == nothing {
		return value{}
	}
	return value{Kind: k, Of: of}
}

func anyOf(values ...value) value {
	switch values = slices.DeleteFunc(values, func(v value) bool { return v.Kind == nothing }); len(values) {
	case 0:
		return value{}
	case 1:
		return values[0]
	}
	return value{Kind: choice, Of: values}
}

// has reports whether the value, or any that it rests on, passes the test.
func (v value) has(test func(value) bool) bool {
	return test(v) || slices.ContainsFunc(v.Of, func(inner value) bool { return inner.has(test) })
}

// mayHoldData reports whether a value may hold the contents of a file, other than through a parameter.
func (v value) mayHoldData() bool {
	return v.has(func(v value) bool { return v.Kind == contents || v.Kind == response || v.Kind == result })
}

// mayBePath reports whether a value spells a file's name, or takes one from outside the code.
func (v value) mayBePath() bool {
	return v.has(func(v value) bool {
		return v.Kind == literal && hasExtension("x"+v.Text) || v.Kind == nested || v.Kind == argv || v.Kind == options
	})
}

func (v value) hasParameter() bool { return v.has(func(v value) bool { return v.Kind == parameter }) }

// entry returns the member of a list with the name, or else the unnamed one at the position.
func entry(members []value, name string, position int) (value, bool) {
	for _, m := range members {
		if m.Kind == named && m.Text == name {
			return m.Of[0], true
		}
	}
	if 0 <= position && position < len(members) && members[position].Kind != named {
		return members[position], true
	}
	return value{}, false
}

// positionOf returns the number that a key spells, or -1.
func positionOf(key string) int {
	if n, err := strconv.Atoi(key); err == nil && len(key) <= 2 {
		return n
	}
	return -1
}

// parameterOf splits the origin of a parameter.
func parameterOf(origin string) (function string, position int) {
	cut := strings.LastIndexByte(origin, '/')
	if cut < 0 {
		return "", -1
	}
	return origin[:cut], positionOf(origin[cut+1:])
}

// producers returns the functions whose results went into the values.
func producers(values []value) []string {
	var functions []string
	for _, v := range values {
		if v.Kind == result {
			functions = append(functions, v.Text)
		}
		functions = append(functions, producers(v.Of)...)
	}
	slices.Sort(functions)
	return slices.Compact(functions)
}

// fileOf returns the path of the file that declares a node.
func fileOf(id string) string {
	_, rest, _ := strings.Cut(id, ":")
	file, _, _ := strings.Cut(rest, "#")
	return file
}
