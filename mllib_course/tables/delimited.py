"""Text files: CSV, TSV, and columns separated by spaces."""

import csv
import functools
import io
import itertools
import json
import re
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit

from mllib_course.tables import limits
from mllib_course.tables.assembly import Grid, Progress, is_filled
from mllib_course.tables.cells import EXACT_BELOW, MISSING
from mllib_course.tables.columns import Column
from mllib_course.tables.header import find_header, top_rows
from mllib_course.tables.separators import SPACES, find_separator
from mllib_course.words import counted

# A table has too few words to tell one Windows code page from another, so only one is offered.
# Latin-1 is nearly the same, and has a meaning for the five bytes that cp1252 leaves out.
_WESTERN = ["cp1252", "latin-1"]
_MARKUP = re.compile(rb'\s*(\{\s*"|\[\s*[\[{]|<(\?xml|!doctype|html|table)|\{\\rtf)', re.I)
_BINARY = re.compile(rb"[\x01-\x08]")
_SEP_LINE = re.compile(rb'"?sep=([,;:|~^ \t])"?[,;\t]*(?=\n|$)', re.I)
_MISSING = sorted(MISSING | {word.upper() for word in MISSING} | {"NaN"})
_NOT_A_TABLE = "The file does not look like a table. Save the data as CSV UTF-8 or as .xlsx."


def read_delimited(
    data: bytes, decimal: str | None, encoding: str | None, progress: Progress, notes: list[str]
) -> Grid:
    data = _as_utf8(data, encoding, notes)
    if _MARKUP.match(data) or _BINARY.search(data[:1000]):
        raise ValueError(_NOT_A_TABLE)
    if b"\0" in data:
        row = data.count(b"\n", 0, data.index(b"\0")) + 1
        raise ValueError(f"Row {row} has an invisible NUL character. {_NOT_A_TABLE}")
    limits.check_shape(data.count(b"\n"), 1)
    limits.check("A line", max(map(len, io.BytesIO(data)), default=0), limits.MOST_LINE_BYTES)
    if declared := _SEP_LINE.match(data):
        separator, data = declared[1].decode(), data[declared.end() :]
    else:
        separator = find_separator(data, decimal)
    if separator == SPACES:
        data = b"\n".join(map(bytes.strip, io.BytesIO(data.replace(b"\t", b" "))))

    widths = _widths(data, separator)
    limits.check_shape(len(widths), int(widths.max(initial=0)))
    top = top_rows(_rows(io.BytesIO(data), separator))
    names, first = find_header(top, notes)
    sample = {number: row for number, row in top.items() if number >= first}
    if not sample:
        return Grid(names, pd.DataFrame(), {})

    # pandas is quick with plain numbers, once the first rows have shown the decimal mark.
    proofs: dict[str, str] = {}
    as_text = []
    for position, written in enumerate(itertools.zip_longest(*sample.values(), fillvalue="")):
        column = Column("", pd.Series(written, list(sample), dtype=object))
        if column.holds_numbers:
            proofs = column.proven_marks() | proofs
        if not column.holds_numbers or any(style.unit for style in column.styles):
            as_text.append(position)
    usual_mark = "." if separator == "," else None
    mark = decimal or min(proofs, default=usual_mark)
    if len(proofs) > 1 or mark == separator:
        mark = None

    widths = widths[first - 1 :]
    width = int(widths.max())
    data = _body(data, separator, first, width)
    cells = _parse(data, separator, width, as_text, mark, progress)
    cells.index += first
    if not widths.all():
        cells, widths = cells[widths > 0], widths[widths > 0]
    _check_widths(cells, widths, names)
    return Grid(names, cells, proofs, usual_mark)


def _as_utf8(data: bytes, encoding: str | None, notes: list[str]) -> bytes:
    """The same text in UTF-8 with plain line ends, which is the form that pandas reads fastest."""
    offered = [json.detect_encoding(data), *_WESTERN]  # the first is UTF-8, UTF-16 or UTF-32
    name = encoding or UnicodeDammit(data, user_encodings=offered).original_encoding or "utf-8"
    try:
        text = io.TextIOWrapper(io.BytesIO(data), name).read()
    except (UnicodeError, LookupError):
        raise ValueError(
            f"The text cannot be read as {name!r}. Save the file as CSV UTF-8, "
            'or give its encoding, such as encoding="cp1250".'
        ) from None
    if not (encoding or text.isascii() or name.lower().startswith("utf")):
        notes.append(
            "The file is not UTF-8, so it was read as Western European text. If any letters look "
            'wrong, save it as CSV UTF-8, or give its encoding, such as encoding="cp1250" for '
            'Central European or "cp1251" for Cyrillic.'
        )
    return text.removeprefix("\ufeff").removesuffix("\x1a").encode()


