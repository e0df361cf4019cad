"""The solutions that the lessons print, each with the notebook's names that it relies on."""

import ast
import functools
import linecache
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import nbformat

from mllib.files import NOTEBOOKS
from mllib_cli.notebooks import python_blocks


class Solution(NamedTuple):
    exercise: str
    source: str
    above: tuple[str, ...]  # the notebook's code before it

    def defined(self, source: str | None = None) -> Callable[..., Any]:
        """The last function of this solution, or of another `source` that is put in its place."""
        source = source or self.source
        functions = [each for each in ast.parse(source).body if isinstance(each, ast.FunctionDef)]
        return run_as_cell(source, dict(_setting(self.source, self.above)))[functions[-1].name]


def run_as_cell(source: str, names: dict[str, Any]) -> dict[str, Any]:
    """exec, with the source kept where `inspect` can find it, as Jupyter keeps a cell's."""
    path = f"cell-{hash(source)}.py"
    linecache.cache[path] = len(source), None, source.splitlines(keepends=True), path
    exec(compile(source, path, "exec", dont_inherit=True), names)
    return names


def printed_solutions() -> Iterator[Solution]:
    for path in sorted(NOTEBOOKS.glob("*.ipynb")):
        above: list[str] = []
        for cell in nbformat.read(path, as_version=4).cells:
            if cell.cell_type == "code":
                above.append(cell.source)
            elif "solution" in cell.metadata.get("tags", []):
                name = re.findall(r'exercises\.check\("(\w+)"', "\n".join(above))[-1]
                blocks = python_blocks(cell.source)
                yield from (Solution(name, block, tuple(above)) for block in blocks)
                above += blocks  # a project builds on its solutions


@functools.cache
def _setting(source: str, above: tuple[str, ...]) -> dict[str, Any]:
    """The notebook's names that a solution relies on, without drawing any of its pictures."""
    wanted = _needs(ast.parse(source)) | {"np"}
    kept: list[str] = []
    for statement in reversed(ast.parse("\n".join(above)).body):
        if _gives(statement) & wanted:
            wanted = wanted - _gives(statement) | _needs(statement)
            kept.insert(0, ast.unparse(statement))
    return run_as_cell("\n".join(kept), {})


def _names_in(tree: ast.AST, context: type) -> set[str]:
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    return {node.id for node in nodes if isinstance(node.ctx, context)}


def _needs(statement: ast.AST) -> set[str]:
    arguments = {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
    return _names_in(statement, ast.Load) - _names_in(statement, ast.Store) - arguments


def _gives(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.FunctionDef(name=name):
            return {name}
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            return {alias.asname or alias.name for alias in aliases}
    return _names_in(statement, ast.Store)
