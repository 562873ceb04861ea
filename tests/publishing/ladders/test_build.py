import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from puzzlefarm.catalog import built_in_recipes, load_game
from puzzlefarm.engine.maker import maker_for, rebuild
from puzzlefarm.errors import AnswerIsNo, BadInput
from puzzlefarm.reading import Entry
from puzzlefarm.settings import Settings
from puzzlefarm_jobs.generation.importing import Importer
from puzzlefarm_publishing.ladders.plan import built_in_plan, read_plan
from puzzlefarm_storage.queries.collections import read_collections
from puzzlefarm_storage.queries.references import read_copies
from puzzlefarm_storage.schema import open_bank
from tests.publishing.studio import Studio, assert_climbs, assert_unlike, chapter, scores


def stock(bank, recipe, seeds):
    maker = maker_for("sums", recipe)
    entries = (Entry(seed, maker.record(seed).to_dict()) for seed in seeds)
    Importer(bank, Settings(), on_refusal=print).run(entries)


@pytest.mark.slow
@settings(max_examples=15)
@given(
    st.lists(st.integers(0, 10**6), max_size=60, unique=True),
    st.lists(st.tuples(st.integers(1, 12), st.booleans(), st.booleans()), min_size=1, max_size=4),
    st.integers(1, 4),
)
def test_any_bank_and_any_plan_give_a_ladder_that_climbs_and_grows(seeds, shapes, begun):
    plan = [
        chapter(f"c{place}", length, *["few"] * (mixed and place == 0), "plenty")
        | (
            {"min_score": 20 * place, "max_score": 20 * place + 25}
            if bounded
            else {"max_score": 20 * place + 19}
        )
        for place, (length, mixed, bounded) in enumerate(shapes)
    ]
    with tempfile.TemporaryDirectory() as folder, open_bank(Path(folder, "bank"), create=True) as bank:
        stock(bank, "plenty", seeds)
        start, whole = Studio(bank).ladder(*plan[:begun]), Studio(bank).ladder(*plan)
    assert whole[: len(start)] == start
    assert_climbs(whole)
    assert_unlike(whole)
    assert Counter(record["chapter"] for record in whole) == {one["name"]: one["length"] for one in plan}
    for record in whole:
        asked = plan[int(record["chapter"][1])]
        assert record["recipe"] in asked["recipes"]
        assert asked.get("min_score", 0) <= record["grade"]["score"] <= asked["max_score"]


def test_a_ladder_draws_on_the_bank_and_adds_nothing_to_it(studio, farm):
    stock(studio.bank, "plenty", range(5000, 5400))
    banked = farm.export()
    levels = studio.ladder(chapter("a", 10))
    assert all({key: level[key] for key in banked[0]} in banked for level in levels)
    assert farm.export() == banked


@pytest.mark.slow
def test_unused_stock_blocks_nothing_but_other_collections_do(studio, farm):
    assert farm.run(recipe="few", count=40)["live"] == 40
    both = studio.ladder(chapter("a", 22, "few")) + studio.ladder(chapter("a", 18, "few"), name="other")
    assert_unlike(both)
    assert all(rebuild(record["share"]).id == record["id"] for record in both)
    with pytest.raises(AnswerIsNo, match="none is new"):
        studio.ladder(chapter("a", 1, "few"), name="third")


def test_a_banked_puzzle_that_is_damaged_is_not_shipped(studio, farm):
    stock(studio.bank, "plenty", range(5000, 5400))
    farm.sql("""UPDATE puzzles SET solution = '{"total": 0}'""")
    assert all(level["seed"] < 5000 for level in studio.ladder(chapter("a", 10)))


def test_building_again_only_adds_and_a_rebuild_starts_over(studio):
    first = studio.ladder(chapter("a", 5, max_score=40), chapter("b", 5, max_score=70))
    assert studio.ladder() == studio.ladder(chapter("a", 2)) == first
    longer = studio.ladder(chapter("b", 8, max_score=80), chapter("c", 4))
    assert (longer[:10], len(longer)) == (first, 17)
    assert_climbs(longer)
    with pytest.raises(BadInput, match="only added at the end"):
        studio.ladder(chapter("a", 6), chapter("b", 8))
    rebuilt = studio.ladder(chapter("z", 3, min_score=90), rebuild=True)
    assert [level["chapter"] for level in rebuilt] == ["z"] * 3
    assert read_copies(studio.bank, first[0]["id"]).slots[0].retired_at


