// Package setup adds Ripple to a project, and takes it out again.
package setup

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/ripple-graph/ripple/internal/config"
	"github.com/ripple-graph/ripple/internal/githook"
	"github.com/ripple-graph/ripple/internal/integrate"
	"github.com/ripple-graph/ripple/internal/intent"
	"github.com/ripple-graph/ripple/internal/pending"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/source"
)

// A Report lists the files that were written or cleared, and what is left for the user to do.
type Report = githook.Report

// Init writes the settings, unless there are some, and installs the git hooks. With sample, it also
// submits the sample pipeline. It commits nothing, and may be run again.
func Init(ctx context.Context, p *project.Project, sample bool) (Report, error) {
	if p.Bare() && sample {
		return Report{}, errors.New("a bare repository has nowhere to stage the sample; run this in a clone")
	} else if p.Bare() {
		return InstallHooks(ctx, p)
	}
	if err := p.Check(); err != nil {
		return Report{}, err
	}
	// This is the first sync, so whatever is merged from here on fires.
	report := Report{Files: []string{}, Notes: append([]string{}, integrate.CatchUp(ctx, p)...)}
	if err := writeSettings(ctx, p, &report); err != nil {
		return report, err
	}
	switch hooks, err := InstallHooks(ctx, p); {
	case errors.Is(err, project.ErrNoGit):
		report.Notes = append(report.Notes, "This folder is not in git, so there are no hooks; `ripple sync` reviews pending intents and accepts them.")
	case errors.Is(err, githook.ErrShared):
		report.Notes = append(report.Notes, "No hooks are installed: "+err.Error()+".")
	case err != nil:
		return report, err
	default:
		report.Files, report.Notes = append(report.Files, hooks.Files...), append(report.Notes, hooks.Notes...)
	}
	if sample {
		return report, submitSample(ctx, p, &report)
	}
	return report, nil
}

func writeSettings(ctx context.Context, p *project.Project, report *Report) error {
	// Through the root, since a repository could commit a link in the folder's place.
	root, err := os.OpenRoot(p.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	if _, err := root.Lstat(config.File); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var branch string
	if p.Repo != nil {
		if branch, err = p.Repo.DefaultBranch(ctx); err != nil {
			return err
		}
	}
	if err := root.MkdirAll(path.Dir(config.File), 0o777); err != nil {
		return err
	}
	report.Files = append(report.Files, config.File)
	repository := filepath.Base(p.Root) + "-" + strings.ToLower(rand.Text()[:8])
	return root.WriteFile(config.File, config.Starter(repository, branch), 0o666)
}

func submitSample(ctx context.Context, p *project.Project, report *Report) error {
	sample := intent.Sample()
	intents, _, err := intent.InFolder(p.Root)
	if err != nil {
		return err
	}
	if _, declared := intent.Fold(intents).Node(sample.NodesToCreate[0].ID); declared {
		report.Notes = append(report.Notes, "The sample pipeline is here already.")
		return nil
	}
	submitted, err := pending.Submit(ctx, p, sample)
	report.Files = append(report.Files, submitted.Path)
	report.Notes = append(report.Notes, "The sample pipeline is a pending intent. Commit it (outside git, run `ripple sync`), then try `ripple impact data:dataset_b`.")
	return err
}

// InstallHooks makes git call this program.
func InstallHooks(ctx context.Context, p *project.Project) (Report, error) {
	if p.Repo == nil {
		return Report{}, project.ErrNoGit
	}
	program, err := os.Executable()
	if err != nil {
		return Report{}, err
	}
	return githook.Install(ctx, *p.Repo, program)
}

// UninstallHooks undoes InstallHooks.
func UninstallHooks(ctx context.Context, p *project.Project) (Report, error) {
	if p.Repo == nil {
		return Report{}, project.ErrNoGit
	}
	return githook.Uninstall(ctx, *p.Repo)
}

// Uninstall removes what Init added. Intents, the ledger and settings that were edited are the user's, and stay.
func Uninstall(ctx context.Context, p *project.Project) (Report, error) {
	report, err := UninstallHooks(ctx, p)
	if errors.Is(err, project.ErrNoGit) {
		report = Report{Files: []string{}, Notes: []string{}}
	} else if err != nil {
		return report, err
	}
	root, err := os.OpenRoot(p.Root)
	if err != nil {
		return report, err
	}
	defer root.Close()
	kept := []string{config.File, source.IntentDir}
	if text, err := source.ReadText(&source.WorkTree{Root: p.Root}, config.File, config.MaxSize); err == nil && isStarter(text) {
		if err := root.Remove(config.File); err != nil {
			return report, err
		}
		report.Files = append(report.Files, config.File)
		_ = root.Remove(path.Dir(config.File)) // unless more is in it
	}
	for _, name := range kept {
		if _, err := root.Lstat(name); err == nil {
			report.Notes = append(report.Notes, "Kept "+name+".")
		}
	}
	ledger, err := p.LedgerPath()
	if _, missing := os.Stat(ledger); err == nil && missing == nil {
		report.Notes = append(report.Notes, "Kept the ledger, "+ledger+".")
	}
	return report, err
}

func isStarter(text []byte) bool {
	var s config.Settings
	return config.Decode(text, &s) == nil && bytes.Equal(text, config.Starter(s.Repository, s.Integration.Branch))
}
