"""The Python module beside xcover and miniexact from PyPI, and its other targets: `make bench-python`."""

import _thread
import random
import resource
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product

import dlx_cover
import miniexact
import xcover

Options = Sequence[Sequence[str]]
Solver = Callable[[Options], Iterator[Sequence[int]]]

PENTOMINOES = ".##/##/.# ##### ####/# ###/..## ###/## ###/.#/.# #.#/### #/#/### #/##/.## .#/###/.# ####/.# ##/.#/.##"
SUDOKU = [
    [f"p{r}{c}", f"r{r}{d}", f"c{c}{d}", f"b{r // 3 * 3 + c // 3}{d}"]
    for r, c, d in product(range(9), repeat=3)
]


def by_xcover(options: Options) -> Iterator[Sequence[int]]:
    yield from xcover.covers(options)


def by_miniexact(options: Options) -> Iterator[Sequence[int]]:
    solver = miniexact.miniexacts_x()
    numbers = {item: solver.primary(item) for item in dict.fromkeys(i for o in options for i in o)}
    for option in options:
        solver.add([numbers[item] for item in option])
    while solver.solve() == 10:
        yield solver.selected_options()


def by_us(options: Options) -> Iterator[Sequence[int]]:
    return dlx_cover.Problem(options).covers()


def tilings(rows: int, columns: int) -> Options:
    options = set()
    for name, picture in enumerate(PENTOMINOES.split()):
        cells = [
            (r, c)
            for r, row in enumerate(picture.split("/"))
            for c, x in enumerate(row)
            if x == "#"
        ]
        for turn, top, left in product(range(8), range(-4, rows + 4), range(-4, columns + 4)):
            turned = [(c, r) if turn & 4 else (r, c) for r, c in cells]
            placed = sorted(
                (top + (-r if turn & 1 else r), left + (-c if turn & 2 else c)) for r, c in turned
            )
            if all(0 <= r < rows and 0 <= c < columns for r, c in placed):
                options.add((f"piece{name}", *(f"{r}_{c}" for r, c in placed)))
    return sorted(options)


def generate(is_unique: Callable[[list[int]], bool]) -> list[int]:
    """Takes clues from a full grid for as long as the solution stays unique."""
    clues = [81 * r + 9 * c + (3 * r + r // 3 + c) % 9 for r, c in product(range(9), repeat=2)]
    for clue in random.Random(1).sample(clues, len(clues)):
        fewer = [other for other in clues if other != clue]
        clues = fewer if is_unique(fewer) else clues
    return clues


def generate_by(solver: Solver) -> list[int]:
    """The peers take no givens, so they get just the options that the clues leave."""

    def is_unique(clues: list[int]) -> bool:
        options = [SUDOKU[clue] for clue in clues]
        taken = {item for option in options for item in option}
        options += filter(taken.isdisjoint, SUDOKU)
        return len(list(islice(solver(options), 2))) == 1

    return generate(is_unique)


def generate_by_us() -> list[int]:
    problem = dlx_cover.Problem(SUDOKU)
    return generate(lambda clues: len(list(islice(problem.covers(require=clues), 2))) == 1)


def race(what: str, jobs: dict[str, Callable[[], object]], rounds: int, target: float) -> None:
    """The jobs take turns, and each keeps its best time. The first is ours."""
    best, answers = dict.fromkeys(jobs, float("inf")), []
    for _, (name, job) in product(range(rounds), jobs.items()):
        began = time.perf_counter()
        answers.append(job())
        best[name] = min(best[name], time.perf_counter() - began)
    if any(answer != answers[0] for answer in answers):
        raise SystemExit(f"{what}: the solvers disagree")
    ours, *peers = best.values()
    times = ", ".join(f"{name} {1e3 * seconds:.1f} ms" for name, seconds in best.items())
    report(f"{what} ({times}): times as fast", min(peers) / ours, least=target)


def report(what: str, value: float, least: float = 0, most: float = float("inf")) -> None:
    target = f"≥ {least}" if least else f"≤ {most}"
    print(
        f"| {what} | {value:.2f} | {target} | {'met' if least <= value <= most else 'MISSED'} |",
        flush=True,
    )


def small_solves() -> None:
    def peak_after(solves: int) -> float:
        for _ in range(solves // 2):
            problem = dlx_cover.Problem([["a", "b"], ["c"], ["a"], ["b", "c"]])
            problem.count()
            next(problem.covers())
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3

    before = peak_after(1000)
    report("MB gained over 100,000 small solves", peak_after(100_000) - before, most=1)


def large_problem() -> None:
    draw = random.Random(1)
    options = [[("cell", k) for k in draw.sample(range(1000), 5)] for _ in range(1_000_000)]
    began = time.perf_counter()
    dlx_cover.Problem(options)
    report("seconds to build 1,000,000 options", time.perf_counter() - began, most=2)


def interruptions() -> None:
    draw = random.Random(1)
    hard = dlx_cover.Problem((draw.sample(range(399), 7) for _ in range(9000)), costs=range(9000))
    jobs: list[Callable[[], object]] = [
        hard.count,
        hard.one,
        lambda: hard.cheapest(1),
        hard.explain,
        lambda: next(hard.covers()),
    ]
    signal.signal(signal.SIGINT, signal.default_int_handler)
    longest = 0.0
    for job, delay in product(jobs, [0.05, 0.5, 1.5]):
        began = time.perf_counter()
        threading.Timer(delay, _thread.interrupt_main).start()
        try:
            job()
        except KeyboardInterrupt:
            longest = max(longest, time.perf_counter() - began - delay)
    report("seconds from Ctrl-C to KeyboardInterrupt, at worst", longest, most=0.2)


def main() -> None:
    print("| what | measured | target | |\n|---|--:|--:|---|")
    # Memory comes first, while its peak is low.
    small_solves()
    large_problem()
    interruptions()
    generators: dict[str, Callable[[], object]] = {
        "dlx": generate_by_us,
        "xcover": lambda: generate_by(by_xcover),
        "miniexact": lambda: generate_by(by_miniexact),
    }
    race("a sudoku generator", generators, rounds=20, target=6)
    options = tilings(6, 10)
    listings: dict[str, Callable[[], object]] = {
        "dlx": lambda: len(list(by_us(options))),
        "xcover": lambda: len(list(by_xcover(options))),
        "miniexact": lambda: len(list(by_miniexact(options))),
    }
    race("listing the 6 by 10 pentomino tilings", listings, rounds=2, target=10)


if __name__ == "__main__":
    main()
