package pending

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/ripple-graph/ripple/internal/intent"
	"github.com/ripple-graph/ripple/internal/ledger"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/source"
)

// waitingDir holds the intents that are not yet accepted, outside git.
const waitingDir = source.IntentDir + "/pending"

// filePath returns where a submitted intent is written.
func filePath(p *project.Project, name string) string {
	if p.Repo == nil {
		return waitingDir + "/" + name + intent.Suffix
	}
	return intent.Path(name)
}

// readFiles returns the intents in the folder where they are submitted. The gate reports those that cannot be read.
func readFiles(p *project.Project) (intents []*intent.Intent, err error) {
	if p.Repo != nil {
		intents, _, err = intent.InFolder(p.Root)
		return intents, err
	}
	children, err := os.ReadDir(filepath.Join(p.Root, filepath.FromSlash(waitingDir)))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, child := range children {
		name, isIntent := strings.CutSuffix(child.Name(), intent.Suffix)
		if !isIntent {
			continue
		}
		text, err := source.ReadText(&source.WorkTree{Root: p.Root}, filePath(p, name), intent.MaxSize)
		var in *intent.Intent
		if err == nil {
			in, err = intent.Decode(name, text)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w; mend or delete that file", filePath(p, name), err)
		}
		intents = append(intents, in)
	}
	return intents, err
}

// lock lets one process at a time change a project's pending intents, so that each is ordered after the last.
func lock(ctx context.Context, p *project.Project) (unlock func(), err error) {
	if p.Bare() {
		return nil, errors.New("a bare repository has no work tree; submit intents in a clone")
	}
	l, err := p.OpenLedger(ctx) // it makes the lock's folder
	if err != nil {
		return nil, err
	}
	defer l.Close()
	ledgerPath, err := p.LedgerPath()
	if err != nil {
		return nil, err
	}
	file := flock.New(filepath.Join(filepath.Dir(ledgerPath), "intents.lock"))
	if _, err := file.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, fmt.Errorf("lock the pending intents: %w", err)
	}
	return func() { _ = file.Unlock() }, nil
}

// inRoot calls change with the project's root, out of which no link can lead it.
func inRoot(p *project.Project, change func(root *os.Root) error) error {
	root, err := os.OpenRoot(p.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	return change(root)
}

// setFile gives an intent's file the content, or with none removes it, and stages that. If staging
// fails, the file is put back as it was.
func setFile(ctx context.Context, p *project.Project, name string, content []byte) error {
	file := filePath(p, name)
	return inRoot(p, func(root *os.Root) error {
		before, _ := root.ReadFile(file) // nil stands for no file
		if err := replace(root, file, content); err != nil {
			return fmt.Errorf("write %s: %w", file, err)
		}
		if err := stage(ctx, p, file); err != nil {
			return errors.Join(fmt.Errorf("stage %s: %w", file, err), replace(root, file, before))
		}
		return nil
	})
}

func replace(root *os.Root, file string, content []byte) error {
	if content == nil {
		return root.RemoveAll(file)
	}
	if err := root.MkdirAll(path.Dir(file), 0o777); err != nil {
		return err
	}
	draft := path.Join(path.Dir(file), "."+rand.Text()+".tmp")
	defer root.Remove(draft) //nolint:errcheck // after the rename there is nothing to remove
	if err := root.WriteFile(draft, content, 0o666); err != nil {
		return err
	}
	return root.Rename(draft, file)
}

// stage makes git's index agree with the file, even if the file is ignored. It waits a moment for another git command to end.
func stage(ctx context.Context, p *project.Project, file string) (err error) {
	if p.Repo == nil {
		return nil
	}
	for pause := 20 * time.Millisecond; ; pause *= 2 {
		_, err = p.Repo.Run(ctx, "update-index", "--add", "--remove", "--", file)
		if err == nil || !strings.Contains(err.Error(), "index.lock") || pause > time.Second {
			return err
		}
		time.Sleep(pause)
	}
}

// Accept makes waiting intents part of the declared graph of a project outside git. They must be in their order.
func Accept(ctx context.Context, p *project.Project, intents []*intent.Intent) error {
	unlock, err := lock(ctx, p)
	if err != nil {
		return err
	}
	defer unlock()
	return inRoot(p, func(root *os.Root) error {
		for _, in := range intents {
			if err := root.Rename(filePath(p, in.Name), in.Path()); err != nil {
				return fmt.Errorf("accept %s: %w", in.TaskID, err)
			}
		}
		return nil
	})
}

// Withdraw takes back an intent that is not committed, given by its task id or its name.
func Withdraw(ctx context.Context, p *project.Project, id string) (Intent, error) {
	unlock, err := lock(ctx, p)
	if err != nil {
		return Intent{}, err
	}
	defer unlock()
	in, err := Find(ctx, p, id)
	if err != nil {
		return in, err
	}
	if in.State == Committed {
		return in, fmt.Errorf("%s is part of the graph, so it cannot be withdrawn; submit an intent that undoes it, or revert its commit", in.Path)
	}
	if in.Here {
		if err := setFile(ctx, p, in.Name, nil); err != nil {
			return in, err
		}
	}
	return in, p.UpdateLedger(ctx, in.Actor, "Withdraw "+in.TaskID, func(tx *ledger.Tx) error { return Drop(tx, in.Name) })
}
