package pending_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ripple-graph/ripple/internal/intent"
	"github.com/ripple-graph/ripple/internal/pending"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/scratch"
)

type fixture struct {
	*scratch.Repo
	t *testing.T
	p *project.Project
}

// open returns a repository at revision 1, with module:a and module:b.
func open(t *testing.T) fixture {
	repo := scratch.New(t, map[string]string{"a.py": "def load(): pass\ndef save(): pass\n", "b.py": "def save(): pass\n", ".gitignore": ".ripple/\n"})
	p, err := project.Open(project.Options{Dir: repo.Dir})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Close() })
	f := fixture{repo, t, p}
	f.submit(`{task_id: first, nodes_to_create: [{id: "module:a"}, {id: "module:b"}]}`)
	f.Commit()
	return f
}

func (f fixture) try(yaml string) (pending.Intent, error) {
	in, err := intent.ParseWith([]byte(yaml), "For a test.")
	if err != nil {
		return pending.Intent{}, err
	}
	return pending.Submit(f.t.Context(), f.p, in)
}

func (f fixture) submit(yaml string) pending.Intent {
	f.t.Helper()
	in, err := f.try(yaml)
	if err != nil {
		f.t.Fatal(err)
	}
	return in
}

// refuses also checks that nothing is written.
func (f fixture) refuses(yaml, want string) {
	f.t.Helper()
	state := func() string {
		return fmt.Sprint(f.Git("status", "--porcelain"), f.Git("ls-files", "--others", ".ripple/changes"), f.list())
	}
	before := state()
	if _, err := f.try(yaml); err == nil || !strings.Contains(err.Error(), want) || state() != before {
		f.t.Errorf("%s: got %v, want %q; before: %s; after: %s", yaml, err, want, before, state())
	}
}

func (f fixture) list() (lines []string) {
	f.t.Helper()
	intents, err := pending.List(f.t.Context(), f.p)
	if err != nil {
		f.t.Fatal(err)
	}
	for _, in := range intents {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(in.TaskID, " ", in.State, " ", in.Summary)))
	}
	return lines
}

func (f fixture) lists(want ...string) {
	f.t.Helper()
	if got := f.list(); !slices.Equal(got, want) {
		f.t.Errorf("pending: %q, want %q", got, want)
	}
}

func TestRefusals(t *testing.T) {
	f := open(t)
	for yaml, want := range map[string]string{
		`task_id: ../../x`:                                                      "task_id: ",
		`nodes_to_create: [{id: "module:../x"}]`:                                "nodes_to_create[0].id: ",
		`nodes_to_create: [{id: "module:a"}]`:                                   "nodes_to_create[0].id: module:a exists already",
		`nodes_to_update: [{id: "module:nothing"}]`:                             "nodes_to_update[0].id: there is no node module:nothing",
		`nodes_to_update: [{id: save}]`:                                         `"save" matches 2 nodes`,
		`nodes_to_update: [{id: load}, {id: "a.py#load"}]`:                      "name each node once",
		`edges_to_create: [{from: "module:a", type: calls, to: lod}]`:           "edges_to_create[0].to: nothing is named \"lod\"; did you mean",
		`edges_to_create: [{from: "module:a", type: likes, to: "module:b"}]`:    "use one of CALLS, CONSUMES",
		`edges_to_remove: [{from: "module:a", type: calls, to: "module:b"}]`:    "is not a declared edge",
		`{base_revision: 7, nodes_to_create: [{id: "module:from_the_future"}]}`: "base_revision: it is 7, but the graph is at revision 1",
	} {
		f.refuses(yaml, want)
	}
}

func TestNamesBecomeIDs(t *testing.T) {
	f := open(t)
	f.Write("b.py", "")
	in := f.submit(`{nodes_to_update: [{id: b.save}], edges_to_create: [{from: "module:a", type: calls, to: load}]}`)
	if got := in.NodesToUpdate[0].ID + " " + in.EdgesToCreate[0].To; got != "code:b.py#save code:a.py#load" {
		t.Error(got)
	}
	f.refuses(`edges_to_create: [{from: "module:a", type: calls, to: "code:b.py#save"}]`, "edges_to_create[0].to")
}

