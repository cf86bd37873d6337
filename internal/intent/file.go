package intent

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/ripple-graph/ripple/internal/source"
)

// Suffix ends the name of an intent's file.
const Suffix = ".intent.json"

// Format is the version of the files that Encode writes.
const Format = 1

// migrations[n] turns a document of format n+1 into the next format. Files are never rewritten,
// since a merged intent must not change, so every step stays for ever.
var migrations = [Format - 1]func(document map[string]any){}

// migrate brings a document to the present format. One that names none is taken to be in it.
func migrate(document map[string]any) error {
	given, ok := document["format"]
	if delete(document, "format"); !ok {
		return nil
	}
	var faults Faults
	switch format, err := strconv.Atoi(fmt.Sprint(given)); {
	case err != nil || format < 1:
		faults.Add("format", "must be a whole number from 1 to %d; leave it out, since submitting sets it", Format)
	case format > Format:
		faults.Add("format", "it is %d, and this Ripple reads up to %d; upgrade Ripple", format, Format)
	default:
		for _, step := range migrations[format-1:] {
			step(document)
		}
	}
	return faults.Err()
}

// stored is an intent as its file holds it.
type stored struct {
	Format int `json:"format"`
	*Intent
}

// NewName returns a name that no other intent has, on any branch.
func NewName() string { return strings.ToLower(rand.Text()[:16]) }

func validName(name string) bool {
	return name != "" && len(name) <= maxWord && !hasControl(name) && !strings.ContainsAny(name, `/\`)
}

// Path returns the file of the intent with that name, from the root.
func Path(name string) string { return source.IntentDir + "/" + name + Suffix }

// Path returns the intent's file, from the root.
func (in *Intent) Path() string { return Path(in.Name) }

// NameOf returns the name of the intent in a file, if the file is one.
func NameOf(file string) (name string, ok bool) {
	name, inFolder := strings.CutPrefix(file, source.IntentDir+"/")
	name, hasSuffix := strings.CutSuffix(name, Suffix)
	return name, inFolder && hasSuffix && validName(name)
}

// Encode returns the content of the intent's file.
func (in *Intent) Encode() ([]byte, error) {
	text, err := indented(stored{Format, in})
	if len(text) > MaxSize {
		return nil, errTooLarge
	}
	return text, err
}

// Indented returns the intent as JSON for a person to read and submit.
func (in *Intent) Indented() string {
	text, _ := indented(in) // its values came out of JSON
	return strings.TrimSpace(string(text))
}

func indented(value any) ([]byte, error) {
	var text bytes.Buffer
	e := json.NewEncoder(&text)
	e.SetEscapeHTML(false)
	e.SetIndent("", "  ")
	err := e.Encode(value)
	return text.Bytes(), err
}

// Decode reads the content of an intent's file. Its error is Faults.
func Decode(name string, text []byte) (in *Intent, err error) {
	// What Encode wrote needs neither migration nor the slow search for the field at fault.
	file := stored{Intent: new(Intent)}
	if len(text) <= MaxSize && decodeJSON(text, &file) == nil && file.Format == Format {
		in, err = file.Intent, file.Validate()
	} else {
		in, err = Parse(text)
	}
	if err != nil {
		return nil, err
	}
	in.Name = name
	return in, nil
}
