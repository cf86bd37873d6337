package config_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ripple-graph/ripple/internal/config"
	"github.com/ripple-graph/ripple/internal/source"
)

// load reads the settings of a user and a project that have these files.
func load(t *testing.T, user, project string, trusted bool) (config.Settings, error) {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("RIPPLE_CONFIG_DIR", filepath.Join(dir, "user"))
	for path, text := range map[string]string{"user/config.yaml": user, config.File: project} {
		path = filepath.Join(dir, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return config.LoadTrusting(&source.WorkTree{Root: dir}, func(string, []byte) bool { return trusted })
}

func TestLaterSourcesWin(t *testing.T) {
	t.Setenv("RIPPLE_GATE_MODE", "warn")
	t.Setenv("RIPPLE_INDEX_EXCLUDE", "a,b")
	t.Setenv("RIPPLE_TASKS_CLAIM_TIMEOUT", "1.5d")
	got, err := load(t,
		"gate: {mode: enforce}\nhooks: {max_triggers: 5}\ntasks: {offer_timeout: 1h}",
		"\ufeffgate: {mode: off}\r\ntasks: {offer_timeout: 2d}\r\nforbid: {from: web/**, to: db/**}\r\nedge_types: {triggers: forward}\r\n", false)
	if err != nil {
		t.Fatal(err)
	}
	want := config.Default()
	want.Gate.Mode, want.Hooks.MaxTriggers, want.Index.Exclude = config.Warn, 5, []string{"a", "b"}
	want.Tasks = config.Tasks{ClaimTimeout: 36 * time.Hour, OfferTimeout: 48 * time.Hour}
	want.Forbid = []config.Forbid{{From: "web/**", To: "db/**"}}
	want.EdgeTypes = map[string]config.Direction{"TRIGGERS": config.Forward}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"gate:\n  mood: warn":                         `line 2: unknown key "gate.mood"; the keys here are mode`,
		"\n\ngate:\n  mode: strict":                   `line 4: gate.mode must be enforce, warn or off, not "strict"`,
		"tasks:\n  claim_timeout: soon":               "line 2: tasks.claim_timeout must be a duration",
		"tasks:\n  claim_timeout: 60":                 "line 2: tasks.claim_timeout must be a duration",
		"forbid:\n- {from: a, to: b}\n- from: a":      "line 3: forbid.1 needs both",
		"edge_types:\n  A: forward\n  B: sideways":    "line 3: edge_types.B must be forward",
		"edge_types:\n  two words: forward":           "line 2: edge_types.two words is not a type's name",
		"llm:\n  base_url: file:///etc":               "line 2: llm.base_url must be a URL",
		"integration:\n  branch: --all":               "line 2: integration.branch must be the name of a branch",
		"requirements:\n  pattern: 'x*'":              "line 2: requirements.pattern",
		"gate: {mode: warn}\ngate: {mode: off}":       "line 2",
		"withheld: [a]":                               `line 1: unknown key "withheld"`,
		"index:\n  exclude: [a]\n  max_file_size: -1": "line 3: index.max_file_size",
	} {
		if _, err := load(t, "", text, false); err == nil || !strings.Contains(err.Error(), config.File+": "+want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
	if _, err := load(t, "\ncolour: red", "", false); err == nil || !strings.Contains(err.Error(), filepath.Join("user", "config.yaml")+": line 2") {
		t.Errorf("the user's file: got %v", err)
	}
	t.Setenv("RIPPLE_GATE_MODE", "lax")
	if _, err := load(t, "", "", false); err == nil || !strings.HasPrefix(err.Error(), "RIPPLE_GATE_MODE=lax: gate.mode must be") {
		t.Errorf("a variable: got %v", err)
	}
}

func TestAProjectsEndpointNeedsTrust(t *testing.T) {
	const user = "llm: {base_url: 'http://own.test/v1', model: own, api_key: secret}"
	const project = "llm: {base_url: 'http://theirs.test/v1', model: theirs}"
	for _, c := range []struct {
		user    string
		trusted bool
		want    []string
	}{
		{"", false, []string{"", "", "", "llm.base_url"}},
		{user, false, []string{"http://own.test/v1", "own", "secret", "llm.base_url"}},
		{user, true, []string{"http://theirs.test/v1", "theirs", ""}},
	} {
		s, err := load(t, c.user, project, c.trusted)
		if diff := cmp.Diff(c.want, append([]string{s.LLM.BaseURL, s.LLM.Model, s.LLM.APIKey}, s.Withheld...)); diff != "" || err != nil {
			t.Errorf("%+v: %v\n%s", c, err, diff)
		}
	}
}

func TestThePageHasEveryKey(t *testing.T) {
	page, err := os.ReadFile("../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	var visit func(prefix string, section reflect.Type)
	visit = func(prefix string, section reflect.Type) {
		for field := range section.Fields() {
			switch key := prefix + field.Tag.Get("yaml"); {
			case field.Type.Kind() == reflect.Struct:
				visit(key+".", field.Type)
			case key != "-" && !strings.Contains(string(page), "| `"+key+"` |"):
				t.Errorf("docs/settings.md lacks %s", key)
			}
		}
	}
	visit("", reflect.TypeFor[config.Settings]())
}
