"""A problem, and the questions that it answers."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from decimal import Decimal
from os import PathLike
from secrets import randbits
from typing import TYPE_CHECKING, Any

from . import _engine
from ._arguments import as_whole, members, whole
from ._building import Times, build, from_options
from ._matrix import from_matrix
from ._numbering import Numbering, Option
from ._results import (
    Conflict,
    Cost,
    Cover,
    Explanation,
    Shortage,
    Solvable,
    Symmetries,
    SymmetryClass,
    Weights,
    integer,
)
from ._run import Solutions, exact_cost
from ._settings import Givens, Maps, Settings, allow
from ._writing import write

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Problem:
    """An exact-cover problem. It never changes, so it is built once and searched from any thread.

    A cover is a set of options that has each primary item exactly once, or as often as its
    multiplicity says, and each secondary item at most once, or always in the same colour.

    Every search takes these keywords:

    require, forbid
        Lists of options that must be chosen, and that must not. Each is an option's number, its
        label, or its items in any order. What may mean two options is refused; `Number(3)`,
        `Label(3)` and a list of items each mean one thing only.
    time_limit
        In seconds. If it runs out, the search raises `OutOfTime`.

    All but `explain` and `symmetries` also take:

    threads
        By default all cores, except for a plain listing, which runs on the caller's thread.
    memory
        The most bytes that the search may take, beyond the problem itself.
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
        labels: Iterable[Hashable] | None = None,
    ) -> None:
        """Each option lists its items, which are any hashable values, or `Coloured` ones.

        `primary` is by default all items that are not `secondary`. Give it if an item may be in no
        option. `multiplicities` says how often some primary items are covered: a number, or the
        least and the most, which may be None. There is one cost and one label for each option, and
        a float counts as it prints. A label is any hashable value.

        A Series of options is labelled by its index, and one of costs or labels is lined up by it.
        None, NaN, "" and bools are no items, since they are what a table is padded or masked with.
        """
        try:
            self._adopt(*from_options(options, primary, secondary, multiplicities, costs, labels))
        except TypeError as error:
            raise ValueError(f"cannot build the problem: {error}") from error

    @classmethod
    def from_matrix(
        cls,
        rows: Iterable[Iterable[Any]],
        *,
        secondary: Iterable[Hashable] = (),
        multiplicities: Mapping[Any, Times] | None = None,
        costs: Iterable[float | Decimal | str] | None = None,
        labels: Iterable[Hashable] | None = None,
    ) -> Problem:
        """From nested lists, an array, a DataFrame or a sparse matrix of 0 and 1.

        The items are the columns' numbers. `secondary` and `multiplicities` also take the labels of
        a DataFrame's columns, and its index labels the options.
        """
        problem = cls.__new__(cls)
        try:
            problem._adopt(*from_matrix(rows, secondary, multiplicities, costs, labels))
        except TypeError as error:
            raise ValueError(f"not a matrix of 0 and 1: {error}") from error
        return problem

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
        columns = [_column(column, "secondary") for column in members(secondary, "secondary")]
        costs = None if cost_column is None else _column(cost_column, "cost_column")
        try:
            problem._adopt(*_engine.read(path, input_format, columns, costs))
        except TypeError as error:
            raise ValueError(f"cannot read {path!r}: {error}") from error
        return problem

    def write(self, path: str | PathLike[str]) -> None:
        """Writes a file for `from_file` and `dlx solve`, whose name ends in `.json` or `.dlx`.

        Items, colours and labels become text, a tuple as `(row,3)`. Only JSON keeps the labels. If
        the problem is refused, the file is not touched.
        """
        try:
            write(self._core, self._options.labels, path)
        except TypeError as error:
            raise ValueError(f"cannot write {path!r}: {error}") from error

    def _adopt(self, core: _engine.Problem, labels: list[Any] | None) -> None:
        self._core = core
        self._options = Numbering("option", len(core), labels, core.option)

    def __getstate__(self) -> tuple[Any, ...]:
        """A problem is pickled as what it takes to build it again."""
        core, numbers = self._core, range(self.option_count)
        declared = dict(zip(self.primary, core.multiplicities(), strict=True))
        return (
            [core.option(option) for option in numbers],
            declared | dict.fromkeys(self.secondary),
            True,
            [core.cost([option]) for option in numbers] if core.has_costs() else None,
            self._options.labels,
        )

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        options, declared, is_closed, costs, labels = state
        self._adopt(*build(options, declared, is_closed, None, costs, labels))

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

    def option(self, option: Option) -> list[Any]:
        """The items of an option. An int is its number here, whatever the labels are."""
        return self._core.option(self._options.number(option, "option", is_cover=True))

    def label(self, option: Option) -> Any:
        """The label of an option, or None. An int is its number here, whatever the labels are."""
        number, labels = self._options.number(option, "label", is_cover=True), self._options.labels
        return labels[number] if labels else None

    def cost(self, cover: Iterable[Option]) -> Cost:
        """The exact sum of some options' costs. In a problem with no costs, each option costs 1."""
        numbers = self._numbers(cover)
        if len(set(numbers)) < len(numbers):
            raise ValueError("the cover lists an option twice; give each once")
        return exact_cost(self._core, self._core.cost(numbers))

    def is_cover(self, cover: Iterable[Option]) -> bool:
        """Whether some options are a cover. The check shares no code with the search."""
        return self._core.flaw(self._numbers(cover)) is None

    def verify(self, cover: Iterable[Option]) -> None:
        """Raises ValueError with the first flaw of some options, unless they are a cover."""
        if flaw := self._core.flaw(self._numbers(cover)):
            raise ValueError(flaw)

    def count(self, *, limit: int | None = None, **settings: Unpack[Settings]) -> int:
        """The exact number of covers, or `limit` if that is less. It may be far quicker than a listing."""
        allow(settings, Settings)
        return integer(self._search("count", settings, limit=limit)._finish()[1]["count"])

    def marginals(self, **settings: Unpack[Settings]) -> list[int]:
        """For each option, the number of covers that have it. It takes a few times as long as a count."""
        allow(settings, Settings)
        return list(map(integer, self._search("marginals", settings)._finish()[1]["marginals"]))

    def covers(self, **settings: Unpack[Settings]) -> Solutions[Cover]:
        """The covers, lazily, in the same order on any number of threads."""
        allow(settings, Settings)
        return self._search("list", settings)

    def one(self, *, seed: int = 0, **settings: Unpack[Settings]) -> Cover | None:
        """Any one cover, or None. Every method looks, so it is not stuck where a listing may be."""
        return next(iter(self._collect("one", 1, seed, settings)), None)

    def random(
        self, k: int, *, seed: int | None = None, **settings: Unpack[Settings]
    ) -> list[Cover]:
        """So many different covers, or all if there are fewer: varied and quick, but not uniform."""
        return self._collect("random", k, seed, settings)

    def sample(
        self, k: int, *, seed: int | None = None, **settings: Unpack[Settings]
    ) -> list[Cover]:
        """So many independent and exactly uniform draws, or none if there is no cover."""
        return self._collect("sample", k, seed, settings)

    def cheapest(self, k: int, **settings: Unpack[Settings]) -> list[Cover]:
        """So many of the cheapest covers, or all if there are fewer, in rising order of cost."""
        return self._collect("cheapest", k, 0, settings)

    def classes(
        self, *, symmetries: Maps | None = None, **settings: Unpack[Settings]
    ) -> Solutions[SymmetryClass]:
        """One cover for each class under the problem's symmetries, or the group of those given."""
        allow(settings, Settings)
        return self._search("list", settings, is_unique=True, symmetries=symmetries)

    def count_classes(
        self,
        *,
        symmetries: Maps | None = None,
        limit: int | None = None,
        **settings: Unpack[Settings],
    ) -> int:
        """The number of `classes`, or `limit` if that is less. It may be far quicker than a listing."""
        allow(settings, Settings)
        run = self._search("count", settings, limit=limit, is_unique=True, symmetries=symmetries)
        return integer(run._finish()[1]["count"])

    def symmetries(self, **givens: Unpack[Givens]) -> Symmetries:
        """The renamings of items that keep the problem. The time limit is ten seconds by default."""
        allow(givens, Givens)
        found = self._search("symmetries", givens)._finish()[1]
        return Symmetries(found["generators"], integer(found["order"]))

    def explain(self, **givens: Unpack[Givens]) -> Explanation:
        """A cover, or the reason why there is none. Each prints as a sentence."""
        allow(givens, Givens)
        found = self._search("explain", givens)._finish()[1]
        if "cover" in found:
            return Solvable(found["text"], tuple(found["cover"]))
        if "weights" in found:
            return Weights(**found) if "modulus" in found else Shortage(**found)
        return Conflict(**found)

    def _collect(self, goal: str, amount: int, seed: int | None, settings: Settings) -> list[Cover]:
        allow(settings, Settings)
        seed = randbits(64) if seed is None else seed
        amount, seed = whole(amount, "the number of covers"), whole(seed, "seed", most=2**64 - 1)
        run = self._search(goal, settings, amount=amount, seed=seed)
        return run._finish()[0] if amount else []

    def _search(self, goal: str, settings: Givens, **more: Any) -> Solutions[Any]:
        return Solutions(self._core, self._options, goal, {**settings, **more})

    def _numbers(self, cover: Iterable[Option]) -> list[int]:
        return self._options.numbers(cover, "the cover", is_cover=True)


def _column(column: object, what: str) -> str:
    """A column of a file, as the readers take it."""
    if isinstance(column, str):
        return column
    if (number := as_whole(column)) is None:
        raise ValueError(f"{what} takes a column's name or its number, not {column!r}")
    return str(number)
