package gate

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ripple-graph/ripple/internal/config"
	"github.com/ripple-graph/ripple/internal/declared"
	"github.com/ripple-graph/ripple/internal/index"
	"github.com/ripple-graph/ripple/internal/intent"
	"github.com/ripple-graph/ripple/internal/pending"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/source"
)

// A side is the project before or after a change.
type side struct {
	// Graph is what is derived from its files. It is there while the review is in view.
	*index.Graph
	project *project.Project
	// id is that of its tree, or empty for the work tree.
	id            string
	settings      config.Settings
	settingsFault error
	declared      *intent.Graph
	named         map[string]*intent.Intent
	unreadable    intent.Faults
	// paths holds all that the tree has, indexed or not, once that was needed.
	paths []source.Entry
}

func newSide(p *project.Project, id string, files source.Tree, intents []*intent.Intent, unreadable intent.Faults) *side {
	s := &side{project: p, id: id, declared: intent.Fold(intents), named: map[string]*intent.Intent{}, unreadable: unreadable}
	s.settings, s.settingsFault = p.SettingsIn(files)
	for _, in := range intents {
		s.named[in.Name] = in
	}
	return s
}

func readTree(ctx context.Context, p *project.Project, id string) (*side, error) {
	tree, err := source.OpenGitTree(ctx, *p.Repo, id, source.Filter{Include: []string{source.IntentDir}}, source.IntentDir, config.File)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	intents, unreadable, err := intent.Load(tree, tree.Files)
	return newSide(p, id, tree, intents, unreadable), err
}

// readBase reads a tree or, for the empty id, the work tree with the intents that count already.
func readBase(ctx context.Context, p *project.Project, id string) (*side, error) {
	if id != "" {
		return readTree(ctx, p, id)
	}
	intents, _, err := p.Intents(ctx)
	return newSide(p, id, &source.WorkTree{Root: p.Root}, intents, nil), err
}

// readHead reads a tree or, for the empty id, the work tree with its pending intents.
func readHead(ctx context.Context, p *project.Project, id string) (*side, error) {
	if id != "" {
		return readTree(ctx, p, id)
	}
	intents, err := pending.InWorkTree(ctx, p)
	return newSide(p, id, &source.WorkTree{Root: p.Root}, intents, nil), err
}

// hasFiles reports whether there is a file where a pointer leads, be it indexed or not.
func (s *side) hasFiles(ctx context.Context, p intent.Pointer) (bool, error) {
	if coversAny(s.Files(), p) {
		return true, nil
	}
	if s.id == "" {
		matches, _ := doublestar.Glob(os.DirFS(s.project.Root), p.Path, doublestar.WithNoFollow()) // what is no glob matches nothing
		_, err := os.Lstat(filepath.Join(s.project.Root, filepath.FromSlash(p.Path)))
		return len(matches) > 0 || err == nil && !s.isEmptyFolder(p), nil
	}
	err := s.listPaths(ctx)
	return coversAny(s.paths, p), err
}

// isEmptyFolder reports whether a pointer leads to a folder that git would not keep.
func (s *side) isEmptyFolder(p intent.Pointer) bool {
	children, err := os.ReadDir(filepath.Join(s.project.Root, filepath.FromSlash(p.Path)))
	return err == nil && !slices.ContainsFunc(children, func(child os.DirEntry) bool { return !child.IsDir() }) && s.project.Repo != nil
}

func coversAny(files []source.Entry, p intent.Pointer) bool {
	for range declared.Files(files, p) {
		return true
	}
	return false
}

func (s *side) listPaths(ctx context.Context) error {
	if s.paths != nil {
		return nil
	}
	out, err := s.project.Repo.Run(ctx, "ls-tree", "-r", "-z", "--name-only", s.id)
	s.paths = []source.Entry{}
	for _, name := range slices.Sorted(strings.SplitSeq(string(out), "\x00")) {
		if name != "" {
			s.paths = append(s.paths, source.Entry{Path: name})
		}
	}
	return err
}

// unseen says why a tree cannot show whether a path exists, or returns "".
func (s *side) unseen(ctx context.Context, file string) (string, error) {
	if s.project.Repo == nil {
		return "", nil
	}
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if _, isEntry := source.Find(s.paths, dir); isEntry {
			return "it is in the submodule or link " + dir, nil
		}
	}
	ignored, err := s.ignored(ctx, file)
	if len(ignored) > 0 {
		return "git ignores it", err
	}
	return "", err
}

// ignored asks git about a path, as a file and as a folder. A bare repository is shown the tree's rules in a temporary folder.
func (s *side) ignored(ctx context.Context, file string) (map[string]bool, error) {
	repo, asked := s.project.Repo, []string{file, file + "/"}
	if !s.project.Bare() {
		return repo.Ignored(ctx, asked)
	}
	folder, err := os.MkdirTemp("", "ripple-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	for dir := file; dir != "."; {
		dir = path.Dir(dir)
		rules := path.Join(dir, ".gitignore")
		if _, ok := source.Find(s.paths, rules); !ok {
			continue
		}
		text, err := repo.Run(ctx, "cat-file", "blob", s.id+":"+rules)
		if err == nil {
			err = os.MkdirAll(filepath.Join(folder, dir), 0o700)
		}
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, rules), text, 0o600)
		}
		if err != nil {
			return nil, err
		}
	}
	return repo.IgnoredIn(ctx, folder, asked)
}
