// Lineage compares, for each output column of the TPC-H and TPC-DS queries, the source columns that
// Ripple and sqlglot find. It takes the queries from a checkout of sqlglot.
//
//	go run ./bench/lineage [-python PROGRAM] CHECKOUT
package main

import (
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/bench/measure"
	"github.com/ripple-graph/ripple/internal/data/sql/lineage"
	"github.com/ripple-graph/ripple/internal/data/sql/migrate"
	"github.com/ripple-graph/ripple/internal/data/sql/syntax"
)

//go:embed judge.py
var judge string

// A suite is a schema and its queries, each with the sources that sqlglot gives its output columns.
type suite struct {
	Name    string
	Tables  map[string][]string
	Queries []struct {
		SQL     string
		Outputs [][]string
	}
}

func main() {
	log.SetFlags(0)
	python := flag.String("python", "python3", "a Python that has sqlglot installed")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: lineage [-python PROGRAM] CHECKOUT")
	}
	out, err := measure.Output(".", *python, "-c", judge, flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	var verdict struct {
		Version string
		Suites  []suite
	}
	if err := json.Unmarshal([]byte(out), &verdict); err != nil {
		log.Fatal(err)
	}
	fmt.Println("sqlglot", verdict.Version)
	for _, s := range verdict.Suites {
		compare(s)
	}
}

func compare(s suite) {
	var ddl migrate.Script
	for table, columns := range s.Tables {
		ddl.Statements = append(ddl.Statements, fmt.Sprintf("CREATE TABLE %s (%s)", table, strings.Join(columns, ", ")))
	}
	context := lineage.Context{Schema: migrate.Fold([]migrate.Script{ddl}, nil)}
	agreed, total, gaps := 0, 0, 0
	for n, query := range s.Queries {
		statement := syntax.ParseStatement(query.SQL)
		result := lineage.Analyze(statement.Body, context)
		if statement.Fault != syntax.NoFault || len(result.Unknown) > 0 || len(result.Outputs) != len(query.Outputs) {
			gaps++
			fmt.Printf("  query %d: fault at %d, unknown %v, %d of %d columns\n", n+1, statement.Fault, result.Unknown, len(result.Outputs), len(query.Outputs))
		}
		for i, want := range query.Outputs {
			total++
			if i >= len(result.Outputs) {
				continue
			}
			if got := sources(result.Outputs[i]); slices.Equal(got, want) {
				agreed++
			} else {
				fmt.Printf("  query %d, column %d: only Ripple %v, only sqlglot %v\n", n+1, i+1, without(got, want), without(want, got))
			}
		}
	}
	fmt.Printf("%s: %d queries (%d with a gap), %d of %d output columns agree (%.1f%%)\n", s.Name, len(s.Queries), gaps, agreed, total, 100*float64(agreed)/float64(total))
}

func sources(output lineage.Output) (names []string) {
	for _, u := range output.Sources {
		names = append(names, u.Table.Name+"."+u.Column)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}
