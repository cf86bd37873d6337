package files

import (
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

// An opening is a library call that reads or writes a file.
type opening struct {
	place lang.Expr
	verb  verb
	// data is what is written, and source the file that is copied.
	data, source lang.Expr
	// pattern is matched inside the folder that place names.
	pattern string
	// doubtful marks a method that is known by its name alone, so its argument must look like a file's name.
	doubtful bool
}

func openingOf(c *lang.Call) (o opening, ok bool) {
	switch library := libraryOf(c); library {
	case "os", "ioutil", "filepath", "embed", "template", "http", "excelize":
		o = goOpening(c)
	case "fs", "fs-extra", "graceful-fs", "xlsx", "exceljs", "Bun", "Deno":
		o = nodeOpening(c, library)
	case "fetch", "axios", "d3", "d3-fetch", "$fetch":
		if slices.Contains([]string{"fetch", "$fetch", "get", "csv", "tsv", "json", "text"}, c.Name) {
			o = opening{place: c.Arg(0), verb: fetches}
		}
	default:
		o = pythonOpening(c, library)
	}
	return o, o.place != nil
}

// libraryOf returns the short name of the library that a call goes to, or "" if that is unknown.
func libraryOf(c *lang.Call) string {
	name := strings.TrimPrefix(c.Callee.Outside, "node:")
	if strings.Contains(name, "/excelize") {
		return "excelize"
	}
	name, _, _ = strings.Cut(name, ".")
	if name == "fs/promises" {
		return "fs"
	}
	return strings.TrimSuffix(name[strings.LastIndexByte(name, '/')+1:], "()")
}

func goOpening(c *lang.Call) opening {
	switch c.Name {
	case "ReadFile", "Open", "Glob", "ParseFiles", "ParseGlob":
		return opening{place: c.Arg(0)}
	case "ServeFile":
		return opening{place: c.Arg(2)}
	case "OpenFile":
		// Nearly all who read call os.Open, and the permissions of those who do not are 0.
		if libraryOf(c) == "os" && textOf(c.Arg(2)) != "0" {
			return opening{place: c.Arg(0), verb: writes}
		}
		return opening{place: c.Arg(0)}
	case "WriteFile":
		return opening{place: c.Arg(0), verb: writes, data: c.Arg(1)}
	case "Create", "SaveAs":
		return opening{place: c.Arg(0), verb: writes}
	}
	return opening{}
}

func nodeOpening(c *lang.Call, library string) opening {
	switch strings.TrimSuffix(c.Name, "Sync") {
	case "readFile", "createReadStream", "readJson", "readJSON", "readTextFile", "file":
		return opening{place: c.Arg(0)}
	case "open":
		return opening{place: c.Arg(0), verb: verbOf(c.Arg(1))}
	case "copyFile":
		return opening{place: c.Arg(1), verb: writes, source: c.Arg(0)}
	case "writeFile", "appendFile", "createWriteStream", "outputFile", "writeJson", "writeJSON", "outputJson", "writeTextFile":
		if library == "xlsx" {
			return opening{place: c.Arg(1), verb: writes, data: c.Arg(0)}
		}
		return opening{place: c.Arg(0), verb: writes, data: c.Arg(1)}
	}
	return opening{}
}

func pythonOpening(c *lang.Call, library string) opening {
	switch c.Name {
	case "open":
		if library == "" || library == "pathlib" {
			return opening{place: c.Receiver, verb: verbOf(c.Arg(0, "mode")), doubtful: library == ""}
		}
		if slices.Contains([]string{"open", "io", "codecs", "gzip", "bz2", "lzma", "aiofiles", "PIL", "tarfile"}, library) {
			return opening{place: pathArg(c), verb: verbOf(c.Arg(1, "mode"))}
		}
	case "read_text", "read_bytes":
		return opening{place: c.Receiver}
	case "write_text", "write_bytes":
		return opening{place: c.Receiver, verb: writes, data: c.Arg(0)}
	case "glob", "iglob", "rglob":
		if library == "glob" {
			return opening{place: c.Arg(0, "pathname")}
		}
		if pattern := textOf(c.Arg(0, "pattern")); pattern != "" && c.Name == "rglob" {
			return opening{place: c.Receiver, pattern: "**/" + pattern}
		} else if pattern != "" {
			return opening{place: c.Receiver, pattern: pattern}
		}
	case "copy", "copy2", "copyfile":
		if library == "shutil" {
			return opening{place: c.Arg(1, "dst"), verb: writes, source: c.Arg(0, "src")}
		}
	case "ExcelFile", "load_workbook", "open_workbook", "loadtxt", "genfromtxt", "imread", "load_model", "load_npz":
		return opening{place: pathArg(c)}
	case "ExcelWriter", "savefig", "imwrite", "Workbook":
		return opening{place: pathArg(c), verb: writes}
	case "load":
		if slices.Contains([]string{"numpy", "joblib", "torch", "toml", "omegaconf"}, library) {
			return opening{place: pathArg(c)}
		}
	case "dump", "save", "savez", "savez_compressed", "savetxt", "save_npz", "save_model":
		switch library {
		case "joblib", "torch":
			return opening{place: c.Arg(1, "filename", "f"), verb: writes, data: c.Arg(0)}
		case "numpy", "scipy":
			return opening{place: pathArg(c), verb: writes, data: c.Arg(1)}
		}
		if c.Name != "dump" {
			return opening{place: pathArg(c), verb: writes, data: c.Receiver, doubtful: library != "openpyxl"}
		}
	default:
		return frameOpening(c, library)
	}
	return opening{}
}

// frameOpening knows the read_csv and to_csv families of data frame libraries.
func frameOpening(c *lang.Call, library string) opening {
	action, format, _ := strings.Cut(c.Name, "_")
	switch format {
	case "csv", "table", "fwf", "excel", "json", "ndjson", "parquet", "feather", "ipc", "pickle", "hdf", "stata", "orc", "file", "html", "xml":
	default:
		return opening{}
	}
	switch action {
	case "read", "scan":
		if isFrameLibrary(library) {
			return opening{place: pathArg(c)}
		}
	case "to", "write", "sink":
		if library == "pyarrow" {
			return opening{place: c.Arg(1, "where"), verb: writes, data: c.Arg(0)}
		}
		// A frame's type is seldom known, and few others have a to_csv.
		certain := isFrameLibrary(library) || format == "csv" || format == "excel" || format == "parquet"
		return opening{place: pathArg(c), verb: writes, data: c.Receiver, doubtful: !certain}
	}
	return opening{}
}

func isFrameLibrary(library string) bool {
	return slices.Contains([]string{"pandas", "polars", "geopandas", "dask", "modin", "pyarrow", "duckdb"}, library)
}

func pathArg(c *lang.Call) lang.Expr {
	return c.Arg(0, "file", "filename", "fname", "path", "filepath_or_buffer", "path_or_buf", "io", "source", "excel_writer", "workbook")
}

func verbOf(mode lang.Expr) verb {
	if spelt, _, _ := strings.Cut(textOf(mode), ":"); len(spelt) <= 3 && strings.ContainsAny(spelt, "wax") {
		return writes
	}
	return reads
}

// textOf returns the expression's text if all of it is known, or "".
func textOf(e lang.Expr) string {
	if e == nil {
		return ""
	}
	if text, ok := e.Text(); ok && !strings.Contains(text.Value, lang.Hole) {
		return text.Value
	}
	return ""
}
