package git

import (
	"cmp"
	"context"
	"fmt"
	"strings"
)

// Tree returns the id of the tree that a revision names. Before the first commit, HEAD is the empty tree.
func (r Repo) Tree(ctx context.Context, revision string) (string, error) {
	id, err := r.Line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{tree}")
	switch {
	case !Exited(err, 1):
		return id, err
	case revision == "HEAD" && r.unborn(ctx):
		return r.EmptyTree(ctx)
	}
	return "", fmt.Errorf("git has no revision %q; check its spelling, or fetch it if this clone is shallow", revision)
}

// EmptyTree returns the id of the tree that holds nothing.
func (r Repo) EmptyTree(ctx context.Context) (string, error) {
	return r.Line(ctx, "hash-object", "-t", "tree", "--stdin")
}

// unborn tells a branch without commits from one whose commit is lost.
func (r Repo) unborn(ctx context.Context) bool {
	_, err := r.Run(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
	return Exited(err, 1)
}

// Range returns the trees on both sides of a range, read as git diff reads it: A..B, A...B (from
// their merge base), or A alone, for which head is empty and stands for the work tree.
func (r Repo) Range(ctx context.Context, revisions string) (base, head string, err error) {
	from, to, isRange := strings.Cut(revisions, "..")
	if !isRange {
		base, err = r.Tree(ctx, revisions)
		return base, "", err
	}
	to, fromMergeBase := strings.CutPrefix(to, ".")
	from, to = cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD")
	if head, err = r.Tree(ctx, to); err != nil {
		return "", "", err
	}
	if base, err = r.Tree(ctx, from); err != nil || !fromMergeBase {
		return base, head, err
	}
	common, err := r.Line(ctx, "merge-base", "--end-of-options", from, to)
	if Exited(err, 1) {
		return "", "", fmt.Errorf("%s and %s have no common ancestor; fetch more history, or compare them with %[1]s..%[2]s", from, to)
	} else if err != nil {
		return "", "", err
	}
	base, err = r.Tree(ctx, common)
	return base, head, err
}

// Subtree returns the id of a folder in a revision. It is empty if there is no such folder, or no commit yet.
func (r Repo) Subtree(ctx context.Context, revision, folder string) (string, error) {
	if !IsBare(r.Dir) {
		folder = "./" + folder
	}
	id, err := r.Line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+":"+folder)
	if Exited(err, 1) {
		return "", nil
	}
	return id, err
}
