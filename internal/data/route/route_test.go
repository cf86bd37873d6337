package route_test

import (
	"testing"

	"github.com/ripple-graph/ripple/internal/catalog"
	"github.com/ripple-graph/ripple/internal/config"
	"github.com/ripple-graph/ripple/internal/marker"
)

func TestMarkers(t *testing.T) {
	settings := config.Default()
	settings.Services = map[string]string{"billing": "services/billing", "shop": "services/shop/"}
	marker.Run(t, catalog.For(settings), "testdata/*.txtar")
}
