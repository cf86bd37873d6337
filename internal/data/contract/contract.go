// Package contract joins the spellings of one message: the schema that defines it, the code that is
// generated from that, and the types that a server and its clients give to it.
//
// Each message of a schema, and each class that is seen on a wire, is declared as a [Shape].
// Whoever can prove that two types meet, as the two ends of a route do, calls [Mirror] to join
// their fields. The packages below this one read the schemas.
package contract

import (
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// Set returns the observers of serializers and generated files, and their linkers.
func Set() lang.Set {
	return lang.Set{
		Observers: []*lang.Observer{{
			Extracted: observeGenerated, Class: observeSerializer,
			Calls: []string{"model_validate", "from_orm", "sqlmodel_update"}, Call: observeConversion,
		}},
		Linkers: []*lang.Linker{generatedTopic.Linker(linkGenerated), conversionTopic.Linker(linkConversions)},
	}
}

// Node returns the node of something that a schema defines. The parent is empty at the top level.
func Node(file, parent, name string, nodeType graph.NodeType) graph.Node {
	n := graph.Node{ID: graph.CodeID(file, name), Type: nodeType, Layer: graph.DataLayer, Name: name, Parent: parent, Traits: graph.Exported}
	if parent != "" {
		n.ID = parent + "." + name
	}
	return n
}

// Nearness counts the folders that two files have in common, from the root.
func Nearness(a, b string) (folders int) {
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			folders++
		}
	}
	return folders
}

// FileOf returns the path in the id of a file or a symbol.
func FileOf(id string) string {
	_, file, _ := strings.Cut(id, ":")
	file, _, _ = strings.Cut(file, "#")
	return file
}

// LastName returns the last of the dotted names in an id or in the name of an outside symbol.
func LastName(id string) string { return id[strings.LastIndexAny(id, ".#")+1:] }

// Best returns the items that share the highest score. A negative score rules an item out.
func Best[T any](items []T, score func(T) int) (best []T) {
	highest := 0
	for _, item := range items {
		switch n := score(item); {
		case n > highest:
			highest, best = n, []T{item}
		case n == highest:
			best = append(best, item)
		}
	}
	return best
}
