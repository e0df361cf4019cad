"""The web edition: a gallery and the lessons, as pages that need no network and no Python."""

import re
from collections.abc import Mapping
from html import escape
from importlib import resources
from typing import Any

import nbformat
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from mllib_cli import gallery, notebooks
from mllib_cli.course import COURSE, GLOSSARY
from mllib_cli.notebooks import Notebook
from mllib_cli.recording import Picture, Pictures

ABOUT = (
    "A companion to Andrew Ng's machine learning course, independent of the course and its "
    "publishers. Choose a topic, and its card opens the lesson at that picture."
)
IF_LIVE = (
    "On these pages the pictures play recorded frames, one control at a time, and a long slider "
    "skips some values. To run a cell, wake a picture or drag in it, you need the notebooks."
)
IF_STILL = "On these pages the pictures are stills. In the notebooks they move, and run your code."
SOLVED = "Here the picture runs the exercise's solution, in place of your own function."
GLOSSARY_TITLE = "Glossary and formula sheet"
DATA_CREDIT = (
    "Data: King County house sales, from Kaggle user harlfoxem (CC0); Wisconsin diagnostic breast "
    "cancer, by Wolberg, Mangasarian, Street and Street (doi:10.24432/C5DW2B, CC BY 4.0); Palmer "
    "penguins, by Horst, Hill and Gorman (doi:10.5281/zenodo.3960218, CC0); Auto MPG, by Quinlan "
    "and StatLib (doi:10.24432/C5859H, CC BY 4.0)."
)


def files(
    lessons: Mapping[str, Notebook], glossary: str, recorded: Mapping[str, Pictures]
) -> dict[str, bytes]:
    """Each file's content, by its path. A lesson that is not in `recorded` keeps its stills."""
    limits = IF_LIVE if recorded else IF_STILL
    style = resources.files("mllib_cli").joinpath("edition.css").read_text(encoding="utf-8")
    texts = {"style.css": style + HtmlFormatter().get_style_defs("pre code")}
    script = ""
    if recorded:
        from mllib_course.live.web import page  # here, as it loads matplotlib and ipywidgets

        texts["style.css"] += page.STYLE
        texts["player.js"] = page.SCRIPT
        script = '<script src="player.js"></script>'

    back = '<nav><a href="index.html">All topics</a></nav>'
    titles = {}
    for name, lesson in lessons.items():
        cells = nbformat.reads(notebooks.encode(lesson).decode(), as_version=4).cells
        titles[name] = cells[0].source.splitlines()[0].lstrip("# ")
        parts = [f'{back}<p class="limits">{limits}</p>']
        for cell in cells:
            pictures = recorded.get(name, {}).get(cell.id, [])
            figures = []
            for k, picture in enumerate(pictures):
                path = f"frames/{name}-{cell.id}-{k}.js"
                figures.append(_figure(picture, path) if picture else "")
                if picture:
                    texts[path] = f'document.currentScript.frames = "{picture.frames}";\n'
            parts.append(_cell(cell, figures))
        texts[f"{name}.html"] = _page(titles[name], "\n".join(parts) + script)
    texts[f"{GLOSSARY.stem}.html"] = _page(GLOSSARY_TITLE, back + _prose(glossary))
    texts["index.html"] = _page(COURSE, _front(titles, limits), "front")

    thumbnails = {_thumbnail(card): card.thumbnail.read_bytes() for card in gallery.CARDS}
    return {path: text.encode() for path, text in texts.items()} | thumbnails


def _page(title: str, body: str, kind: str = "lesson") -> str:
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>{escape(title)}</title><link rel="stylesheet" href="style.css"></head>'
        f'<body><main class="{kind}">{body}</main></body></html>\n'
    )


def _front(titles: dict[str, str], limits: str) -> str:
    parts = [
        f'<h1>{COURSE}</h1><p>{ABOUT} The <a href="#lessons">list of lessons</a> is at the end.</p>'
        f'<p class="limits">{limits}</p>'
    ]
    for section in gallery.SECTIONS:
        cards = "".join(_card(section, card) for card in section.cards)
        parts.append(
            f"<h2>{escape(section.title)}: {escape(section.about)}</h2>"
            f'<p class="weeks">{escape(section.weeks)}</p><ul class="gallery">{cards}</ul>'
        )
    links = "".join(
        f'<li><a href="{name}.html">{escape(title)}</a></li>'
        for name, title in (titles | {GLOSSARY.stem: GLOSSARY_TITLE}).items()
    )
    parts.append(f'<h2 id="lessons">The lessons</h2><ul class="contents">{links}</ul>')
    return "\n".join([*parts, f"<footer>{DATA_CREDIT}</footer>"])


def _card(section: gallery.Section, card: gallery.Card) -> str:
    notes = filter(None, [f"Lesson {card.lesson_number}", section.weeks_of(card)])
    return (
        f'<li><a href="{card.lesson}.html#cell-id={card.cell}">'
        f'<img src="{_thumbnail(card)}" alt=""><b>{escape(card.topic)}</b> '
        f"<span>{escape(card.question)}</span> <small>{escape(' · '.join(notes))}</small></a></li>"
    )


def _thumbnail(card: gallery.Card) -> str:
    return f"thumbnails/{card.thumbnail.name}"


def _figure(picture: Picture, path: str) -> str:
    remark = f'<p class="mllib-note">{SOLVED}</p>' if picture.runs_a_solution else ""
    return f'<figure class="mllib-web" data-frames-file="{path}">{picture.html}{remark}</figure>'


def _cell(cell: NotebookNode, figures: list[str]) -> str:
    """Each of `figures` that is not empty takes the place of a live output's still."""
    tags = cell.metadata.get("tags", ())
    if cell.cell_type != "code":
        return f'<section class="{escape(" ".join(tags))}">{_prose(cell.source)}</section>'
    code = f"<pre><code>{_code(cell.source)}</code></pre>"
    if "reference" in tags and cell.metadata.get("jupyter", {}).get("source_hidden"):
        code = f"<details><summary>Our version. Try the exercise first.</summary>{code}</details>"
    waiting, outputs = iter(figures), []
    for output in cell.outputs:
        figure = next(waiting, "") if notebooks.is_live(output) else ""
        outputs.append(figure or _output(output))
    return f'{code}<div id="cell-id={escape(cell.id)}">{"".join(outputs)}</div>'


def _prose(markdown: str) -> str:
    return re.sub(r'href="(\w+)\.(ipynb|md)', r'href="\1.html', _MARKDOWN.render(markdown))


def _output(output: NotebookNode) -> str:
    data = output.get("data", {})
    if "image/png" in data:
        about = output.metadata.get("image/png", {})
        alt = escape(about.get("alt", "A plot, described in the text beside it."))
        source = f"data:image/png;base64,{data['image/png'].strip()}"
        return f'<img src="{source}" width="{int(about.get("width", 900))}" alt="{alt}">'
    if "text/html" in data:
        return f'<div class="output">{data["text/html"]}</div>'
    return f'<pre class="output">{escape(output.get("text") or data.get("text/plain", ""))}</pre>'


def _code(source: str, language: str = "python", _attributes: str = "") -> str:
    return highlight(source, get_lexer_by_name(language or "text"), HtmlFormatter(nowrap=True))


def _formula(latex: str, options: dict[str, Any]) -> str:
    return convert(latex, display="block" if options["display_mode"] else "inline")


_MARKDOWN = MarkdownIt("commonmark", {"highlight": _code}).enable("table")
_MARKDOWN.use(anchors_plugin, max_level=3)
_MARKDOWN.use(dollarmath_plugin, renderer=_formula, double_inline=True)
