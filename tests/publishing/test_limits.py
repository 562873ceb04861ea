"""Input that is past a limit is refused at once, before the rest of it is read."""

import json
from itertools import count, islice
from pathlib import Path

import pytest

import puzzlefarm
from puzzlefarm.errors import BadInput
from puzzlefarm.reading import LONGEST_RECORD, Entry
from puzzlefarm_publishing import shipped
from puzzlefarm_publishing.book import fonts
from puzzlefarm_publishing.ladders.plan import MOST_LEVELS
from puzzlefarm_publishing.names import valid_name


def entries(**keys):
    record = puzzlefarm.generate("sums", "plenty", 0).to_dict() | keys
    return (Entry(line, record) for line in islice(count(1), 2 * MOST_LEVELS))


def test_a_ladder_is_refused_at_its_first_level_too_many():
    levels = entries()
    with pytest.raises(BadInput, match=r"Line 5001: .* at most 5,000 levels"):
        shipped.read_shipped(levels, None)
    assert next(levels).line == 5002


def test_a_level_that_a_file_repeats_counts_once():
    assert len(shipped.read_shipped(entries(level=1), None)) == 2 * MOST_LEVELS


@pytest.mark.parametrize("keys", [{"date": "2027-01-01"}, {"level": 1}])
def test_any_file_is_refused_at_its_first_record_too_many(monkeypatch, keys):
    monkeypatch.setattr(shipped, "MOST_RECORDS", MOST_LEVELS + 10)
    records = entries(**keys)
    with pytest.raises(BadInput, match="Line 5011: At most 5,010 records"):
        shipped.read_shipped(records, None)
    assert next(records).line == 5012


def test_a_pack_that_is_read_in_chunks_keeps_its_version(cli):
    cli("daily sums plenty --name days --from 2100-01-01 --days 3")
    cli("pack days --out pack.json")
    pack = json.loads(Path("pack.json").read_text()) | {"version": 7}
    spaced = json.dumps(pack, sort_keys=True).replace('{"date"', " " * (LONGEST_RECORD // 2) + '{"date"')
    assert len(spaced) > LONGEST_RECORD
    cli("import - --collection days --db sqlite:///other.db", stdin=spaced)
    cli("pack days --out pack.json --db sqlite:///other.db")
    assert json.loads(Path("pack.json").read_text()) == pack


@pytest.mark.timeout(30)
def test_a_name_of_a_million_accents_is_refused():
    with pytest.raises(BadInput, match="from 1 to 80 characters"):
        valid_name("a" + "\u0301" * 500_000 + "\u0316" * 500_000)
    assert valid_name("\u03b1\u0313\u0300\u0345" * 80) == "\u1f82" * 80


def test_a_font_past_the_limit_is_refused(monkeypatch, tmp_path):
    monkeypatch.setattr(fonts, "_LARGEST_FONT_MB", 1)
    (tmp_path / "large.ttf").write_bytes(bytes(2**20 + 1))
    with pytest.raises(BadInput, match="limit of 1 MB"):
        fonts.load_font(tmp_path / "large.ttf")
