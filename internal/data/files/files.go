// Package files finds the files that programs read and write, and the columns that they name in them.
//
// Its observer describes what each function does with files, as acts on symbolic values: it opens a
// path, names a part of what was read, or hands a path or contents to another function. Its linker
// evaluates those values across functions, settings files and command lines, and finds the files.
package files

import "github.com/ripple-graph/ripple/internal/lang"

// Set returns the observer and the linker.
func Set() lang.Set {
	return lang.Set{
		Observers: []*lang.Observer{{Extracted: observeFile, Open: openReader, Class: observeRecord, Accesses: observeAccesses}},
		Linkers:   []*lang.Linker{actTopic.Linker(link)},
	}
}

// An act is one thing that a function does with files.
type act struct {
	Verb verb
	From string
	Line int
	// Object is the path that is opened, or the name that is spelt.
	Object value
	// Callee is the function that is called, or the type that is decoded.
	Callee string
	// Values holds what is written, what has the named part, what is decoded, or a call's arguments.
	Values []value
	// Speller is the constant that spells the name, if that is in another declaration.
	Speller string
}

type verb uint8

const (
	reads verb = iota
	writes
	// fetches reads a URL, which may name a file in a public folder.
	fetches
	calls
	decodes
	// names spells a part of something that was read, and tries spells one that may be absent.
	names
	tries
	// makes spells a column of something yet to be written.
	makes
)

// A signature is what a function takes and gives.
type signature struct {
	// Params holds a named value for each parameter: its default.
	Params  []value
	Results value
}

const (
	// actTopic's mentions are a file's acts. Its exports are a function's, under its id.
	actTopic lang.Topic[act] = "files/act"
	// callerTopic holds the calls of a function, under its id.
	callerTopic lang.Topic[act] = "files/caller"
	// takerTopic holds the calls and writes that are given a function's result, under its id.
	takerTopic lang.Topic[act] = "files/taker"
	// writerTopic holds all writes outside tests, under the empty key.
	writerTopic    lang.Topic[act]       = "files/writer"
	signatureTopic lang.Topic[signature] = "files/signature"
	// madeKey, followed by a name, marks the source files that make such a column.
	madeKey = "files/made:"
)

func record(s *lang.Scope, a act) {
	actTopic.Mention(&s.Facts, a)
	a.Line = 0
	switch a.Verb {
	case decodes, names, tries:
		return
	case makes:
		s.Export(madeKey+a.Object.Text, nil)
		return
	case calls:
		callerTopic.Export(&s.Facts, a.Callee, a)
	case writes:
		if !isTest(s.Path) {
			writerTopic.Export(&s.Facts, "", a)
		}
	case reads, fetches:
	}
	actTopic.Export(&s.Facts, a.From, a)
	for _, function := range producers(a.Values) {
		takerTopic.Export(&s.Facts, function, a)
	}
}
