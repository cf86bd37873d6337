package main

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ripple-graph/ripple/internal/ops"
	"github.com/ripple-graph/ripple/internal/queue"
	"github.com/ripple-graph/ripple/internal/scratch"
)

// An agent is an MCP client with a server process and a work tree of its own.
type agent struct {
	t       *testing.T
	name    string
	dir     string
	session *sdk.ClientSession
	// updated gets the URI of each resource that the server says has changed.
	updated chan string
}

func newAgent(t *testing.T, repo *scratch.Repo, name string) *agent {
	a := &agent{t: t, name: name, dir: t.TempDir(), updated: make(chan string, 100)}
	repo.Git("worktree", "add", "--quiet", "-b", name, a.dir)
	client := sdk.NewClient(&sdk.Implementation{Name: name}, &sdk.ClientOptions{
		ResourceUpdatedHandler: func(_ context.Context, n *sdk.ResourceUpdatedNotificationRequest) { a.updated <- n.Params.URI },
	})
	var err error
	if a.session, err = client.Connect(t.Context(), &sdk.CommandTransport{Command: program(t, a.dir, "mcp")}, nil); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { a.session.Close() })
	return a
}

type object = map[string]any

// call asks again while the index is being built.
func call[Answer any](a *agent, tool string, arguments object) (answer Answer) {
	a.t.Helper()
	text := ask(a.t, a.session, tool, arguments)
	if strings.Contains(text, `"status":"indexing"`) {
		return call[Answer](a, tool, arguments)
	}
	if err := json.Unmarshal([]byte(text), &answer); err != nil {
		a.t.Errorf("%s calls %s: %s", a.name, tool, text)
	}
	return answer
}

