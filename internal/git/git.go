// Package git asks the git program about a repository.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A Repo is a folder in a work tree, or a bare repository. Paths are relative to that folder.
type Repo struct {
	Dir string
}

// Top returns the nearest folder at or above dir that holds ".git", without running git.
func Top(dir string) (top string, ok bool) {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}

// An Error is a git command that failed.
type Error struct {
	Command string
	// Code is the exit status.
	Code   int
	Stderr string
}

func (e *Error) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("git %s: exit status %d", e.Command, e.Code)
	}
	return fmt.Sprintf("git %s: %s", e.Command, e.Stderr)
}

// Exited reports whether err is git's exit with that status, which some commands use to say "no".
func Exited(err error, code int) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Code == code
}

// Run runs a git command and returns its output.
func (r Repo) Run(ctx context.Context, args ...string) ([]byte, error) {
	return output(r.command(ctx, nil, args), args[0])
}

// Line runs a git command and returns its output without the final line end.
func (r Repo) Line(ctx context.Context, args ...string) (string, error) {
	out, err := r.Run(ctx, args...)
	return strings.TrimRight(string(out), "\r\n"), err
}

// command never lets the repository's own configuration start a file system monitor, and never
// takes a lock that the user's git command might be waiting for.
func (r Repo) command(ctx context.Context, options, args []string) *exec.Cmd {
	all := append([]string{"--no-optional-locks", "-c", "core.fsmonitor=false"}, options...)
	cmd := exec.CommandContext(ctx, "git", append(all, args...)...)
	cmd.Dir = r.Dir
	cmd.Env = append(cmd.Environ(), emptyVariable+"=")
	return cmd
}

func output(cmd *exec.Cmd, name string) ([]byte, error) {
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, &Error{name, exit.ExitCode(), strings.TrimPrefix(string(bytes.TrimSpace(exit.Stderr)), "fatal: ")}
	}
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("this folder is in a git repository, but git is not on PATH; install git")
	}
	return out, err
}

// fields splits output whose items each end in NUL.
func fields(out []byte) []string {
	if len(out) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
}
