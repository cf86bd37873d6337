package intent

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A Pointer is what a node's path points at: a file, a folder, a glob, file#symbol or a URL.
// Only a tree can tell a file from a folder.
type Pointer struct {
	// Path is clean and has forward slashes. It is empty for a URL, and for a node without a path.
	Path string
	// Symbol is what follows the "#".
	Symbol string
}

// ParsePointer reads a node's path.
func ParsePointer(text string) Pointer {
	if text == "" || strings.Contains(text, "://") || strings.HasPrefix(text, "urn:") {
		return Pointer{}
	}
	var p Pointer
	// A "#" that does not follow a file's extension is part of a name, as in C#/Main.cs.
	for i, c := range text {
		if c == '#' && path.Ext(text[:i]) != "" {
			text, p.Symbol = text[:i], text[i+1:]
			break
		}
	}
	p.Path = path.Clean(strings.ReplaceAll(text, `\`, "/"))
	return p
}

// Local reports whether the pointer names something in the project's tree.
func (p Pointer) Local() bool { return p.Path != "" }

// Base returns the file or folder in which all that the pointer covers lies.
func (p Pointer) Base() string {
	if wild := strings.IndexAny(p.Path, "*?[{"); wild >= 0 {
		return path.Dir(p.Path[:wild] + "x")
	}
	return p.Path
}

// Covers reports whether the pointer names the file, a symbol in it, or a folder that holds it.
// A name such as app/[id] is taken as it is, and also as a glob.
func (p Pointer) Covers(file string) bool {
	if !p.Local() {
		return false
	}
	isGlob := p.Base() != p.Path
	for name := file; ; name = path.Dir(name) {
		if name == p.Path || isGlob && name != "." && doublestar.MatchUnvalidated(p.Path, name) {
			return true
		}
		if name == path.Dir(name) {
			return false
		}
	}
}
