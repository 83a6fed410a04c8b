"""Packing puzzles."""

from collections import Counter
from xml.etree import ElementTree

import pytest
from dlx_cover import NoPacking, OutOfTime, Puzzle, Sheet

DOMINOES = Puzzle.named("4x4", "dominoes any")


def test_each_question_is_about_the_packings_that_are_wanted():
    wanted = [{}, {"unique": True}, {"unique": "turns"}, {"symmetry": 90}, {"symmetry": "mirror"}]
    for keywords, count in zip(wanted, [36, 9, 9, 2, 12], strict=True):
        listed = set(DOMINOES.packings(**keywords))
        assert len(listed) == DOMINOES.count(**keywords) == count
        assert set(DOMINOES.random(99, **keywords)) == listed
        assert {DOMINOES.one(**keywords), *DOMINOES.sample(3, **keywords)} <= listed
    assert sum(packing.class_size for packing in DOMINOES.packings(unique=True)) == 36
    assert DOMINOES.count(limit=2) == 2


def test_a_cell_has_a_layer_only_in_a_solid(tmp_path):
    path = tmp_path / "tower.puzzle"
    path.write_text("board 3x1x1\npiece D\n##")
    tower = Puzzle.from_file(path).block([(0, 0, 0)])
    assert tower.one().pieces == (("D", ((1, 0, 0), (2, 0, 0))),)
    assert Puzzle.named("1x2", "dominoes").one().pieces == (("D", ((0, 0), (0, 1))),)


def test_flips_and_the_fullest_packing():
    skew = Puzzle("board\n##.\n.##\n\npiece S\n.##\n##.")
    assert (skew.count(), skew.no_flips().count(), skew.no_flips().most().pieces) == (1, 0, ())
    assert len(Puzzle("board 6x6\npiece I any\n####").most().pieces) == 8


def test_results_show_themselves_with_names_as_text():
    packing = Puzzle("board 1x2\npiece <b>&\n##").explain()
    for picture in packing._repr_svg_(), Sheet([packing, packing])._repr_svg_():
        assert "<b>&" in [part.text for part in ElementTree.fromstring(picture).iter()]
    reason = Puzzle("board 2x2\npiece <b>\n###\n#").explain()
    assert isinstance(reason, NoPacking) and not reason
    assert "`&lt;b&gt;` fits nowhere" in reason._repr_html_()


def test_a_search_that_is_stopped_says_so():
    with pytest.raises(OutOfTime) as stopped:
        Puzzle.named("6x10", "pentominoes").random(5, time_limit=0)
    assert stopped.value.packings == ()


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: Puzzle("board 2x2\npeice D\n##"), "line 2: `peice` is no keyword"),
        (lambda: Puzzle(b"board 2x2"), "from_file"),
        (lambda: Puzzle.named((6, 10), "pentominoes"), "string"),
        (lambda: DOMINOES.block([(0, 0, 0)]), r"\(row, column\)"),
        (lambda: DOMINOES.block([(9, 9)]), "no cell 9,9"),
        (lambda: DOMINOES.block((0, 0)), "a cell"),
        (lambda: DOMINOES.count(unique="all"), "mirrors or turns"),
        (lambda: DOMINOES.count(symmetry=60), "does not leave the board unchanged"),
        (lambda: Sheet([None]), "only packings"),
    ],
)
def test_a_mistake_is_a_value_error_with_its_cause(mistake, cause):
    with pytest.raises(ValueError, match=cause):
        mistake()


def test_a_missing_file_is_an_os_error(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"none\.puzzle"):
        Puzzle.from_file(tmp_path / "none.puzzle")


def test_a_heat_map_counts_what_a_listing_has():
    puzzle = Puzzle("board\n###\n##?\n\npiece L\n##\n#\n\npiece dot any\n#")
    packings, heat = list(puzzle.packings()), puzzle.marginals()
    pieces = [piece for packing in packings for piece in packing.pieces]
    assert heat.count == len(packings)
    for cell, counts in heat.cells.items():
        assert counts == Counter(piece.name for piece in pieces if cell in piece.cells)
    assert len(heat.cells) == 6 and "any piece" in repr(heat)
    ElementTree.fromstring(heat.svg)
    with pytest.raises(ValueError, match="marginals cannot be used with unique"):
        puzzle.marginals(unique=True)
