import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

import puzzlefarm
from puzzlefarm.reading import read_entries
from tests.puzzlefarm.reading.samples import (
    BRIDGES,
    NINE,
    OTHER_NINE,
    SIX,
    bridges,
    entries,
    only_fault,
    read,
    rows,
    sudoku,
)
from tests.servers import program

EMPTY_ON_TOP = "." * 9 + NINE[9:]
SQUARE_BRIDGES = [
    "2.4.3.2.1",
    "." * 9,
    "..2.1....",
    "." * 9,
    "2.3.3.3.1",
    "." * 9,
    "1.2.4.3..",
    "." * 9,
    "..2.3.1..",
]


def plain(grid):
    return "\n".join(grid) + "\n"


def boxed(grid, between=" | ", rule="------+-------+------"):
    lines = [between.join(" ".join(row[at : at + 3]) for at in (0, 3, 6)) for row in grid]
    return plain([*lines[:3], rule, *lines[3:6], rule, *lines[6:]])


def in_cells(delimiter, blank=""):
    return lambda grid: plain(delimiter.join(row).replace(".", blank) for row in grid)


STYLES = {
    "plain": plain,
    "zeros": lambda grid: plain(grid).replace(".", "0"),
    "spaced": in_cells(" ", "."),
    "commas": in_cells(","),
    "semicolons": in_cells(";", "0"),
    "tabs": in_cells("\t"),
    "bars": lambda grid: plain("|" + "|".join(row).replace(".", " ") + "|" for row in grid),
    "indented": lambda grid: plain("\t" + row + "  " for row in grid),
    "remarks": lambda grid: plain([grid[0] + " # top", "# more", *grid[1:]]),
    "double-spaced": lambda grid: plain(grid).replace("\n", "\n\n"),
    "titled": lambda grid: "Grid 01\n" + plain(grid),
    "numbered": lambda grid: "\n12.\n" + plain(grid),
    "dated": lambda grid: "\n2027-01-31\n" + plain(grid),
    "section": lambda grid: "[Puzzle]\n" + plain(grid),
    "statistics": lambda grid: plain(grid) + "Number of Givens: 27\nDifficulty: Easy\n",
}
SUDOKU_STYLES = {
    "boxed": boxed,
    "bands": lambda grid: boxed(grid, "  ", ""),
    "framed": lambda grid: "*-----------*\n" + boxed(grid, "|", "|---+---+---|") + "*-----------*\n",
    "a stray blank line": lambda grid: plain([*grid[:4], "", *grid[4:]]),
}


@pytest.mark.parametrize("between", ["", "\n", "\n\n"])
@pytest.mark.parametrize("style", [*STYLES, *SUDOKU_STYLES])
def test_sudoku_grids_as_people_keep_them_read_as_clean_ones(style, between):
    lines = [NINE, OTHER_NINE] * 5
    text = between.join((STYLES | SUDOKU_STYLES)[style](rows(line)) for line in lines)
    assert read(text) == list(map(sudoku, lines))


@pytest.mark.parametrize("style", STYLES)
def test_bridges_of_any_shape_are_read_among_sudoku_grids(style):
    grids = [BRIDGES, SQUARE_BRIDGES, rows(SIX), BRIDGES]
    text = "\n".join(map(STYLES[style], grids))
    assert read(text) == [bridges(BRIDGES), bridges(SQUARE_BRIDGES), sudoku(SIX), bridges(BRIDGES)]


def test_an_empty_row_of_a_sheet_may_be_in_a_grid_or_between_two():
    lines = [EMPTY_ON_TOP, NINE, EMPTY_ON_TOP[::-1], EMPTY_ON_TOP, OTHER_NINE]
    text = "".join(in_cells(",")(rows(line)) + ",,,,,,,,\n" for line in lines)
    assert read(text) == list(map(sudoku, lines))


def test_a_grid_has_the_line_of_its_first_row():
    text = f"Title\n\n{boxed(rows(NINE))}\n{plain(BRIDGES)}{NINE}"
    assert [entry.line for entry in entries(text)] == [3, 15, 20]


