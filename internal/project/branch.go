package project

import (
	"context"
	"fmt"

	"github.com/ripple-graph/ripple/internal/config"
	"github.com/ripple-graph/ripple/internal/git"
)

// Bare reports whether the project is a repository without a work tree.
func (p *Project) Bare() bool { return git.IsBare(p.Root) }

// IntegrationBranch returns the full name of the local branch on which intents take effect for
// everyone, such as refs/heads/main. That branch need not exist.
func (p *Project) IntegrationBranch(ctx context.Context) (ref string, err error) {
	if p.Repo == nil {
		return "", ErrNoGit
	}
	settings, err := p.Settings()
	name := settings.Integration.Branch
	if err == nil && name == "" {
		name, err = p.Repo.DefaultBranch(ctx)
	}
	if err == nil && name == "" {
		err = fmt.Errorf("nothing tells which branch is the default; set integration.branch in %s", config.File)
	}
	return "refs/heads/" + name, err
}
