"""A problem, and the questions that it answers."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from decimal import Decimal
from os import PathLike
from typing import TYPE_CHECKING, Any

from . import _engine
from ._results import Class, Conflict, Cost, Cover, Solvable, Symmetries, Weights, number
from ._run import Givens, Maps, Narrowing, Settings, Solutions, allow, whole

if TYPE_CHECKING:
    from typing_extensions import Unpack

_MOST_TIMES = 2**32 - 1


class Problem:
    """An exact-cover problem. It never changes, so it is built once and searched from any thread.

    A cover is a set of options that has each primary item exactly once, or as often as its
    multiplicity says, and each secondary item at most once, or always in the same colour.

    Every search takes these keywords:

    require, forbid
        The numbers of options that must be chosen, and that must not.
    time_limit
        In seconds. If it runs out, the search raises `OutOfTime`.

    All but `explain` and `symmetries` also take:

    threads
        By default all cores, except for a plain listing, which runs on the caller's thread.
    progress
        A tqdm bar, or a function that gets a `Progress` about ten times a second.

    And all but those and the two for classes:

    max_cost
        Only covers that cost at most this much.
    invariant_under
        Only covers that a map of items to items, or each of several, leaves unchanged.
    """

    def __init__(
        self,
        options: Iterable[Iterable[Hashable]],
        *,
        primary: Iterable[Hashable] | None = None,
        secondary: Iterable[Hashable] = (),
        multiplicities: Mapping[Any, int | tuple[int, int]] | None = None,
        costs: Iterable[float | Decimal | str] | None = None,
    ) -> None:
        """Each option lists its items, which are any hashable values, or `Coloured` ones.

        `primary` is by default all items that are not `secondary`. Give it if an item may be in no
        option. `multiplicities` says how often some primary items are covered: a number, or the
        least and the most. There is one cost for each option, and a float counts as it prints.
        """
        try:
            declared = _declare(primary, secondary, multiplicities or {})
            for name, given in ("options", options), ("costs", costs):
                if isinstance(given, (Mapping, str)):
                    raise TypeError(f"{name} must be a list, with one entry for each option")
            priced: list[object] | None = None if costs is None else list(costs)
            self._core = _engine.Problem(options, declared, primary is not None, priced, [])
        except TypeError as error:
            raise ValueError(f"not a problem: {error}") from error

    @classmethod
    def from_matrix(
        cls,
        rows: Iterable[Iterable[Any]],
        *,
        secondary: Iterable[int] = (),
        multiplicities: Mapping[int, int | tuple[int, int]] | None = None,
        costs: Iterable[float | Decimal | str] | None = None,
    ) -> Problem:
        """From nested lists or a NumPy array of 0 and 1. The items are the columns' numbers."""
        try:
            table = [list(row) for row in (rows.tolist() if hasattr(rows, "tolist") else rows)]
            columns = range(len(table[0]) if table else getattr(rows, "shape", [0])[-1])
            secondary = set(secondary)
            for column in secondary.union(multiplicities or ()).difference(columns):
                raise ValueError(f"there is no column {column!r}")
        except TypeError as error:
            raise ValueError(f"not a matrix: {error}") from error
        return cls(
            _ones(table, len(columns)),
            primary=[column for column in columns if column not in secondary],
            secondary=sorted(secondary),
            multiplicities=multiplicities,
            costs=costs,
        )

    @classmethod
    def from_file(
        cls,
        path: str | PathLike[str],
        *,
        format: str | None = None,
        secondary: Iterable[str | int] = (),
        cost_column: str | int | None = None,
    ) -> Problem:
        """From a file in any format that `dlx solve` reads. The last two keywords are for a matrix."""
        problem = cls.__new__(cls)
        column = None if cost_column is None else str(cost_column)
        try:
            problem._core = _engine.Problem.read(
                path, format, [*map(str, _items(secondary))], column
            )
        except TypeError as error:
            raise ValueError(f"cannot read {path!r}: {error}") from error
        return problem

    def __getstate__(self) -> tuple[Any, ...]:
        """A problem is pickled as what it takes to build it again."""
        core, numbers = self._core, range(len(self))
        declared = dict(zip(self.primary, core.multiplicities(), strict=True))
        return (
            [core.option(option) for option in numbers],
            declared | dict.fromkeys(self.secondary),
            True,
            [core.cost([option]) for option in numbers] if core.has_costs() else None,
            [core.label(option) for option in numbers],
        )

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._core = _engine.Problem(*state)

    def __len__(self) -> int:
        """The number of options."""
        return len(self._core)

    def __repr__(self) -> str:
        items = f"{len(self.primary)} primary and {len(self.secondary)} secondary items"
        return f"<Problem with {items}, and {len(self)} options>"

    @property
    def primary(self) -> list[Any]:
        """The primary items."""
        return self._core.items(True)

    @property
    def secondary(self) -> list[Any]:
        """The secondary items."""
        return self._core.items(False)

    @property
    def notes(self) -> list[str]:
        """What was assumed about a file, such as that its first line is a header."""
        return self._core.notes

    def option(self, option: int) -> list[Any]:
        """The items of an option."""
        return self._core.option(self._known(option))

    def label(self, option: int) -> str | None:
        """The label that a file gave an option, if any."""
        return self._core.label(self._known(option))

    def cost(self, cover: Iterable[int]) -> Cost:
        """The exact sum of some options' costs. In a problem with no costs, each option costs 1."""
        return number(self._core.cost([self._known(option) for option in cover]))

    def count(self, **settings: Unpack[Narrowing]) -> int:
        """The exact number of covers. It may be far quicker than listing them."""
        allow(settings, Narrowing)
        return int(number(Solutions(self._core, "count", **settings)._finish()[1]["count"]))

    def covers(self, **settings: Unpack[Narrowing]) -> Solutions[Cover]:
        """The covers, lazily, in the same order on any number of threads."""
        allow(settings, Narrowing)
        return Solutions(self._core, "list", **settings)

    def one(self, *, seed: int = 0, **settings: Unpack[Narrowing]) -> Cover | None:
        """Any one cover, or None. It restarts, so it is not stuck where a listing may be."""
        return next(iter(self.random(1, seed=seed, **settings)), None)

    def random(self, k: int, *, seed: int = 0, **settings: Unpack[Narrowing]) -> list[Cover]:
        """So many different covers, or all if there are fewer: varied and quick, but not uniform."""
        return self._collect("random", k, seed, settings)

    def sample(self, k: int, *, seed: int = 0, **settings: Unpack[Narrowing]) -> list[Cover]:
        """So many independent and exactly uniform draws, or none if there is no cover."""
        return self._collect("sample", k, seed, settings)

    def cheapest(self, k: int = 1, **settings: Unpack[Narrowing]) -> list[Cover]:
        """So many of the cheapest covers, or all if there are fewer, in rising order of cost."""
        return self._collect("cheapest", k, 0, settings)

    def classes(
        self, *, symmetries: Maps | None = None, **settings: Unpack[Settings]
    ) -> Solutions[Class]:
        """One cover for each class under the problem's symmetries, or the group of those given."""
        allow(settings, Settings)
        return Solutions(self._core, "list", is_unique=True, symmetries=symmetries, **settings)

    def count_classes(self, *, symmetries: Maps | None = None, **settings: Unpack[Settings]) -> int:
        """The number of `classes`. It may be far quicker than listing them."""
        allow(settings, Settings)
        run: Solutions[Class] = Solutions(
            self._core, "count", is_unique=True, symmetries=symmetries, **settings
        )
        return int(number(run._finish()[1]["count"]))

    def symmetries(self, **givens: Unpack[Givens]) -> Symmetries:
        """The renamings of items that keep the problem. The time limit is ten seconds by default."""
        allow(givens, Givens)
        found = Solutions(self._core, "symmetries", **givens)._finish()[1]
        return Symmetries(found["generators"], int(number(found["order"])))

    def explain(self, **givens: Unpack[Givens]) -> Solvable | Weights | Conflict:
        """A cover, or the reason why there is none. Each prints as a sentence."""
        allow(givens, Givens)
        found = Solutions(self._core, "explain", **givens)._finish()[1]
        if "cover" in found:
            return Solvable(found["text"], tuple(found["cover"]))
        return Weights(**found) if "weights" in found else Conflict(**found)

    def _collect(self, goal: str, amount: int, seed: int, settings: Narrowing) -> list[Cover]:
        allow(settings, Narrowing)
        amount, seed = whole(amount, "the number of covers"), whole(seed, "seed", most=2**64 - 1)
        run: Solutions[Cover] = Solutions(self._core, goal, amount, seed=seed, **settings)
        return run._finish()[0] if amount else []

    def _known(self, option: int) -> int:
        return whole(option, "an option's number", most=len(self) - 1)


