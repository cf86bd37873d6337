package llm

import (
	"errors"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// A format tells the server what form the answer must have.
type format struct {
	Type   string       `json:"type"`
	Schema *namedSchema `json:"json_schema,omitempty"`
}

type namedSchema struct {
	Name   string             `json:"name"`
	Schema *jsonschema.Schema `json:"schema"`
}

// formatsFor returns the ways to ask for the struct that answer points at, the strictest first.
// Small models write prose unless a schema binds them, but not every server takes one.
func formatsFor(answer any) ([]*format, error) {
	schema, err := jsonschema.ForType(reflect.TypeOf(answer).Elem(), nil)
	if err != nil {
		return nil, err
	}
	// A pointer lets the caller see that a field is missing. It is no leave to answer null.
	for _, field := range schema.Properties {
		if types := slices.DeleteFunc(field.Types, func(t string) bool { return t == "null" }); len(types) == 1 {
			field.Type, field.Types = types[0], nil
		}
	}
	return []*format{{"json_schema", &namedSchema{"answer", schema}}, {Type: "json_object"}, nil}, nil
}

func refusesFormat(err error) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.status == http.StatusBadRequest && (strings.Contains(r.message, "response_format") || strings.Contains(r.message, "json_schema"))
}
