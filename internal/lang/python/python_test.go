package python_test

import (
	"testing"

	"github.com/ripple-graph/ripple/internal/lang/python"
	"github.com/ripple-graph/ripple/internal/marker"
)

func TestMarkers(t *testing.T) { marker.Run(t, python.Set(), "testdata/*.txtar") }