func TestOnlyRelatedChangesOvertake(t *testing.T) {
	f := open(t)
	// The intent that is submitted first is merged last.
	f.Git("checkout", "--quiet", "-b", "topic")
	f.submit(`nodes_to_update: [{id: "module:a"}]`)
	f.Commit()
	f.Git("checkout", "--quiet", "main")
	f.submit(`nodes_to_update: [{id: "module:b"}]`)
	f.Commit()
	f.Git("merge", "--quiet", "--no-edit", "topic")

	f.refuses(`{base_revision: 2, nodes_to_update: [{id: "module:a"}]}`, "module:a has changed since revision 2")
	f.refuses(`{base_revision: 1, nodes_to_update: [{id: "module:b"}]}`, "submit with base_revision 3")
	f.submit(`{base_revision: 2, nodes_to_update: [{id: "module:b"}]}`)
}

func TestUnsettledConflictRefusesWhatBuildsOnIt(t *testing.T) {
	f := open(t)
	f.Git("branch", "topic")
	for _, branch := range []string{"topic", "main"} {
		f.Git("checkout", "--quiet", branch)
		f.submit(`nodes_to_update: [{id: "module:a", props: {owner: ` + branch + `}}]`)
		f.Commit()
	}
	f.Git("merge", "--quiet", "--no-edit", "topic")
	f.refuses(`nodes_to_update: [{id: "module:a", props: {summary: x}}]`, "sets props.owner of that node")
	f.submit(`nodes_to_update: [{id: "module:b"}]`)
	f.submit(`nodes_to_update: [{id: "module:a", props: {owner: both}}]`)
}

func TestLifeOfAnIntent(t *testing.T) {
	f := open(t)
	f.Git("checkout", "--quiet", "-b", "topic")
	first := f.submit(`{task_id: t, summary: one, nodes_to_create: [{id: "module:c"}]}`)
	f.submit(`{task_id: u, nodes_to_update: [{id: "module:c"}]}`)
	if again := f.submit(`{task_id: t, summary: two, nodes_to_create: [{id: "module:c"}]}`); again.Path != first.Path || again.After != nil {
		t.Errorf("the replacement is %s, after %v", again.Path, again.After)
	}
	if _, err := pending.Withdraw(t.Context(), f.p, "u"); err != nil {
		t.Fatal(err)
	}
	f.lists("t uncommitted two")
	if staged := f.Git("status", "--porcelain"); staged != "A  "+first.Path {
		t.Error(staged)
	}

	f.Git("reset", "--quiet", "--hard")
	f.lists("t elsewhere two")
	f.submit(`{task_id: t, summary: three}`)
	f.Commit()
	f.lists("t committed three")
	if _, err := pending.Withdraw(t.Context(), f.p, "t"); err == nil {
		t.Error("a committed intent was withdrawn")
	}

	f.Git("checkout", "--quiet", "main")
	if other := f.submit(`{task_id: t, summary: four}`); other.Path == first.Path {
		t.Error("an intent of another branch was replaced")
	}
	f.Commit()
	f.lists("t elsewhere three")
	f.Git("merge", "--quiet", "--no-edit", "topic")
	f.lists()
}

func TestRivalsAreOrdered(t *testing.T) {
	f := open(t)
	var rivals sync.WaitGroup
	for i := range 6 {
		rivals.Go(func() {
			if _, err := f.try(fmt.Sprintf(`nodes_to_update: [{id: "module:a", props: {turn: %d}}]`, i)); err != nil {
				t.Error(err)
			}
		})
	}
	rivals.Wait()
	f.Git("commit", "--quiet", "--message", "All")
	intents, _, err := f.p.Intents(t.Context())
	if conflicts := intent.Fold(intents).Conflicts(); err != nil || len(intents) != 7 || conflicts != nil {
		t.Errorf("%d intents, %v, %v", len(intents), conflicts, err)
	}
}

func TestLinkLeadsNoFileOut(t *testing.T) {
	f, outside := open(t), t.TempDir()
	f.Remove(".ripple/changes")
	if err := os.Symlink(outside, f.Path(".ripple/changes")); err != nil {
		t.Skip(err)
	}
	_, err := f.try(`summary: x`)
	if written, _ := os.ReadDir(outside); err == nil || len(written) > 0 {
		t.Errorf("got %v, and %v", err, written)
	}
}
