"""What a `Puzzle` gives. Each prints as text, and shows itself as a picture in a notebook."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from itertools import islice
from typing import Any, NamedTuple

from . import _engine
from ._results import Cover, SymmetryClass, integer

_MOST_PICTURES = 500


class Placed(NamedTuple):
    """A piece, and its cells: each a row and a column, with the layer first if there are several."""

    name: str
    cells: tuple[tuple[int, ...], ...]


class Packing:
    """Pieces on a board. Only a `Puzzle` makes one: the arguments of the constructor are private."""

    def __init__(self, model: _engine.Model, found: Cover | SymmetryClass) -> None:
        self._model = model
        self._options = found.cover if isinstance(found, SymmetryClass) else found
        self.class_size = found.size if isinstance(found, SymmetryClass) else None
        """How many packings it stands for, under `unique`."""

    @cached_property
    def pieces(self) -> tuple[Placed, ...]:
        """In the order of the puzzle."""
        pieces = self._model.pieces(self._options)
        return tuple(Placed(name, tuple(map(tuple, cells))) for name, cells in pieces)

    @property
    def svg(self) -> str:
        """A whole SVG document."""
        return Sheet([self]).svg

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Packing) and self.pieces == other.pieces

    def __hash__(self) -> int:
        return hash(self.pieces)

    def __repr__(self) -> str:
        return self._model.text(self._options, self.class_size).rstrip()

    def _repr_svg_(self) -> str:
        return self.svg


class Sheet:
    """Up to 500 packings side by side."""

    def __init__(self, packings: Iterable[Packing]) -> None:
        self._packings = list(islice(packings, _MOST_PICTURES + 1))
        if not all(isinstance(packing, Packing) for packing in self._packings):
            raise ValueError("a sheet takes only packings")
        self.svg = _engine.sheet([(p._model, p._options, p.class_size) for p in self._packings])
        """A whole SVG document."""

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self._packings))

    def _repr_svg_(self) -> str:
        return self.svg


class HeatMap:
    """How often each piece fills each cell. Only a `Puzzle` makes one."""

    def __init__(self, found: dict[str, Any]) -> None:
        self.count = integer(found["count"])
        """The number of all packings."""
        self.cells: dict[tuple[int, ...], dict[str, int]] = {
            tuple(cell): {name: integer(count) for name, count in pieces}
            for cell, pieces in found["marginals"]
        }
        """For each cell, the pieces that ever fill it, and how often."""
        self._pictures: tuple[str, str] | None = found["pictures"]

    @property
    def svg(self) -> str:
        """A whole SVG document, with a board for each piece."""
        if self._pictures is None:
            raise ValueError("it has too many pieces or cells for one sheet")
        return self._pictures[1]

    def __repr__(self) -> str:
        return (
            self._pictures[0].rstrip() if self._pictures else f"<HeatMap of {self.count} packings>"
        )

    def _repr_svg_(self) -> str | None:
        return self.svg if self._pictures else None


@dataclass(frozen=True)
class NoPacking:
    """Why there is none. It is false, where a `Packing` is true."""

    text: str = field(repr=False)
    """The words, with any drawing below them."""
    words: str
    svg: str = field(repr=False)

    def __bool__(self) -> bool:
        return False

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return f"<p>{escape(self.words)}</p>{self.svg}"