def test_recipes_may_be_mixed_or_come_in_order(studio):
    levels = studio.ladder(
        chapter("a", 4, "few", "plenty", in_order=True, max_score=30),
        chapter("b", 20, "plenty", "plenty+odd_share=0"),
    )
    assert [level["recipe"] for level in levels[:4]] == ["few", "few", "plenty", "plenty"]
    assert min(Counter(level["recipe"] for level in levels[4:]).values()) >= 8


def test_rare_scores_are_looked_for(studio):
    assert scores(studio.ladder(chapter("a", 30, min_score=98))) == [98] * 15 + [99] * 15


@pytest.mark.slow
@pytest.mark.parametrize(
    ("plan", "words"),
    [
        (
            [chapter("Top", 3, "few", min_score=20, max_score=30)],
            "'Top' lacks 3 levels from level 1 on, with a score at least 20 and at most 30 .* from 0 to 9",
        ),
        (
            [chapter("a", 2, min_score=50), chapter("Back", 2, max_score=40)],
            "'Back' .* no score is at least 51 and at most 40",
        ),
        ([chapter("Flat", 2, min_score=99)], "'Flat' lacks 1 level from level 2 on, with a score above 99"),
        ([chapter("Long", 50, "few")], "'Long' lacks 10 levels"),
        ([chapter("None", 2, "hopeless")], "'None' .* none is new"),
    ],
)
def test_a_plan_that_cannot_be_met_says_which_chapter_lacks_which_scores(tmp_path, plan, words):
    with open_bank(tmp_path / "bank", create=True) as bank:
        with pytest.raises(AnswerIsNo, match=words):
            Studio(bank).ladder(*plan)
        assert read_collections(bank) == []


def test_two_commands_at_once_share_no_puzzle(studio):
    with ThreadPoolExecutor(4) as pool:
        built = pool.map(lambda name: studio.ladder(chapter("a", 9, "few"), name=name), ["a", "b", "c", "a"])
    a, b, c, again = built
    assert a == again
    assert_unlike(a + b + c)


def test_a_name_belongs_to_one_collection_in_any_letter_case(studio):
    levels = studio.ladder(chapter("a", 2), name="Été")
    assert studio.ladder(name="ÉTÉ") == levels
    with pytest.raises(BadInput, match="is a ladder of sums"):
        studio.daily("plenty", name="été")


@pytest.mark.parametrize("game", ["bridges", "lines", "ships", "stars", "sudoku", "trail"])
def test_built_in_games_without_a_plan_share_one(game):
    chapters = [(one.length, *one.recipes) for one in built_in_plan(load_game(game)).chapters]
    assert chapters == [(25, "easy"), (25, "medium"), (25, "hard"), (25, "expert")]


def test_a_games_own_plan_comes_before_the_shared_one():
    assert [one.length for one in built_in_plan(load_game("slidesmith")).chapters] == [20, 20, 20]


def test_a_plug_in_without_a_plan_gets_one_chapter_of_all_its_recipes():
    game = load_game("sums")
    (only,) = built_in_plan(game).chapters
    assert (only.name, only.length, only.recipes) == ("Levels", 20, tuple(built_in_recipes(game)))


GOOD = '[[chapters]]\nname = "A"\nlength = 3\nrecipes = ["few"]\n'


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "has no chapters"),
        ("[[chapters]\n", "not valid TOML"),
        (GOOD.replace("length", "lenght"), "lenght'. Did you mean 'length'"),
        (GOOD.replace("3", "0"), r"chapters\[0\].length should be greater"),
        (GOOD.replace("3", '"3"'), "should be a valid integer"),
        (GOOD.replace('"A"', '" "'), "from 1 to 80 characters"),
        (GOOD.replace('"A"', '"a\\u001b[2J"'), "not printable"),
        (GOOD.replace('"few"', ""), "at least 1"),
        (GOOD + "min_score = 5\nmax_score = 5", "must end harder"),
        (GOOD + "min_score = nan", "min_score"),
        (GOOD + GOOD, "two chapters are named 'A'"),
    ],
)
def test_a_bad_plan_names_its_fault(tmp_path, text, words):
    (tmp_path / "plan").write_text(text)
    with pytest.raises(BadInput, match=words):
        read_plan(tmp_path / "plan")


def test_a_plan_reads_alike_however_it_is_saved_or_spelled(tmp_path):
    (tmp_path / "clean").write_text(GOOD)
    other = GOOD.replace("chapters", "chapter").replace('["few"]', '"few"').replace("\n", "\r\n")
    (tmp_path / "other").write_bytes(other.encode("utf-16"))
    assert read_plan(tmp_path / "other") == read_plan(tmp_path / "clean")
