package project_test

import (
	"context"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ripple-graph/ripple/internal/index"
	"github.com/ripple-graph/ripple/internal/marker"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/scratch"
	"github.com/ripple-graph/ripple/internal/source"
)

func TestMain(m *testing.M) {
	os.Setenv("RIPPLE_CACHE_DIR", "off")
	os.Setenv("RIPPLE_PANIC", "1")
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "6")
	_ = flag.Set("rapid.steps", "20")
	os.Exit(m.Run())
}

var shop = map[string]string{
	"go.mod":       "module shop\n",
	"cart/cart.go": "package cart\n\nfunc Total() int { return 1 }\n",
	"pay/pay.go":   "package pay\n\nimport \"shop/cart\"\n\nfunc Pay() int { return cart.Total() }\n",
}

const payCallsTotal = "code:pay/pay.go#Pay -CALLS-> code:cart/cart.go#Total"

// fatal is what *testing.T and *rapid.T share.
type fatal interface {
	Helper()
	Fatal(...any)
	Fatalf(string, ...any)
}

func open(t *testing.T, options project.Options) *project.Project {
	t.Helper()
	p, err := project.Open(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Close() })
	return p
}

// dump returns the graph of the folder, as a new process would see it.
func dump(t *testing.T, dir string) string {
	t.Helper()
	return dumpOf(t, open(t, project.Options{Dir: dir}))
}

// dumpOf returns the project's graph, having checked that a rebuild from its files gives the same.
func dumpOf(t fatal, p *project.Project) (text string) {
	t.Helper()
	ctx := context.Background()
	settings, err := p.Settings()
	if err != nil {
		t.Fatal(err)
	}
	if err := p.View(ctx, func(g *index.Graph) error { text = marker.Dump(g); return nil }); err != nil {
		t.Fatal(err)
	}
	work := &source.WorkTree{Root: p.Root, Repo: p.Repo, Filter: settings.Filter()}
	listing, err := work.Scan(ctx, source.Listing{})
	if err != nil {
		t.Fatal(err)
	}
	rebuilt, err := index.Build(ctx, work, listing.Files, project.IndexOptions(settings))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(marker.Dump(rebuilt), text); diff != "" {
		t.Fatalf("the index (+) differs from a rebuild (-):\n%s", diff)
	}
	return text
}

func listed(t *testing.T, dir string) (paths []string) {
	t.Helper()
	for line := range strings.Lines(dump(t, dir)) {
		if !strings.HasPrefix(line, " ") {
			paths = append(paths, strings.TrimSpace(line))
		}
	}
	return paths
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if unwanted, not := strings.CutPrefix(part, "!"); strings.Contains(text, unwanted) == not {
			t.Errorf("want %s in:\n%s", part, text)
		}
	}
}

func TestIndexingLeavesGitStatusClean(t *testing.T) {
	t.Parallel()
	repo := scratch.New(t, shop)
	wantIn(t, dump(t, repo.Path("pay")), payCallsTotal)
	if status := repo.Git("status", "--porcelain"); status != "" {
		t.Errorf("git status shows %s", status)
	}
}

func TestScanFollowsGitAndSettings(t *testing.T) {
	t.Parallel()
	repo := scratch.New(t, map[string]string{".gitignore": "gen/\n*.tmp.go\n", "a.go": "package a\n", "vendor/v/v.go": "package v\n"})
	for _, file := range []string{"untracked.go", "x.tmp.go", "gen/api/api.go", "gen/other.go", "node_modules/m/m.go", ".hidden/h.go"} {
		repo.Write(file, "package a\n")
	}
	steps := []struct {
		file, text string
		want       []string
	}{
		{"a.go", "package a\n", []string{"a.go", "untracked.go", "vendor/v/v.go"}},
		{".ripple/config.yaml", "index: {exclude: [vendor], include: [gen/api]}", []string{"a.go", "gen/api/api.go", "untracked.go"}},
		{".git/info/exclude", "untracked.go\n", []string{"a.go", "gen/api/api.go"}},
		{".gitignore", "gen/\n", []string{"a.go", "gen/api/api.go", "x.tmp.go"}},
		{"gen/api/deep/new.go", "package deep\n", []string{"a.go", "gen/api/api.go", "gen/api/deep/new.go", "x.tmp.go"}},
	}
	for _, step := range steps {
		repo.Write(step.file, step.text)
		if got := listed(t, repo.Dir); !slices.Equal(got, step.want) {
			t.Errorf("after writing %s the files are %v, want %v", step.file, got, step.want)
		}
	}
}

func TestWorksOutsideGit(t *testing.T) {
	t.Parallel()
	folder := scratch.Folder(t, shop)
	wantIn(t, dump(t, folder.Dir), payCallsTotal)
	wantIn(t, dump(t, folder.Path("cart")), payCallsTotal)
}

func TestEachWorkTreeHasItsOwnGraph(t *testing.T) {
	t.Parallel()
	repo := scratch.New(t, shop)
	for _, dir := range []string{repo.Path("trees/nested"), scratch.Folder(t, nil).Path("sibling")} {
		repo.Git("worktree", "add", "--detach", dir)
		if err := os.WriteFile(dir+"/pay/pay.go", []byte("package pay\n\nfunc Refund() {}\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		wantIn(t, dump(t, dir), "pay.go#Refund", "!"+payCallsTotal)
		wantIn(t, dump(t, repo.Dir), payCallsTotal, "!Refund", "!trees/")
	}
}

func TestIndexSurvivesAMove(t *testing.T) {
	t.Parallel()
	repo := scratch.New(t, shop)
	before := dump(t, repo.Dir)
	moved := scratch.Folder(t, nil).Path("新しい place")
	if err := os.Rename(repo.Dir, moved); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(before, dump(t, moved)); diff != "" {
		t.Error(diff)
	}
}

func TestGitTreeGivesTheGraphOfItsCheckout(t *testing.T) {
	t.Parallel()
	repo := scratch.New(t, shop)
	committed := dump(t, repo.Dir)
	tree := repo.Git("rev-parse", "HEAD^{tree}")
	repo.Remove("cart")
	repo.Write("pay/pay.go", "package pay\n")
	repo.Write("new/new.go", "package new\n")
	err := open(t, project.Options{Dir: repo.Dir}).ViewTrees(t.Context(), []string{tree}, func(graphs []*index.Graph) error {
		if diff := cmp.Diff(committed, marker.Dump(graphs[0])); diff != "" {
			t.Error(diff)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestNothingOfTheRepositoryIsRun(t *testing.T) {
	t.Parallel()
	repo := scratch.New(t, shop)
	proof := scratch.Folder(t, nil).Path("ran")
	repo.Write(".gitattributes", "*.go filter=own diff=own\n")
	repo.Commit()
	for _, key := range []string{"core.fsmonitor", "filter.own.clean", "filter.own.smudge", "diff.own.textconv", "diff.external"} {
		repo.Git("config", key, "touch '"+proof+"'; cat")
	}
	repo.Write("cart/cart.go", "package cart\n\n//go:generate touch "+proof+"\nfunc Total() int { return 2 }\n")
	err := open(t, project.Options{Dir: repo.Dir}).ViewRange(t.Context(), "HEAD", func(base, head *index.Graph) error {
		if edited, _ := index.Differing(base, head); !slices.Equal(edited, []string{"cart/cart.go"}) {
			t.Errorf("the edited files are %v", edited)
		}
		return nil
	})
	if _, statErr := os.Stat(proof); err != nil || statErr == nil {
		t.Errorf("the diff gives %v, and a command of the repository ran: %t", err, statErr == nil)
	}
}
