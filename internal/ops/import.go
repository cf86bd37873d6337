package ops

import (
	"context"

	"github.com/ripple-graph/ripple/internal/ledger"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/runs"
	"github.com/ripple-graph/ripple/internal/term"
)

// importOps returns a row for each KIND of `ripple import KIND PATH`.
var importLineage = importer("openlineage", "Import what jobs read and wrote from OpenLineage events.", "events.jsonl", importOpenLineage)

type importIn struct {
	Path string `json:"path" arg:"PATH" help:"the file or folder to import"`
}

// importer is for people only, since it reads wherever it is told to.
func importer[Out Result](kind, summary, example string, run func(context.Context, *project.Project, importIn) (Out, error)) *Op {
	return define(Op{
		Name: "import_" + kind, Summary: summary, Writes: true, PeopleOnly: true,
		Command: Command{Words: "import " + kind, Group: Connect, Examples: "ripple import " + kind + " " + example},
	}, run)
}

// ImportedJobs holds the latest completed run of each job in some events.
type ImportedJobs struct {
	RunList
	Events int `json:"events"`
	// Unfinished counts the runs that were left out because they failed or never completed.
	Unfinished int `json:"unfinished"`
}

func importOpenLineage(ctx context.Context, p *project.Project, in importIn) (*ImportedJobs, error) {
	found, err := runs.ReadOpenLineage(p.Root, in.Path)
	if err != nil {
		return nil, err
	}
	err = p.UpdateRuns(ctx, "Import OpenLineage events", func(tx *ledger.Tx) error { return runs.Save(tx, found.Runs...) })
	return &ImportedJobs{*newRunList(found.Runs), found.Events, found.Unfinished}, err
}

// Text writes the jobs and the counts.
func (j *ImportedJobs) Text(out *term.Printer) {
	if len(j.Result) > 0 {
		j.RunList.Text(out)
	}
	out.Line("Imported %s from %s.", term.Count(len(j.Result), "job"), term.Count(j.Events, "event"))
	if j.Unfinished > 0 {
		out.Line("Left out %s with no COMPLETE event.", term.Count(j.Unfinished, "run"))
	}
}
