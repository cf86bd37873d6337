package intent

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// checkShape compares a decoded document with Intent, so that a fault names its field and not a Go
// type. It mends what is beyond doubt: a number where text belongs, and a whole number in quotes.
func checkShape(document map[string]any) error {
	var faults Faults
	faults.fit(document, reflect.TypeFor[Intent](), "")
	return faults.Err()
}

// fit returns the value as the type wants it.
func (fs *Faults) fit(value any, t reflect.Type, field string) any {
	object, isObject := value.(map[string]any)
	list, isList := value.([]any)
	switch text := fmt.Sprint(scalar(value)); {
	case value == nil:
	case t == reflect.TypeFor[time.Time]():
		if _, err := time.Parse(time.RFC3339, text); err != nil {
			fs.Add(field, "must be a time such as 2026-01-31T12:00:00Z; leave it out, since submitting sets it")
		}
	case t.Kind() == reflect.String:
		if scalar(value) == nil {
			fs.Add(field, "must be text")
		}
		return text
	case t == reflect.TypeFor[*int]():
		n, err := strconv.Atoi(text)
		if err != nil || n < 0 {
			fs.Add(field, "must be a whole number, as graph_revision returns it")
		}
		return n
	case t.Kind() == reflect.Slice && !isList:
		fs.Add(field, "must be a list; put it in [ ]")
	case t.Kind() == reflect.Slice:
		for i, item := range list {
			list[i] = fs.fit(item, t.Elem(), fmt.Sprintf("%s[%d]", field, i))
		}
	case t.Kind() == reflect.Map && !isObject:
		fs.Add(field, `must be an object, such as {"summary": "what it is"}`)
	case t.Kind() == reflect.Struct && !isObject:
		keys, _ := keysOf(t)
		fs.Add(field, "must be an object with the keys %s", strings.Join(keys, ", "))
	case t.Kind() == reflect.Struct:
		fs.fitObject(object, t, field)
	}
	return value
}

func (fs *Faults) fitObject(object map[string]any, t reflect.Type, field string) {
	keys, types := keysOf(t)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		inner := strings.TrimPrefix(field+"."+key, ".")
		switch i := slices.Index(keys, key); {
		case i >= 0:
			object[key] = fs.fit(object[key], types[i], inner)
		case slices.Contains(keys, "props"):
			fs.Add(inner, "unknown key; the keys here are %s, and a property goes in props", strings.Join(keys, ", "))
		default:
			fs.Add(inner, "unknown key; the keys here are %s", strings.Join(keys, ", "))
		}
	}
}

func keysOf(t reflect.Type) (keys []string, types []reflect.Type) {
	for _, field := range reflect.VisibleFields(t) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
			keys, types = append(keys, key), append(types, field.Type)
		}
	}
	return keys, types
}

// scalar returns text or a number, and nil for anything else.
func scalar(value any) any {
	switch value.(type) {
	case string, json.Number, int, uint64, float64:
		return value
	}
	return nil
}
