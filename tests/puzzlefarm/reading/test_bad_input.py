"""Reading takes linear time and little memory.

The long texts take a fraction of a second. In quadratic time they would take many times the timeout.
"""

import io
import json
from itertools import islice
from random import Random

import pytest

from puzzlefarm.reading import LONGEST_RECORD, entries_in
from tests.puzzlefarm.reading.damage import FILES, damaged
from tests.puzzlefarm.reading.samples import BRIDGES, SIX, entries, only_fault, read, rows, sudoku

RECORD = sudoku(SIX)
PADDED = RECORD | {"note": "x" * 10_000}


@pytest.fixture(scope="module", autouse=True)
def _games_are_compiled():
    assert all(entry.value for file in FILES for entry in entries(file))


def soon(test):
    return pytest.mark.timeout(30, func_only=True)(test)


@pytest.mark.slow
@soon
@pytest.mark.parametrize(
    "line",
    ["1" + " " * 400_000 + "x", "a" + "\u0301" * 450_000 + "\u0316" * 450_000, "1" + "," * 400_000],
    ids=["spaces", "accents", "empty fields"],
)
def test_a_long_line_costs_only_itself(line):
    first, fault, last = read(f"{SIX}\n{line}\n{SIX}\n")
    assert (first, fault[0], last) == (RECORD, 2, RECORD)


@soon
def test_an_array_may_open_with_many_blank_lines():
    assert read("[" + "\n" * 500_000 + json.dumps(RECORD) + "]") == [RECORD]


def test_a_fault_in_json_does_not_cost_a_pass_over_the_text_before_it(monkeypatch):
    passed_over, construct = [], json.JSONDecodeError.__init__

    def counting(error, message, text, position):
        passed_over.append(position)
        construct(error, message, text, position)

    monkeypatch.setattr(json.JSONDecodeError, "__init__", counting)
    cut_short = json.dumps({"puzzles": [RECORD] * 500}, indent=1)[:-10]
    assert read(cut_short).count(RECORD) == 499
    assert sum(passed_over) < 10 * len(cut_short)
    passed_over.clear()
    read('{"a":[\n' + "[1\n],\n" * 5000)
    assert 0 < sum(passed_over) < 10 * 30_000


@pytest.mark.parametrize(("left", "right"), [(0, 20), (11, 9), (20, 0)])
def test_a_grid_is_found_among_empty_columns(left, right):
    sheet = ["," * left + ",".join(row).replace(".", "") + "," * right for row in rows(SIX)]
    assert read("\n".join(sheet)) == [RECORD]


def test_a_grid_wider_than_any_spreadsheet_is_refused():
    assert "at most 16,384 squares" in only_fault(f"1{',' * 16_384}\n" * 2)[1]


def test_a_row_with_too_many_filled_squares_is_refused_but_a_long_title_is_not():
    grid = "\n".join(rows(SIX))
    assert "200 may be filled" in only_fault(f"{'1. 1.1 ' * 70}\n" * 2)[1]
    assert read(f"{'A long title. ' * 70}\n{grid}") == [RECORD]


def test_the_rows_around_a_huge_one_do_not_pass_for_grids():
    grid = [*BRIDGES[:3], "}" * 20_000, *BRIDGES[3:]]
    assert read("\n".join(grid)) == [(1, "Line 4 has 20000 squares, but its grid is 7 wide.")]


@pytest.mark.parametrize("options", [{}, {"indent": 1}, {"sort_keys": True}])
def test_a_long_pack_is_read_one_record_at_a_time(options):
    pack = {"schema": "puzzlefarm-pack/1", "name": '"puzzles":[', "puzzles": [PADDED] * 300, "version": 7}
    source = io.StringIO(json.dumps(pack, **options) + "\n" + json.dumps(RECORD))
    found = entries_in(source)
    first = list(islice(found, 10))
    assert source.tell() < 1.1 * LONGEST_RECORD
    *packed, last = [*first, *found]
    assert [(entry.line, entry.value) for entry in packed] == list(enumerate(pack["puzzles"], 1))
    assert packed[0].pack == pack | {"puzzles": []}
    assert (last.value, last.pack) == (RECORD, None)


@pytest.mark.parametrize("cut", [1, 2, 20])
def test_a_long_pack_that_is_cut_short_says_so(cut):
    *whole, last = entries(json.dumps({"schema": "", "puzzles": [PADDED] * 120})[:-cut])
    assert [entry.value for entry in whole] == [PADDED] * (119 if cut == 20 else 120)
    assert last.fault


@pytest.mark.slow
@soon
@pytest.mark.parametrize(("files", "longest_run"), [(500, 100), (25, 100_000)])
def test_damaged_files_give_only_records_and_short_faults(files, longest_run):
    for seed in range(files):
        for entry in entries(damaged(Random(seed), longest_run)):
            assert (entry.value is None) != (entry.fault is None), seed
            assert len(entry.fault or "") < 300, seed