@pytest.mark.parametrize(
    ("damaged", "cause"),
    [
        (rows(NINE)[:8], "not 8 of 9"),
        (rows(NINE.replace("9", "."))[:8], "not 8 of 9"),
        ([*rows(NINE), "1........"], "not 10 of 9"),
        ([*rows(NINE)[:4], "3...9..7", *rows(NINE)[5:]], "Line 15 has 8 squares, but its grid is 9 wide"),
        (rows("?" + NINE[1:]), "row 1, column 1 has '?'"),
        ([*BRIDGES[:4], "1..4..x"], "row 5, column 7 has 'x'"),
        ([*BRIDGES[:4], "oo2oooo"], "row 5, column 1 has 'o'"),
        ([BRIDGES[0][1:], *BRIDGES[1:]], "Line 11 has 6 squares"),
    ],
)
def test_a_damaged_grid_is_named_with_its_cause_and_costs_only_itself(damaged, cause):
    first, (line, fault), last = read("\n".join(map(plain, [rows(NINE), damaged, rows(OTHER_NINE)])))
    assert [first, last] == [sudoku(NINE), sudoku(OTHER_NINE)]
    assert line == 11
    assert cause in fault


def test_a_grid_with_clashing_clues_is_still_a_sudoku():
    assert read(plain(rows("7" + NINE[1:]))) == [sudoku("7" + NINE[1:])]


def test_an_ambiguous_grid_is_reported_and_not_guessed():
    either = ["1.2...", "......", "..1...", "......", "......", "......"]
    assert "a Bridges grid or a Sudoku grid. Say which with --game" in only_fault(plain(either))[1]
    assert read(plain(either), "bridges") == [bridges(either)]
    assert read(plain(either), "sudoku") == [sudoku("".join(either))]


def test_the_rows_in_a_broken_record_do_not_pass_for_a_grid():
    broken = json.dumps(sudoku(NINE), indent=2).replace('"game":', "game:")
    assert all(entry.fault for entry in entries(broken))


@pytest.mark.slow
@given(
    st.lists(
        st.sampled_from([*rows(NINE), NINE, "", ",,,,,,,,", "Title", "id,grid", '"', "--", "1"]), max_size=90
    )
)
def test_whole_lines_are_never_lost_among_others(lines):
    read_lines = {entry.line for entry in entries("\n".join(lines)) if entry.value == sudoku(NINE)}
    assert read_lines >= {place for place, line in enumerate(lines, 1) if line == NINE}


def test_empty_columns_beside_a_sudoku_are_no_part_of_it():
    assert read(in_cells(",")([f".{row}." for row in rows(NINE)])) == [sudoku(NINE)]


@pytest.mark.slow
@pytest.mark.parametrize("size", ["5x10", "6x12", "7x15", "7x7", "11x8"])
@pytest.mark.parametrize(("style", "between"), [("plain", "\n"), ("commas", ",,,,,\n"), ("plain", "")])
def test_bridges_of_any_shape_are_parted_where_they_end(size, style, between):
    if not between and size != "7x7":
        between = "Next\n"
    ids = subprocess.check_output([program("sgt-bridges"), "--generate", "40", f"{size}m2#1"], text=True)
    puzzles = read(ids)
    empty_row = "," * (int(size.partition("x")[0]) - 1) + "\n" if "," in between else between
    found = read(empty_row.join(STYLES[style](one["puzzle"]["grid"]) for one in puzzles))
    doubts = [fault for one in found if isinstance(one, tuple) for fault in one[1:]]
    assert all(one in puzzles for one in found if isinstance(one, dict))
    assert all("could end on line" in fault for fault in doubts)
    assert len(found) + len(doubts) >= len(puzzles)
    assert not doubts or (style == "commas" and size != "7x7")


@pytest.mark.parametrize("blank", "-–xX?")
@pytest.mark.parametrize("style", ["plain", "spaced", "tabs", "titled"])
def test_any_one_mark_may_be_the_blank(style, blank):
    empty_below = EMPTY_ON_TOP[::-1]
    grids = [rows(EMPTY_ON_TOP), BRIDGES, rows(empty_below), SQUARE_BRIDGES, rows(NINE)]
    text = "\n".join(STYLES[style]([row.replace(".", blank) for row in grid]) for grid in grids)
    expected = [sudoku(EMPTY_ON_TOP), bridges(BRIDGES), sudoku(empty_below), bridges(SQUARE_BRIDGES)]
    assert read(text + NINE.replace(".", blank)) == [*expected, sudoku(NINE), sudoku(NINE)]


