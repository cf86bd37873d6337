// Package lang is the contract between the index and everything that understands a kind of file.
//
// A file goes through three passes, and each yields [Facts]:
//
//  1. Extract sees the file's bytes and nothing else.
//  2. Resolve binds the names in source code. It sees what all files exported in the first pass, and
//     shows strings, calls and classes to the [Observer]s, which know SQL, paths and frameworks.
//  3. Link turns the file's mentions into nodes and edges. It sees the exports of both earlier passes.
//
// The later passes learn of other files only through a [Scope], which records what was asked. When
// an answer would now differ, the index runs that pass again for that file. So an update equals a
// rebuild as long as a pass is a pure function of its file and its scope's answers: it must not
// depend on map order, on scheduling, or on which other files are in the same run.
package lang

import (
	"io"
	"path"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
)

// A Language reads one kind of file.
type Language struct {
	Name string
	// Layer is the layer of the file's own node.
	Layer graph.Layer
	// Files lists lower-case patterns of base names, such as "*.go" or "tsconfig*.json".
	Files []string
	// Streams means that Extract reads through File.Raw as much as it needs, so no size limit applies.
	Streams bool
	// Extract is the first pass. Broken input gives partial facts and a gap.
	Extract func(file *File, out *Facts)
	// Resolver runs the second pass, if there is one. Languages that import each other share it.
	Resolver *Resolver
	// TestCommand returns the shell command, run from the root, for tests of one file. The runner is
	// that file's Facts.Runner, and tests holds qualified names; none means the whole file.
	TestCommand func(path, runner string, tests []string) string
}

// A File is the input of extraction.
type File struct {
	// Path is relative to the root, with forward slashes.
	Path string
	// Text is UTF-8 with "\n" line ends, however the file was saved. It is nil if the language streams.
	Text []byte
	// Raw gives the bytes as they were saved. It is nil unless the language streams.
	Raw *io.SectionReader

	trigrams *trigrams
}

// A Resolver runs the second pass for a family of languages.
type Resolver struct {
	// Resolve calls run.Do once for each of the sorted paths, in any order and from any goroutine.
	Resolve func(run Run, paths []string)
}

// A Linker runs the third pass for the mentions of one topic.
type Linker struct {
	Topic string
	// Link is called once for each file that has such mentions, with them in their order.
	Link func(s *Scope, mentions [][]byte)
}

// A Set is a group of languages, observers and linkers. Making one must cost next to nothing,
// since every command does it.
type Set struct {
	Languages []*Language
	Observers []*Observer
	Linkers   []*Linker
}

// Join returns all the sets as one.
func Join(sets ...Set) Set {
	var all Set
	for _, s := range sets {
		all.Languages = append(all.Languages, s.Languages...)
		all.Observers = append(all.Observers, s.Observers...)
		all.Linkers = append(all.Linkers, s.Linkers...)
	}
	return all
}

// Claiming returns the languages that read the file. Each extracts into the same facts; the first
// one names the file's language and resolves it.
func (s Set) Claiming(file string) []*Language {
	base := strings.ToLower(path.Base(file))
	var claiming []*Language
	for _, l := range s.Languages {
		if l.claims(base) {
			claiming = append(claiming, l)
		}
	}
	return claiming
}

// Of returns the first language that claims the file, or nil.
func (s Set) Of(file string) *Language {
	base := strings.ToLower(path.Base(file))
	for _, l := range s.Languages {
		if l.claims(base) {
			return l
		}
	}
	return nil
}

func (l *Language) claims(base string) bool {
	for _, pattern := range l.Files {
		before, after, wild := strings.Cut(pattern, "*")
		if base == pattern || wild && strings.HasPrefix(base, before) && strings.HasSuffix(base[len(before):], after) {
			return true
		}
	}
	return false
}