def _items(items: Iterable[Hashable]) -> Iterable[Hashable]:
    if isinstance(items, str) and len(items) > 1:
        raise ValueError(f"{items!r} is one string; give a list of items")
    return items


def _declare(
    primary: Iterable[Hashable] | None,
    secondary: Iterable[Hashable],
    multiplicities: Mapping[Any, int | tuple[int, int]],
) -> dict[Hashable, tuple[int, int] | None]:
    """How often each item that is named beforehand is to be covered, or None if it is secondary."""
    declared: dict[Hashable, tuple[int, int] | None] = dict.fromkeys(
        _items(() if primary is None else primary), (1, 1)
    )
    for item, times in dict(multiplicities).items():
        bounds = times if isinstance(times, (tuple, list)) and len(times) == 2 else (times, times)
        least, most = (
            whole(
                bound,
                f"the multiplicity of {item!r}, or each of its (least, most),",
                most=_MOST_TIMES,
            )
            for bound in bounds
        )
        declared[item] = (least, most)
    for item in _items(secondary):
        if declared.setdefault(item, None) is not None:
            raise ValueError(f"item {item!r} is both primary and secondary")
    return declared


def _ones(table: list[list[Any]], width: int) -> Iterator[list[int]]:
    for place, row in enumerate(table):
        if len(row) != width:
            raise ValueError(f"row {place} has length {len(row)}, not {width}")
        ones = [column for column, cell in enumerate(row) if cell != 0]
        for column in ones:
            if row[column] != 1:
                raise ValueError(f"row {place}, column {column} holds {row[column]!r}, not 0 or 1")
        yield ones
