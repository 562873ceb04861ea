"""A sheet's dates and levels are read, and what is not kept is named."""

import io
import json

import pytest

import puzzlefarm
from puzzlefarm.errors import BadInput
from puzzlefarm.reading import entries_in
from puzzlefarm_publishing.shipped import read_shipped


@pytest.fixture(scope="module")
def lines():
    return ["".join(puzzlefarm.generate("sudoku", "easy", seed).puzzle["grid"]) for seed in (11, 12, 13)]


@pytest.fixture
def sheet(lines):
    def of(header, *cells):
        return f"{header};puzzle\n" + "".join(
            f"{one};{line}\n" for one, line in zip(cells, lines, strict=False)
        )

    return of


def shipped(text, order=None):
    return read_shipped(entries_in(io.StringIO(text)), None, order)


def days(text, order=None):
    return [one.day.isoformat() for one in shipped(text, order)]


@pytest.mark.parametrize(
    "spelling",
    [
        *[
            "2027-03-0{}",
            "2027/3/{}",
            "2027.03.0{}",
            "2027030{}",
            "'2027-03-0{}",
            "{}.3.2027",
            "0{}. 03. 2027.",
        ],
        *[
            "{} March 2027",
            "Mar {}, 2027",
            "MARCH {}th 2027",
            "0{}-Mar-27",
            "Mon, {} Mar 2027",
            "{}. Mar. 2027",
        ],
        *[
            "2027-03-0{} 00:00:00",
            "2027-03-0{}T00:00:00.000Z",
            "2027-03-0{}T00:00+09:00",
            "0{}.03.2027 00:00",
        ],
        *["Mar {}, 2027 12:00:00 AM", "2027-03-0{} 09:30"],
    ],
)
def test_the_usual_spellings_of_a_date(sheet, spelling):
    assert days(sheet("date", spelling.format(1), spelling.format(2))) == ["2027-03-01", "2027-03-02"]


@pytest.mark.parametrize(
    "column",
    [
        ["01/03/2027", "13/03/2027"],
        ["3/1/2027 0:00", "3/13/2027 12:00:00 AM"],
        ["Mon 01-03-2027", "Sat 13-03-2027"],
        ["3/1/27", "3/13/27"],
        ["01/03/27", "13/03/27"],
        ["3.1.2027", "3.13.2027"],
        ["1 March 2027", "13/3/2027"],
    ],
)
def test_one_date_settles_the_order_of_the_whole_column(sheet, column):
    assert days(sheet("date", *column)) == ["2027-03-01", "2027-03-13"]


@pytest.mark.parametrize(
    ("column", "cause"),
    [
        (
            ["01/03/2027", "02/03/2027"],
            "Line 2: '01/03/2027' could be 1 March 2027 (dmy) or 3 January 2027 (mdy)",
        ),
        (["03/03/2027", "2027-03-20", "04/03/2027"], "Line 4: '04/03/2027' could be"),
        (["27-03-01", "27-03-02"], "27 March 2001 (dmy) or 1 March 2027 (ymd)"),
        (["13/03/2027", "03/14/2027"], "Line 3: '03/14/2027' is not a date in the order of the dates above"),
        (["2027-03-01", ""], "dates on all its records or on none"),
        (["46447"], "Format the column as dates"),
        (["2027-02-28T23:00:00Z"], "different days in different places"),
        *(
            ([text], "is not a whole date")
            for text in ["1 March", "March 2027", "Monday", "7", "1/3", "soon"]
        ),
        *(([text], "is not a whole date") for text in ["2027-13-01", "30/02/2027", "9" * 70, "1 März 2027"]),
    ],
)
def test_a_date_in_doubt_is_refused(sheet, column, cause):
    with pytest.raises(BadInput, match="Nothing was adopted") as raised:
        shipped(sheet("date", *column))
    assert cause in str(raised.value)


def test_a_date_without_a_puzzle_is_refused():
    with pytest.raises(BadInput, match="Line 2: The column 'puzzle' holds no puzzle"):
        shipped("date,puzzle\n2027-03-01,\n2027-03-02,")


