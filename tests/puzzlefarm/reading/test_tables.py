import pytest

from puzzlefarm.errors import BadInput
from puzzlefarm.reading import read_entries
from tests.puzzlefarm.reading.samples import (
    BRIDGES,
    NINE,
    OTHER_NINE,
    SIX,
    SIX_SOLVED,
    bridges,
    entries,
    only_fault,
    read,
    rows,
    sudoku,
)

BOTH = [sudoku(NINE), sudoku(OTHER_NINE)]


def table(row, top=""):
    return top + "".join(row.format(line) + "\n" for line in (NINE, OTHER_NINE))


@pytest.mark.parametrize(
    "text",
    [
        table("{}"),
        *(table("{}").replace(".", blank) for blank in "0_*"),
        table("{}").replace("...", "…"),
        table("  {}  \n"),
        table("{} # from the paper"),
        table("{}#2"),
        table("{}  7.2"),
        table("0123456789ab {}  2.5"),
        table("'{}"),
        table('="{}"'),
        table("{}", "# Sudoku\n// hard\n; ones\n"),
        table("{}", "My puzzles, 2027\n===\n\n"),
        table("{}", "puzzle\n"),
        table("{}", "sep=;\n"),
        table("7,{},1.5", "id,puzzle,rating\n"),
        table("7;{};1,5", "ID;Puzzle;Rating\n"),
        table("7;{};1,5", "Nr;Rätsel;Stufe\n"),
        table("7;{}", ";Puzzle\n"),
        table("7\t{}\t", "id\tQuizzes\tnote\n"),
        table('"sudoku","{}","a, b"', '"game","grid","note"\n'),
        table('7,{},"two\nlines"', "id,puzzle,note\n"),
        table('"two\nlines",{}', "title,puzzle\n"),
        table('"two\nlines",{}'),
        table('"a ""b""\n\n# c";"{}";"d\ne"', '"long\ntitle";puzzle;note\n'),
        table('7,{},"never closed', "id,puzzle,note\n"),
        table("{}:1"),
        table("7:{}"),
        table('7,{},5" wide', "id,puzzle,note\n"),
        table("7,{}\n,", "Puzzles of May,\nid,puzzle\n"),
        table("id,puzzle\n7,{}"),
        table("#7,{}", "#,puzzle\n"),
        table("Puzzle #7 {}"),
        table("{}", f"#{SIX}\n# {SIX}\n#1 of many\n```\n"),
        table('"7","{}","easy"', '"puzzle","level"\n'),
        table("{},1", "puzzle,solutions\n"),
        table("| 7 | {} |", "| id | puzzle |\n|---|---|\n"),
        table(f"{SIX},{{}}", "hint,puzzle\n"),
        "\n".join(" ".join(rows(line)) for line in (NINE, OTHER_NINE)),
        "\n".join("/".join(rows(line)) for line in (NINE, OTHER_NINE)),
        "\n".join(",".join(line) for line in (NINE, OTHER_NINE)),
        "id,grid\n" + "".join('7,"{}"\n'.format("\n".join(rows(line))) for line in (NINE, OTHER_NINE)),
    ],
)
def test_lines_as_people_keep_them_read_as_clean_ones(text):
    assert read(text) == BOTH


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_lines_read_the_same_in_any_encoding(tmp_path, encoding, ending):
    (tmp_path / "file").write_bytes(table("{}", "Rätsel\n").replace("\n", ending).encode(encoding))
    assert [entry.value for entry in read_entries(str(tmp_path / "file"))] == BOTH


def test_a_workbook_is_refused_whole(tmp_path):
    (tmp_path / "file").write_bytes(b"PK\x03\x04" + NINE.encode())
    with pytest.raises(BadInput, match="Save the sheet as CSV"):
        next(read_entries(str(tmp_path / "file")))


@pytest.mark.parametrize(
    "text",
    [
        "{0},{1}",
        "{1} {0}",
        "{0}:1:{1}",
        "solution,puzzle\n{1},{0}",
        "Sudoku,easy\n{0},{1}",
        "Puzzle,Solution,\n{0},{1},",
    ],
)
def test_a_solution_beside_the_puzzle_is_its_claim(text):
    assert read(text.format(SIX, SIX_SOLVED)) == [sudoku(SIX) | {"solution": {"grid": rows(SIX_SOLVED)}}]


