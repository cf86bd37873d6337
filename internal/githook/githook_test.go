package githook_test

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ripple-graph/ripple/internal/git"
	"github.com/ripple-graph/ripple/internal/githook"
	"github.com/ripple-graph/ripple/internal/scratch"
)

// A bench is a repository, and a stand-in for Ripple on PATH. That and the user's hooks each write
// a line to $CALLS, and refuse if $REFUSE names them.
type bench struct {
	*scratch.Repo
	t     *testing.T
	tools *scratch.Repo
}

const (
	standIn  = "#!/bin/sh\necho ripple $* $(cat) >>\"$CALLS\"\n[ \"$REFUSE\" != ripple ]\n"
	usersOwn = "echo own $(basename \"$0\") $(cat) >>\"$CALLS\"\n[ \"$REFUSE\" != own ]\nexit\n"
)

func newBench(t *testing.T) *bench {
	b := &bench{scratch.New(t, nil), t, scratch.Folder(t, nil)}
	script(t, b.tools.Path("it's here/ripple"), standIn)
	t.Setenv("PATH", b.tools.Path("it's here")+string(filepath.ListSeparator)+os.Getenv("PATH"))
	t.Setenv("CALLS", b.tools.Path("calls"))
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	return b
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func script(t *testing.T, path, text string) {
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(text), 0o755))
}

// install does so twice, which must be the same as once.
func (b *bench) install(dir string) {
	for range 2 {
		_, err := githook.Install(b.t.Context(), git.Repo{Dir: dir}, b.tools.Path("it's here/ripple"))
		check(b.t, err)
	}
}

// want runs git while one party refuses, and checks who was called, and that git heeds the refusal.
func (b *bench) want(refuser string, args []string, calls ...string) {
	b.t.Helper()
	b.tools.Write("calls", "")
	cmd := exec.Command("git", append([]string{"-C", b.Dir, "-c", "user.name=T", "-c", "user.email=t@example.com"}, args...)...)
	cmd.Env = append(cmd.Environ(), "REFUSE="+refuser)
	if out, err := cmd.CombinedOutput(); (err != nil) != (refuser != "") {
		b.t.Errorf("with %q refusing, git gives %v: %s", refuser, err, out)
	}
	got, _ := os.ReadFile(b.tools.Path("calls"))
	if diff := cmp.Diff(strings.Join(calls, "\n"), strings.TrimSpace(string(got))); diff != "" {
		b.t.Error(diff)
	}
}

var commit = []string{"commit", "--allow-empty", "--message", "Change"}

// files describes all that is in the repository's folder but git's own records.
func (b *bench) files() map[string]string {
	files := map[string]string{}
	check(b.t, filepath.WalkDir(b.Dir, func(path string, entry fs.DirEntry, err error) error {
		if inGit := strings.HasPrefix(path, b.Path(".git")); err == nil && !entry.IsDir() && (!inGit || strings.Contains(path, ".git/hooks") || entry.Name() == "config") {
			info, _ := entry.Info()
			text, _ := os.ReadFile(path)
			files[path] = info.Mode().String() + " " + string(text)
		}
		return err
	}))
	return files
}

func (b *bench) wantUninstallToRestore(before map[string]string) {
	b.t.Helper()
	_, err := githook.Uninstall(b.t.Context(), git.Repo{Dir: b.Dir})
	check(b.t, err)
	if diff := cmp.Diff(before, b.files()); diff != "" {
		b.t.Error(diff)
	}
}

func TestExistingHooksStillRunAndBlock(t *testing.T) {
	for name, prepare := range map[string]func(*bench){
		"a shell script": func(b *bench) { script(b.t, b.Path(".git/hooks/pre-commit"), "#!/bin/sh -e\n"+usersOwn) },
		"another language": func(b *bench) {
			script(b.t, b.tools.Path("it's here/other"), "#!/bin/sh\nexec sh \"$@\"\n")
			script(b.t, b.Path(".git/hooks/helper"), usersOwn)
			script(b.t, b.Path(".git/hooks/pre-commit"), "#!/usr/bin/env other\n. \"$(dirname \"$0\")/helper\"\n")
		},
		"a link to a tracked script": func(b *bench) {
			script(b.t, b.Path("scripts/check"), "#!/bin/sh\n"+usersOwn)
			check(b.t, os.Symlink("../../scripts/check", b.Path(".git/hooks/pre-commit")))
		},
		"core.hooksPath": func(b *bench) {
			script(b.t, b.Path("githooks/pre-commit"), "#!/bin/sh\n"+usersOwn)
			b.Git("config", "core.hooksPath", "githooks")
		},
		"husky": func(b *bench) {
			for _, hook := range []string{"pre-commit", "post-commit"} {
				script(b.t, b.Path(".husky/_/"+hook), "#!/bin/sh\n[ ! -f .husky/"+hook+" ] || sh -e .husky/"+hook+"\n")
			}
			b.Write(".husky/pre-commit", usersOwn)
			b.Git("config", "core.hooksPath", ".husky/_")
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			prepare(b)
			before := b.files()
			b.install(b.Dir)
			b.want("", commit, "ripple review", "own pre-commit", "ripple sync --quiet")
			b.want("own", commit, "ripple review", "own pre-commit")
			b.want("ripple", commit, "ripple review")
			b.wantUninstallToRestore(before)
		})
	}
}

