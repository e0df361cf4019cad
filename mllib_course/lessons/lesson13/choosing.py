"""Choosing a file and its columns, and seeing what was read and what will be done with it."""

from typing import Any

import anywidget
import pandas as pd
from ipywidgets import Button, Combobox, Dropdown, HBox, Text, VBox
from traitlets import Dict

from mllib.files import DATA
from mllib_course.lessons.lesson13.bench import Step, Workbench
from mllib_course.lessons.lesson13.markup import alert, bullets, heading, label, table, tag
from mllib_course.lessons.lesson13.study import Source, Suspect
from mllib_course.lessons.lesson13.upload import Upload
from mllib_course.lessons.lesson13.views import HERE, TextView
from mllib_course.live.controls import close_tree
from mllib_course.words import counted, short, shown

SHOWN_ROWS, SHOWN_COLUMNS = 5, 50
EXAMPLES = ("cars.csv", "houses.csv", "penguins.csv", "tumours.csv")
DECIMALS = {"automatic": "", "point, as in 1.5": ".", "comma, as in 1,5": ","}
ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac_roman", "shift_jis", "gb18030")
AMOUNTS = ""  # in the menu of classes, the value that says there are none
ANSWERS = {"missing or a mistake: leave those rows out": True, "real: keep it": False}


class FileView(TextView):
    """Upload a file, type its path, or pick an example."""

    depends_on = Step.FILE
    stand_in = tag("p", "When it is live, this panel has an upload button and a box for a path.")

    def __init__(self, bench: Workbench) -> None:
        self.upload = Upload(bench)
        self.path = Text(
            description="or type a path", placeholder="and press Enter", continuous_update=False
        )
        self.example = Dropdown(description="or try", options=EXAMPLES)
        self.decimal = Dropdown(description="decimal", options=DECIMALS)
        self.encoding = Combobox(
            description="encoding",
            options=ENCODINGS,
            placeholder="automatic",
            continuous_update=False,
        )
        self.reset = Button(description="Reset choices", tooltip="Start this file afresh")
        self.back = Button(layout={"width": "auto"})
        bench.when(self.path, self._open_path)
        bench.when(self.example, lambda name: bench.open(Source(str(DATA / name))))
        bench.when(self.decimal, self._reread)
        bench.when(self.encoding, self._reread)
        self.reset.on_click(lambda _: bench.reset_choices())
        self.back.on_click(lambda _: bench.go_back())
        super().__init__(
            bench,
            HBox([self.upload, self.path, self.example]),
            HBox([self.decimal, self.encoding]),
            HBox([self.reset, self.back]),
        )

    def refresh(self) -> None:
        source = self.bench.source
        is_example = source.is_bundled and source.path.name in EXAMPLES
        self.example.value = source.path.name if is_example else None
        self.path.value = "" if is_example or source.refusal else source.file
        self.decimal.value = source.decimal if source.decimal in (".", ",") else ""
        self.encoding.value = source.encoding or ""
        self.decimal.disabled = self.encoding.disabled = bool(source.refusal)
        self.reset.layout.display = "none" if self.bench.table is None else None
        earlier = self.bench.earlier_source
        self.back.description = f"Go back to {short(earlier.path.name, 30)}" if earlier else ""
        self.back.layout.display = None if earlier else "none"
        super().refresh()

    def describe(self) -> str:
        warning = self.bench.record.warning
        return self._what_was_read() + (alert(warning) if warning else "")

    def _what_was_read(self) -> str:
        bench = self.bench
        name = bench.source.path.name
        if bench.table is None:
            html = heading(f"{name} was not read") + alert(bench.error_message)
            if bench.choices.column_names:
                html += tag("p", f"Your choices for {bench.choices.source.path.name} are kept.")
            return html
        corner = bench.table.iloc[:SHOWN_ROWS, :SHOWN_COLUMNS]
        rows = [
            ["(missing)" if pd.isna(value) else short(value, 40) for value in row]
            for row in corner.itertuples(index=False)
        ]
        numbers = [j for j, column in enumerate(bench.columns.values()) if not column.is_text]
        size = f"{counted(len(bench.table), 'row')} and {counted(bench.table.shape[1], 'column')}"
        notes = list(bench.table.attrs["notes"])
        if bench.source.is_upload:
            notes.append(f"Your upload is kept as {bench.source.path.absolute()}.")
        if bench.choices_note:
            notes.append(bench.choices_note)
        return (
            heading(f"{name} has {size}. It begins:")
            + table(list(corner.columns), rows, numbers)
            + bullets(notes)
        )

    def _open_path(self, text: str) -> None:
        if path := text.strip().strip('"'):  # Windows' "Copy as path" adds the quotes
            self.bench.open(Source(path))

    def _reread(self, _value: str) -> None:
        self.bench.reread(self.decimal.value or None, self.encoding.value.strip() or None)


