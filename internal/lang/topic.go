package lang

import (
	"encoding"
	"encoding/json"
	"fmt"
)

// A Topic names exports and mentions whose values have one type. They are stored as JSON, unless
// the type is an [encoding.BinaryMarshaler], which is faster for what most files have.
type Topic[T any] string

// Found is an exported value and the file that exports it.
type Found[T any] struct {
	Path  string
	Value T
}

// Export offers a value to later passes over all files.
func (t Topic[T]) Export(out *Facts, key string, value T) {
	out.Export(string(t)+":"+key, encode(value))
}

// Lookup returns the values that earlier passes exported under the key, ordered by path.
func (t Topic[T]) Lookup(s *Scope, key string) []Found[T] {
	exports := s.Lookup(string(t) + ":" + key)
	found := make([]Found[T], len(exports))
	for i, e := range exports {
		found[i] = Found[T]{e.Path, decode[T](e.Value)}
	}
	return found
}

// Mention leaves a value for the topic's linker.
func (t Topic[T]) Mention(out *Facts, value T) {
	out.Mentions = append(out.Mentions, Keyed{string(t), encode(value)})
}

// Linker returns a linker that gets each file's mentions of the topic.
func (t Topic[T]) Linker(link func(s *Scope, mentions []T)) *Linker {
	return &Linker{Topic: string(t), Link: func(s *Scope, encoded [][]byte) {
		mentions := make([]T, len(encoded))
		for i, value := range encoded {
			mentions[i] = decode[T](value)
		}
		link(s, mentions)
	}}
}

// Values come from this same program, so a failure to encode or decode one is a bug.

func encode(value any) (data []byte) {
	var err error
	if m, ok := value.(encoding.BinaryMarshaler); ok {
		data, err = m.MarshalBinary()
	} else {
		data, err = json.Marshal(value)
	}
	if err != nil {
		panic(fmt.Errorf("encode %T: %w", value, err))
	}
	return data
}

func decode[T any](data []byte) (value T) {
	var err error
	if u, ok := any(&value).(encoding.BinaryUnmarshaler); ok {
		err = u.UnmarshalBinary(data)
	} else {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		panic(fmt.Errorf("decode %T: %w", value, err))
	}
	return value
}
