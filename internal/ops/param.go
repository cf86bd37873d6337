package ops

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A Param is one field of an operation's input. Its tags are:
//
//	json:"name"        the argument's name; without omitempty it is required
//	help:"..."         its description
//	enum:"a,b"         its values
//	arg:"NAME"         on the command line it is positional; a list takes all that remain
//	flag:"name"        its flag, if that is not its name with dashes; "-" for none
//	switch:"value"     its flag takes no value, is named after this one, and sets it
//	bare:"value"       what it means when given without a value, or as true
//	file:"true"        the command line names a file that holds the value, or - for standard input
//
// A field of type json.RawMessage takes any JSON, and its schema says string.
type Param struct {
	Name, Help string
	// Type is its type in JSON Schema. An array holds strings.
	Type     string
	Enum     []string
	Required bool

	Arg, Flag, Switch, Bare string
	File                    bool

	field reflect.StructField
}

// Params describes the operation's input.
func (op *Op) Params() []Param {
	var params []Param
	for field := range op.input.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		p := Param{
			Name: name, Help: field.Tag.Get("help"), Type: schemaType(field.Type), Required: options != "omitempty",
			Arg: field.Tag.Get("arg"), Switch: field.Tag.Get("switch"), Bare: field.Tag.Get("bare"), File: field.Tag.Get("file") != "", field: field,
		}
		if enum := field.Tag.Get("enum"); enum != "" {
			p.Enum = strings.Split(enum, ",")
		}
		if flag := field.Tag.Get("flag"); p.Arg == "" && flag != "-" {
			p.Flag = cmp.Or(flag, p.Switch, strings.ReplaceAll(name, "_", "-"))
		}
		params = append(params, p)
	}
	return params
}

func schemaType(t reflect.Type) string {
	switch {
	case t == reflect.TypeFor[json.RawMessage]():
		return "string"
	case t.Kind() == reflect.Pointer:
		return schemaType(t.Elem())
	}
	return map[reflect.Kind]string{
		reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "integer", reflect.Float64: "number", reflect.Slice: "array",
	}[t.Kind()]
}

// Schema returns the JSON Schema of the operation's input. It keeps to what every agent's client
// takes: an object whose properties have one type each.
func (op *Op) Schema() json.RawMessage {
	type property struct {
		Type        string    `json:"type"`
		Description string    `json:"description,omitempty"`
		Enum        []string  `json:"enum,omitempty"`
		Items       *property `json:"items,omitempty"`
	}
	schema := struct {
		Type       string              `json:"type"`
		Properties map[string]property `json:"properties"`
		Required   []string            `json:"required,omitempty"`
	}{Type: "object", Properties: map[string]property{}}
	for _, p := range op.Params() {
		described := property{Type: p.Type, Description: p.Help, Enum: p.Enum}
		if p.Type == "array" {
			described.Items = &property{Type: "string"}
		}
		schema.Properties[p.Name] = described
		if p.Required {
			schema.Required = append(schema.Required, p.Name)
		}
	}
	return JSON(schema)
}

// decode returns a pointer to the input that the arguments describe.
func (op *Op) decode(arguments []byte) (any, error) {
	var given map[string]json.RawMessage
	if len(bytes.TrimSpace(arguments)) > 0 {
		if err := json.Unmarshal(arguments, &given); err != nil {
			return nil, Usagef(`the arguments must be one JSON object, such as {"name": "value"}: %v`, err)
		}
	}
	in := reflect.New(op.input)
	var names []string
	for _, p := range op.Params() {
		names = append(names, p.Name)
		value := given[p.Name]
		delete(given, p.Name)
		if value == nil || string(value) == "null" {
			if p.Required {
				return nil, Usagef("%s is required: %s", p.Name, p.Help)
			}
		} else if err := p.set(in.Elem().FieldByIndex(p.field.Index), value); err != nil {
			return nil, err
		}
	}
	if unknown := slices.Sorted(maps.Keys(given)); len(unknown) > 0 {
		return nil, Usagef("%s has no argument %q; it takes %s", op.Name, unknown[0], cmp.Or(strings.Join(names, ", "), "none"))
	}
	return in.Interface(), nil
}

// set is lenient where agents are known to slip: any value may come as a string, and one string
// stands for a list of it.
func (p Param) set(field reflect.Value, value json.RawMessage) error {
	var text string
	isText := json.Unmarshal(value, &text) == nil
	switch {
	case p.Bare != "" && (string(value) == "true" || text == "true"):
		value = JSON(p.Bare)
	case p.Bare != "" && string(value) == "false", isText && text == "" && (p.Type != "string" || p.Enum != nil) && !p.Required:
		return nil
	case isText && p.Type == "array" && !strings.HasPrefix(strings.TrimSpace(text), "["):
		value = JSON([]string{text})
	case isText && p.Type != "string":
		value = []byte(text)
	case !isText && field.Kind() == reflect.String && json.Unmarshal(value, new(float64)) == nil:
		value = JSON(string(value))
	}
	if number, err := strconv.ParseFloat(string(value), 64); err == nil && p.Type == "integer" {
		if value = JSON(number); number < 0 {
			return Usagef("%s must not be negative", p.Name)
		}
	}
	if json.Unmarshal(value, field.Addr().Interface()) != nil {
		return Usagef("%s must be of type %s, not %.80s", p.Name, p.Type, value)
	}
	if p.Enum != nil && !slices.Contains(p.Enum, field.String()) {
		return Usagef("%s must be one of %s, not %.80q", p.Name, strings.Join(p.Enum, ", "), field.String())
	}
	return nil
}
