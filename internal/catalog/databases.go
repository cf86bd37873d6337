package catalog

import (
	"github.com/ripple-graph/ripple/internal/config"
	"github.com/ripple-graph/ripple/internal/data/sql"
	"github.com/ripple-graph/ripple/internal/lang"
)

func databases(config.Settings) lang.Set { return sql.Set() }
