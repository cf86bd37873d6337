package files

import (
	"bytes"
	"path"
	"slices"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// Following values costs too much to do in all code, so a glance at the text decides where it is done.
const (
	// dataKey marks the source files that may work on tables or documents. All their calls and names are followed.
	dataKey = "files/data:"
	// openerKey marks the declarations that may open a file or build a path, and the source files that have one.
	openerKey = "files/opener:"
)

// signsFor returns the texts that earn each mark.
func signsFor(file string) (data, opener []string) {
	data = []string{"csv", ".xlsx", ".parquet", `.json"`, ".json'", ".json`"}
	switch path.Ext(file) {
	case ".go":
		return []string{"encoding/csv", `.csv"`, "excelize", `.yaml"`, `.json"`}, []string{"os.Open", "os.Create", "ReadFile(", "WriteFile(", "filepath.Join("}
	case ".py":
		data = append(data, "pandas", "polars", "numpy", "openpyxl", "joblib", "torch", "tensorflow", "yaml", "json.load(", " df[", " df.", "(df", "groupby(")
		return data, []string{"open(", "read_text(", "read_bytes(", "write_text(", "write_bytes(", "path.join(", "Path(", "shutil.copy", "savefig("}
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		return data, []string{"readFile", "writeFile", "appendFile", "copyFile", "ReadStream(", "WriteStream(", "path.join(", "path.resolve(", "fetch("}
	}
	return nil, nil
}

func observeFile(file *lang.File, out *lang.Facts) {
	if isGo(file.Path) {
		observeEmbeds(file, out)
	}
	data, opener := signsFor(file.Path)
	if isNotebook(file.Path) || file.Contains(data...) {
		out.Export(dataKey+file.Path, nil)
	}
	var lines []int
	for _, sign := range opener {
		if !file.Contains(sign) {
			continue
		}
		for line, rest := 1, file.Text; ; {
			before, after, found := bytes.Cut(rest, []byte(sign))
			if !found {
				break
			}
			line, rest = line+bytes.Count(before, []byte("\n")), after
			lines = append(lines, line)
		}
	}
	if lines == nil {
		return
	}
	out.Export(openerKey+file.Path, nil)
	for _, n := range out.Nodes {
		if slices.ContainsFunc(lines, n.Holds) {
			out.Export(openerKey+n.ID, nil)
		}
	}
}

func isMarked(s *lang.Scope, key, name string) bool { return len(s.Lookup(key+name)) > 0 }

// imports reports whether the scope's file imports one with the mark.
func imports(s *lang.Scope, key string) bool {
	return slices.ContainsFunc(s.Edges, func(e graph.Edge) bool { return e.Type == graph.Imports && isMarked(s, key, fileOf(e.To)) })
}

// worksOnData reports whether the scope's file may hold tables or documents.
func worksOnData(s *lang.Scope) bool { return isMarked(s, dataKey, s.Path) || imports(s, dataKey) }

func isNotebook(file string) bool { return path.Ext(file) == ".ipynb" }

func isPython(file string) bool { return path.Ext(file) == ".py" || isNotebook(file) }

func isGo(file string) bool { return path.Ext(file) == ".go" }
