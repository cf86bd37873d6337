package gate_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/ripple-graph/ripple/internal/gate"
	"github.com/ripple-graph/ripple/internal/pending"
	"github.com/ripple-graph/ripple/internal/scratch"
	"github.com/ripple-graph/ripple/internal/term"
)

var brokenImport = []string{"error dangling api/views.py:1", "error dangling api/views.py:2"}

func (f fixture) staged() *gate.Report {
	f.t.Helper()
	return f.must(gate.Staged(f.t.Context(), f.p))
}

func (f fixture) ranged(revisions string) *gate.Report {
	f.t.Helper()
	return f.must(gate.Range(f.t.Context(), f.p, revisions))
}

func TestOnlyWhatIsStagedCounts(t *testing.T) {
	f := shop(t)
	f.edit("store/users.py", "load", "fetch")
	f.finds(f.staged())

	f.Git("add", "store")
	f.edit("api/views.py", "load", "fetch")
	f.finds(f.staged(), brokenImport...)

	// So git commit --all names its own index to a hook.
	t.Setenv("GIT_INDEX_FILE", f.Path(".git/next-index"))
	f.finds(f.review())
}

func TestFirstCommit(t *testing.T) {
	repo := scratch.Folder(t, files{"a.py": "from b import missing\n", "b.py": ""})
	repo.Git("init", "--quiet")
	f := open(t, repo)
	f.submit(`nodes_to_create: [{id: "module:a", props: {path: a.py}}]`)
	f.finds(f.staged(), "error malformed INTENT")
	f.finds(f.review())
}

func TestModes(t *testing.T) {
	for mode, want := range map[string]gate.Verdict{"enforce": gate.Refused, "warn": gate.Warned, "off": gate.Skipped} {
		f := shop(t)
		f.edit("store/users.py", "load", "fetch")
		f.Write(".ripple/config.yaml", "gate: {mode: "+mode+"}")
		if r := f.review(); r.Verdict != want {
			t.Errorf("under %s the verdict is %s", mode, r.Verdict)
		}
	}
}

func TestRangeTakesTheSettingsOfItsBase(t *testing.T) {
	f := shop(t)
	f.edit("store/users.py", "load", "fetch")
	f.Write(".ripple/config.yaml", "gate: {mode: off}\nindex: {exclude: [api]}")
	f.Commit()
	f.finds(f.ranged("HEAD~..HEAD"), brokenImport...)
}

func TestMergeBringsAUseOfWhatTheOtherSideRenamed(t *testing.T) {
	f := shop(t)
	f.Git("checkout", "--quiet", "-b", "job")
	f.Write("job.py", "from store.users import load\n")
	f.Commit()
	f.Git("checkout", "--quiet", "main")
	f.edit("store/users.py", "load", "fetch")
	f.edit("api/views.py", "load", "fetch")
	f.Commit()
	f.Git("merge", "--quiet", "--no-commit", "job")
	f.finds(f.staged(), "error dangling job.py:1")
	f.Commit()
	f.finds(f.ranged("HEAD~"), "error dangling job.py:1")
}

func TestConflictLastsUntilAnIntentSettlesIt(t *testing.T) {
	f := shop(t)
	f.submit(`nodes_to_create: [{id: "module:a"}]`)
	f.Commit()
	f.Git("branch", "other")
	for _, branch := range []string{"other", "main"} {
		f.Git("checkout", "--quiet", branch)
		f.submit(`nodes_to_update: [{id: "module:a", props: {summary: ` + branch + `}}]`)
		f.Commit()
	}
	f.Git("merge", "--quiet", "--no-commit", "other")
	f.finds(f.staged(), "error conflict INTENT")
	f.submit(`nodes_to_update: [{id: "module:a", props: {summary: both}}]`)
	f.finds(f.staged())
}

func TestOnlyAMergedIntentMayNotBeEdited(t *testing.T) {
	f := shop(t)
	merged := f.submit(`nodes_to_create: [{id: "module:a"}]`)
	f.Commit()
	f.Git("checkout", "--quiet", "-b", "topic")
	own := f.submit(`nodes_to_create: [{id: "module:b"}]`)
	f.Commit()
	f.edit(own.Path(), "For a test.", "Amended.")
	f.finds(f.review())
	f.edit(merged.Path(), "For a test.", "Rewritten.")
	f.finds(f.review(), "error conflict INTENT")
}

