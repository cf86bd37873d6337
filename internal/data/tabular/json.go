package tabular

import (
	"encoding/json"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/ripple-graph/ripple/internal/lang"
)

const (
	jsonHeadBytes = 64 << 10
	maxNesting    = 200
	// sampleRecords is how many of a list's records stand for all.
	sampleRecords = 20
)

var errEnough = errors.New("enough keys")

func extractJSON(file *lang.File, out *lang.Facts) {
	if belongsToTool(file.Path) || IsFixture(file.Path) || isTranslation(file.Path) {
		return
	}
	text, whole, err := head(file.Raw, jsonHeadBytes)
	r := newJSONReader(file.Path, text)
	if err == nil {
		err = r.read()
	}
	if _, invalid := errors.AsType[*json.SyntaxError](err); invalid {
		text = standardJSON(text)
		r = newJSONReader(file.Path, text)
		err = r.read()
	}
	out.Nodes = append(out.Nodes, r.out.Nodes...)
	cut := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	switch {
	case IsPointer(text):
		out.Partial(0, PointerReason)
	case err == nil, errors.Is(err, errEnough), !whole && cut:
		// The first records and keys stand for the rest.
	default:
		out.Partial(r.line(), "not valid JSON (%v), so the keys from here on are not traced", err)
	}
	Publish(out, file.Path, r.parts)
	if name := strings.ToLower(path.Base(file.Path)); whole && (strings.Contains(name, "config") || strings.Contains(name, "settings") || strings.Contains(name, "params")) {
		documentTopic.Export(out, file.Path, text)
	}
}

// standardJSON blanks out comments and final commas, and the numbers that only Python writes. Lines stay as they are.
func standardJSON(text string) string {
	text = strings.NewReplacer(" NaN", " 0", " Infinity", " 0", " -Infinity", " 0", "[NaN", "[0", ":NaN", ":0").Replace(text)
	if standard, err := hujson.Standardize([]byte(text)); err == nil {
		return string(standard)
	}
	return text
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

// isTranslation reports whether the file lies among a program's messages, whose keys are no structure.
func isTranslation(file string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(path.Dir(file)), "/"), func(name string) bool {
		return slices.Contains([]string{"locale", "locales", "_locales", "i18n", "intl", "l10n", "translations", "lang"}, name)
	})
}

type jsonReader struct {
	*keys
	text               string
	decoder            *json.Decoder
	offset, lineNumber int
}

func newJSONReader(file, text string) *jsonReader {
	r := &jsonReader{keys: newKeys(file, new(lang.Facts)), text: text, decoder: json.NewDecoder(strings.NewReader(text)), lineNumber: 1}
	r.decoder.UseNumber()
	return r
}

// read reads the one document of a JSON file, or the first ones of JSON Lines.
func (r *jsonReader) read() (err error) {
	for n := 0; err == nil && n < sampleRecords && r.decoder.More(); n++ {
		err = r.value(nil, 0)
	}
	return err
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
	var skipped json.RawMessage
	for n := 0; r.decoder.More(); n++ {
		switch {
		case open == json.Delim('{'):
			err = r.member(names, depth+1)
		case n < sampleRecords:
			err = r.value(names, depth+1)
		default:
			err = r.decoder.Decode(&skipped)
		}
		if err != nil {
			return err
		}
	}
	_, err = r.decoder.Token()
	return err
}

func (r *jsonReader) member(names []string, depth int) error {
	key, err := r.decoder.Token()
	if err != nil {
		return err
	}
	if r.full() {
		return errEnough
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
