"""Tells a picture the code that made it, for its "Copy settings" button."""

import ast
from typing import Any

from IPython.core.getipython import get_ipython

from mllib_course.live.output import Output


def remember_expressions() -> None:
    if shell := get_ipython():
        shell.events.register("post_run_cell", _after_cell)


def _after_cell(result: Any) -> None:
    """Only a cell's last expression is known to have made what it shows."""
    if result and isinstance(result.result, Output):
        source = get_ipython().transform_cell(result.info.raw_cell)  # type: ignore[union-attr]
        result.result.note_expression(last_expression(source))


def last_expression(source: str) -> str:
    """Ready for `.at(...)` to be added, and without any that it already has."""
    statement = ast.parse(source).body[-1]
    value = statement.value if isinstance(statement, ast.Expr) else ast.Name("picture")
    match value:
        case ast.Call(func=ast.Attribute(value=inner, attr="at")):
            value = inner
    return ast.unparse(ast.Attribute(value, "at")).removesuffix(".at")  # with any brackets needed
