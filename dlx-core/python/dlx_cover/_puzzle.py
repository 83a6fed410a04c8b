"""A packing puzzle, and its questions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import timedelta
from os import PathLike
from secrets import randbits
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from . import _engine
from ._arguments import members, whole
from ._numbering import Numbering
from ._packings import HeatMap, NoPacking, Packing
from ._results import OutOfTime, integer
from ._run import Solutions
from ._settings import Watcher, allow

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Wanted(TypedDict, total=False):
    unique: bool | Literal["mirrors", "turns"]
    symmetry: Literal[180, 120, 90, 60, "mirror"] | None
    time_limit: float | timedelta | None
    threads: int | None
    memory: int | None
    progress: Watcher | None


class Puzzle:
    """A board and some pieces. It never changes.

    Its searches take `time_limit`, `threads`, `memory` and `progress` as those of a `Problem` do, and:

    unique
        One packing of each class under the board's turns and mirror images, or with "turns" under
        its turns alone.
    symmetry
        Only the packings of a flat board that a turn by so many degrees, or "mirror", leaves unchanged.
    """

    def __init__(self, text: str) -> None:
        """From the text of a puzzle file."""
        if not isinstance(text, str):
            raise ValueError(f"Puzzle takes text, not {text!r}; Puzzle.from_file reads a file")
        self._core = _engine.Puzzle.parse(text)

    @classmethod
    def from_file(cls, path: str | PathLike[str], *, problem: int = 0) -> Puzzle:
        """From a puzzle file, or from a problem of a BurrTools file."""
        return cls._of(_engine.Puzzle.read(path, whole(problem, "problem")))

    @classmethod
    def named(cls, board: str, *sets: str) -> Puzzle:
        """From a board such as "6x10", and sets such as "pentominoes" or "dominoes any"."""
        if not all(isinstance(name, str) for name in (board, *sets)):
            raise ValueError('each name is a string, as in Puzzle.named("6x10", "pentominoes")')
        return cls._of(_engine.Puzzle.named(board, list(sets)))

    @classmethod
    def _of(cls, core: _engine.Puzzle) -> Puzzle:
        puzzle = cls.__new__(cls)
        puzzle._core = core
        return puzzle

    @property
    def notes(self) -> list[str]:
        """What may be a mistake in its text."""
        return self._core.notes()

    def no_flips(self) -> Puzzle:
        """The same puzzle, with pieces that may not be turned over."""
        return self._of(self._core.no_flips())

    def block(self, cells: Iterable[Iterable[int]]) -> Puzzle:
        """The same puzzle without these cells, which are written as a packing gives them."""
        form = ("row", "column") if self._core.is_flat() else ("layer", "row", "column")
        places = []
        for cell in members(cells, "cells"):
            numbers = [whole(n, "a cell's place", most=2**32 - 1) for n in members(cell, "a cell")]
            if len(numbers) != len(form):
                raise ValueError(f"a cell of this board is ({', '.join(form)}), not {cell!r}")
            places.append([0, *numbers][-3:])
        return self._of(self._core.block(places))

    def count(self, *, limit: int | None = None, **wanted: Unpack[Wanted]) -> int:
        """The exact number of packings or classes, or `limit` if that is less."""
        return integer(self._search("count", wanted, limit=limit)[1]._finish()[1]["count"])

    def marginals(self, **wanted: Unpack[Wanted]) -> HeatMap:
        """For each cell, how many packings have each piece there."""
        return HeatMap(self._search("marginals", wanted)[1]._finish()[1])

    def packings(self, **wanted: Unpack[Wanted]) -> Iterator[Packing]:
        """The packings, lazily, in the same order on any number of threads."""
        model, run = self._search("list", wanted)
        return (Packing(model, found) for found in run)

    def one(self, *, seed: int = 0, **wanted: Unpack[Wanted]) -> Packing | None:
        """Any one packing, or None."""
        return next(iter(self._collect("one", 1, seed, wanted)), None)

    def random(self, k: int, *, seed: int | None = None, **wanted: Unpack[Wanted]) -> list[Packing]:
        """So many different packings, or all if there are fewer: varied and quick, but not uniform."""
        return self._collect("random", k, seed, wanted)

    def sample(self, k: int, *, seed: int | None = None, **wanted: Unpack[Wanted]) -> list[Packing]:
        """So many independent and exactly uniform draws, or none if there is no packing."""
        return self._collect("sample", k, seed, wanted)

    def most(self, **wanted: Unpack[Wanted]) -> Packing:
        """One packing that fills as many cells as possible. Every piece and every cell is optional."""
        return self._collect("cheapest", 1, 0, wanted)[0]

    def explain(self, *, time_limit: float | timedelta | None = None) -> Packing | NoPacking:
        """A packing, or the reason why there is none."""
        model, run = self._search("explain", {"time_limit": time_limit})
        found = run._finish()[1]
        if "reason" in found:
            return NoPacking(*found["reason"])
        return Packing(model, tuple(found["cover"]))

    def _collect(self, goal: str, amount: int, seed: int | None, wanted: Wanted) -> list[Packing]:
        seed = whole(randbits(64) if seed is None else seed, "seed", most=2**64 - 1)
        amount = whole(amount, "the number of packings")
        model, run = self._search(goal, wanted, amount=amount, seed=seed)
        try:
            return [Packing(model, found) for found in run._finish()[0]] if amount else []
        except OutOfTime as stopped:
            stopped.packings = tuple(Packing(model, found) for found in stopped.covers)
            raise

    def _search(
        self, goal: str, wanted: Wanted, **more: Any
    ) -> tuple[_engine.Model, Solutions[Any]]:
        allow(wanted, Wanted)
        settings: dict[str, Any] = {**wanted, **more}
        unique, symmetry = settings.pop("unique", False), settings.pop("symmetry", None)
        group = "mirrors" if unique is True else str(unique) if unique else None
        turn = None if symmetry is None else str(symmetry)
        model = self._core.model(group, turn, goal == "cheapest")
        problem = model.problem()
        options = Numbering("option", len(problem), None)
        return model, Solutions(problem, options, goal, {**settings, "is_unique": bool(unique)})
