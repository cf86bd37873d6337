package typescript_test

import (
	"testing"

	"github.com/ripple-graph/ripple/internal/lang/typescript"
	"github.com/ripple-graph/ripple/internal/marker"
)

func TestMarkers(t *testing.T) { marker.Run(t, typescript.Set(), "testdata/*.txtar") }