@pytest.mark.parametrize(
    ("blank", "rule"), [(".", "-" * 9), (".", "- " * 9), ("-", "-" * 21), ("-", "------+-------+------")]
)
def test_a_divider_is_no_row_of_dashes(blank, rule):
    grid = [row.replace(".", blank) for row in rows(EMPTY_ON_TOP)]
    assert read(f"{rule}\n{boxed(grid, rule=rule)}{rule}\n") == [sudoku(EMPTY_ON_TOP)]


@pytest.mark.parametrize("sizes", ["{0} {1}", "{1} {0}", "{0} {1} 9", "{0} {1} 120", "{0},{1},12"])
@pytest.mark.parametrize("between", ["", "\n"])
def test_a_line_of_sizes_is_no_row(sizes, between):
    grids = [BRIDGES, SQUARE_BRIDGES, BRIDGES]
    files = [sizes.format(len(grid), len(grid[0])) + "\n" + in_cells(" ", "0")(grid) for grid in grids]
    assert read(between.join(files)) == list(map(bridges, grids))


def test_the_rows_of_a_narrow_grid_are_no_sizes():
    assert read("3 0 2\n0 0 0\n2 0 1\n") == [bridges(["3.2", "...", "2.1"])]


@pytest.mark.parametrize("delimiter", "\t,;")
@pytest.mark.parametrize("grid", [BRIDGES, SQUARE_BRIDGES, rows(NINE)], ids=["wide", "square", "sudoku"])
@pytest.mark.parametrize(
    "edit",
    [
        lambda grid: ["." * len(grid[0]), *grid],
        lambda grid: [*grid, "." * len(grid[0])],
        lambda grid: [row + "." for row in grid],
        lambda grid: ["." + row for row in grid],
    ],
    ids=["row above", "row below", "column after", "column before"],
)
@pytest.mark.parametrize("title", ["", "Monday's puzzle{0}{0}\n"])
def test_a_margin_in_a_sheet_is_no_part_of_the_grid(delimiter, grid, edit, title):
    (record,) = read(title.format(delimiter) + in_cells(delimiter)(edit(grid)))
    assert record["puzzle"]["grid"] == grid


def test_an_empty_row_above_a_grid_with_dots_is_no_part_of_it():
    assert read(",,,,,,\n" + in_cells(",", ".")(BRIDGES)) == [bridges(BRIDGES)]


def test_an_empty_edge_that_makes_a_grid_square_belongs_to_it():
    grid = [row + "." for row in ["2.3..1", "......", "3.6.2.", "......", "1.4..2", "......", "..1..."]]
    assert read(in_cells(",")(grid)) == [bridges(grid)]


def test_a_sudoku_may_have_margins_on_every_side():
    padded = ["." * 12, *(f"..{row}." for row in rows(NINE)), "." * 12, "." * 12]
    assert read(in_cells(",")(padded)) == [sudoku(NINE)]


def test_margins_that_leave_two_squares_are_reported():
    padded = ["." * 4, ".3.2", "....", ".2.1"]
    assert "may be part of it" in only_fault(in_cells(",")(padded), "bridges")[1]
    assert read(plain(padded), "bridges") == [bridges(padded)]


def test_an_empty_row_that_may_be_stray_is_kept_with_a_warning(caplog):
    grid = ["2.1", "...", "...", "2.1"]
    assert read(in_cells(",")(grid), "bridges") == [bridges(grid)]
    assert "would be square without one of its empty rows" in caplog.text


def test_a_data_frame_may_write_the_clues_with_a_point():
    sheet = plain(",".join("" if square == "." else f"{square}.0" for square in row) for row in BRIDGES)
    assert read(sheet) == [bridges(BRIDGES)]


@pytest.mark.parametrize("error", ["NaN", "#DIV/0!", "#N/A", "#VALUE!"])
@pytest.mark.parametrize("corner", [(0, 0), (0, -1), (-1, 0), (-1, -1)])
def test_a_failed_formula_in_an_outer_row_does_not_turn_it_into_a_title(tmp_path, error, corner):
    grid = puzzlefarm.generate("bridges", "easy", seed=1).puzzle["grid"]
    cells = [[square.strip(".") for square in row] for row in grid]
    cells[corner[0]][corner[1]] = error
    (file := tmp_path / "sheet.csv").write_text("\n".join(map(",".join, cells)))
    assert any(entry.fault for entry in read_entries(str(file), None))
