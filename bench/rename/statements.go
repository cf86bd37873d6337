package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// A place is a line of a file.
type place struct {
	path string
	line int
}

// A statement is a text that may be SQL, and all the lines that it is written on.
type statement struct {
	sql    string
	places []place
}

func (s *statement) add(text, path string, first, last int) {
	s.sql += text
	for line := first; line <= last; line++ {
		s.places = append(s.places, place{path, line})
	}
}

// read returns a file's statements in their order. It shares no code with Ripple.
func read(root, path string) ([]statement, error) {
	text, err := os.ReadFile(filepath.Join(root, path))
	if err != nil {
		return nil, err
	}
	if filepath.Ext(path) == ".go" {
		return goStrings(path, text)
	}
	return namedQueries(path, string(text)), nil
}

var nameComment = regexp.MustCompile(`^--\s*name:`)

// namedQueries cuts a .sql file before each "-- name:" comment.
func namedQueries(path, text string) []statement {
	all := []statement{{}}
	for i, line := range strings.SplitAfter(text, "\n") {
		if nameComment.MatchString(line) {
			all = append(all, statement{})
		}
		all[len(all)-1].add(line, path, i+1, i+1)
	}
	return all
}

// goStrings returns each outermost sum of literals and of the file's constants.
func goStrings(path string, text []byte) (all []statement, err error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	constants := map[string]ast.Expr{}
	for _, decl := range file.Decls {
		if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.CONST {
			for _, spec := range group.Specs {
				if spec := spec.(*ast.ValueSpec); len(spec.Values) == 1 {
					constants[spec.Names[0].Name] = spec.Values[0]
				}
			}
		}
	}
	var fold func(e ast.Node, into *statement) bool
	fold = func(e ast.Node, into *statement) bool {
		switch e := e.(type) {
		case *ast.BasicLit:
			value, err := strconv.Unquote(e.Value)
			into.add(value, path, files.Position(e.Pos()).Line, files.Position(e.End()).Line)
			return err == nil
		case *ast.BinaryExpr:
			return e.Op == token.ADD && fold(e.X, into) && fold(e.Y, into)
		case *ast.Ident:
			return constants[e.Name] != nil && fold(constants[e.Name], into)
		}
		return false
	}
	ast.Inspect(file, func(n ast.Node) bool {
		var s statement
		if _, isName := n.(*ast.Ident); !isName && fold(n, &s) {
			all = append(all, s)
			return false
		}
		sum, isSum := n.(*ast.BinaryExpr)
		return !isSum || sum.Op != token.ADD
	})
	return all, nil
}
