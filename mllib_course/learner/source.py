"""Where a learner's code was written, and what it looks like there."""

import ast
import dis
import functools
import inspect
import linecache
import sys
import sysconfig
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType
from typing import Any

import mllib

Definition = ast.FunctionDef | ast.Lambda

_LIBRARIES = [
    Path(mllib.__file__).parent,
    Path(__file__).parents[1],
    Path(sysconfig.get_path("stdlib")),
]


@functools.lru_cache(maxsize=1024)
def is_learners(filename: str) -> bool:
    """Whether code from this file or cell is the learner's, rather than ours or a library's."""
    path = Path(filename)
    if filename.startswith("<frozen") or {"site-packages", "dist-packages"} & set(path.parts):
        return False
    return not any(path.is_relative_to(library) for library in _LIBRARIES)


def signature(function: Callable[..., Any]) -> inspect.Signature:
    """Like inspect.signature, but an annotation may name something that does not exist.

    From Python 3.14 such a function can be defined and called, yet not inspected in the usual way.
    """
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(function, annotation_format=Format.STRING)
    return inspect.signature(function)


def parsed(filename: str) -> ast.Module:
    """A new syntax tree of the file or cell. It is empty if the source cannot be had."""
    linecache.checkcache(filename)  # a file may have been edited and imported again
    try:
        return ast.parse("".join(linecache.getlines(filename)))
    except SyntaxError:
        return ast.Module([], [])


def definition(code: CodeType) -> Definition | None:
    """A new syntax tree of the function that has this code, with the line numbers of its cell."""
    found: list[Definition] = [
        node
        for node in ast.walk(parsed(code.co_filename))
        if isinstance(node, ast.FunctionDef | ast.Lambda) and _defines(node, code)
    ]
    return found[-1] if found else None  # of lambdas inside one another, the innermost


def _defines(node: Definition, code: CodeType) -> bool:
    if isinstance(node, ast.Lambda):
        is_on_its_line = (code.co_name, code.co_firstlineno) == ("<lambda>", node.lineno)
        return is_on_its_line and _is_body_of(node.body, code)
    start = node.decorator_list[0] if node.decorator_list else node
    return (code.co_name, code.co_firstlineno) == (node.name, start.lineno)


def _is_body_of(body: ast.expr, code: CodeType) -> bool:
    """Several lambdas can share a line, so compare the columns too."""
    start, end = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
    spans = [
        ((line, column), (end_line, end_column))
        for line, end_line, column, end_column in code.co_positions()
        if end_column
    ]
    # Some versions of Python give the whole lambda as the place of its return.
    return any(start <= first and last <= end for first, last in spans) and all(
        last <= end for _, last in spans
    )


def names_used(code: CodeType) -> Iterator[str]:
    """The global names that this code reads, and those of any functions inside it."""
    for instruction in dis.get_instructions(code):
        if instruction.opname == "LOAD_GLOBAL":
            yield instruction.argval
    for inner in filter(inspect.iscode, code.co_consts):
        yield from names_used(inner)


def line_text(filename: str, line: int) -> str:
    return linecache.getline(filename, line).strip()


def line_in_cell(filename: str, line: int) -> int:
    """The number that the editor shows. IPython drops a cell's opening blank lines."""
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    if shell is None or shell.history_manager is None:
        return line
    history, run = shell.history_manager, "".join(linecache.getlines(filename))
    pairs = zip(history.input_hist_parsed, history.input_hist_raw, strict=False)
    for transformed, typed in reversed(list(pairs)):
        if transformed.strip() == run.strip():
            return line + _opening_blanks(typed) - _opening_blanks(run)
    return line


def _opening_blanks(text: str) -> int:
    return text[: len(text) - len(text.lstrip())].count("\n")
