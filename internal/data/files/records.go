package files

import (
	"reflect"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/tabular"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

const ruleTag = "a struct that is decoded from a file spells its keys in tags"

// A field is a tagged field of a Go struct.
type field struct {
	ID, Key string
	// Type is the id of the struct that it holds, if any.
	Type string `json:",omitempty"`
}

// recordTopic holds the tagged fields of a struct, under its id.
const recordTopic lang.Topic[[]field] = "files/record"

func observeRecord(s *lang.Scope, class lang.Class) {
	if !isGo(s.Path) {
		return
	}
	var fields []field
	for _, f := range class.Fields() {
		for _, format := range []string{"csv", "json", "yaml"} {
			if key, _, _ := strings.Cut(reflect.StructTag(f.Tag).Get(format), ","); key != "" && key != "-" {
				fields = append(fields, field{f.ID, key, elementOf(f.Type)})
			}
		}
	}
	if fields != nil {
		recordTopic.Export(&s.Facts, class.ID(), fields)
	}
}

func elementOf(t lang.Type) string {
	for t.Outside == "[]" && len(t.Args) == 1 {
		t = t.Args[0]
	}
	return t.ID
}

// recordDecoding knows Unmarshal(data, &target) and NewDecoder(file).Decode(&target).
func (d *describer) recordDecoding(c *lang.Call) {
	data, target := c.Arg(0), c.Arg(1)
	if c.Name == "Decode" {
		data, target = c.Receiver, c.Arg(0)
	} else if !strings.HasPrefix(c.Name, "Unmarshal") {
		return
	}
	if target == nil || elementOf(target.Type()) == "" {
		return
	}
	if from := d.value(data); from.mayHoldData() || from.hasParameter() {
		record(d.scope, act{Verb: decodes, From: c.From, Line: c.Line, Callee: elementOf(target.Type()), Values: []value{from}})
	}
}

func (f *flow) linkDecoding(a act, in *frame) {
	for _, from := range f.data(a.Values[0], in) {
		if !from.guessed {
			f.mirror(a.Callee, from.file, from.keys)
		}
	}
}

// mirror joins the fields of a struct to the columns or keys inside one part of a file.
func (f *flow) mirror(record, file string, keys []string) {
	for _, field := range slices.Concat(lookup(f.scope, recordTopic, record)...) {
		if part, ok := tabular.PartsOf(f.scope, file).Find(append(slices.Clip(keys), field.Key)...); ok {
			f.edge(graph.Edge{From: field.ID, Type: graph.Mirrors, To: part.ID(file), Rule: ruleTag})
			f.mirror(field.Type, file, part.Names)
		}
	}
}