def _rows(lines: io.BytesIO, separator: str) -> Iterator[list[str]]:
    text, done = map(bytes.decode, lines), 0
    try:
        for row in csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True):
            yield row
            done += 1
    except csv.Error:
        raise ValueError(
            f'Row {done + 1} has a quotation mark (") that is not closed at the end of its cell, '
            "or an enormous cell. Correct that row."
        ) from None


def _widths(data: bytes, separator: str) -> np.ndarray:
    """How many cells each row has, or 0 if it is blank. pandas would pad a short row unasked."""
    if separator == SPACES or b'"' in data:
        rows = _rows(io.BytesIO(data), separator)
        return np.fromiter((len(row) if any(map(str.strip, row)) else 0 for row in rows), int)
    between, blank = separator.encode(), (separator + " \t\n\u00a0").encode()
    widths = (line.count(between) + 1 if line.strip(blank) else 0 for line in io.BytesIO(data))
    return np.fromiter(widths, int)


def _check_widths(cells: pd.DataFrame, widths: np.ndarray, names: list[str]) -> None:
    """Refuse a row that stops before the last name, or has values beyond the last column."""
    width = len(names) or int(np.bincount(widths).argmax())
    ragged = widths < max((j + 1 for j, name in enumerate(names) if name), default=width)
    for position in cells.columns[width:]:
        ragged |= is_filled(cells[position]).to_numpy()
    if ragged.any():
        raise ValueError(
            f"Row {cells.index[ragged][0]} has {counted(widths[ragged][0], 'cell')}, but the table "
            f"has {counted(width, 'column')}. Delete the row if it is not data. Otherwise write NA "
            "in each gap, and put quotation marks round any cell that contains the separator."
        )


def _body(data: bytes, separator: str, first: int, width: int) -> bytes:
    """The rows from `first` on, under names 0, 1, 2 and so on, which tell pandas the width."""
    lines = io.BytesIO(data)
    for _ in itertools.islice(_rows(lines, separator), first - 1):
        pass
    names = separator.join(map(str, range(width)))
    return names.encode() + b"\n" + memoryview(data)[lines.tell() :]


def _parse(
    body: bytes,
    separator: str,
    width: int,
    as_text: list[int],
    mark: str | None,
    progress: Progress,
) -> pd.DataFrame:
    """Columns of plain numbers as numbers, and every other column as it is written."""
    read: Callable[..., Any] = functools.partial(
        pd.read_csv,
        sep=separator,
        index_col=False,
        keep_default_na=False,
        skipinitialspace=True,
        skip_blank_lines=False,  # so that rows keep their numbers
    )
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        cells = read(
            _ReportingStream(body, progress),
            usecols=list(range(width)),  # a blank row may have more separators than that
            dtype={str(j): object for j in as_text},
            na_values={str(j): _MISSING for j in range(width) if j not in as_text},
            decimal=mark or ".",
        )
    trusted = "if" if mark else "i"  # with no mark, pandas would guess at 2.104
    doubtful = [
        name
        for name, values in cells.drop(columns=[str(j) for j in as_text]).items()
        if values.dtype.kind not in trusted or values.abs().max() >= EXACT_BELOW
    ]
    if doubtful:
        cells[doubtful] = read(io.BytesIO(body), usecols=doubtful, dtype=object)
    return cells.rename(columns=int)


class _ReportingStream(io.BytesIO):
    """Reports how much of itself has been read."""

    def __init__(self, data: bytes, progress: Progress) -> None:
        super().__init__(data)
        self.size, self.progress = len(data), progress

    def read(self, size: int | None = -1) -> bytes:
        self.progress(self.tell() / self.size)
        return super().read(size)

    read1 = read  # which pandas 2 calls instead
