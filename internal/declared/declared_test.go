package declared_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ripple-graph/ripple/internal/intent"
	"github.com/ripple-graph/ripple/internal/ledger"
	"github.com/ripple-graph/ripple/internal/ops"
	"github.com/ripple-graph/ripple/internal/pending"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/queue"
	"github.com/ripple-graph/ripple/internal/scratch"
)

type fixture struct {
	*scratch.Repo
	t *testing.T
	p *project.Project
}

func open(t *testing.T, repo *scratch.Repo) fixture {
	t.Helper()
	p, err := project.Open(project.Options{Dir: repo.Dir})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Close() })
	return fixture{repo, t, p}
}

func (f fixture) submit(in *intent.Intent) {
	f.t.Helper()
	if _, err := pending.Submit(f.t.Context(), f.p, in); err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) declare(yaml string) {
	f.t.Helper()
	in, err := intent.ParseWith([]byte(yaml), "For a test.")
	if err != nil {
		f.t.Fatal(err)
	}
	f.submit(in)
	f.Commit()
}

func (f fixture) call(tool, arguments string) ops.Result {
	f.t.Helper()
	op, _ := ops.Named(tool)
	result, err := op.Call(f.t.Context(), f.p, []byte(arguments))
	if err != nil {
		f.t.Fatal(err)
	}
	return result
}

// reaches compares an impact answer with "id hops" for each node.
func (f fixture) reaches(arguments string, want ...string) {
	f.t.Helper()
	got := map[string]bool{}
	for _, n := range f.call("query_impact", arguments).(*ops.Impact).Result {
		got[strings.TrimSuffix(fmt.Sprint(n.ID, " ", n.Hops, " ", n.Status), " active")] = true
	}
	wanted := map[string]bool{}
	for _, text := range want {
		wanted[text] = true
	}
	if diff := cmp.Diff(wanted, got); diff != "" {
		f.t.Errorf("%s (-want +got):\n%s", arguments, diff)
	}
}

func about(id string) string {
	arguments, _ := json.Marshal(map[string]string{"node_id": id})
	return string(arguments)
}

var sampleReach = []string{
	"module:tool_c 1", "module:tool_e 1", "data:workbook_d 2", "data:workbook_f 2", "module:tool_g 3", "data:workbook_h 4", "module:client 5", "module:server 5",
}

func sample(t *testing.T) fixture {
	f := open(t, scratch.New(t, nil))
	f.submit(intent.Sample())
	f.Commit()
	return f
}

func TestSamplePipeline(t *testing.T) {
	f := sample(t)
	f.reaches(about("data:dataset_b"), sampleReach...)
	f.reaches(`{"node_id": "data:workbook_d", "direction": "upstream"}`, "module:tool_c 1", "data:dataset_b 2", "module:run_a 3")
	f.reaches(about("module:client"))
}

func TestQueriesSeeHeadAndNotTheFiles(t *testing.T) {
	f := sample(t)
	f.reaches(about("data:dataset_b"), sampleReach...)
	f.Remove(".ripple/changes")
	f.reaches(about("data:dataset_b"), sampleReach...)
	f.Git("checkout", ".")

	f.declare(`nodes_to_remove: ["module:tool_g"]`)
	f.reaches(about("data:dataset_b"), sampleReach[:4]...)
	f.Git("reset", "--soft", "HEAD~") // no file changes
	f.reaches(about("data:dataset_b"), sampleReach...)
}

func TestDamagedCacheIsMadeAgain(t *testing.T) {
	f := sample(t)
	f.reaches(about("data:dataset_b"), sampleReach...)
	cache := f.Path(".ripple/local/declared")
	sound, err := os.ReadFile(cache)
	if err != nil {
		t.Fatal(err)
	}
	for at := 0; at < len(sound); at += len(sound) / 12 {
		flipped := []byte(string(sound))
		flipped[at] ^= 0xff
		for _, damaged := range [][]byte{flipped, sound[:at]} {
			f.Write(".ripple/local/declared", string(damaged))
			f.reaches(about("data:dataset_b"), sampleReach...)
		}
	}
}

