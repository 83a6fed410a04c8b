"""The examples of the manual and of the docstrings."""

import doctest
from pathlib import Path

import dlx_cover


def test_the_manual_shows_what_happens():
    page = Path(__file__).parents[3] / "docs/python.md"
    failed, tried = doctest.testfile(str(page), module_relative=False)
    assert tried > 10 and not failed


def test_the_docstring_shows_what_happens():
    failed, tried = doctest.testmod(dlx_cover)
    assert tried and not failed
