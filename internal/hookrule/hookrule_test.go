package hookrule_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/ripple-graph/ripple/internal/hookrule"
	"github.com/ripple-graph/ripple/internal/ledger"
	"github.com/ripple-graph/ripple/internal/scratch"
	"github.com/ripple-graph/ripple/internal/source"
	"github.com/ripple-graph/ripple/internal/trust"
)

// load returns the rules of a folder with these files, for a user with these rules of their own.
func load(t *testing.T, files map[string]string, own string) (*scratch.Repo, []hookrule.Rule, error) {
	t.Setenv("RIPPLE_CONFIG_DIR", scratch.Folder(t, map[string]string{"hooks.yaml": own}).Dir)
	project := scratch.Folder(t, files)
	rules, err := hookrule.Load(&source.WorkTree{Root: project.Dir})
	return project, rules, err
}

func only(t *testing.T, rule string, files map[string]string) (*scratch.Repo, hookrule.Rule) {
	t.Helper()
	files[hookrule.File] = "\ufeffrules:\r\n- {name: r, on: [node_updated, edge_created], " + rule + "}\r\n"
	project, rules, err := load(t, files, "")
	if err != nil {
		t.Fatal(err)
	}
	return project, rules[0]
}

func trusting(t *testing.T, project *scratch.Repo, r hookrule.Rule) trust.Store {
	store := trust.For(project.Dir)
	files, _ := r.Files(project.Dir)
	for _, f := range files {
		if err := store.Add(f); err != nil {
			t.Fatal(err)
		}
	}
	return store
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, want %q in it", err, want)
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	const start = "rules:\n- name: a\n  on: [node_updated]\n"
	for text, want := range map[string]string{
		start + "  make_task: true":                     `hooks.yaml: line 4: unknown key "rules.make_task"`,
		start:                                           `line 2: rule "a" does nothing`,
		start + "  filter: {layer: table}":              "line 4: filter.layer must be one of [requirement module data]",
		start + "  filter:\n    id: '[a'":               "line 5: filter.id must be",
		start + "  webhook: file:///tmp/x":              "line 4: webhook must be an http",
		start + "  command: ./notify.sh now":            "line 4: rules.command must be a list",
		start + "  mark_stale: true\n  message: Hurry.": "make_tasks must be true",
		start + "  mark_stale: true\n- name: a":         `line 5: name "a" is that of an earlier rule`,
		"rules:\n- name: a\n  on: [updated]":            "line 3: on must list some of [node_created",
		"rules:\n- on: [node_updated]":                  "line 2: name is required",
	} {
		_, _, err := load(t, map[string]string{hookrule.File: text}, "")
		wantError(t, err, want)
	}
}

func TestFilters(t *testing.T) {
	table := hookrule.Event{Kind: hookrule.NodeUpdated, ID: "data:users", Layer: "data", Type: "Table"}
	edge := hookrule.Event{Kind: hookrule.EdgeCreated, ID: "data:users", Layer: "data", Type: "READS", From: "module:a/b", To: "data:users"}
	for filter, want := range map[string][2]bool{
		"{}":                         {true, true},
		"{layer: module}":            {false, false},
		"{layer: data, type: table}": {true, false},
		"{type: reads}":              {false, true},
		"{id: 'module:*'}":           {false, true},
	} {
		_, r := only(t, "mark_stale: true, filter: "+filter, map[string]string{})
		if got := [2]bool{r.Matches(table), r.Matches(edge)}; got != want || r.Matches(hookrule.Event{Kind: hookrule.NodeRemoved}) {
			t.Errorf("%s matches %v, want %v", filter, got, want)
		}
	}
}

func TestTrustCoversEachScriptThatIsNamed(t *testing.T) {
	project, r := only(t, `command: [sh, -c, "sh a.sh && sh 'b.sh'; sh later.sh"]`, map[string]string{"a.sh": "", "b.sh": ""})
	wantError(t, r.Allowed(project.Dir, trust.For(project.Dir)), hookrule.File+" is not trusted")
	for _, file := range []string{"a.sh", "b.sh", "later.sh"} {
		store := trusting(t, project, r)
		if err := r.Allowed(project.Dir, store); err != nil {
			t.Error(err)
		}
		project.Write(file, "echo changed")
		wantError(t, r.Deliver(t.Context(), project.Dir, store, ledger.Message{Topic: hookrule.CommandTopic}), file+" is not trusted")
	}
}

func TestOwnRulesNeedTrustOnlyForARepositorysScripts(t *testing.T) {
	project, rules, err := load(t, map[string]string{"notify.sh": ""}, `rules:
- {name: a, on: [node_updated], command: [cat]}
- {name: b, on: [node_updated], command: [sh, notify.sh]}`)
	if err != nil || len(rules) != 3 || rules[0].Name != "default" {
		t.Fatal(rules, err)
	}
	if err := rules[1].Allowed(project.Dir, trust.For(project.Dir)); err != nil {
		t.Error(err)
	}
	wantError(t, rules[2].Allowed(project.Dir, trust.For(project.Dir)), "notify.sh is not trusted")
}

func TestACommandGetsTheBodyAsInput(t *testing.T) {
	t.Setenv("GIT_INDEX_FILE", "of the commit in hand")
	project, r := only(t, "command: [sh, run.sh]", map[string]string{"run.sh": `{ cat; echo " $RIPPLE_DELIVERY$GIT_INDEX_FILE"; } >got; echo first; echo no room; exit 3`})
	err := r.Deliver(t.Context(), project.Dir, trusting(t, project, r), ledger.Message{ID: 7, Topic: hookrule.CommandTopic, Body: []byte(`"$(date)"`)})
	wantError(t, err, "sh: exit status 3: no room")
	if got, _ := os.ReadFile(project.Path("got")); string(got) != "\"$(date)\" 7\n" {
		t.Errorf("the command got %q", got)
	}
}

func TestAWebhookFollowsNoRedirectAndKeepsItsSecret(t *testing.T) {
	requests := make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- r.URL.Path + " " + r.Header.Get("Ripple-Delivery") + " " + string(body)
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	}))
	defer server.Close()
	project, r := only(t, "webhook: '"+server.URL+"/secret'", map[string]string{})
	err := r.Deliver(t.Context(), project.Dir, trusting(t, project, r), ledger.Message{ID: 7, Topic: hookrule.WebhookTopic, Body: []byte("{}")})
	wantError(t, err, "answered 307")
	if got := <-requests; got != "/secret 7 {}" || len(requests) > 0 || strings.Contains(err.Error(), "secret") {
		t.Errorf("the server got %q and %d more; the error is %v", got, len(requests), err)
	}
}
