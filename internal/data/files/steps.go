package files

import (
	"path"
	"slices"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// A Use says that a pipeline's step consumes or produces a file, or all that is in a folder.
type Use struct {
	Step string
	Type graph.EdgeType
}

// A Run says how a pipeline starts a script, whose own code often leaves its paths to the command line.
type Run struct {
	Folder string
	// Args holds the words after the script's name.
	Args []string
}

const (
	useTopic lang.Topic[Use] = "files/use"
	runTopic lang.Topic[Run] = "files/run"
)

// DeclareUse tells the linker of a step's use of a path.
func DeclareUse(out *lang.Facts, file string, use Use) { useTopic.Export(out, file, use) }

// DeclareRun tells the linker how a script is started.
func DeclareRun(out *lang.Facts, script string, run Run) { runTopic.Export(out, script, run) }

// stepsOf returns the uses of a file and of the folders around it.
func stepsOf(s *lang.Scope, file string) []Use {
	var uses []Use
	for ; file != "." && file != "/"; file = path.Dir(file) {
		for _, found := range useTopic.Lookup(s, file) {
			uses = append(uses, found.Value)
		}
	}
	return uses
}

// IsOutput reports whether a step or a program makes the file.
func IsOutput(s *lang.Scope, file string) bool { return (&flow{scope: s}).isOutput(file) }

func (f *flow) isOutput(file string) bool {
	return len(f.writersOf(file)) > 0 || slices.ContainsFunc(useTopic.Lookup(f.scope, file), func(use lang.Found[Use]) bool {
		return use.Value.Type == graph.Produces
	})
}

// JoinSteps links a file to the steps that use a folder around it.
func JoinSteps(s *lang.Scope, file string, line int) {
	for _, use := range stepsOf(s, path.Dir(file)) {
		s.Exact(use.Step, use.Type, Node(s, file), line)
	}
}