func TestPointersBindToDerivedNodes(t *testing.T) {
	f := open(t, scratch.New(t, map[string]string{
		"auth/login.py": "def login(): pass\n",
		"api.py":        "from auth.login import login\ndef handle(): login()\ndef other(): pass\n",
		"report.py":     "import pandas as pd\ndef cost(): return pd.read_csv('prices.csv')['cost']\ndef name(): return pd.read_csv('prices.csv')['name']\n",
		"prices.csv":    "name,cost\na,1\n",
	}))
	f.declare(`
nodes_to_create:
  - {id: "module:auth", props: {path: auth/}}
  - {id: "module:handler", props: {path: "api.py#handle"}}
  - {id: "module:app", props: {path: "https://example.com/app"}}
  - {id: "module:audit"}
  - {id: "module:scraper"}
  - {id: "data:prices", props: {path: prices.csv}}
edges_to_create:
  - {from: "module:app", type: calls, to: "module:handler"}
  - {from: "module:audit", type: depends_on, to: "module:auth"}
  - {from: "module:audit", type: calls, to: other}
  - {from: "module:scraper", type: produces, to: "data:prices"}
`)
	f.reaches(`{"node_id": "login", "change": "content"}`, "module:auth 1", "module:handler 1", "module:audit 2", "module:app 2")
	f.reaches(about("module:auth"), "file:api.py 1", "module:handler 1", "module:audit 1", "module:app 2")
	f.reaches(about("handle"), "module:app 1")
	f.reaches(about("other"), "module:audit 1")
	f.reaches(about("module:scraper"), "data:prices 1", "code:report.py#cost 2", "code:report.py#name 2")
	f.reaches(about("prices.csv#cost"), "data:prices 1", "code:report.py#cost 1")

	f.Write("api.py", "from auth.login import login\ndef handle(): return login()\ndef other(): pass\n")
	f.reaches(`{"diff": "HEAD"}`, "module:app 1")

	c := f.call("query_context", about("module:handler")).(*ops.Context)
	if got, want := fmt.Sprint(c.Path, c.Line, c.SameAs, c.Total), "api.py2 [code:api.py#handle] 3"; got != want {
		t.Errorf("context is %s, want %s", got, want)
	}
}

func TestDirectionsOfEdgeTypes(t *testing.T) {
	f := open(t, scratch.New(t, map[string]string{".ripple/config.yaml": "edge_types: {NOTIFIES: forward, WATCHES: backward}\n"}))
	f.declare(`
nodes_to_create: [{id: "module:writer"}, {id: "data:t"}, {id: "module:watcher"}, {id: "module:pager"}, {id: "module:system"}, {id: "module:sibling"}]
edges_to_create:
  - {from: "module:writer", type: writes, to: "data:t"}
  - {from: "module:watcher", type: watches, to: "data:t"}
  - {from: "module:watcher", type: Notifies, to: "module:pager"}
  - {from: "module:watcher", type: depends_on, to: "module:pager"}
  - {from: "module:system", type: contains, to: "module:pager"}
  - {from: "module:system", type: contains, to: "module:sibling"}
`)
	downstream := []string{"module:watcher 1", "module:pager 2", "module:system 3"}
	f.reaches(`{"node_id": "data:t", "change": "content"}`, downstream...)
	f.reaches(about("data:t"), append(downstream, "module:writer 1")...)
	f.reaches(about("module:system"), "module:watcher 1")
}

func TestStatusShowsStaleMarks(t *testing.T) {
	f := sample(t)
	if err := f.p.UpdateLedger(t.Context(), "", "", func(tx *ledger.Tx) error { return queue.MarkStale(tx, "module:client", "data:workbook_h") }); err != nil {
		t.Fatal(err)
	}
	f.reaches(about("data:workbook_h"), "module:client 1 stale", "module:server 1")
	if status := f.call("query_context", about("module:client")).(*ops.Context).Status; status != "stale" {
		t.Errorf("the status is %s", status)
	}
}

func TestUnreadableIntentIsAGap(t *testing.T) {
	f := sample(t)
	f.Write(intent.Path("broken"), "{")
	f.Commit()
	f.declare(`nodes_to_remove: ["module:client"]`)
	f.reaches(about("data:workbook_h"), "module:server 1")
	if gaps := f.call("query_impact", about("data:workbook_h")).(*ops.Impact).Gaps; len(gaps) != 1 || gaps[0].Path != intent.Path("broken") {
		t.Errorf("the gaps are %v", gaps)
	}
}

func TestShallowAndSparseClonesSeeTheSameGraph(t *testing.T) {
	origin := sample(t)
	origin.declare(`nodes_to_remove: ["module:tool_g"]`)
	clone := scratch.Folder(t, nil)
	clone.Git("clone", "--quiet", "--depth", "1", "--sparse", "file://"+origin.Dir, ".")
	open(t, clone).reaches(about("data:dataset_b"), sampleReach[:4]...)
}

func TestOutsideGitOnlyAcceptedIntentsCount(t *testing.T) {
	f := open(t, scratch.Folder(t, nil))
	in := intent.Sample()
	f.submit(in)
	if r := f.call("graph_revision", "").(*ops.Revision); r.Revision != 0 {
		t.Errorf("the revision is %d", r.Revision)
	}
	if err := pending.Accept(t.Context(), f.p, []*intent.Intent{in}); err != nil {
		t.Fatal(err)
	}
	f.reaches(about("data:dataset_b"), sampleReach...)
}
