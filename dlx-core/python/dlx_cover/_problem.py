"""A problem, and the questions that it answers."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from decimal import Decimal
from os import PathLike
from secrets import randbits
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _engine
from ._results import (
    Conflict,
    Cost,
    Cover,
    Explanation,
    Solvable,
    Symmetries,
    SymmetryClass,
    Weights,
    integer,
)
from ._run import Givens, Maps, Narrowing, Settings, Solutions, allow, exact_cost, whole

if TYPE_CHECKING:
    from typing_extensions import Unpack

Times: TypeAlias = int | tuple[int, int | None]
_MOST_TIMES = 2**32 - 1


class Problem:
    """An exact-cover problem. It never changes, so it is built once and searched from any thread.

    A cover is a set of options that has each primary item exactly once, or as often as its
    multiplicity says, and each secondary item at most once, or always in the same colour.

    Every search takes these keywords:

    require, forbid
        The numbers or labels of options that must be chosen, and that must not.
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

    `random` and `sample` differ from call to call unless they have a `seed`. A symmetry keeps the
    costs too. A method that needs the symmetries raises `OutOfTime` if the search for them gives up.
    """

    def __init__(
        self,
        options: Iterable[Iterable[Hashable]],
        *,
        primary: Iterable[Hashable] | None = None,
        secondary: Iterable[Hashable] = (),
        multiplicities: Mapping[Any, Times] | None = None,
        costs: Iterable[float | Decimal | str] | None = None,
        labels: Iterable[str] | None = None,
    ) -> None:
        """Each option lists its items, which are any hashable values, or `Coloured` ones.

        `primary` is by default all items that are not `secondary`. Give it if an item may be in no
        option. `multiplicities` says how often some primary items are covered: a number, or the
        least and the most, which may be None. There is one cost and one label for each option, and
        a float counts as it prints.
        """
        try:
            named = dict.fromkeys(_items(() if primary is None else primary))
            times = {} if multiplicities is None else dict(multiplicities)
            declared = _declare(named, secondary, times)
            if isinstance(options, Mapping):
                raise TypeError("options must be a list; give the keys of a dict as labels")
            each = _for_each_option("costs", costs), _for_each_option("labels", labels)
            self._core = _engine.Problem(options, declared, primary is not None, *each)
        except TypeError as error:
            raise ValueError(f"cannot build the problem: {error}") from error
        for item in self._core.unused_items() if times else ():
            if item in times and item not in named:
                raise ValueError(f"{item!r} has a multiplicity, but is in no option nor in primary")

    @classmethod
    def from_matrix(
        cls,
        rows: Iterable[Iterable[Any]],
        *,
        secondary: Iterable[int] = (),
        multiplicities: Mapping[int, Times] | None = None,
        costs: Iterable[float | Decimal | str] | None = None,
    ) -> Problem:
        """From nested lists, an array or a DataFrame of 0 and 1. The items are the columns' numbers."""
        try:
            lists = rows.__array__().tolist() if hasattr(rows, "__array__") else rows
            table = [list(row) for row in lists]
            columns = range(len(table[0]) if table else getattr(rows, "shape", [0])[-1])
            secondary = list(secondary)
            for column in [*secondary, *(() if multiplicities is None else dict(multiplicities))]:
                if isinstance(column, bool) or whole(column, "a column") not in columns:
                    raise ValueError(f"there is no column {column!r}")
        except TypeError as error:
            raise ValueError(f"not a matrix: {error}") from error
        return cls(
            _ones(table, len(columns)),
            primary=sorted(set(columns).difference(secondary)),
            secondary=sorted(secondary),
            multiplicities=multiplicities,
            costs=costs,
        )

    @classmethod
    def from_file(
        cls,
        path: str | PathLike[str],
        *,
        input_format: str | None = None,
        secondary: Iterable[str | int] = (),
        cost_column: str | int | None = None,
    ) -> Problem:
        """From a file in any format that `dlx solve` reads. The last two keywords are for a matrix."""
        problem = cls.__new__(cls)
        column = None if cost_column is None else str(cost_column)
        try:
            problem._core = _engine.Problem.read(
                path, input_format, [*map(str, _items(secondary))], column
            )
        except TypeError as error:
            raise ValueError(f"cannot read {path!r}: {error}") from error
        return problem

    def __getstate__(self) -> tuple[Any, ...]:
        """A problem is pickled as what it takes to build it again."""
        core, numbers = self._core, range(self.option_count)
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

    def __repr__(self) -> str:
        items = f"{len(self.primary)} primary and {len(self.secondary)} secondary items"
        return f"<Problem with {items}, and {self.option_count} options>"

    @property
    def option_count(self) -> int:
        """The number of options."""
        return len(self._core)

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
        """What may be a mistake, or was assumed, such as that a file's first line is a header."""
        if of_file := self._core.notes:
            return of_file
        unused = [f"the item {item!r} is in no option" for item in self._core.unused_items()]
        unusable = [
            f"option {option} has no primary item, so it is never chosen"
            for option in self._core.unusable_options()
        ]
        return unused + unusable

    def option(self, option: int) -> list[Any]:
        """The items of an option."""
        return self._core.option(self._known(option))

    def label(self, option: int) -> str | None:
        """The label of an option, if any."""
        return self._core.label(self._known(option))

    def cost(self, cover: Iterable[int]) -> Cost:
        """The exact sum of some options' costs. In a problem with no costs, each option costs 1."""
        return exact_cost(self._core, self._core.cost([self._known(option) for option in cover]))

    def count(self, **settings: Unpack[Narrowing]) -> int:
        """The exact number of covers. It may be far quicker than listing them."""
        allow(settings, Narrowing)
        return integer(Solutions(self._core, "count", **settings)._finish()[1]["count"])

    def covers(self, **settings: Unpack[Narrowing]) -> Solutions[Cover]:
        """The covers, lazily, in the same order on any number of threads."""
        allow(settings, Narrowing)
        return Solutions(self._core, "list", **settings)

    def one(self, *, seed: int = 0, **settings: Unpack[Narrowing]) -> Cover | None:
        """Any one cover, or None. It restarts, so it is not stuck where a listing may be."""
        return next(iter(self.random(1, seed=seed, **settings)), None)

    def random(
        self, k: int, *, seed: int | None = None, **settings: Unpack[Narrowing]
    ) -> list[Cover]:
        """So many different covers, or all if there are fewer: varied and quick, but not uniform."""
        return self._collect("random", k, seed, settings)

    def sample(
        self, k: int, *, seed: int | None = None, **settings: Unpack[Narrowing]
    ) -> list[Cover]:
        """So many independent and exactly uniform draws, or none if there is no cover."""
        return self._collect("sample", k, seed, settings)

    def cheapest(self, k: int, **settings: Unpack[Narrowing]) -> list[Cover]:
        """So many of the cheapest covers, or all if there are fewer, in rising order of cost."""
        return self._collect("cheapest", k, 0, settings)

    def classes(
        self, *, symmetries: Maps | None = None, **settings: Unpack[Settings]
    ) -> Solutions[SymmetryClass]:
        """One cover for each class under the problem's symmetries, or the group of those given."""
        allow(settings, Settings)
        return Solutions(self._core, "list", is_unique=True, symmetries=symmetries, **settings)

    def count_classes(self, *, symmetries: Maps | None = None, **settings: Unpack[Settings]) -> int:
        """The number of `classes`. It may be far quicker than listing them."""
        allow(settings, Settings)
        run: Solutions[SymmetryClass] = Solutions(
            self._core, "count", is_unique=True, symmetries=symmetries, **settings
        )
        return integer(run._finish()[1]["count"])

    def symmetries(self, **givens: Unpack[Givens]) -> Symmetries:
        """The renamings of items that keep the problem. The time limit is ten seconds by default."""
        allow(givens, Givens)
        found = Solutions(self._core, "symmetries", **givens)._finish()[1]
        return Symmetries(found["generators"], integer(found["order"]))

    def explain(self, **givens: Unpack[Givens]) -> Explanation:
        """A cover, or the reason why there is none. Each prints as a sentence."""
        allow(givens, Givens)
        found = Solutions(self._core, "explain", **givens)._finish()[1]
        if "cover" in found:
            return Solvable(found["text"], tuple(found["cover"]))
        return Weights(**found) if "weights" in found else Conflict(**found)

    def _collect(
        self, goal: str, amount: int, seed: int | None, settings: Narrowing
    ) -> list[Cover]:
        allow(settings, Narrowing)
        seed = randbits(64) if seed is None else seed
        amount, seed = whole(amount, "the number of covers"), whole(seed, "seed", most=2**64 - 1)
        run: Solutions[Cover] = Solutions(self._core, goal, amount, seed=seed, **settings)
        return run._finish()[0] if amount else []

    def _known(self, option: int) -> int:
        return whole(option, "an option's number", most=self.option_count - 1)


def _items(items: Iterable[Hashable]) -> Iterable[Hashable]:
    if isinstance(items, str):
        raise TypeError(f"{items!r} is one string; give a list of items")
    return items


def _for_each_option(name: str, values: Iterable[Any] | None) -> list[Any] | None:
    if isinstance(values, (Mapping, AbstractSet, str)):
        raise TypeError(f"{name} must be a list, with one entry for each option")
    return None if values is None else list(values)


def _declare(
    primary: Iterable[Hashable],
    secondary: Iterable[Hashable],
    multiplicities: Mapping[Any, Any],
) -> dict[Hashable, tuple[int, int] | None]:
    """How often each item that is named beforehand is to be covered, or None if it is secondary."""
    declared: dict[Hashable, tuple[int, int] | None] = dict.fromkeys(primary, (1, 1))
    for item, times in multiplicities.items():
        is_pair = isinstance(times, (tuple, list)) and len(times) == 2
        least, most = times if is_pair else (times, times)
        what = f"the multiplicity of {item!r}, or each of its (least, most),"
        declared[item] = (
            whole(least, what, most=_MOST_TIMES),
            _MOST_TIMES if most is None else whole(most, what, most=_MOST_TIMES),
        )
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
