package ops

import (
	"context"
	"runtime"
	"runtime/debug"

	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/term"
)

var version = define(Op{
	Name:    "version",
	Summary: "Print Ripple's version.",
	Command: Command{Words: "version", Group: Manage, Examples: "ripple version"},
}, func(context.Context, *project.Project, struct{}) (Build, error) { return ThisBuild(), nil })

// A Build identifies the program.
type Build struct {
	// Version is the one that the go command derived from git, or "devel".
	Version  string `json:"version"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

// ThisBuild describes the running program.
func ThisBuild() Build {
	build := Build{"devel", runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		build.Version = info.Main.Version
	}
	return build
}

// Text writes one line.
func (b Build) Text(out *term.Printer) { out.Line("ripple %s (%s, %s)", b.Version, b.Go, b.Platform) }