func TestAHookThatWasSwitchedOffStaysOff(t *testing.T) {
	b := newBench(t)
	b.Write(".git/hooks/pre-commit", "#!/bin/sh\n"+usersOwn)
	before := b.files()
	b.install(b.Dir)
	b.want("", commit, "ripple review", "ripple sync --quiet")
	b.wantUninstallToRestore(before)
}

func TestLinesAddedLaterSurvive(t *testing.T) {
	b := newBench(t)
	b.install(b.Dir)
	text, _ := os.ReadFile(b.Path(".git/hooks/pre-commit"))
	b.Write(".git/hooks/pre-commit", strings.Replace(string(text), "ripple\n", "ripple\necho between >>\"$CALLS\"\n", 1))
	b.install(b.Dir)
	b.want("", commit, "ripple review", "between", "ripple sync --quiet")
	_, err := githook.Uninstall(t.Context(), git.Repo{Dir: b.Dir})
	check(t, err)
	b.want("", commit, "between")
}

func TestCommittedHooksNameNoPathAndNeedNoRipple(t *testing.T) {
	b := newBench(t)
	b.Git("config", "core.hooksPath", "githooks")
	b.install(b.Dir)
	if text, _ := os.ReadFile(b.Path("githooks/pre-commit")); strings.Contains(string(text), b.tools.Dir) {
		t.Errorf("the hook names this machine's path:\n%s", text)
	}
	gitPath, _ := exec.LookPath("git")
	check(t, os.Symlink(gitPath, b.tools.Path("git")))
	t.Setenv("PATH", b.tools.Dir)
	b.want("", commit)
}

func TestASharedFolderIsNotWritten(t *testing.T) {
	b, shared := newBench(t), t.TempDir()
	check(t, os.Symlink(shared, b.Path("linked")))
	for _, path := range []string{shared, "linked"} {
		b.Git("config", "core.hooksPath", path)
		_, err := githook.Install(t.Context(), git.Repo{Dir: b.Dir}, "")
		if written, _ := os.ReadDir(shared); !errors.Is(err, githook.ErrShared) || len(written) > 0 {
			t.Errorf("with hooks in %s, Install gives %v and writes %v", path, err, written)
		}
	}
}

func TestAServersHooksEachReadTheRefs(t *testing.T) {
	b, server := newBench(t), scratch.Folder(t, nil)
	server.Git("init", "--quiet", "--bare")
	script(t, server.Path("hooks/pre-receive"), "#!/bin/sh\n"+usersOwn)
	b.install(server.Dir)
	head := b.Git("rev-parse", "HEAD")
	push, refs := []string{"push", server.Dir, "main"}, strings.Repeat("0", len(head))+" "+head+" refs/heads/main"
	b.want("ripple", push, "ripple review --receive "+refs)
	b.want("", push, "ripple review --receive "+refs, "own pre-receive "+refs, "ripple sync --quiet")
}

func TestProjectsInFoldersShareTheHooks(t *testing.T) {
	b := newBench(t)
	for _, folder := range []string{"my app", "web"} {
		b.Write(folder+"/file", "")
		b.install(b.Path(folder))
	}
	b.want("", commit, "ripple review --root=web", "ripple review --root=my app", "ripple sync --quiet --root=web", "ripple sync --quiet --root=my app")
	_, err := githook.Uninstall(t.Context(), git.Repo{Dir: b.Path("web")})
	check(t, err)
	b.want("", commit, "ripple review --root=my app", "ripple sync --quiet --root=my app")
}

func TestPreCommitKeepsItsOwnFile(t *testing.T) {
	b := newBench(t)
	script(t, b.Path(".git/hooks/pre-commit"), "#!/bin/sh\n# File generated by pre-commit\n[ ! -x \"$0.legacy\" ] || \"$0.legacy\" || exit\n"+usersOwn)
	before := b.files()
	b.install(b.Dir)
	if path := b.Path(".git/hooks/pre-commit"); b.files()[path] != before[path] {
		t.Error("the generated file was edited")
	}
	b.want("", commit, "ripple review", "own pre-commit", "ripple sync --quiet")
	b.wantUninstallToRestore(before)
}

func TestLefthookIsExtended(t *testing.T) {
	for settings, want := range map[string]string{
		"# ours\npre-push: {}\n":   "# ours\npre-push: {}\nextends: [.ripple/lefthook.yml] # added by ripple\n",
		"extends:\n  - base.yml\n": "extends:\n  - .ripple/lefthook.yml # added by ripple\n  - base.yml\n",
		"extends: [base.yml]\n":    "extends: [base.yml]\n", // the user is told to add it
	} {
		b := newBench(t)
		b.Write("lefthook.yml", settings)
		before := b.files()
		b.install(b.Dir)
		if got, _ := os.ReadFile(b.Path("lefthook.yml")); string(got) != want {
			t.Errorf("%q becomes %q, want %q", settings, got, want)
		}
		b.wantUninstallToRestore(before)
	}
}
