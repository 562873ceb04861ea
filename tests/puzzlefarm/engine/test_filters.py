from dataclasses import replace
from math import inf

import pytest
from hypothesis import given
from hypothesis import strategies as st

import puzzlefarm
from puzzlefarm.catalog import built_in_recipes, load_game
from puzzlefarm.conditions import filtered_name, normalised
from puzzlefarm.engine.filters import Filter, all_features, features_of
from puzzlefarm.engine.maker import maker_for, rebuild
from puzzlefarm.engine.signatures import take_sample
from puzzlefarm.errors import AnswerIsNo, BadInput
from puzzlefarm.recipes import define, definitions
from puzzlefarm.settings import Settings

OPERATORS = ["=", "!=", "<", "<=", ">", ">="]


def own(**tables):
    return Settings(recipes={"sums": tables})


def test_order_spacing_case_and_repeats_make_no_difference():
    one = filtered_name("plenty", ["Score >= 90.0", "score!=95", "score>=90"])
    assert one == filtered_name("plenty", ["score != 95", "score>=90"]) == "plenty@score.ne.95@score.ge.90"
    assert define(load_game("sums"), one.upper(), {}, {}).name == one


@pytest.mark.parametrize(
    "text",
    ["", "score", "score>", ">5", "score==5", "score=>5", "score>5>3", "score>5,score<9", "a@b=1", 5, None,
     "__import__('os').system('true')", "score>1\nscore<9", "x=" + "y" * 200],
)  # fmt: skip
def test_anything_but_one_plain_comparison_is_refused(text):
    with pytest.raises(BadInput, match="is not a filter"):
        normalised([text])


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        (["size>1"], "no feature 'size'. Its features are score"),
        (["score>high"], "is a number"),
        (["score>nan"], "is a number"),
        (["score>1 or 1"], "is a number"),
        (["score>5", "score<5"], "never"),
        (["score=5", "score!=5"], "never"),
    ],
)
def test_a_filter_that_makes_no_sense_is_refused(where, cause):
    with pytest.raises(BadInput, match=cause):
        maker_for("sums", filtered_name("plenty", where))


@given(st.lists(st.tuples(st.sampled_from(OPERATORS), st.integers(-2, 12)), min_size=1, max_size=4))
def test_a_filter_is_impossible_exactly_when_no_value_within_the_bounds_matches(conditions):
    try:
        wanted = Filter(load_game("sums"), [f"score{operator}{value}" for operator, value in conditions])
    except BadInput:
        tests = [
            f"x {operator.replace('=', '==') if operator == '=' else operator} {n}"
            for operator, n in conditions
        ]
        assert not any(eval(" and ".join(tests), {"x": half / 2}) for half in range(-6, 27))
        return
    for least, most in ((3, 8), (3, inf)):
        values = range(least, min(most, 14) + 1)
        matches = any(wanted.miss(lambda _, value=value: {"score": value}) is None for value in values)
        assert (wanted.impossible({"score": (least, most)}) is None) == matches


@pytest.mark.parametrize(
    ("game", "recipe"),
    [
        ("sudoku", "hard@hardest=x-wing@swordfish>0"),
        ("sudoku", "hard@hardest=x-wing@x-wing=0"),
        ("sudoku", "hard@hardest<=swordfish@xy-wing>=2"),
        ("sudoku", "hard@hardest>=xyz-wing@xyz-wing=0@simple-colouring<1"),
        ("seiche", "six-fish@hardest!=what-if@what-if>3"),
    ],
)
def test_counts_of_techniques_that_contradict_the_hardest_are_refused(game, recipe):
    with pytest.raises(BadInput, match="uses its hardest technique, and none that is harder"):
        maker_for(game, recipe)


@pytest.mark.parametrize("game", ["seiche", "sudoku", "bridges", "ships", "stars"])
def test_the_techniques_of_a_real_puzzle_are_never_refused(game):
    loaded = load_game(game)
    techniques = features_of(loaded)["hardest"].words
    for recipe in list(built_in_recipes(loaded))[:4]:
        maker = maker_for(game, recipe)
        for sound in filter(None, (maker.make(seed).sound for seed in range(5))):
            values = all_features(loaded, sound.puzzle, sound.solution, sound.record.grade)
            where = [f"{name}={values[name]}" for name in ("hardest", *techniques) if name in values]
            assert (
                maker_for(game, filtered_name(recipe, where)).record(sound.record.seed).id == sound.record.id
            )


