package project

import (
	"github.com/ripple-graph/ripple/internal/config"
	"github.com/ripple-graph/ripple/internal/source"
	"github.com/ripple-graph/ripple/internal/trust"
)

// Trust returns what the user trusts in this repository, and so in all its work trees.
func (p *Project) Trust() trust.Store {
	if p.Repo != nil {
		if common, err := p.Repo.CommonDir(); err == nil {
			return trust.For(common)
		}
	}
	return trust.For(p.Root)
}

// SettingsIn reads the settings as a tree of this repository has them.
func (p *Project) SettingsIn(tree source.Tree) (config.Settings, error) {
	return config.LoadTrusting(tree, func(path string, text []byte) bool {
		return p.Trust().Has(trust.File{Path: path, Hash: trust.Hash(text)})
	})
}
