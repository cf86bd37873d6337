package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ripple-graph/ripple/internal/scratch"
)

func TestAFreshCloneRunsNothingAndSendsNothing(t *testing.T) {
	t.Parallel()
	requests := make(chan string, 100)
	var down atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if requests <- r.URL.Path + " " + string(body); down.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		fmt.Fprint(w, `{"choices": [{"message": {"content": "{\"summary\": \"Sends letters.\"}"}}]}`)
	}))
	defer server.Close()
	origin := scratch.New(t, map[string]string{
		".ripple/config.yaml": "llm: {model: any, base_url: '" + server.URL + "/model'}\n",
		".ripple/hooks.yaml":  "rules:\n- {name: tell, on: [node_updated], webhook: '" + server.URL + "/hook', command: [sh, tell.sh]}\n",
		"tell.sh":             "cat >>.git/ran\n",
		"mailer.ini":          "",

		".ripple/changes/graph.intent.json": `{"work_notes": "Why.", "nodes_to_create": [{"id": "data:list"},
			{"id": "module:mailer", "props": {"path": "mailer.ini", "summary": "Sends mail."}}]}`,
	})
	clone := scratch.Folder(t, nil)
	clone.Git("clone", "--quiet", origin.Dir, ".")
	clone.Git("config", "user.name", "Test")
	clone.Git("config", "user.email", "test@example.com")
	user, settings := &agent{t: t, name: "the user", dir: clone.Dir}, "export RIPPLE_CONFIG_DIR='"+t.TempDir()+"'\n"
	const change = `
		echo '{work_notes: Why., nodes_to_update: [{id: "data:list"}]}' | ripple intent submit -
		echo more >>mailer.ini
		git commit -am Change `
	// want runs commands, and checks how many requests and runs of the script there have been since the last time.
	want := func(commands, output string, hooks, runs int) {
		t.Helper()
		if out := user.must(settings + commands); !strings.Contains(out, output) {
			t.Errorf("%s gives\n%s\nwant %q in it", commands, out, output)
		}
		var sent []string
		for len(requests) > 0 {
			sent = append(sent, <-requests)
		}
		ran, _ := os.ReadFile(clone.Path(".git/ran"))
		clone.Remove(".git/ran")
		const delivery = `{"rule":"tell","revision":`
		if strings.Count(strings.Join(sent, ""), "/hook "+delivery) != hooks || strings.Count(string(ran), delivery) != runs {
			t.Errorf("after %s, the server got %q and the script %q; want %d and %d deliveries", commands, sent, ran, hooks, runs)
		}
		if asked := len(sent) > hooks; asked != strings.Contains(output, "stale_summary") {
			t.Errorf("after %s, the server got %q", commands, sent)
		}
	}

	want("ripple init; ripple index; ripple impact data:list; ripple tasks; ripple review; ripple trust --dry-run", "not trusted: run sh tell.sh", 0, 0)
	want(change+"; ripple sync; ripple maintain", "rule tell ran and sent nothing", 0, 0)

	// Trust lets loose no backlog, and a query delivers nothing.
	want("ripple trust; ripple sync", "trusted: post merged intents to "+server.URL, 0, 0)
	want("ripple hooks uninstall"+change+"; ripple tasks; ripple log", "Revision 3", 0, 0)
	want("ripple sync; ripple sync", "Delivered 2 messages", 1, 1)
	want("ripple maintain", `stale_summary  module:mailer: its source has changed; any proposes "Sends letters."`, 0, 0)
	want("ripple intent withdraw maintenance", "", 0, 0)

	// A failed delivery stays, and a script that has changed is no longer trusted.
	down.Store(true)
	want(change+"; ripple sync", "the webhook of rule tell failed", 1, 1)
	want(change+"; ripple tasks; echo true >>tell.sh; ripple sync", "tell.sh is not trusted", 0, 0)
	want("ripple trust; ripple trust --revoke"+change+"; ripple maintain", "undelivered  webhook 3", 0, 0)
}
