"""Answers against brute force, and each way to give a problem."""

import pickle
import random
from collections import Counter
from decimal import Decimal
from itertools import combinations

import numpy as np
import pytest
from dlx_cover import Coloured, Conflict, Problem, Shortage, Solvable, Weights

PRIMARY = ["a", 1, (2, 3), b"a"]
SECONDARY = [frozenset(), 2.5]


def is_cover(options, bounds):
    entries = [entry for option in options for entry in option]
    times = Counter(getattr(entry, "item", entry) for entry in entries)
    return all(least <= times[item] <= most for item, (least, most) in bounds.items()) and all(
        times[item] <= 1
        or any(entries.count(Coloured(item, colour)) == times[item] for colour in (1, "1"))
        for item in SECONDARY
    )


@pytest.mark.parametrize("seed", range(60))
def test_every_question_agrees_with_brute_force(seed):
    draw = random.Random(seed)
    bounds = {item: draw.choice([(1, 1), (1, 1), (0, 1), (1, 2)]) for item in PRIMARY}
    options = [
        draw.sample(PRIMARY, draw.randint(1, 2))
        + [
            draw.choice([s, Coloured(s, 1), Coloured(s, "1")])
            for s in SECONDARY
            if draw.random() < 0.3
        ]
        for _ in range(10)
    ]
    costs = [Decimal(draw.randint(-20, 50)) / 10 for _ in options]
    problem = Problem(
        iter(options),
        primary=PRIMARY,
        secondary=SECONDARY,
        multiplicities=bounds,
        costs=map(float, costs),
    )
    assert [set(problem.option(k)) for k in range(problem.option_count)] == [
        set(option) for option in options
    ]
    if seed % 2:
        problem = pickle.loads(pickle.dumps(problem))
    given = {"require": {0} if seed % 3 == 0 else (), "forbid": np.array([1])}
    sets = (chosen for size in range(9) for chosen in combinations(range(10), size))
    covers = [
        c
        for c in sets
        if 1 not in c
        and set(given["require"]) <= set(c)
        and is_cover([options[k] for k in c], bounds)
    ]
    prices = sorted(sum(costs[k] for k in cover) for cover in covers)

    assert problem.count(**given) == len(covers)
    for limit in 0, 1, 2, 10**6:
        assert problem.count(limit=limit, **given) == min(limit, len(covers))
    assert problem.count(memory=0, **given) == len(covers)
    assert problem.marginals(**given) == [sum(k in cover for cover in covers) for k in range(10)]
    for chosen in combinations(range(10), 3):
        assert problem.is_cover(chosen) == is_cover([options[k] for k in chosen], bounds)
    assert all(map(problem.is_cover, covers))
    assert sorted(problem.covers(**given)) == sorted(covers) == sorted(problem.random(999, **given))
    assert list(problem.covers(threads=2, **given)) == list(problem.covers(**given))
    assert problem.one(**given) in (covers or [None])
    assert set(problem.sample(5, **given)) <= set(covers)
    assert [problem.cost(cover) for cover in problem.cheapest(3, **given)] == prices[:3]
    assert problem.count(max_cost=3, **given) == sum(price <= 3 for price in prices)
    assert problem.count(max_cost=3, limit=2, **given) == sum(price <= 3 for price in prices[:2])
    classes = list(problem.classes(**given))
    assert (sum(c.size for c in classes), len(classes)) == (
        len(covers),
        problem.count_classes(**given),
    )
    assert problem.count_classes(limit=2, **given) == min(2, len(classes))
    assert isinstance(problem.explain(**given), Solvable) == bool(covers)


