package gate_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/ripple-graph/ripple/internal/gate"
	"github.com/ripple-graph/ripple/internal/intent"
	"github.com/ripple-graph/ripple/internal/pending"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/scratch"
)

type files = map[string]string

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

// shop has a function with a caller in another file.
func shop(t *testing.T) fixture {
	return open(t, scratch.New(t, files{
		"store/users.py": "def load(): pass\n",
		"api/views.py":   "from store.users import load\ndef show(): load()\n",
	}))
}

func (f fixture) edit(file, old, replacement string) {
	f.t.Helper()
	text, err := os.ReadFile(f.Path(file))
	if err != nil || !strings.Contains(string(text), old) {
		f.t.Fatalf("%s lacks %q (%v)", file, old, err)
	}
	f.Write(file, strings.ReplaceAll(string(text), old, replacement))
}

func (f fixture) submit(yaml string) *intent.Intent {
	f.t.Helper()
	in, err := intent.ParseWith([]byte(yaml), "For a test.")
	if err == nil {
		_, err = pending.Submit(f.t.Context(), f.p, in)
	}
	if err != nil {
		f.t.Fatal(err)
	}
	return in
}

func (f fixture) must(r *gate.Report, err error) *gate.Report {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
	return r
}

// review stages everything and reviews it.
func (f fixture) review() *gate.Report {
	f.t.Helper()
	f.Git("add", "--all")
	return f.must(gate.Staged(f.t.Context(), f.p))
}

// found lists a report's findings, one a line: "error dangling api/views.py:2". An intent's file is "INTENT".
func found(r *gate.Report) (lines []string) {
	for i, findings := range [][]gate.Finding{r.Failures, r.Warnings} {
		for _, f := range findings {
			if _, ok := intent.NameOf(f.Path); ok {
				f.Path = "INTENT"
			}
			lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s %s %s:%d", [...]string{"error", "warning"}[i], f.Rule, f.Path, f.Line), ":0"))
		}
	}
	for _, gap := range r.Gaps {
		lines = append(lines, "gap "+gap.Path)
	}
	return lines
}

func (f fixture) finds(r *gate.Report, want ...string) {
	f.t.Helper()
	if got := strings.Join(found(r), "\n"); got != strings.Join(want, "\n") {
		f.t.Errorf("found:\n%s\nwant:\n%s\nin full: %v %v %v", got, strings.Join(want, "\n"), r.Failures, r.Warnings, r.Gaps)
	}
}
