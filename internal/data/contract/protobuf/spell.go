package protobuf

import (
	"strings"

	"github.com/ripple-graph/ripple/internal/data/contract"
	"github.com/ripple-graph/ripple/internal/graph"
)

// spell lists what the generators for Go, TypeScript, JavaScript and Python call each declaration.
// Plain names come first, so that no accessor takes the name of another declaration.
func spell(parts []part) contract.Spellings {
	all := contract.Spellings{}
	for _, p := range parts {
		all.Add(p.ID, graph.Qualified(p.ID))
	}
	for _, p := range parts {
		owner := graph.Qualified(p.Parent)
		flatOwner := strings.ReplaceAll(owner, ".", "")
		switch p.Type {
		case graph.Message, graph.Enum:
			flat := flatOwner + p.Name
			all.Add(p.ID, flat, flat+"Schema", "I"+flat)
		case graph.Field:
			for _, message := range []string{flatOwner, owner, "I" + flatOwner, owner + ".AsObject"} {
				for _, prefix := range []string{".", ".get", ".set", ".has", ".clear"} {
					all.Add(p.ID, message+prefix+p.Name)
				}
			}
			if p.oneof {
				all.Add(p.ID, flatOwner+p.Name, flatOwner+p.Name+"."+p.Name)
			}
		case graph.Constant:
			// Go names a nested enum's values after its message, and protobuf-es drops the enum's name from them.
			enum := contract.LastName(owner)
			short := strings.TrimPrefix(contract.Fold(p.Name), contract.Fold(enum))
			all.Add(p.ID, flatOwner+p.Name, strings.TrimSuffix(flatOwner, enum)+p.Name, flatOwner+"."+p.Name, flatOwner+"."+short)
		case graph.Interface:
			all.Add(p.ID, services(p.Name)...)
		case graph.Method:
			for _, service := range services(owner) {
				all.Add(p.ID, service+"."+p.Name)
			}
		default:
		}
	}
	return all
}

func services(name string) []string {
	return []string{
		name + "Client", name + "Server", name + "Handler", name + "Stub", name + "Servicer", name + "ClientImpl",
		"I" + name + "Client", "Unimplemented" + name + "Server", "Unimplemented" + name + "Handler",
	}
}
