import pytest

from puzzlefarm import BadInput, load_settings
from puzzlefarm.engine.maker import maker_for

FILE = '[rules.seiche]\nmax_rings = 7\n\n[recipes.Seiche.Big]\nextends = "six-fish"\nwidth = 9\nheight = 9\n'


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda text, encoding="utf-8": (tmp_path / "puzzlefarm.toml").write_bytes(text.encode(encoding))


def test_an_option_beats_a_variable_which_beats_the_file(write, monkeypatch):
    assert load_settings().port == 9400
    write("port = 1")
    assert load_settings().port == 1
    monkeypatch.setenv("PUZZLEFARM_PORT", "2")
    assert load_settings(port=None).port == 2
    assert load_settings(port=3).port == 3


@pytest.mark.parametrize(
    ("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n\r\n", "utf-16")]
)
def test_a_file_gives_rules_and_recipes_however_it_was_saved(write, newline, encoding):
    write(FILE.replace("\n", newline), encoding)
    maker = maker_for("SEICHE", "big", load_settings())
    assert (maker.recipe.width, maker.recipe.fish, maker.rules.max_rings) == (9, 6, 7)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[rules.seiche\n", "not valid TOML.*line 1"),
        ("brokr = 'x'", "'brokr'. Did you mean 'broker'"),
        ("[rules.sieche]", "Did you mean 'seiche'"),
        ("[rules.seiche]\nmax_ring = 7", "Did you mean 'max_rings'"),
        ("[rules.seiche]\nmax_rings = 'seven'", "max_rings should be a valid integer, not 'seven'"),
        ("[rules.seiche]\nalike_share = nan", "alike_share"),
        ("rules = 3", "rules should be"),
        ("[recipes.seiche.big]\nextends = 'six-fsh'", "Did you mean 'six-fish'"),
        ("[recipes.seiche.big]\nextends = 'six-fish'\nwidht = 9", "Did you mean 'width'"),
        (
            "[recipes.seiche.big]\nextends = 'six-fish'\nwidth = 40",
            "width should be less than or equal to 11",
        ),
        ("[recipes.seiche.a]\nextends = 'b'\n[recipes.seiche.b]\nextends = 'a'", "extends itself"),
        ("[recipes.seiche.six-fish]\nwidth = 9", "is built in"),
        ("[recipes.seiche.'=1+1']", "letters, digits"),
        ("#" * 2**21, "limit of 1 MB"),
    ],
    ids=lambda text: text[:30],
)
def test_a_broken_file_is_named_with_its_fault(write, text, cause):
    write(text)
    with pytest.raises(BadInput, match=f"puzzlefarm.toml.*{cause}"):
        load_settings()


def test_a_bad_variable_is_named(write, monkeypatch):
    monkeypatch.setenv("PUZZLEFARM_WORKERS", "many")
    with pytest.raises(BadInput, match="PUZZLEFARM_WORKERS"):
        load_settings()


def test_origins_come_from_a_list_or_a_variable(write, monkeypatch):
    write("cors_origins = ['*']")
    assert load_settings().cors_origins == ["*"]
    monkeypatch.setenv("PUZZLEFARM_CORS_ORIGINS", "https://app.example, http://[::1]:3000")
    assert load_settings().cors_origins == ["https://app.example", "http://[::1]:3000"]
    monkeypatch.setenv("PUZZLEFARM_CORS_ORIGINS", "https://app.example/")
    with pytest.raises(BadInput, match=r"PUZZLEFARM_CORS_ORIGINS.*no path"):
        load_settings()
