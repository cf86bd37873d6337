"""Prints, as JSON, the TPC queries in a checkout of sqlglot and the lineage that sqlglot gives them."""

import ast
import json
import pathlib
import sys
from typing import Any

import sqlglot
from sqlglot import exp
from sqlglot.lineage import lineage
from sqlglot.optimizer.qualify import qualify

Schema = dict[str, dict[str, str]]


def constant(path: pathlib.Path, name: str) -> Any:
    for statement in ast.parse(path.read_text()).body:
        if isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == name:
            return ast.literal_eval(statement.value)
    sys.exit(f"{path} does not define {name}; pass a checkout of sqlglot")


def sources(query: exp.Query, column: str, schema: Schema) -> list[str]:
    leaves = (n for n in lineage(column, query, schema=schema).walk() if isinstance(n.expression, exp.Table))
    return sorted({f"{n.expression.name}.{exp.to_column(n.name).name}".lower() for n in leaves})


def outputs(text: str, schema: Schema) -> list[list[str]]:
    query = qualify(sqlglot.parse_one(text), schema=schema, identify=False)
    found = []
    for position in range(len(query.selects)):
        # lineage() finds a column by its name, which several may share.
        copy = query.copy()
        item = copy.selects[position]
        if query.named_selects.count(item.alias_or_name) > 1:
            item = item.replace(exp.alias_(item.unalias(), "judged"))
        found.append(sources(copy, item.alias_or_name, schema))
    return found


def suite(tests: pathlib.Path, name: str, schema_name: str) -> dict[str, Any]:
    schema = constant(tests / "helpers.py", schema_name)
    text = (tests / "fixtures" / "optimizer" / name / f"{name}.sql").read_text()
    text = "\n".join(line for line in text.splitlines() if not line.startswith(("#", "--")))
    # Each query is followed by its optimized form.
    queries = [query.strip() for query in text.split(";") if query.strip()][::2]
    return {
        "name": name,
        "tables": {table: list(columns) for table, columns in schema.items()},
        "queries": [{"sql": query, "outputs": outputs(query, schema)} for query in queries],
    }


tests = pathlib.Path(sys.argv[1]) / "tests"
suites = [suite(tests, "tpc-h", "TPCH_SCHEMA"), suite(tests, "tpc-ds", "TPCDS_SCHEMA")]
json.dump({"version": sqlglot.__version__, "suites": suites}, sys.stdout)
