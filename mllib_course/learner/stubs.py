"""Whether a function is still to be written, judged from its source."""

import ast
import functools
import inspect
import traceback
from collections import Counter
from types import CodeType
from typing import Any

from mllib_course.learner import source


def is_stub(function: Any) -> bool:
    """Whether the body is empty, or a `...` still stands in for a value or a block."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    return code is not None and _is_stub(code, code.co_filename)


def uses_stub(function: Any) -> bool:
    """Whether the function is a stub, or leads to one by the names that it uses."""
    function = inspect.unwrap(function)
    return inspect.isfunction(function) and _leads_to_stub(function.__code__, function.__globals__)


def is_due_to_stub(error: BaseException) -> bool:
    """Whether some of the learner's code that was running is unwritten, or uses code that is."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    theirs = [frame for frame in frames if source.is_learners(frame.f_code.co_filename)]
    return isinstance(error, NotImplementedError) or any(
        _leads_to_stub(frame.f_code, frame.f_globals) for frame in theirs
    )


def _leads_to_stub(start: CodeType, notebook: dict[str, Any]) -> bool:
    waiting = [start]
    seen: set[str] = set()
    while waiting:
        code = waiting.pop()
        if _is_stub(code, code.co_filename):
            return True
        for name in set(source.names_used(code)) - seen:
            seen.add(name)
            value = notebook.get(name)
            if value is ...:
                return True
            if inspect.isfunction(value) and value.__globals__ is notebook:
                waiting.append(value.__code__)
    return False


@functools.lru_cache(maxsize=64)
def _is_stub(code: CodeType, filename: str) -> bool:
    """`filename` is for the cache, since code from two cells can compare as equal."""
    tree = source.definition(code)
    if tree is None:
        return False
    if isinstance(tree, ast.FunctionDef) and all(map(_does_nothing, tree.body)):
        return True
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return _has_blank(tree, Counter((name.id, type(name.ctx)) for name in names))


def _does_nothing(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
    return False


def _has_blank(node: ast.AST, uses: Counter[tuple[str, type]]) -> bool:
    match node:
        case ast.Constant(value=value):
            return value is ...
        case ast.Subscript(value=array):  # between square brackets, `...` is NumPy indexing
            return _has_blank(array, uses)
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant(value=value)):
            # A line left over from the stub is harmless once it is overwritten, or never read.
            return value is ... and uses[name, ast.Store] == 1 and uses[name, ast.Load] > 0
    parts = list(ast.iter_child_nodes(node))
    statements = [part for part in parts if isinstance(part, ast.stmt)]
    if not all(map(_does_nothing, statements)):
        # A lone `...` is a blank only if its block has no real statement.
        parts = [part for part in parts if not (isinstance(part, ast.stmt) and _does_nothing(part))]
    return any(_has_blank(part, uses) for part in parts)
