package git

import (
	"context"
	"slices"
	"strings"
)

// DefaultBranch returns the name of the repository's default branch, or "" if nothing tells it: the
// one that origin has, else one with a usual name, else the only one, which may have no commit yet.
func (r Repo) DefaultBranch(ctx context.Context) (string, error) {
	const local, remote = "refs/heads/", "refs/remotes/origin/"
	out, err := r.Line(ctx, "for-each-ref", "--format=%(refname) %(symref)", local, remote)
	if err != nil {
		return "", err
	}
	var branches []string
	for line := range strings.Lines(out) {
		ref, target, _ := strings.Cut(strings.TrimSpace(line), " ")
		if ref == remote+"HEAD" && target != "" {
			return strings.TrimPrefix(target, remote), nil
		}
		branches = append(branches, strings.TrimPrefix(strings.TrimPrefix(ref, local), remote))
	}
	if len(branches) == 0 || IsBare(r.Dir) {
		head, err := r.Line(ctx, "symbolic-ref", "HEAD")
		return strings.TrimPrefix(head, local), err
	}
	for _, usual := range []string{"main", "master", "trunk"} {
		if slices.Contains(branches, usual) {
			return usual, nil
		}
	}
	if slices.Sort(branches); branches[0] == branches[len(branches)-1] {
		return branches[0], nil
	}
	return "", nil
}

// Commit returns the id of the commit that a revision names, or "" if there is none.
func (r Repo) Commit(ctx context.Context, revision string) (string, error) {
	id, err := r.Line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if Exited(err, 1) {
		return "", nil
	}
	return id, err
}

// LastChange returns the commit that last changed a file on a branch; for a merged change, the merge.
func (r Repo) LastChange(ctx context.Context, revision, path string) (string, error) {
	return r.Line(ctx, "rev-list", "--first-parent", "--max-count=1", "--end-of-options", revision, "--", ":(literal)"+path)
}
