package git

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Files lists the tracked files and the untracked ones that are not ignored. It may list a path
// twice, a deleted file, a submodule, or a nested repository with a final slash.
func (r Repo) Files(ctx context.Context) ([]string, error) {
	out, err := r.Run(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	return fields(out), err
}

// Ignored returns those of the paths that git ignores. They need not exist.
func (r Repo) Ignored(ctx context.Context, paths []string) (map[string]bool, error) {
	return r.ignored(ctx, nil, paths)
}

// IgnoredIn is Ignored under the .gitignore files in some folder, for a repository that has no work tree.
func (r Repo) IgnoredIn(ctx context.Context, folder string, paths []string) (map[string]bool, error) {
	return Repo{folder}.ignored(ctx, []string{"--git-dir", r.Dir, "--work-tree", folder}, paths)
}

func (r Repo) ignored(ctx context.Context, options, paths []string) (map[string]bool, error) {
	cmd := r.command(ctx, options, []string{"check-ignore", "-z", "--stdin", "--no-index"})
	// With "./" before it, a path that starts with a colon is not read as a pathspec's magic.
	cmd.Stdin = strings.NewReader("./" + strings.Join(paths, "\x00./") + "\x00")
	out, err := output(cmd, "check-ignore")
	if err != nil && !Exited(err, 1) {
		return nil, err
	}
	ignored := map[string]bool{}
	for _, path := range fields(out) {
		ignored[strings.TrimPrefix(path, "./")] = true
	}
	return ignored, nil
}

// Controls returns the files, apart from each folder's .gitignore, that decide what Files lists.
func (r Repo) Controls(ctx context.Context) ([]string, error) {
	out, err := r.Line(ctx, "rev-parse", "--git-path", "index", "--git-path", "info/exclude", "--git-path", "config")
	if err != nil {
		return nil, err
	}
	controls := strings.Split(out, "\n")
	excludes, err := r.Line(ctx, "config", "--path", "--default", "", "core.excludesFile")
	if err != nil {
		return nil, err
	}
	if excludes != "" {
		controls = append(controls, excludes)
	}
	if home, err := os.UserHomeDir(); err == nil {
		xdg := os.Getenv("XDG_CONFIG_HOME")
		if xdg == "" {
			xdg = filepath.Join(home, ".config")
		}
		controls = append(controls, filepath.Join(home, ".gitconfig"), filepath.Join(xdg, "git", "config"), filepath.Join(xdg, "git", "ignore"))
	}
	return controls, nil
}

// Differing returns the files of a tree that are different in the work tree, or not tracked there.
func (r Repo) Differing(ctx context.Context, tree string) (map[string]bool, error) {
	options, err := r.withoutOwnFilters(ctx)
	if err != nil {
		return nil, err
	}
	out, err := output(r.command(ctx, options, []string{"diff-index", "-z", "--raw", "--no-renames", "--relative", "--ignore-submodules", tree, "--"}), "diff-index")
	if err != nil {
		return nil, err
	}
	differing := map[string]bool{}
	var doubtful, blobs []string
	for items := fields(out); len(items) >= 2; items = items[2:] {
		header, path := strings.Fields(items[0]), items[1] // :old-mode new-mode old-id new-id status
		differing[path] = header[2] != header[3]
		if header[4] == "M" && header[1] != linkMode && strings.Trim(header[3], "0") == "" {
			doubtful, blobs = append(doubtful, quote(filepath.Join(r.Dir, path))), append(blobs, header[2], path)
		}
	}
	if len(doubtful) == 0 {
		return differing, nil
	}

	// Git only knows that these were touched.
	cmd := r.command(ctx, options, []string{"hash-object", "--stdin-paths"})
	cmd.Stdin = strings.NewReader(strings.Join(doubtful, "\n") + "\n")
	if out, err = output(cmd, "hash-object"); err != nil {
		return nil, err
	}
	for i, id := range strings.Fields(string(out)) {
		differing[blobs[2*i+1]] = id != blobs[2*i]
	}
	return differing, nil
}

// withoutOwnFilters returns options that turn off the filter programs which the repository's own
// configuration names, since comparing files would run them. The user's global ones stay.
func (r Repo) withoutOwnFilters(ctx context.Context) (options []string, err error) {
	out, err := r.Run(ctx, "config", "-z", "--show-scope", "--name-only", "--get-regexp", `^filter\.`)
	if err != nil && !Exited(err, 1) {
		return nil, err
	}
	for items := fields(out); len(items) >= 2; items = items[2:] {
		if scope, key := items[0], items[1]; scope == "local" || scope == "worktree" {
			options = append(options, "--config-env", key+"="+emptyVariable)
		}
	}
	return options, nil
}

// emptyVariable is set to nothing for each command. Unlike -c, --config-env takes keys that hold "=".
const emptyVariable = "RIPPLE_EMPTY"

// quote spells a path as git reads it from a line of input.
func quote(path string) string {
	var quoted strings.Builder
	for _, b := range []byte(path) {
		if b < ' ' || b == '"' || b == '\\' {
			quoted.WriteString(`\` + strconv.FormatInt(int64(b)+0o1000, 8)[1:])
		} else {
			quoted.WriteByte(b)
		}
	}
	return `"` + quoted.String() + `"`
}
