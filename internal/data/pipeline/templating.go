package pipeline

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ripple-graph/ripple/internal/data/tabular"
	"github.com/ripple-graph/ripple/internal/lang"
)

// A context holds the values that ${...} may quote in dvc.yaml, and the files from which they come.
type context struct {
	scope  *lang.Scope
	values map[string]any
	files  []string
}

func (c context) copy() context { return context{c.scope, maps.Clone(c.values), slices.Clone(c.files)} }

// include adds the entries of a vars list: files, and mappings.
func (c *context) include(folder string, vars []yaml.Node) {
	for _, n := range vars {
		var values map[string]any
		if n.Kind == yaml.ScalarNode {
			name, _, _ := strings.Cut(n.Value, ":")
			c.files = append(c.files, path.Join(folder, name))
			values = tabular.Params(c.scope, path.Join(folder, name))
		} else if n.Decode(&values) != nil {
			continue
		}
		c.values = merged(c.values, values)
	}
}

func merged(base, more map[string]any) map[string]any {
	all := maps.Clone(base)
	for key, value := range more {
		old, wasMapping := all[key].(map[string]any)
		if inner, isMapping := value.(map[string]any); wasMapping && isMapping {
			value = merged(old, inner)
		}
		all[key] = value
	}
	return all
}

// expand fills in each ${...}; one that is unknown, or no single value, becomes lang.Hole.
func (c context) expand(text string) string {
	pieces := strings.Split(text, "${")
	for i, piece := range pieces[1:] {
		key, rest, _ := strings.Cut(piece, "}")
		switch value := c.lookup(key).(type) {
		case nil, map[string]any, []any:
			pieces[i+1] = lang.Hole + rest
		default:
			pieces[i+1] = fmt.Sprint(value) + rest
		}
	}
	return strings.Join(pieces, "")
}

// quoted returns the keys that a scalar quotes, without their indexes.
func quoted(n *yaml.Node) []word {
	var keys []word
	for _, piece := range strings.Split(n.Value, "${")[1:] {
		if end := strings.IndexAny(piece, "[}"); end > 0 {
			keys = append(keys, word{strings.TrimSpace(piece[:end]), n.Line})
		}
	}
	return keys
}

func (c context) lookup(key string) any {
	var value any = c.values
	for name := range strings.FieldsFuncSeq(key, func(r rune) bool { return strings.ContainsRune(".[] ", r) }) {
		mapping, _ := value.(map[string]any)
		list, _ := value.([]any)
		if i, err := strconv.Atoi(name); err == nil && 0 <= i && i < len(list) {
			value = list[i]
		} else {
			value = mapping[name]
		}
	}
	return value
}

// An item is one round of a loop, with the key that ends its stage's name.
type item struct {
	key   string
	value any
}

func (c context) items(n *yaml.Node) []item {
	var collection any
	if keys := quoted(n); len(keys) == 1 {
		collection = c.lookup(keys[0].Text)
	} else if n.Decode(&collection) != nil {
		return nil
	}
	var items []item
	switch collection := collection.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(collection)) {
			items = append(items, item{key, collection[key]})
		}
	case []any:
		for i, value := range collection {
			switch text := value.(type) {
			case map[string]any, []any:
				items = append(items, item{strconv.Itoa(i), value})
			case string:
				items = append(items, item{c.expand(text), c.expand(text)})
			default:
				items = append(items, item{fmt.Sprint(value), value})
			}
		}
	}
	return items
}

func (c context) combinations(matrix *yaml.Node) []item {
	all := []item{{"", map[string]any{}}}
	for name, list := range pairs(matrix) {
		var longer []item
		for _, before := range all {
			for _, next := range c.items(list) {
				values, _ := before.value.(map[string]any)
				longer = append(longer, item{strings.TrimPrefix(before.key+"-"+next.key, "-"), merged(values, map[string]any{name.Value: next.value})})
			}
			if len(longer) > maxSteps {
				return nil
			}
		}
		all = longer
	}
	return all
}
