package gate

import (
	"encoding/json"
	"net/url"
	"slices"

	"github.com/ripple-graph/ripple/internal/term"
)

var rules = [...]struct {
	Rule
	text string
}{
	{Malformed, "Intents are well formed, and all that they name exists."},
	{Conflict, "No intents are in conflict, and no merged intent is edited."},
	{Unannounced, "What a declared node points at is not removed or reshaped without an intent."},
	{Contradiction, "An intent removes nothing that the code still has."},
	{Dangling, "No use is left that resolves nowhere."},
	{Forbidden, "The project's dependency rules hold."},
	{Model, "A model finds that the intents agree with the diff."},
	{LeftOut, "A commit holds the intents that were submitted for it."},
}

// Format writes the report as SARIF 2.1.0, its one other form. Only what refuses is an error.
func (r *Report) Format(_ string, out *term.Printer) {
	type object = map[string]any
	described, results := []object{}, []object{}
	for _, rule := range rules {
		described = append(described, object{"id": rule.Rule, "shortDescription": object{"text": rule.text}})
	}
	for i, f := range slices.Concat(r.Failures, r.Warnings) {
		level := "warning"
		if i < len(r.Failures) && r.Refused() {
			level = "error"
		}
		results = append(results, object{
			"ruleId": f.Rule, "level": level, "message": object{"text": f.explanation()},
			"locations": []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": (&url.URL{Path: f.Path}).String()},
				"region":           object{"startLine": max(f.Line, 1)},
			}}},
		})
	}
	text, _ := json.MarshalIndent(object{ // it holds only plain values
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{"tool": object{"driver": object{"name": "Ripple", "rules": described}}, "results": results}},
	}, "", "  ")
	out.Line("%s", string(text))
}