def test_a_plug_ins_grade_gives_features_with_no_change_to_it():
    assert list(features_of(load_game("sums"))) == ["score"]


@pytest.mark.parametrize(
    ("recipe", "unfiltered", "settings"),
    [
        ("plenty@score.ge.80", "plenty", own()),
        ("plenty+top=500@score.ge.80", "plenty+top=500", own()),
        ("high", "plenty", own(high={"extends": "plenty", "where": ["score>=80"]})),
        ("high+top=500", "plenty+top=500", own(high={"extends": "plenty", "where": "score>=80"})),
        (
            "b",
            "plenty",
            own(a={"extends": "plenty", "where": ["score>=80"]}, b={"extends": "a", "where": ["score>0"]}),
        ),
    ],
)
def test_a_seed_gives_the_unfiltered_puzzle_with_its_share_code_or_is_unwanted(recipe, unfiltered, settings):
    maker, plain = maker_for("sums", recipe, settings), maker_for("sums", unfiltered)
    outputs = [output for batch in maker.outputs(range(60)) for output in batch]
    assert 0 < sum(bool(output.sound) for output in outputs) < 60
    for seed, output in enumerate(outputs):
        usual = plain.make(seed)
        if usual.sound.record.grade["score"] >= 80:
            assert output.sound.record == replace(usual.sound.record, recipe=recipe)
            assert rebuild(output.sound.record.share) == usual.sound.record
        else:
            assert (output.sound, output.rejections) == (None, usual.rejections | {"unwanted": 1})


def test_a_recipe_with_values_of_its_own_has_its_own_randomness_which_the_filter_leaves_alone():
    table = {"extends": "plenty", "top": 900}
    plain = maker_for("sums", "mine", own(mine=table))
    maker = maker_for("sums", "mine", own(mine=table | {"where": ["score>=0"]}))
    assert maker.record(3) == plain.record(3) == rebuild(maker.record(3).share)


def test_a_filter_is_inherited():
    tables = {"a": {"extends": "plenty", "where": ["score>5"]}, "b": {"extends": "a", "top": 9}}
    found = definitions(load_game("sums"), tables)["b"]
    assert (found.where, found.unfiltered.name) == (["score>5"], "b")


def test_a_malformed_condition_names_its_recipe():
    with pytest.raises(BadInput, match="Recipe 'high': 'score>>5' is not a filter"):
        definitions(load_game("sums"), {"high": {"extends": "plenty", "where": ["score>>5"]}})


def test_an_unwanted_seed_says_why():
    score = puzzlefarm.generate("sums", "plenty", 0).grade["score"]
    with pytest.raises(AnswerIsNo, match=f"unwanted: its score is {score}"):
        puzzlefarm.generate("sums", "plenty@score.gt.99", 0)


def test_an_unknown_key_lists_the_keys_and_a_feature_points_to_where():
    with pytest.raises(BadInput, match=r"unknown key 'colour'\. The keys are top, odd_share"):
        maker_for("sums", "plenty", changes={"colour": 1})
    with pytest.raises(BadInput, match=r"--where 'hardest=x-wing'.*The keys are"):
        maker_for("sudoku", "hard", changes={"hardest": "x-wing"})


@pytest.mark.parametrize("fault", ["other puzzles", "other features", "no puzzles"])
def test_the_signature_of_a_search_that_matches_nothing_still_tells_faulty_code(monkeypatch, fault):
    game, recipe = load_game("sums"), "plenty@score.gt.99"
    sound, check = take_sample(maker_for("sums", recipe)).signature, game.check
    if fault == "other features":
        monkeypatch.setattr(game, "check", lambda *given: replace(check(*given), grade={"score": 1}))
    elif fault == "other puzzles":
        monkeypatch.setattr("sums.FAULTS", {"all": "drift"})
    else:
        monkeypatch.setattr("sums.CAP", 0)
    assert take_sample(maker_for("sums", recipe)).signature != sound
