// Package catalog lists everything that Ripple can read. A new language or analysis is one row here.
package catalog

import (
	"github.com/ripple-graph/ripple/internal/config"
	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/golang"
)

// For returns the languages, observers and linkers under a project's settings.
// Where several languages claim a file, the first names it.
func For(settings config.Settings) lang.Set {
	return lang.Join(golang.Set(), scripts(settings), models(settings), documents(settings), databases(settings), wire(settings))
}
