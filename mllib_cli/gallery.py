"""The gallery that gallery.toml declares: the course's topics, each with one live picture."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

THUMBNAILS = Path(__file__).with_name("thumbnails")
THUMBNAIL_SIZE = 420, 280  # pixels, to be shown at half that size or less


@dataclass(frozen=True)
class Card:
    """gallery.toml explains each field."""

    name: str
    topic: str
    question: str
    lesson: str
    cell: str
    panel: int
    in_2022: str
    in_2011: str
    controls: dict[str, Any] = field(default_factory=dict)
    keeps_shape: bool = False

    @property
    def lesson_number(self) -> int:
        return int(self.lesson[:2])

    @property
    def thumbnail(self) -> Path:
        """A PNG file, drawn for a white page."""
        return THUMBNAILS / f"{self.name}.png"


@dataclass(frozen=True)
class Section:
    """A week of the course, or the lessons beyond it."""

    title: str
    about: str
    in_2022: str
    in_2011: str
    cards: list[Card]

    @property
    def weeks(self) -> str:
        """Where its topics are taught, in words. It is empty for the lessons beyond the course."""
        if not self.in_2022:
            return ""
        return f"{self.in_2022} of the 2022 course, and {self.in_2011.lower()} of the 2011 course"

    def weeks_of(self, card: Card) -> str:
        """Where a card's topic is taught, in words. It is empty if the section has said so."""
        if (card.in_2022, card.in_2011) == (self.in_2022, self.in_2011):
            return ""
        if self.in_2022 and not card.in_2022:
            return "2011 course only"
        places = {2022: card.in_2022, 2011: card.in_2011}
        return " · ".join(f"{year}: {place.lower()}" for year, place in places.items() if place)


def _section(declared: dict[str, Any]) -> Section:
    weeks = {"in_2022": declared["in_2022"], "in_2011": declared["in_2011"]}
    cards = [Card(**weeks | card) for card in declared["cards"]]
    return Section(declared["title"], declared["about"], cards=cards, **weeks)


_DECLARED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
SECTIONS = [_section(declared) for declared in _DECLARED["sections"]]
CARDS = [card for section in SECTIONS for card in section.cards]
STARRED: list[str] = _DECLARED["starred"]
