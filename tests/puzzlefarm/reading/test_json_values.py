import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzlefarm.reading import LONGEST_RECORD, entries_in, read_entries

RECORDS = [{"game": "sums", "puzzle": {"terms": [1, 2, n]}, "note": "é [,] }"} for n in range(3)]
LINES = [json.dumps(record, ensure_ascii=False) for record in RECORDS]
CLEAN = "\n".join(LINES) + "\n"


def entries(text):
    return list(entries_in(io.StringIO(text)))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        CLEAN.encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        ("\n  \n" + CLEAN.replace("\n", "\n\t\n\n")).encode(),
        CLEAN.rstrip().encode(),
        CLEAN.replace("\n", ",\n").encode(),
        b"".join(f"{line}\n".encode("utf-8-sig") for line in LINES),
        json.dumps(RECORDS).encode(),
        json.dumps(RECORDS, indent=2).replace("\n", "\r\n").encode("utf-8-sig"),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS).encode(),
    ],
)
def test_files_as_people_save_them_read_as_clean_ones(tmp_path, content):
    (tmp_path / "records").write_bytes(content)
    assert [entry.value for entry in read_entries(str(tmp_path / "records"))] == RECORDS


def test_lines_are_numbered_as_an_editor_does_and_an_array_by_place():
    assert [entry.line for entry in entries("\n" + CLEAN.replace("\n", "\n\n"))] == [2, 4, 6]
    assert [entry.line for entry in entries(json.dumps(RECORDS, indent=2))] == [1, 2, 3]


@pytest.mark.parametrize(
    "bad",
    [
        "nonsense",
        LINES[0][:30],
        '{"game":',
        "[1, 2]",
        '[{"a"',
        "12",
        '"open',
        "[" * 50_000,
        "1" * 9000,
        "\0\0",
    ],
    ids=lambda bad: bad[:12],
)
def test_an_unreadable_line_costs_only_itself(bad):
    read = entries("\n".join([LINES[0], bad, *LINES[1:]]) + "\n")
    assert [entry.value for entry in read if not entry.fault] == RECORDS
    assert [entry.line for entry in read if entry.fault] == [2]
    assert [entry.line for entry in read] == [1, 2, 3, 4]


def test_a_line_past_the_limit_is_refused_and_the_next_is_read():
    long = json.dumps({"note": "x" * 3 * LONGEST_RECORD})
    first, second = entries(f"{long}\n{LINES[0]}")
    assert "1,000,000 characters" in first.fault
    assert (second.line, second.value) == (2, RECORDS[0])


def test_an_array_on_one_line_may_be_longer_than_a_record():
    many = RECORDS * 10_000
    assert len(json.dumps(many)) > LONGEST_RECORD
    assert [entry.value for entry in entries(json.dumps(many))] == many


def test_an_array_keeps_the_records_after_an_item_that_is_none():
    read = entries(json.dumps([RECORDS[0], None, 7, RECORDS[1]]))
    assert [(entry.line, entry.record()) for entry in (read[0], read[3])] == [
        (1, RECORDS[0]),
        (4, RECORDS[1]),
    ]
    assert all(entry.fault for entry in read[1:3])


@pytest.mark.parametrize("cut", [1, 5])
def test_an_array_that_is_cut_short_says_so(cut):
    *whole, last = entries(json.dumps(RECORDS)[:-cut])
    assert [entry.value for entry in whole] == RECORDS[: len(whole)]
    assert len(whole) >= 2
    assert last.fault


@given(st.text('[]{}",:1a \n', max_size=40))
def test_no_text_is_passed_over_in_silence(text):
    assert entries(text) or not text.strip('[] \n,"')
