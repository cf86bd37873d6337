package catalog

import (
	"github.com/ripple-graph/ripple/internal/config"
	"github.com/ripple-graph/ripple/internal/data/files"
	"github.com/ripple-graph/ripple/internal/data/notebook"
	"github.com/ripple-graph/ripple/internal/data/pipeline"
	"github.com/ripple-graph/ripple/internal/data/tabular"
	"github.com/ripple-graph/ripple/internal/data/workbook"
	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/requirement"
)

func documents(settings config.Settings) lang.Set {
	return lang.Join(tabular.Set(), workbook.Set(), notebook.Set(), pipeline.Set(), files.Set(), requirement.Set(settings.Requirements.Pattern))
}
