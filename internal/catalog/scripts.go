package catalog

import (
	"slices"

	"github.com/ripple-graph/ripple/internal/config"
	"github.com/ripple-graph/ripple/internal/data/tabular"
	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/python"
	"github.com/ripple-graph/ripple/internal/lang/typescript"
)

func scripts(config.Settings) lang.Set { return lang.Join(python.Set(), typescript.Set(dataPart)) }

func dataPart(s *lang.Scope, file string, keys []string) string {
	if part, ok := tabular.PartsOf(s, file).Find(keys...); ok && slices.Equal(part.Names, keys) {
		return part.ID(file)
	}
	return ""
}