def test_the_user_may_settle_the_order(cli, sheet, tmp_path):
    text = sheet("Date", "01/03/2027", "02/03/2027")
    assert "--date-order" in cli("import - --collection days", stdin=text, status=2).err
    assert not list(tmp_path.iterdir())
    assert not cli("import - --collection days --date-order mdy", stdin=text).err
    assert [one["date"] for one in cli("export --collection days").lines()] == ["2027-01-03", "2027-02-03"]


@pytest.mark.parametrize("header", ["date,board", " DATE ,grid,best of 2027", '"date","Rätsel"'])
def test_the_dates_are_found_whatever_the_other_columns_are_called(lines, header):
    assert days(f"Our dailies,\n{header}\n2027-03-01,{lines[0]}") == ["2027-03-01"]


@pytest.mark.parametrize("spelling", ["{}", "{}.0", "00{}", "Level {}", "#{}"])
def test_a_ladder_takes_the_levels_of_the_column(cli, sheet, lines, spelling):
    cli("import - --collection main", stdin=sheet("level", *map(spelling.format, (3, 1, 2))))
    ladder = ["".join(one["puzzle"]["grid"]) for one in cli("export --collection main").lines()]
    assert ladder == [lines[1], lines[2], lines[0]]


@pytest.mark.parametrize("column", [["1", "hard"], ["hard", "1"], ["1", "2.5"], ["1", "0"], ["1", "1,000"]])
def test_a_level_that_is_no_place_is_refused(sheet, column):
    with pytest.raises(BadInput, match="Line 3: `level` is"):
        shipped(sheet("level", *column))


def test_records_have_the_same_keys():
    record = puzzlefarm.generate("sums", "plenty", 0).to_dict()
    assert days(json.dumps(record | {"Date": "1 March 2027", "level": "hard"})) == ["2027-03-01"]
    assert [shipped(json.dumps(record | {"level": level}))[0].level for level in ("2", 2.0)] == [2, 2]


@pytest.mark.parametrize(
    ("header", "cells", "option", "named"),
    [
        ("id;level;author;empty", "7;hard;Ann;", "--collection a", "'id', 'level', 'author'. "),
        ("date;level;date", "2027-03-01;4;2020-01-01", "--collection a", "'level', 'date 3'. "),
        ("date;author", "2027-03-01;Ann", "", "'date', 'author'. --collection keeps"),
        ("when", "2027-03-01", "--collection a", "'when'. "),
    ],
)
def test_one_warning_names_the_columns_that_are_not_kept(cli, sheet, header, cells, option, named):
    warnings = cli(f"import - {option}", stdin=sheet(header, cells, cells)).err
    assert (warnings.count("Not kept"), f"Not kept: {named}" in warnings) == (1, True)


def test_dates_with_no_column_are_named_too(cli, lines):
    assert "the text beside" in cli("import - --collection a", stdin=f"2027-03-01 {lines[0]}").err
    grid = "\n".join(lines[1][at : at + 6] for at in range(0, 36, 6))
    assert "the titles above" in cli("import - --collection b", stdin=f"2027-03-01\n{grid}").err


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_our_own_files_get_no_warning_but_a_further_key_does(cli, form):
    made = cli(f"generate sums plenty --seeds 0:3 --format {form}").out
    assert not cli("import -", stdin=made).err
    record = puzzlefarm.generate("sums", "plenty", 9).to_dict() | {"author": "Ann"}
    assert "Not kept: 'author'.\n" in cli("import -", stdin=json.dumps(record)).err


@pytest.mark.parametrize(("cell", "seed"), [("1.0", 1), ('"1,00"', 1), ("1.2E+15", None)])
def test_a_seed_that_a_spreadsheet_rewrote_is_kept_or_named(cli, cell, seed):
    record = puzzlefarm.generate("sums", "plenty", 1)
    puzzle = json.dumps(record.puzzle).replace('"', '""')
    warning = cli("import -", stdin=f'game,recipe,seed,puzzle\nsums,plenty,{cell},"{puzzle}"').err
    assert (cli("export").lines()[0]["seed"], "Not kept: 'seed'" in warning) == (seed, seed is None)
