package tabular

import (
	"encoding/json"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

const (
	jsonHeadBytes = 64 << 10
	maxNesting    = 200
)

func extractJSON(file *lang.File, out *lang.Facts) {
	if belongsToTool(file.Path) {
		return
	}
	text, whole, err := head(file.Raw, jsonHeadBytes)
	r := jsonReader{keys: newKeys(file.Path, out), text: text, decoder: json.NewDecoder(strings.NewReader(text)), lineNumber: 1}
	r.decoder.UseNumber()
	documents := 0
	for ; err == nil && r.decoder.More(); documents++ {
		err = r.value(nil, 0)
	}
	cut := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	switch {
	case IsPointer(text):
		out.Partial(0, PointerReason)
	case err == nil, !whole && cut && (documents > 1 || r.openLists > 0):
		// The first records of a list stand for the rest.
	case !whole && cut:
		out.Partial(r.line(), "keys after the first %d KB are not traced; the file is still traced as a whole", jsonHeadBytes>>10)
	default:
		out.Partial(r.line(), "not valid JSON (%v), so the keys from here on are not traced", err)
	}
	Publish(out, file.Path, r.parts)
	if name := strings.ToLower(path.Base(file.Path)); whole && (strings.Contains(name, "config") || strings.Contains(name, "settings") || strings.Contains(name, "params")) {
		documentTopic.Export(out, file.Path, text)
	}
}

// belongsToTool reports whether the file is a lock file, a schema or a tool's settings rather than data.
func belongsToTool(file string) bool {
	file = strings.ToLower(file)
	if strings.HasPrefix(file, ".") || strings.Contains(file, "/.") {
		return true
	}
	name := strings.TrimSuffix(path.Base(file), ".json")
	switch first, _, _ := strings.Cut(name, "."); first {
	case "package", "npm-shrinkwrap", "tsconfig", "jsconfig", "composer", "deno", "bower", "lerna", "nx", "turbo", "angular",
		"biome", "renovate", "vercel", "tslint", "typedoc", "babel", "nodemon", "nest-cli", "pyrightconfig", "cspell",
		"devcontainer", "api-extractor", "openapi", "swagger":
		return true
	}
	return strings.HasSuffix(name, "-lock") || strings.HasSuffix(name, ".lock") || strings.HasSuffix(name, ".schema")
}

type jsonReader struct {
	*keys
	text               string
	decoder            *json.Decoder
	offset, lineNumber int
	openLists          int
}

// value reads the next value, to which the names lead.
func (r *jsonReader) value(names []string, depth int) error {
	if depth > maxNesting {
		return errors.New("it is nested too deeply")
	}
	open, err := r.decoder.Token()
	if _, nests := open.(json.Delim); !nests {
		return err
	}
	read := r.member
	if open == json.Delim('[') {
		read = r.value
		r.openLists++
	}
	for r.decoder.More() {
		if err := read(names, depth+1); err != nil {
			return err
		}
	}
	if _, err = r.decoder.Token(); err == nil && open == json.Delim('[') {
		r.openLists--
	}
	return err
}

func (r *jsonReader) member(names []string, depth int) error {
	key, err := r.decoder.Token()
	if err != nil {
		return err
	}
	name, _ := key.(string)
	names = append(names, name)
	node := r.add(names, r.line())
	err = r.value(names, depth)
	if node >= 0 {
		r.out.Nodes[node].End = r.line()
	}
	return err
}

// line returns the line up to which the decoder has read.
func (r *jsonReader) line() int {
	offset := int(r.decoder.InputOffset())
	r.lineNumber += strings.Count(r.text[r.offset:offset], "\n")
	r.offset = offset
	return r.lineNumber
}
