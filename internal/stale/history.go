package stale

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/ripple-graph/ripple/internal/git"
)

// checkoutSpan is how far apart one checkout is taken to write two files, at most.
const checkoutSpan = 10 * time.Second

// A history says what git knows of the outputs. Outside git, nothing is tracked.
type history struct {
	tracked map[string]bool
	// last holds the commit that last changed each output.
	last map[string]string
	// differing returns the files that differ in the work tree from a commit.
	differing func(commit string) map[string]bool
	err       error
}

func readHistory(ctx context.Context, repo *git.Repo, outputs []string) (*history, error) {
	h := &history{tracked: map[string]bool{}, last: map[string]string{}}
	if repo == nil || len(outputs) == 0 {
		return h, nil
	}
	head, err := repo.Tree(ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	blobs, err := repo.Blobs(ctx, head)
	if err != nil {
		return nil, err
	}
	for _, blob := range blobs {
		h.tracked[blob.Path] = true
	}
	known := map[string]map[string]bool{}
	h.differing = func(commit string) map[string]bool {
		if _, ok := known[commit]; !ok {
			known[commit], err = repo.Differing(ctx, commit)
			h.err = cmp.Or(h.err, err)
		}
		return known[commit]
	}
	const pathsPerCall = 200
	for some := range slices.Chunk(slices.DeleteFunc(slices.Clone(outputs), func(path string) bool { return !h.tracked[path] }), pathsPerCall) {
		if err := h.readLog(ctx, repo, some); err != nil {
			return nil, err
		}
	}
	return h, nil
}

// readLog notes the last commit of each path. With -c, a merge counts if it made the file anew.
func (h *history) readLog(ctx context.Context, repo *git.Repo, paths []string) error {
	args := []string{"log", "-z", "-c", "--topo-order", "--no-show-signature", "--no-renames", "--relative", "--name-only", "--format=/%H", "--"}
	for _, path := range paths {
		args = append(args, ":(literal)"+path)
	}
	out, err := repo.Run(ctx, args...)
	commit := ""
	for field := range strings.SplitSeq(string(out), "\x00") {
		field = strings.TrimPrefix(field, "\n")
		if id, ok := strings.CutPrefix(field, "/"); ok {
			commit = id
		} else if h.last[field] == "" {
			h.last[field] = commit
		}
	}
	return err
}

func (h *history) isTracked(path string) bool { return h.tracked[path] }

// isCommitted reports whether the file is as HEAD has it.
func (h *history) isCommitted(path string) bool { return h.tracked[path] && !h.differing("HEAD")[path] }

// differsSince reports whether the input is not as it was when the output was last committed.
func (h *history) differsSince(input, output string) bool {
	return h.differing(cmp.Or(h.last[output], "HEAD"))[input]
}
