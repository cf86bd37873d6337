package catalog

import (
	"github.com/ripple-graph/ripple/internal/config"
	"github.com/ripple-graph/ripple/internal/data/contract"
	"github.com/ripple-graph/ripple/internal/data/contract/graphql"
	"github.com/ripple-graph/ripple/internal/data/contract/openapi"
	"github.com/ripple-graph/ripple/internal/data/contract/protobuf"
	"github.com/ripple-graph/ripple/internal/data/route"
	"github.com/ripple-graph/ripple/internal/lang"
)

func wire(settings config.Settings) lang.Set {
	return lang.Join(contract.Set(), protobuf.Set(), openapi.Set(), graphql.Set(), route.Set(settings.Services))
}