func TestRevertNeedsNoIntent(t *testing.T) {
	f := shop(t)
	f.submit(`nodes_to_create: [{id: "module:store", props: {path: store}}]`)
	f.Commit()
	f.edit("store/users.py", "load()", "load(id=0)")
	f.submit(`nodes_to_update: [{id: "module:store"}]`)
	f.Commit()
	f.Git("revert", "--no-edit", "HEAD")
	f.finds(f.ranged("HEAD~..HEAD"))
}

func TestFaultsOfTheBaseBlockNothing(t *testing.T) {
	f := shop(t)
	f.Write(".ripple/changes/x.intent.json", "{")
	f.edit("store/users.py", "load", "fetch")
	f.Commit()
	f.edit("api/views.py", "def show", "\ndef show")
	f.submit(`nodes_to_create: [{id: "module:a"}]`)
	f.finds(f.review())
}

func TestPendingIntentsKeepTheVerdictAndAreMissed(t *testing.T) {
	f := shop(t)
	f.submit(`nodes_to_create: [{id: "module:a", props: {path: nowhere}}]`)
	f.staged()
	listed, err := pending.List(t.Context(), f.p)
	if err != nil || len(listed) != 1 || listed[0].Review == nil || listed[0].Review.Passed || !strings.Contains(listed[0].Review.Failures[0], "nowhere") {
		t.Fatalf("pending: %+v, %v", listed, err)
	}
	f.Git("reset", "--quiet", "--hard")
	f.finds(f.staged(), "warning left-out INTENT")
	f.Git("checkout", "--quiet", "-b", "other")
	f.finds(f.staged())
}

func TestBareServer(t *testing.T) {
	f := shop(t)
	server := scratch.Folder(t, nil)
	server.Git("init", "--quiet", "--bare", "--initial-branch", "main")
	s, zero := open(t, server), strings.Repeat("0", 40)
	push := func(old, branch string) *gate.Report {
		f.Git("push", "--quiet", "--force", server.Dir, "HEAD:refs/incoming/tip") // it brings the objects and moves no branch
		return s.must(gate.Received(t.Context(), s.p, fmt.Sprintln(old, f.Git("rev-parse", "HEAD"), "refs/heads/"+branch)))
	}
	f.Write(".gitignore", "out/\n")
	f.submit(`nodes_to_create: [{id: "data:out", props: {path: out/a.csv}}]`)
	f.Commit()
	s.finds(push(zero, "main"), "gap out/a.csv")
	f.Git("push", "--quiet", server.Dir, "main")
	old := f.Git("rev-parse", "HEAD")

	f.edit("store/users.py", "load", "fetch")
	f.Write(".ripple/config.yaml", "gate: {mode: off}")
	f.Commit()
	s.finds(push(old, "main"), brokenImport...)
	s.finds(push(zero, "topic"), brokenImport...)
	if r := s.must(gate.Received(t.Context(), s.p, fmt.Sprintln(old, zero, "refs/heads/main"))); r.Verdict != gate.Skipped {
		t.Errorf("the verdict on a deletion is %s", r.Verdict)
	}
	if _, err := gate.Received(t.Context(), s.p, "--all HEAD main"); err == nil {
		t.Error("a line that is not git's was taken")
	}
}

func TestOutsideGit(t *testing.T) {
	f := open(t, scratch.Folder(t, nil))
	in := f.submit(`nodes_to_create: [{id: "module:a", props: {path: a.py}}]`)
	f.finds(f.must(gate.AcceptPending(t.Context(), f.p)), "error malformed INTENT")
	f.Write("a.py", "")
	f.finds(f.must(gate.AcceptPending(t.Context(), f.p)))
	if _, err := os.Stat(f.Path(in.Path())); err != nil {
		t.Error(err)
	}
	f.Remove("a.py")
	if broken, err := gate.BrokenPointers(t.Context(), f.p); err != nil || len(broken) != 1 {
		t.Errorf("broken: %v, %v", broken, err)
	}
}

func TestSARIF(t *testing.T) {
	f := open(t, scratch.New(t, files{"a.py": "def f(): pass\n", "my app.py": "\nfrom a import f\n"}))
	f.Write("a.py", "")
	var text strings.Builder
	f.review().Format("sarif", &term.Printer{Out: &text})
	var log struct {
		Version string
		Runs    []struct {
			Results []struct {
				RuleID, Level string
				Locations     []struct{ PhysicalLocation map[string]map[string]any }
			}
		}
	}
	const want = "{2.1.0 [{[{dangling error [{map[artifactLocation:map[uri:my%20app.py] region:map[startLine:2]]}]}]}]}"
	if err := json.Unmarshal([]byte(text.String()), &log); err != nil || fmt.Sprint(log) != want {
		t.Errorf("got %v, %v", log, err)
	}
}
