package intent

import (
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ripple-graph/ripple/internal/graph"
)

// Limits, in bytes.
const (
	maxID   = 1024
	maxWord = 128
)

// Validate finds what is wrong with an intent whatever the graph, and puts edge types in upper
// case. Its error is Faults.
func (in *Intent) Validate() error {
	var faults Faults
	if strings.TrimSpace(in.WorkNotes) == "" {
		faults.Add("work_notes", "it is required; say why you did it this way, and what else you considered")
	}
	if in.TaskID != "" && (len(in.TaskID) > maxWord || hasControl(in.TaskID) || strings.ContainsAny(in.TaskID, `/\`) || strings.Trim(in.TaskID, ". ") == "") {
		faults.Add("task_id", "%.60q must be a plain name of at most %d bytes, without / or \\, such as rename-email", in.TaskID, maxWord)
	}
	for i, name := range in.After {
		if !validName(name) {
			faults.Add(Field{List: "after", Index: i}, "%.60q is not the name of an intent; leave after out, since submitting sets it", name)
		}
	}
	for field, id := range in.IDs() {
		faults.checkID(field, *id)
	}
	faults.checkNodes(in)
	faults.checkEdges(in)
	return faults.Err()
}

func (fs *Faults) checkID(field Field, id string) {
	_, declarable := LayerOf(id)
	_, name, _ := strings.Cut(id, ":")
	switch {
	case id == "":
		fs.Add(field, "it is required; give a node's id, such as module:auth")
	case len(id) > maxID || hasControl(id) || id != strings.TrimSpace(id):
		fs.Add(field, "%.60q must be one line of at most %d bytes, without spaces around it", id, maxID)
	case climbs(id) || climbs(name) || declarable && isAbsolute(name):
		fs.Add(field, "%q reads as a path out of the project; use a plain name, such as module:auth", id)
	case field.List == nodesToCreate && (!declarable || name == ""):
		fs.Add(field, "%q needs its layer and a name: req:login, module:auth or data:orders", id)
	}
}

func (fs *Faults) checkNodes(in *Intent) {
	first := map[string]Field{}
	once := func(field Field, id string) {
		if earlier, repeated := first[id]; repeated && id != "" {
			fs.Add(field, "%s is also in %s; name each node once", id, earlier)
		}
		first[id] = field
	}
	for i, n := range in.NodesToCreate {
		once(Field{List: nodesToCreate, Index: i}, n.ID)
		if len(n.Label) > maxWord || hasControl(n.Label) {
			fs.Add(Field{nodesToCreate, i, "label"}, "must be a word, such as Module, Tool or Dataset")
		}
		fs.checkProps(nodesToCreate, i, n.Props)
	}
	for i, n := range in.NodesToUpdate {
		once(Field{List: nodesToUpdate, Index: i}, n.ID)
		fs.checkProps(nodesToUpdate, i, n.Props)
	}
	for i, id := range in.NodesToRemove {
		once(Field{List: nodesToRemove, Index: i}, id)
	}
	for i, e := range in.EdgesToCreate {
		for _, end := range [...]string{e.From, e.To} {
			if first[end].List == nodesToRemove {
				fs.Add(Field{List: edgesToCreate, Index: i}, "%s is removed by this intent; drop the edge or keep the node", end)
			}
		}
	}
}

func (fs *Faults) checkProps(list string, i int, props Props) {
	at := func(key string) Field { return Field{list, i, "props." + key} }
	for _, key := range [...]string{NameProp, TypeProp, SummaryProp, PathProp, StatusProp, SkillHintProp} {
		if _, isText := props[key].(string); !isText && props[key] != nil {
			fs.Add(at(key), "must be text; put it in quotes")
		}
	}
	if _, isBool := props[FollowUpProp].(bool); !isBool && props[FollowUpProp] != nil {
		fs.Add(at(FollowUpProp), "must be true or false")
	}
	if status := props.Text(StatusProp); !slices.Contains([]Status{"", Active, Stale, Deprecated}, Status(status)) {
		fs.Add(at(StatusProp), "%.60q is no status; use active, stale or deprecated", status)
	}
	switch path, pointer := props.Text(PathProp), ParsePointer(props.Text(PathProp)); {
	case len(path) > 4*maxID || hasControl(path):
		fs.Add(at(PathProp), "must be one line of at most %d bytes", 4*maxID)
	case !pointer.Local():
	case climbs(pointer.Path) || isAbsolute(pointer.Path):
		fs.Add(at(PathProp), "%q leads out of the project; write it from the project's root, or as a URL such as file:///srv/orders.csv", path)
	case strings.Contains(pointer.Path, "*") && !doublestar.ValidatePattern(pointer.Path):
		fs.Add(at(PathProp), "%q is not a glob; write one such as src/auth/**/*.py", path)
	}
}

func (fs *Faults) checkEdges(in *Intent) {
	// To remove an edge and create it again changes its properties.
	type listed struct {
		list string
		Edge
	}
	first := make(map[listed]Field, len(in.EdgesToCreate))
	for field, e := range in.Edges() {
		e.Type = graph.EdgeType(strings.ToUpper(string(e.Type)))
		if earlier, repeated := first[listed{field.List, *e}]; repeated {
			fs.Add(field, "%s is also in %s; name each edge once", *e, earlier)
		}
		first[listed{field.List, *e}] = field
		if field.Key = "type"; e.Type == "" || len(e.Type) > maxWord || hasControl(string(e.Type)) {
			fs.Add(field, "give a type, such as DEPENDS_ON or PRODUCES")
		}
	}
}

func hasControl(text string) bool { return strings.ContainsFunc(text, unicode.IsControl) }

func climbs(path string) bool {
	return strings.Contains(path, "..") && slices.Contains(strings.FieldsFunc(path, isSeparator), "..")
}

func isAbsolute(path string) bool {
	hasDrive := len(path) > 2 && path[1] == ':' && isSeparator(rune(path[2]))
	return hasDrive || path != "" && isSeparator(rune(path[0])) || strings.HasPrefix(path, "~/")
}

func isSeparator(r rune) bool { return r == '/' || r == '\\' }
