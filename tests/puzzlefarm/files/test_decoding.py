import pytest

from puzzlefarm.files.decoding import encoding_of
from puzzlefarm.files.toml import read_toml
from puzzlefarm.reading import read_entries

GRID = "__7_4___9_2___8_6_9__3__1____5__6__23___9___78__4__5____1__7__6_6_2___4_4___5_3__\n"


def decode(content):
    return content.decode(encoding_of(content), errors="replace")


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize(
    "text", [GRID, "_;1;_\n_;_;_\n_;_;_\n", f"# Rätsel für März\n{GRID}", f"×\n{GRID}", "a = '€'"]
)
def test_short_texts_and_those_unlike_prose_are_decoded_exactly(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-be", "utf-16-le", "utf-32-be", "utf-32-le"])
def test_a_start_that_ends_inside_a_character_gives_the_same_text(encoding):
    text = "😀 Été │1│2│\n"
    content = f"\ufeff{text}".encode(encoding)
    assert {content.decode(encoding_of(content[:end])) for end in range(4, len(content))} == {text}


def test_a_damaged_byte_costs_only_itself():
    assert decode("Château ".encode() + b"\xe9\n") == "Château \ufffd\n"
    assert decode(b"# \x81\n" + GRID.encode()) == f"# \ufffd\n{GRID}"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_a_file_is_kept(tmp_path, encoding):
    (tmp_path / "file").write_bytes(("\n" * 50_000 + '{"chapter": "Été"}').encode(encoding))
    assert [entry.value for entry in read_entries(str(tmp_path / "file"))] == [{"chapter": "Été"}]


def test_toml_may_be_in_windows_1252(tmp_path):
    (tmp_path / "plan.toml").write_bytes('name = "Défi – 1"'.encode("cp1252"))
    assert read_toml(tmp_path / "plan.toml") == {"name": "Défi – 1"}
