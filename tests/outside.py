"""Puzzles that others made, with known answers. They are kept beside the checkout, where they exist."""

import json

import pytest

from tests.shell import ROOT

FOLDER = ROOT.parent / "shared" / "data"


def rows(name):
    path = FOLDER / f"{name}.jsonl"
    if not path.exists():
        pytest.skip(f"{path.name} is not in ../shared/data")
    return [json.loads(line) for line in path.read_text().splitlines()]