// sh runs commands in the agent's work tree, with git's hooks on.
func (a *agent) sh(commands string) (output string, ok bool) {
	cmd := exec.Command("sh", "-ec", commands)
	cmd.Dir, cmd.Env = a.dir, append(program(a.t, a.dir).Env, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.CombinedOutput()
	return string(out), err == nil
}

func (a *agent) must(commands string) string {
	a.t.Helper()
	out, ok := a.sh(commands)
	if !ok {
		a.t.Fatalf("%s runs %s:\n%s", a.name, commands, out)
	}
	return out
}

func (a *agent) onlyTask(arguments object, target string) queue.Task {
	a.t.Helper()
	tasks := call[ops.Tasks](a, "get_pending_tasks", arguments)
	if len(tasks.Result) != 1 || tasks.Result[0].Target != target || len(tasks.Warnings) > 0 {
		a.t.Errorf("%s gets %+v, want one task for %s", a.name, tasks, target)
		return queue.Task{}
	}
	return tasks.Result[0]
}

func (a *agent) wantStatus(node, want string) {
	a.t.Helper()
	if got := call[object](a, "query_context", object{"node_id": node})["status"]; got != want {
		a.t.Errorf("%s is %s, want %s", node, got, want)
	}
}

// mailing is the project of docs/walkthrough.md.
var mailing = map[string]string{
	"schema.sql": "CREATE TABLE users (\n  id INTEGER PRIMARY KEY,\n  email TEXT NOT NULL\n);\n",
	"login.py":   "def find_user(db, address):\n    return db.execute(\"SELECT id FROM users WHERE email = ?\", [address])\n",
	"export.py":  "def addresses(db):\n    return db.execute(\"SELECT email FROM users\")\n",
	"mailer.ini": "source = users.email\n",
}

const mailingGraph = `
work_notes: The mailer and the CRM run elsewhere, so no parser sees them.
nodes_to_create:
  - {id: "data:users", label: Table, props: {path: "schema.sql#users"}}
  - {id: "module:mailer", label: Service, props: {path: mailer.ini}}
  - {id: "data:mailing_list"}
  - {id: "module:crm", label: Service}
edges_to_create:
  - {from: "module:mailer", type: READS, to: "data:users"}
  - {from: "module:mailer", type: PRODUCES, to: "data:mailing_list"}
  - {from: "module:crm", type: CONSUMES, to: "data:mailing_list"}
`

func TestAChangeIsPassedFromAgentToAgent(t *testing.T) {
	t.Parallel()
	repo := scratch.New(t, mailing)
	repo.Git("config", "user.name", "Test")
	repo.Git("config", "user.email", "test@example.com")
	owner := &agent{t: t, name: "the owner", dir: repo.Dir}
	owner.must("ripple init\nripple intent submit - <<'END'" + mailingGraph + "END\ngit add .\ngit commit -m Declare")
	ann, bob, cat, dan := newAgent(t, repo, "ann"), newAgent(t, repo, "bob"), newAgent(t, repo, "cat"), newAgent(t, repo, "dan")

	// Bob waits in a long poll, and Cat for a notification.
	call[object](bob, "subscribe", object{"agent_id": "bob", "patterns": []string{"module:mailer"}})
	call[object](dan, "subscribe", object{"agent_id": "dan", "patterns": []string{"module:crm"}})
	cats := call[ops.Subscription](cat, "subscribe", object{"agent_id": "cat", "patterns": []string{"module:mail*"}}).Resource
	if err := cat.session.Subscribe(t.Context(), &sdk.SubscribeParams{URI: cats}); err != nil {
		t.Fatal(err)
	}
	polled := make(chan queue.Task, 1)
	go func() { polled <- bob.onlyTask(object{"agent_id": "bob", "wait_seconds": 300}, "module:mailer") }()

	// Ann renames a column and misses one query.
	rename := func(files string) string {
		return "for f in " + files + "; do sed s/email/address/ $f >new; mv new $f; done\n"
	}
	refusal, committed := ann.sh(rename("schema.sql login.py") + "git commit -am Rename")
	if committed || !strings.Contains(refusal, "export.py:2") || !strings.Contains(refusal, "nodes_to_update") {
		t.Fatalf("the incomplete rename gives:\n%s", refusal)
	}
	ann.must(rename("export.py"))
	draft := call[object](ann, "draft_graph_intent", nil)
	draft["work_notes"] = "It holds postal addresses too."
	call[object](ann, "submit_graph_intent", object{"intent_json": draft})
	ann.must("git commit -am Rename")
	if early := call[ops.Tasks](ann, "get_pending_tasks", nil); len(early.Result) > 0 {
		t.Errorf("before the merge there are tasks: %+v", early)
	}
	owner.must("git merge ann")
	changelog, _ := os.ReadFile(repo.Path(".git/ripple/changelog.jsonl"))
	if revision := call[object](ann, "graph_revision", nil)["revision"]; revision != 2.0 || strings.Count(string(changelog), "\n") != 2 {
		t.Fatalf("the revision is %v, and the changelog is:\n%s", revision, changelog)
	}

	// Both are woken, and one wins.
	task := <-polled
	select {
	case uri := <-cat.updated:
		read, err := cat.session.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: uri})
		if err != nil || uri != cats || !strings.Contains(read.Contents[0].Text, task.ID) {
			t.Fatalf("%s has changed, and reads as %+v (%v)", uri, read, err)
		}
	case <-time.After(time.Minute):
		t.Fatal("no notification came")
	}
	ann.wantStatus("module:mailer", "stale")
	rivals := map[string]*agent{"bob": bob, "cat": cat}
	claims := make(chan ops.Claim, len(rivals))
	var race sync.WaitGroup
	for name, a := range rivals {
		race.Go(func() { claims <- call[ops.Claim](a, "claim_task", object{"task_id": task.ID, "agent_id": name}) })
	}
	race.Wait()
	one, other := <-claims, <-claims
	if one.Refused() == other.Refused() || one.Holder != other.Holder {
		t.Fatalf("the claims give %+v and %+v", one, other)
	}

	// The winner's change passes the chain on.
	winner := rivals[one.Holder]
	winner.must("git merge main\n" + rename("mailer.ini"))
	call[object](winner, "submit_graph_intent", object{"intent_json": object{
		"task_id": task.ID, "work_notes": "The list's column follows the table's.", "nodes_to_update": []object{{"id": "data:mailing_list"}},
	}})
	winner.must("git commit -am Follow")
	owner.must("git merge " + winner.name)
	if done := dan.onlyTask(object{"status": "completed"}, "module:mailer"); done.Agent != winner.name {
		t.Errorf("the credit goes to %q", done.Agent)
	}
	next := dan.onlyTask(object{"agent_id": "dan"}, "module:crm")
	if next.Chain != task.Chain || next.Cause != task.ID {
		t.Errorf("%+v does not continue %+v", next, task)
	}

	call[object](dan, "claim_task", object{"task_id": next.ID, "agent_id": "dan"})
	call[object](dan, "complete_task", object{"task_id": next.ID, "agent_id": "dan", "outcome": "no_change"})
	for _, status := range []string{"pending", "claimed", "dead"} {
		if left := call[ops.Tasks](dan, "get_pending_tasks", object{"status": status}); len(left.Result) > 0 {
			t.Errorf("in the end these are %s: %+v", status, left)
		}
	}
	for _, node := range []string{"data:users", "module:mailer", "data:mailing_list", "module:crm"} {
		dan.wantStatus(node, "active")
	}
}

func TestALongPollSeesAMergeAtWhichNoHookRan(t *testing.T) {
	t.Parallel()
	repo := scratch.New(t, mailing)
	repo.Write(".ripple/changes/graph.intent.json", mailingGraph)
	repo.Commit()
	ann := newAgent(t, repo, "ann")
	call[object](ann, "subscribe", object{"agent_id": "ann", "patterns": "module:crm"})
	var poll sync.WaitGroup
	poll.Go(func() { ann.onlyTask(object{"agent_id": "ann", "wait_seconds": 300}, "module:crm") })
	repo.Write(".ripple/changes/later.intent.json", `{"after": ["graph"], "work_notes": "Why.", "nodes_to_update": [{"id": "data:mailing_list"}]}`)
	repo.Commit()
	poll.Wait()
}
