package orm

import (
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

// An opening is a place in a query's object that a parameter fills, as in create({ data }). The
// function's callers then name the fields.
type opening struct {
	// Parameter is an origin, and Members leads from the argument to the part that is taken.
	Parameter string   `json:"parameter"`
	Members   []string `json:"members,omitempty"`
	At        nesting  `json:"at,omitzero"`
}

// An intake is an opening with the query around it.
type intake struct {
	ref
	opening
	// Above holds the keys that lead to the opening, the outermost first.
	Above []name `json:"above,omitempty"`
}

// intakes holds what becomes of a parameter, by its origin.
const intakes lang.Topic[intake] = "orm/intake"

// takenKey starts the key of a use whose names are an argument's keys. The parameter's origin follows.
const takenKey = "taken:"

// openingAt returns the opening if the expression is a parameter or a member of one.
func openingAt(e lang.Expr) (*opening, bool) {
	var members []string
	for range maxAncestors {
		if origin := e.Origin(); isParameter(origin) {
			return &opening{Parameter: origin, Members: members}, true
		}
		d := e.Derivation()
		if d.Kind != lang.Member {
			break
		}
		e, members = d.Of[0], slices.Insert(members, 0, d.Name)
	}
	return nil, false
}

// exportOpenings exports the openings among the names, and returns the rest.
func exportOpenings(s *lang.Scope, r ref, above, names []name) (rest []name) {
	for _, n := range names {
		if n.Opening != nil {
			intakes.Export(&s.Facts, n.Opening.Parameter, intake{r, *n.Opening, above})
			continue
		}
		key := name{Text: n.Text, Operator: n.Operator, Reserved: n.Reserved}
		n.Below = exportOpenings(s, r, append(slices.Clip(above), key), n.Below)
		rest = append(rest, n)
	}
	return rest
}

// offerKeys leaves the keys of an argument, in case the function hands them to a query.
func offerKeys(s *lang.Scope, from, parameter string, keys []name) {
	use{ref: ref{Model: takenKey + parameter}, From: from, Names: withoutStrings(keys)}.offer(s)
}

// bindTaken binds an argument's keys in each query that the parameter reaches.
func (l *linker) bindTaken(key string, keys []name, seen []string) {
	if len(keys) == 0 || len(seen) > maxAncestors || slices.Contains(seen, key) {
		return
	}
	all := lang.Memo(l.Scope, "orm/"+key, func(s *lang.Scope) []lang.Found[intake] {
		return intakes.Lookup(s, strings.TrimPrefix(key, takenKey))
	})
	for _, found := range all {
		in, names := found.Value, keys
		for _, member := range in.Members {
			names = below(names, member)
		}
		if strings.HasPrefix(in.Model, takenKey) {
			l.bindTaken(in.Model, wrapped(in.Above, names), append(seen, key))
			continue
		}
		for _, t := range l.candidates(in.ref) {
			if t.line != nil {
				l.bind(t, wrapped(in.Above, in.At.read(names)), "argument that a query takes")
			}
		}
	}
}

func below(names []name, key string) (found []name) {
	for _, n := range names {
		if n.Text == key {
			found = append(found, n.Below...)
		}
	}
	return found
}

func wrapped(above, names []name) []name {
	for _, n := range slices.Backward(above) {
		if len(names) > 0 {
			n.Below = names
			names = []name{n}
		}
	}
	return names
}