@pytest.mark.parametrize(
    ("damaged", "cause"),
    [
        ("5.3E+80", "turned the grid into the number 5.3E+80"),
        ("7;5,30070000600195E+80;2", "turned the grid into the number 5,30070000600195E+80"),
        (f"1.0e35,{SIX_SOLVED}", "turned the grid into the number"),
        ("530070000600195" + "0" * 66, "rounded"),
        (NINE.replace(".", "0").lstrip("0"), "not 79. A spreadsheet may have dropped its leading zeros"),
        (NINE[1:] + " 3", "not 80"),
        (NINE + "1", "not 82"),
        ("102030400506010" + "0" * 21, "rounded"),
        (f"{SIX[1:]},{SIX_SOLVED}", "not 35"),
        ("x" + NINE[1:], "row 1, column 1 has 'x'"),
        ("7" + SIX[1:], "from 1 to 6"),
        (f"{NINE},{OTHER_NINE}", "several puzzles"),
        ("to be done", "'to be done' is neither"),
        (NINE[:20], "is neither"),
        ("3x3#12345", "random seed"),
        ("3x3x:zzzc", "X Sudoku"),
        ("3x2:zj", "not 3x2"),
        ("2x3:zi", "describes 35 squares, but its size has 36"),
        ("2x3:12zh", "underscore"),
        ("3x3m3:2a2c2a2", "'3' bridges a pair"),
        ("3x3m2L:2a2c2a2", "loops"),
        ("3x3m2:2a2c2A2", "capitals"),
        ("3x3m2:2a2c2a9", "row 3, column 3 has '9'"),
    ],
)
def test_a_damaged_line_is_named_with_its_cause_and_costs_only_itself(damaged, cause):
    first, (line, fault), last = read(f"{NINE}\n{damaged}\n{OTHER_NINE}\n")
    assert [first, last] == BOTH
    assert line == 2
    assert cause in fault


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (f",{SIX_SOLVED}", "holds no puzzle"),
        (f"{SIX},{SIX}", "no whole solution"),
        (f"{SIX},1.23456E+35", "spreadsheet"),
        ("lost,", "is neither"),
        ("#N/A,", "is neither"),
        (f"{SIX},xx", "no whole solution"),
        (f"{SIX} {SIX[::-1]},", "several puzzles"),
        ('"{""grid"": [",', "valid JSON"),
    ],
)
def test_a_damaged_row_of_a_table_is_named_too(row, cause):
    line, fault = only_fault(f"puzzle,solution\n{SIX},\n{row}\n{SIX},\n")
    assert line == 3
    assert cause in fault


@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_game_ids_name_their_game(case):
    ids = "2x3:1b4a6a5b2c1b4_5b2c1b4a6a5b2\n7x5m2:2b3b1g3b6a2h1b4b2\n7x5:2b3b1g3b6a2h1b4b2"
    assert read(case(ids)) == [sudoku(SIX), bridges(BRIDGES), bridges(BRIDGES)]


def test_another_game_than_the_one_named_is_not_read():
    assert "a Sudoku line, but --game says bridges" in only_fault(NINE, "bridges")[1]


def test_words_alone_are_no_title_and_neither_are_those_above_json():
    assert only_fault("Dear diary\n")[0] == 1
    assert only_fault('Dear diary\n{"game": "sums"}')[0] == 1
    assert [entry.line for entry in entries(f'# note\n{{"game": "sums"}}\n{NINE}')] == [2, 3]


@pytest.mark.parametrize(("top", "line"), [("id,puzzle,level\n1,,easy", 2), (NINE.replace(".", "o"), 1)])
def test_a_damaged_first_puzzle_is_no_title(top, line):
    assert only_fault(f"{top}\n{NINE}\n")[0] == line


def test_a_solution_below_its_puzzle_is_no_second_puzzle():
    puzzle = "." * 6 + SIX_SOLVED[6:]
    assert read(f"{puzzle}\n{SIX_SOLVED}\n{SIX_SOLVED[::-1]}") == [sudoku(puzzle), sudoku(SIX_SOLVED[::-1])]
    assert read(f"{'.' * 36}\n{SIX_SOLVED}") == [sudoku("." * 36), sudoku(SIX_SOLVED)]
