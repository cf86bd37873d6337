package catalog

import (
	"github.com/ripple-graph/ripple/internal/config"
	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/python"
	"github.com/ripple-graph/ripple/internal/lang/typescript"
)

func scripts(config.Settings) lang.Set { return lang.Join(python.Set(), typescript.Set()) }
