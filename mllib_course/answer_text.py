"""The text of a learner's answer, so that a pass can stand for as long as that text does.

The kernel hashes an answer when it passes. `mllib progress` looks for those hashes in the saved
notebook, and runs no code.
"""

import dis
import functools
import hashlib
import inspect
import linecache
import re
import types
from collections.abc import Callable
from typing import Any

_CHECK = re.compile(r"""(?m)^[^#\n]*?\bcheck\(\s*["'](\w+)["']""")


def exercises_checked(source: str) -> list[str]:
    return _CHECK.findall(source)


def hashes(source: str) -> set[str]:
    """A hash of each top-level statement, without its blank lines and whole-line comments.

    The text is not parsed, so a half-written line spoils nothing above it.
    """
    lines = (line.rstrip() for line in source.splitlines())
    code = "\n".join(line for line in lines if line and not line.lstrip().startswith("#"))
    statements = filter(None, re.split(r"\n(?=\S)", code))
    encoded = (statement.encode(errors="backslashreplace") for statement in statements)
    return {hashlib.sha256(statement).hexdigest()[:12] for statement in encoded}


def of_answer(function: Callable[..., Any], namespace: dict[str, Any], cell: str) -> set[str]:
    """The hashes of a notebook's function and its helpers, or else of the cell that checks it."""
    found: set[str] = set()
    for value in reached_from([function], namespace):
        if is_defined_in(namespace, value):
            found |= _of_definition(value)
    return found or hashes(cell)


def is_defined_in(namespace: dict[str, Any], value: Any) -> bool:
    """Whether this is one of the notebook's own functions."""
    if type(value) is not types.FunctionType:
        return False
    return getattr(inspect.unwrap(value), "__globals__", None) is namespace


def reached_from(values: list[Any], namespace: dict[str, Any]) -> list[Any]:
    """The notebook's functions among `values`, and each variable that they or their helpers use."""
    unwrapped = [getattr(value, "func", value) for value in values if callable(value)]
    found = [value for value in unwrapped if is_defined_in(namespace, value)]
    unread, seen = list(found), set()
    while unread:
        for name in _names_in(inspect.unwrap(unread.pop(0)).__code__):
            if name in namespace and name not in seen:
                seen.add(name)
                found.append(namespace[name])
                if is_defined_in(namespace, namespace[name]):
                    unread.append(namespace[name])
    return found


@functools.lru_cache(maxsize=256)  # every picture asks again after every cell
def _names_in(code: types.CodeType) -> list[str]:
    loads = ("LOAD_GLOBAL", "LOAD_NAME")
    names = [each.argval for each in dis.get_instructions(code) if each.opname in loads]
    for inner in filter(inspect.iscode, code.co_consts):
        names += _names_in(inner)
    return names


def _of_definition(function: Callable[..., Any]) -> set[str]:
    """The hashes of the top-level statements that hold a function, which may be nested in one."""
    code = inspect.unwrap(function).__code__
    lines = linecache.getlines(code.co_filename)  # inspect would first search every loaded module
    if not lines:  # made by exec
        return set()
    start = code.co_firstlineno - 1
    end = start + len(inspect.getblock(lines[start:]))
    while start > 0 and not _begins_statement(lines[start]):
        start -= 1
    while end < len(lines) and not _begins_statement(lines[end]):
        end += 1
    return hashes("".join(lines[start:end]))


def _begins_statement(line: str) -> bool:
    return bool(re.match(r"[^\s#]", line))
