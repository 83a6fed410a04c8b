"""The examples of the manual and of the docstrings."""

import doctest
from pathlib import Path

import dlx_cover
import pytest


@pytest.mark.parametrize("name", ["python.md", "modelling.md"])
def test_the_manual_shows_what_happens(name):
    page = Path(__file__).parents[3] / "docs" / name
    failed, tried = doctest.testfile(str(page), module_relative=False)
    assert tried > 10 and not failed


def test_the_docstring_shows_what_happens():
    failed, tried = doctest.testmod(dlx_cover)
    assert tried and not failed