class Picker(anywidget.AnyWidget):
    _esm = HERE / "picker.js"
    rows: "Dict[str, Any]" = Dict().tag(sync=True)  # the table, and which rows can be features
    value: "Dict[str, Any]" = Dict({"target": None, "features": []}).tag(sync=True)


class ColumnsView(TextView):
    """Pick one column to predict and the columns to predict it from, and settle odd values."""

    depends_on = Step.COLUMNS

    def __init__(self, bench: Workbench) -> None:
        self.picker = Picker()
        self.positive = Dropdown(description="counts as 1")
        self.answers: dict[Suspect, Dropdown] = {}
        self._questions = VBox().add_class("mllib-questions")
        bench.when(self.picker, lambda chosen: bench.choose_columns(**chosen))
        bench.when(self.positive, self._choose_positive)
        super().__init__(bench, self.picker, self.positive, self._questions)

    def refresh(self) -> None:
        self._refresh_picker()
        self._refresh_positive()
        self._refresh_questions()
        self.stand_in = self._table(self.bench.target, self.bench.features)
        super().refresh()

    def describe(self) -> str:
        bench = self.bench
        if bench.question is None:
            return alert(bench.error_message)
        answers = [
            f"{suspect}, which you have said is "
            + ("missing." if bench.choices.is_missing[suspect.column, suspect.value] else "real.")
            for suspect in bench.suspects
        ]
        return bullets(bench.question.notes + answers)

    def _refresh_picker(self) -> None:
        columns = self.bench.columns
        usable = [[name, not column.why_not_a_feature] for name, column in columns.items()]
        with self.picker.hold_sync():
            # The table goes without its marks, as the browser puts controls in their place.
            self.picker.rows = {"html": self._table(None, []), "usable": usable}
            self.picker.value = {"target": self.bench.target, "features": self.bench.features}

    def _refresh_positive(self) -> None:
        bench = self.bench
        column = bench.columns[bench.target] if bench.target is not None else None
        if column is None or column.why_not_a_target or not column.classes:
            self.positive.layout.display = "none"
            self.positive.options = []
            return
        options = [(shown(value), value) for value in column.classes]
        if not column.is_text and len(column.classes) > 2:
            options.insert(0, ("none: they are amounts", AMOUNTS))
        self.positive.layout.display = None
        self.positive.options = options
        if bench.question is None:
            is_on_offer = bench.choices.positive in column.classes
            self.positive.value = bench.choices.positive if is_on_offer else None
        elif bench.question.classes:
            self.positive.value = bench.question.classes[bench.question.positive_index]
        else:
            self.positive.value = AMOUNTS

    def _refresh_questions(self) -> None:
        if list(self.answers) != self.bench.suspects:
            for menu in self.answers.values():
                close_tree(menu)
            self.answers = {suspect: self._ask_about(suspect) for suspect in self.bench.suspects}
            self._questions.children = list(self.answers.values())
        for suspect, menu in self.answers.items():
            menu.value = self.bench.choices.is_missing.get((suspect.column, suspect.value))

    def _ask_about(self, suspect: Suspect) -> Dropdown:
        menu = Dropdown(options=ANSWERS, value=None)
        menu.description_allow_html = True
        menu.description = label(f"{suspect}, which is unlike its other values. That is:")
        self.bench.when(menu, lambda is_missing: self.bench.answer(suspect, is_missing))
        return menu

    def _choose_positive(self, value: Any) -> None:
        self.bench.choose_positive(None if value == AMOUNTS else value)

    def _table(self, target: str | None, features: list[str]) -> str:
        rows = [
            [
                "●" if name == target else "",
                "✓" if name in features else "",
                name,
                column.holds,
                f"{column.missing:,}" if column.missing else "",
                column.why_not_a_feature or column.warning or "",
            ]
            for name, column in self.bench.columns.items()
        ]
        head = ["target", "feature", "column", "holds", "missing", "remarks"]
        return table(head, rows) if rows else ""