def test_a_limit_caps_a_huge_count():
    coins = Problem([k // 2] for k in range(200))
    assert coins.count(limit=2) == coins.count(limit=2, progress=lambda _: None) == 2


def test_a_flaw_names_the_callers_items():
    problem = Problem([[("a", 1)], ["b"], [("a", 1), "b"]], labels=["p", "q", "r"])
    assert problem.verify([1, "p"]) is None
    for cover, flaw in [
        ([1], r"\('a', 1\) is covered 0 times"),
        ([1, 2], "option 2 covers it again"),
        ([2, 2], "listed twice"),
    ]:
        assert not problem.is_cover(cover)
        with pytest.raises(ValueError, match=flaw):
            problem.verify(cover)


def test_a_count_may_have_more_digits_than_python_reads():
    assert Problem([k // 10] for k in range(50_000)).count() == 10**5000


@pytest.mark.parametrize(
    "dress", [list, np.array, lambda rows: np.array(rows, bool), lambda rows: np.array(rows, float)]
)
def test_a_matrix_has_its_columns_for_items(dress):
    rows = dress([[1, 0, 1], [0, 1, 1], [0, 0, 0], [0, 1, 0]])
    problem = Problem.from_matrix(rows, secondary=[2], costs=np.array([1.5, 2, 3, 4], np.float32))
    assert (problem.primary, list(problem.covers()), problem.cost([0, 3])) == (
        [0, 1],
        [(0, 3)],
        5.5,
    )
    assert Problem.from_matrix(dress([[1, 0]])).count() == 0


def test_an_array_with_no_rows_keeps_its_columns():
    problem = Problem.from_matrix(np.zeros((0, 3)))
    assert (problem.primary, problem.count()) == ([0, 1, 2], 0)


def test_a_file_keeps_its_names(tmp_path):
    path = tmp_path / "crews.csv"
    path.write_text("crew;Mon;van;price\nada;1;1;2,5\nben;1;0;3\n", encoding="utf-16")
    problem = Problem.from_file(path, secondary=["van"], cost_column="price")
    assert (problem.label(*problem.cheapest(1)[0]), problem.option(0)) == ("ada", ["Mon", "van"])
    assert pickle.loads(pickle.dumps(problem)).label(1) == "ben"
    assert "header" in problem.notes[0]
    with pytest.raises(FileNotFoundError):
        Problem.from_file(tmp_path / "none")
    with pytest.raises(ValueError, match="line 2"):
        Problem.from_file(path)


def test_reasons_name_the_callers_items():
    triangle = Problem([[1, 2], [2, 3], [1, 3]]).explain()
    assert isinstance(triangle, Weights) and (triangle.weights, triangle.modulus) == (
        {1: 1, 2: 1, 3: 1},
        2,
    )
    clash = Problem([[(0,), "x"], [(1,), "x"], [(2,)]], secondary=["x"]).explain()
    assert isinstance(clash, Shortage) and clash.weights == {(0,): 1, (1,): 1, "x": -1}
    colours = Problem([[1, Coloured("x", "red")], [2, Coloured("x", "blue")], [3]], secondary=["x"])
    assert isinstance(colours.explain(), Conflict) and colours.explain().items == [1, 2]


def test_found_symmetries_can_be_given_back():
    ring = Problem([k, (k + 1) % 4] for k in range(4))
    found = ring.symmetries()
    assert (
        found.order,
        ring.count_classes(symmetries=found),
        ring.count_classes(symmetries=[]),
    ) == (8, 1, 2)
    assert ring.count(invariant_under=found.generators) == 0


def test_draws_differ_unless_they_have_a_seed():
    coins = Problem([k // 2] for k in range(200))
    for draw in coins.sample, coins.random:
        assert draw(1) != draw(1) and draw(1, seed=3) == draw(1, seed=3)


def test_givens_may_be_labels():
    problem = Problem([["a"], ["a"], ["a"], ["a"]], labels=["1", "0", "x", "x"])
    assert list(problem.covers(require=["0"])) == list(problem.covers(require=[1])) == [(1,)]
    with pytest.raises(ValueError, match="2 options have the label 'x'"):
        problem.count(forbid=["x"])


def test_all_costs_of_a_problem_have_one_type():
    for costs, kind in ([0.5, 1.5], Decimal), ([1.0, 1], int):
        total = Problem([["a"], ["b"]], costs=costs).cost([0, 1])
        assert (total, type(total)) == (2, kind)


def test_a_multiplicity_may_have_no_most():
    assert Problem([["a"]] * 5, multiplicities={"a": (1, None)}).count() == 31


def test_notes_name_what_can_play_no_part():
    assert Problem([["a", "van"], ["x"]], secondary=["bus", "x"]).notes == [
        "the item 'bus' is in no option",
        "option 1 has no primary item, so it is never chosen",
    ]


PAIR = Problem([["a"], ["b"]])


@pytest.mark.parametrize(
    "mistake, cause",
    [
        (lambda: Problem([["a", "a"]]), "option 0 names the item 'a' twice"),
        (
            lambda: Problem([["a"], [("b", 1)]], primary=["a"]),
            r"option 1 names the item \('b', 1\)",
        ),
        (lambda: Problem([[["a"]]]), "unhashable"),
        (lambda: Problem([1]), "not iterable"),
        (lambda: Problem(["Mon", "Tue"]), "one string"),
        (lambda: Problem([["L"]], multiplicities={"l": 2}), "'l' has a multiplicity"),
        (lambda: Problem([["a"], ["a"]], costs={5, 1}), "a list"),
        (lambda: Problem([["a"]], labels=["x", "y"]), "2 labels for 1 options"),
        (lambda: Problem.from_matrix([[1, 1]], secondary=[False, True]), "no column False"),
        (lambda: PAIR.count(require=["a"]), "no options have the label 'a'"),
        (lambda: Problem([{"a": None}]), "Coloured"),
        (lambda: Problem([[Coloured("a", 1)]]), "colours the primary item 'a'"),
        (lambda: Problem([], secondary="van"), "one string"),
        (lambda: Problem([], primary=["a"], secondary=["a"]), "both primary and secondary"),
        (lambda: Problem([], multiplicities={"a": (2, 1)}), "multiplicity 2:1"),
        (lambda: Problem([], multiplicities={"a": -1}), "multiplicity of 'a'"),
        (lambda: Problem([["a"]], costs=[1, 2]), "2 costs for 1 options"),
        (lambda: Problem([["a"]], costs={0: 2}), "a list"),
        (lambda: Problem([["a"]], costs=[float("nan")]), "nan is no cost"),
        (lambda: Problem([["a"]], costs=[10**30]), "28 digits.*round"),
        (lambda: Problem.from_matrix([[1, 2]]), "row 0, column 1 holds 2"),
        (lambda: Problem.from_matrix([[1, 0], [1]]), "row 1 has length 1"),
        (lambda: Problem.from_matrix([1, 0]), "each row of a matrix must be a list"),
        (lambda: Problem.from_matrix([[1]], secondary=[1]), "no column 1"),
        (lambda: Problem.from_file("p", input_format="xml"), "miniexact"),
        (lambda: PAIR.count(require=[2]), "no option 2"),
        (lambda: PAIR.covers(require=[2], threads=2), "no option 2"),
        (lambda: PAIR.covers(forbid=[-1]), "forbid"),
        (lambda: PAIR.count(require=0), "require must be a list"),
        (lambda: PAIR.count(require=[False, True]), "numbers or labels"),
        (lambda: Problem({"A": [1, 2]}), "options must be a list"),
        (lambda: PAIR.count(threads=0), "threads"),
        (lambda: PAIR.count(time_limit=float("nan")), "time_limit"),
        (lambda: PAIR.count(time_limit=-1), "time_limit"),
        (lambda: PAIR.count(progress=True), "progress"),
        (lambda: PAIR.count(invariant_under={"a": "c"}), "no item 'c'"),
        (lambda: PAIR.sample(-1), "number of covers"),
        (lambda: PAIR.cost([2]), "no option 2"),
    ],
)
def test_bad_input_is_a_value_error_with_its_cause(mistake, cause):
    with pytest.raises(ValueError, match=cause):
        mistake()


def test_a_keyword_of_another_method_is_not_ignored():
    with pytest.raises(TypeError, match="seed"):
        PAIR.classes(seed=1)
