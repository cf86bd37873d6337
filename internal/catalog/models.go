package catalog

import (
	"github.com/ripple-graph/ripple/internal/config"
	"github.com/ripple-graph/ripple/internal/data/orm"
	"github.com/ripple-graph/ripple/internal/lang"
)

func models(config.Settings) lang.Set { return orm.Set() }
