// Rename lets a database judge Ripple's answers. It renames each column of an application's schema,
// sees which of the application's statements stop preparing, and compares those with the statements
// in which Ripple, and git grep, find a place to edit.
//
//	go run ./bench/rename [-postgres URL] -schema PATHSPEC -queries PATHSPEC [-v] REPOSITORY
//
// Statements are the constant strings of Go files and the named queries of .sql files. For the models
// of Django or SQLAlchemy the library is the judge, through what observe.py records during the tests:
//
//	go run ./bench/rename -observed FILE [-v] REPOSITORY
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ripple-graph/ripple/bench/measure"
)

var (
	postgres = flag.String("postgres", "", "the `URL` of an empty PostgreSQL database (default: SQLite, in memory)")
	schema   = flag.String("schema", "", "git `pathspecs` of the files whose statements make the schema, in order")
	queries  = flag.String("queries", "", "git `pathspecs` of the files whose statements are judged")
	observed = flag.String("observed", "", "judge by this `file` from observe.py, and not by a database")
	verbose  = flag.Bool("v", false, "list Ripple's mistakes")
)

func main() {
	log.SetFlags(0)
	if flag.Parse(); flag.NArg() != 1 || *observed == "" && (*schema == "" || *queries == "") {
		log.Fatal("usage: rename {[-postgres URL] -schema PATHSPEC -queries PATHSPEC | -observed FILE} [-v] REPOSITORY")
	}
	if err := run(context.Background(), flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, root string) error {
	dir, err := os.MkdirTemp("", "ripple-rename-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	ripple, err := measure.Build(dir)
	if err != nil {
		return err
	}
	if *observed != "" {
		return judgeObserved(ripple, root, *observed)
	}
	db, err := open(ctx, *postgres)
	if err != nil {
		return err
	}
	judged, err := load(ctx, db, root)
	if err != nil {
		return err
	}
	columns, err := db.columns(ctx)
	if err != nil {
		return err
	}
	return compare(ripple, root, columns, judged, func(c column) (map[int]bool, error) { return db.broken(ctx, c, judged) })
}

// compare prints the scores. The judge gives the indexes of the statements that a column's rename breaks.
func compare(ripple, root string, columns []column, judged []statement, judge func(column) (map[int]bool, error)) error {
	var ours, grep score
	for _, c := range columns {
		broken, err := judge(c)
		if err != nil {
			return err
		}
		edits, err := editPlaces(ripple, root, c)
		if err != nil {
			fmt.Printf("no answer for %s.%s: %v\n", c.table, c.name, err)
		}
		for _, mistake := range ours.add(judged, broken, edits) {
			if *verbose {
				fmt.Printf("%s.%s: %s\n", c.table, c.name, mistake)
			}
		}
		grep.add(judged, broken, grepPlaces(root, c.name))
	}
	fmt.Printf("%d columns; %d broken statements in all\nripple       %v\ngit grep -w  %v\n", len(columns), ours.right+ours.missed, ours, grep)
	return nil
}

var manipulation = regexp.MustCompile(`(?i)^(\s|--.*\n)*(select|insert|update|delete|with|replace)\s`)

// load makes the schema, and returns the statements that prepare against it.
func load(ctx context.Context, db *database, root string) ([]statement, error) {
	definitions, err := readAll(root, *schema)
	if err != nil {
		return nil, err
	}
	for _, s := range definitions {
		// Not every string of a Go file is SQL, and a migration may need arguments to move rows.
		_, _ = db.ExecContext(ctx, s.sql)
	}
	all, err := readAll(root, *queries)
	all = slices.DeleteFunc(all, func(s statement) bool { return !manipulation.MatchString(s.sql) })
	candidates := len(all)
	all = slices.DeleteFunc(all, func(s statement) bool { return !db.prepares(ctx, s.sql) })
	fmt.Printf("%d of %d texts that start like a statement prepare as they stand\n", len(all), candidates)
	return all, err
}

func readAll(root, pathspecs string) (all []statement, err error) {
	paths, err := measure.Output(root, "git", append([]string{"ls-files", "--"}, strings.Fields(pathspecs)...)...)
	if err != nil {
		return nil, err
	}
	for path := range strings.Lines(paths) {
		statements, err := read(root, strings.TrimSpace(path))
		if err != nil {
			return nil, err
		}
		all = append(all, statements...)
	}
	return all, nil
}

func editPlaces(ripple, root string, c column) (map[place]bool, error) {
	out, err := measure.Output(root, ripple, "impact", strings.ToLower("column:"+c.table+"."+c.name), "--json", "--limit", "0")
	if err != nil {
		return nil, err
	}
	var answer struct {
		Result []struct {
			Action, Path string
			Line         int
			Lines        []int
		}
	}
	err = json.Unmarshal([]byte(out), &answer)
	places := map[place]bool{}
	for _, item := range answer.Result {
		for _, line := range append(item.Lines, item.Line) {
			if item.Action == "edit" {
				places[place{item.Path, line}] = true
			}
		}
	}
	return places, err
}

func grepPlaces(root, word string) map[place]bool {
	// git grep fails when nothing matches.
	out, _ := measure.Output(root, "git", "grep", "-nwI", "-e", word)
	places := map[place]bool{}
	for match := range strings.Lines(out) {
		path, rest, _ := strings.Cut(match, ":")
		number, _, _ := strings.Cut(rest, ":")
		line, _ := strconv.Atoi(number)
		places[place{path, line}] = true
	}
	return places
}

// A score counts pairs of a column and a judged statement.
type score struct{ right, wrong, missed int }

// add counts one column's answer, and describes its mistakes.
func (s *score) add(judged []statement, broken map[int]bool, answer map[place]bool) (mistakes []string) {
	for i, st := range judged {
		switch named := slices.ContainsFunc(st.places, func(p place) bool { return answer[p] }); {
		case named && broken[i]:
			s.right++
		case named:
			s.wrong++
			mistakes = append(mistakes, fmt.Sprintf("not broken: %s:%d", st.places[0].path, st.places[0].line))
		case broken[i]:
			s.missed++
			mistakes = append(mistakes, fmt.Sprintf("missed: %s:%d", st.places[0].path, st.places[0].line))
		}
	}
	return mistakes
}

func (s score) String() string {
	share := func(rest int) float64 { return float64(s.right) / float64(max(1, s.right+rest)) }
	return fmt.Sprintf("recall %.3f  precision %.3f  (%d missed, %d wrong)", share(s.missed), share(s.wrong), s.missed, s.wrong)
}
