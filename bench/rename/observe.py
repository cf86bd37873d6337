"""Runs a Python application's tests, and records which lines name which columns of its models.

    python observe.py OUTPUT.json MODULE [ARGUMENT...]

Run it in the application's root, with Python 3.11 or later. Django or SQLAlchemy says which column an
attribute, a keyword or a string means; the line counts if the expression being evaluated spells the name.
"""

import ast
import functools
import importlib.util
import itertools
import json
import os
import runpy
import sys
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

# A field's name, and its table and column.
Field = tuple[str, tuple[str, str]]

ROOT = os.getcwd() + os.sep
seen: set[tuple[str, str, str, int]] = set()


@functools.cache
def expressions(path: str) -> dict[tuple[int | None, int | None], ast.Attribute | ast.Call]:
    """Returns a file's attributes and calls, by where they end."""
    with open(path, "rb") as file:
        nodes = ast.walk(ast.parse(file.read()))
    return {(n.end_lineno, n.end_col_offset): n for n in nodes if isinstance(n, (ast.Attribute, ast.Call))}


@functools.cache
def spelt(code: CodeType, instruction: int) -> dict[str, int | None]:
    """Returns the line of each name in the expression that an instruction evaluates."""
    if not code.co_filename.endswith(".py") or "migrations" in code.co_filename:
        return {}
    _, line, _, column = next(itertools.islice(code.co_positions(), instruction // 2, None))
    node = expressions(code.co_filename).get((line, column))
    if isinstance(node, ast.Attribute):
        return {node.attr: node.end_lineno}
    if node is None:
        return {}
    words = [(k.arg, k.lineno) for k in node.keywords if k.arg]
    words += [(a.value, a.lineno) for a in node.args if isinstance(a, ast.Constant) and isinstance(a.value, str)]
    return {name: line for word, line in words for name in word.lstrip("-").split("__")}


def note(name: str, column: tuple[str, str]) -> None:
    frame: FrameType | None = sys._getframe(2)
    while frame and not frame.f_code.co_filename.startswith(ROOT):
        # Loading and saving a row touch all of its fields.
        if frame.f_code.co_name in ("from_db", "save", "flush", "_fetch_all", "__iter__"):
            return
        frame = frame.f_back
    if frame and (line := spelt(frame.f_code, frame.f_lasti).get(name)):
        seen.add((*column, frame.f_code.co_filename[len(ROOT) :], line))


def watch(owner: type, method: str, column_of: Callable[[Any, tuple], Field | None]) -> None:
    original = getattr(owner, method)

    def watched(self: Any, *args: Any) -> Any:
        if found := column_of(self, args):
            note(*found)
        return original(self, *args)

    setattr(owner, method, watched)


def watch_django() -> None:
    from django.db.models import Model
    from django.db.models.sql import Query

    @functools.cache
    def columns(model: Any) -> dict[str, Field]:
        # The models of Django itself and those that a migration makes up are not the application's.
        fields = [f for f in model._meta.concrete_fields if getattr(sys.modules.get(f.model.__module__), "__file__", "").startswith(ROOT)]
        return {name: (name, (f.model._meta.db_table, f.column)) for f in fields for name in (f.name, f.attname)}

    def column_of(row: Any, args: tuple) -> Field | None:
        model: Any = type(row)
        return columns(model).get(args[0])

    for method in ("__getattribute__", "__setattr__"):
        watch(Model, method, column_of)
    names_to_path = Query.names_to_path

    def watched(self: Any, names: list[str], opts: Any, *args: Any, **kwargs: Any) -> Any:
        model = opts and opts.model
        for name in names:
            if not model:
                break
            if name in columns(model):
                note(*columns(model)[name])
            model = next((f.related_model for f in model._meta.get_fields() if f.name == name), None)
        return names_to_path(self, names, opts, *args, **kwargs)

    Query.names_to_path = watched


def watch_sqlalchemy() -> None:
    from sqlalchemy import Column
    from sqlalchemy.orm.attributes import InstrumentedAttribute

    def column_of(attribute: Any, _: tuple) -> Field | None:
        columns = getattr(getattr(attribute.comparator, "prop", None), "columns", [None])
        if isinstance(columns[0], Column) and columns[0].table is not None:
            return attribute.key, (columns[0].table.name, columns[0].name)
        return None

    for method in ("__get__", "__set__"):
        watch(InstrumentedAttribute, method, column_of)


output, module, *arguments = sys.argv[1:]
sys.argv, sys.path[0] = [module, *arguments], ROOT
(watch_django if importlib.util.find_spec("django") else watch_sqlalchemy)()
try:
    runpy.run_module(module, run_name="__main__")
finally:
    with open(output, "w") as file:
        json.dump([dict(zip(("table", "column", "path", "line"), use)) for use in sorted(seen)], file)
