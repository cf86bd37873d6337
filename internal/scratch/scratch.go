// Package scratch makes real git repositories for tests.
package scratch

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A Repo is a folder that goes when the test ends.
type Repo struct {
	// Dir is absolute and free of links.
	Dir string
	t   testing.TB
}

// Folder returns a folder with the files, outside git.
func Folder(t testing.TB, files map[string]string) *Repo {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := &Repo{dir, t}
	for path, text := range files {
		r.Write(path, text)
	}
	return r
}

// New returns a repository whose branch main has the files as its one commit.
func New(t testing.TB, files map[string]string) *Repo {
	t.Helper()
	r := Folder(t, files)
	r.Git("init", "--quiet", "--initial-branch", "main")
	r.Commit()
	return r
}

// Path returns the absolute path of a file.
func (r *Repo) Path(file string) string { return filepath.Join(r.Dir, filepath.FromSlash(file)) }

// Write makes or replaces a file.
func (r *Repo) Write(file, text string) {
	r.t.Helper()
	if err := os.MkdirAll(filepath.Dir(r.Path(file)), 0o755); err != nil {
		r.t.Fatal(err)
	}
	if err := os.WriteFile(r.Path(file), []byte(text), 0o644); err != nil {
		r.t.Fatal(err)
	}
}

// Remove deletes a file or a folder.
func (r *Repo) Remove(file string) {
	r.t.Helper()
	if err := os.RemoveAll(r.Path(file)); err != nil {
		r.t.Fatal(err)
	}
}

// Commit commits everything.
func (r *Repo) Commit() {
	r.t.Helper()
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", "Change")
}

// Git runs git without the user's settings, and returns its output.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir = r.Dir
	cmd.Env = append(cmd.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}
