"""One search: its settings, its progress and its end."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from decimal import Decimal
from itertools import starmap
from operator import index
from typing import Any, Protocol, TypeAlias, TypedDict, TypeVar

from . import _engine
from ._results import Cost, OutOfTime, Progress, Symmetries, SymmetryClass, integer

T = TypeVar("T")
Maps: TypeAlias = Iterable[Mapping[Any, Hashable]] | Mapping[Any, Hashable] | Symmetries


class Bar(Protocol):
    """What is needed of a tqdm bar."""

    total: Any
    n: Any

    def update(self, n: float, /) -> object: ...


class Givens(TypedDict, total=False):
    require: Iterable[int | str]
    forbid: Iterable[int | str]
    time_limit: float | None


class Settings(Givens, total=False):
    threads: int | None
    progress: Callable[[Progress], object] | Bar | None


class Narrowing(Settings, total=False):
    max_cost: object
    invariant_under: Maps | None


def whole(value: int, what: str, least: int = 0, most: int = 2**63) -> int:
    """Checks a whole number, which may be one of NumPy's."""
    if not (hasattr(value, "__index__") and least <= index(value) <= most):
        raise ValueError(f"{what} must be a whole number from {least} to {most}, not {value!r}")
    return index(value)


def exact_cost(problem: _engine.Problem, text: str) -> Cost:
    return Decimal(text) if problem.has_fractions() else integer(text)


def _options(problem: _engine.Problem, options: Iterable[int | str], what: str) -> list[int]:
    is_list = isinstance(options, Iterable) and not isinstance(options, str)
    numbers: list[Any] = list(options) if is_list else [None]
    # The test for plain ints comes first, since this is much of the time of a small search.
    if set(map(type, numbers)) <= {int} and min(numbers, default=0) >= 0:
        return numbers
    if any(isinstance(number, bool) or number is None for number in numbers):
        raise ValueError(f"{what} must be a list of numbers or labels of options, not {options!r}")
    labels = [one for one in numbers if isinstance(one, str)]
    labelled = dict(zip(labels, map(_only_option, labels, problem.labelled(labels)), strict=True))
    return [
        labelled[one] if isinstance(one, str) else whole(one, f"each option in {what}")
        for one in numbers
    ]


def _only_option(label: str, options: list[int]) -> int:
    if len(options) != 1:
        raise ValueError(f"{len(options) or 'no'} options have the label {label!r}")
    return options[0]


def _maps(maps: Maps | None) -> list[dict[Any, Hashable]] | None:
    if maps is None:
        return None
    if isinstance(maps, Symmetries):
        return maps.generators
    return [dict(maps)] if isinstance(maps, Mapping) else [dict(one) for one in maps]


def allow(settings: Mapping[str, object], kind: type) -> None:
    """Refuses a keyword that a method does not take, as Python would."""
    for name in settings.keys() - kind.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {name!r}")


class Solutions(Iterator[T]):
    """A lazy iterator over a search's results. Closing or dropping it ends the search.

    One that has raised keeps raising, so a search that was cut short never looks complete. Only a
    `Problem` makes one: the arguments of the constructor are private.
    """

    def __init__(
        self,
        problem: _engine.Problem,
        goal: str,
        amount: int = 0,
        *,
        require: Iterable[int | str] = (),
        forbid: Iterable[int | str] = (),
        time_limit: float | None = None,
        threads: int | None = None,
        progress: Callable[[Progress], object] | Bar | None = None,
        max_cost: object = None,
        invariant_under: Maps | None = None,
        symmetries: Maps | None = None,
        is_unique: bool = False,
        seed: int = 0,
    ) -> None:
        if not (progress is None or callable(progress) or hasattr(progress, "update")):
            raise ValueError(f"progress must be a function or a tqdm bar, not {progress!r}")
        try:
            settings = {
                "require": _options(problem, require, "require"),
                "forbid": _options(problem, forbid, "forbid"),
                "time_limit": time_limit,
                "threads": None if threads is None else whole(threads, "threads", 1, 4096),
                "is_watched": progress is not None,
                "max_cost": None if max_cost == math.inf else max_cost,
                "invariant_under": _maps(invariant_under),
                "symmetries": _maps(symmetries),
                "is_unique": is_unique,
                "seed": seed,
            }
            self._run = _engine.Run(problem, goal, amount, settings)
        except (TypeError, OverflowError) as error:
            cause = f": {error.__cause__}" if error.__cause__ else ""
            raise ValueError(f"{error}{cause}") from error
        self._problem = problem
        self._progress = progress
        self._is_unique = is_unique
        self._ready: deque[T] = deque()

    def __next__(self) -> T:
        if not self._ready:
            self._pull()
        if not self._ready:
            self._conclude()
            raise StopIteration
        return self._ready.popleft()

    def close(self) -> None:
        """Ends the search now. Asking for more is then an error."""
        self._ready.clear()
        self._run.close()

    def __enter__(self) -> Solutions[T]:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _finish(self) -> tuple[list[T], dict[str, Any]]:
        """All results, and how the search ended."""
        while self._pull():
            pass
        return list(self._ready), self._conclude()

    def _pull(self) -> bool:
        try:
            found = self._run.pull(self._report)
        except BaseException:
            # A traceback may keep this object for long, and the search must not go on meanwhile.
            self.close()
            raise
        results: Iterable[Any] = starmap(SymmetryClass, found) if self._is_unique else found
        self._ready.extend(results)
        return bool(found)

    def _conclude(self) -> dict[str, Any]:
        outcome = self._run.outcome()
        if not outcome.pop("is_whole"):
            raise self._out_of_time(outcome)
        return outcome

    def _out_of_time(self, outcome: dict[str, Any]) -> OutOfTime:
        error = OutOfTime("the time ran out before the search had ended")
        vars(error).update(self._figures(outcome), covers=tuple(self._ready))
        return error

    def _figures(self, record: dict[str, Any]) -> dict[str, Any]:
        costs = [key for key in ("best", "bound") if record.get(key)]
        figures = {key: exact_cost(self._problem, record[key]) for key in costs}
        return figures | {"count": integer(record.get("count", "0"))}

    def _report(self, record: dict[str, Any]) -> None:
        progress = Progress(
            record["fraction"], record["elapsed"], record["eta"], **self._figures(record)
        )
        if callable(self._progress):
            self._progress(progress)
        elif (bar := self._progress) is not None:
            bar.total = bar.total or 100
            if progress.bound is not None and hasattr(bar, "set_postfix_str"):
                bar.set_postfix_str(f"best {progress.best}, bound {progress.bound}")
            # A bar shows all the digits that it is given.
            done = progress.fraction * bar.total
            bar.update((int(done) if bar.total >= 100 else round(done, 2)) - bar.n)
