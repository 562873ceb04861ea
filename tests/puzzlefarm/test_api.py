import json
import subprocess
import sys
from datetime import date

import pytest

import puzzlefarm
from puzzlefarm.engine.outcomes import wilson_interval


@pytest.fixture(scope="module")
def record():
    return puzzlefarm.generate("Seiche", "Six-Fish", 12)


def test_a_record_is_plain_json_in_the_published_shape(record):
    plain = record.to_dict()
    assert list(plain) == ["id", "game", "recipe", "seed", "share", "puzzle", "solution", "grade"]
    assert (plain["game"], plain["recipe"], plain["seed"]) == ("seiche", "six-fish", 12)
    assert json.loads(json.dumps(plain)) == plain


def test_a_date_or_a_code_names_the_seed_that_the_command_takes(cli):
    for option, value in (("date", "2027-01-31"), ("date", date(2027, 1, 31)), ("code", "k7m-p2q")):
        printed = cli(f"generate sums plenty --{option} {value} --json").json()
        assert puzzlefarm.generate("sums", "plenty", **{option: value}).to_dict() == printed
    for wrong in ({}, {"seed": 0, "code": "K7MP2Q"}, {"date": 20270131}, {"date": "soon"}, {"code": 1}):
        with pytest.raises(puzzlefarm.BadInput):
            puzzlefarm.generate("sums", "plenty", **wrong)


def test_a_teaching_record_has_its_lesson():
    assert puzzlefarm.generate("seiche", "teach-3", 0).to_dict()["lesson"]


def test_check_needs_only_the_game_and_the_puzzle(record):
    verdict = puzzlefarm.check({"game": "seiche", "puzzle": record.puzzle})
    assert verdict.to_dict() == {
        "line": 1, "game": "seiche", "ok": True, "solutions": 1, "problems": [], "grade": record.grade
    }  # fmt: skip


def test_check_tests_the_grade_and_the_solution_where_they_are_given(record):
    plain = record.to_dict()
    assert puzzlefarm.check(plain | {"grade": {"score": 1}}).problems == ["wrong-grade"]
    assert puzzlefarm.check(plain | {"grade": {"theirs": 1}}).ok
    assert puzzlefarm.check(plain | {"solution": {"fish": [[0, 0]]}}).problems == ["wrong-solution"]


def test_check_takes_rule_settings(record):
    strict = puzzlefarm.Settings(rules={"seiche": {"max_rings": 5}})
    assert puzzlefarm.check(record, settings=strict).problems == ["too-many-rings"]


@pytest.mark.parametrize(
    "value",
    [
        None,
        [],
        {},
        {"game": "seiche"},
        {"game": 3, "puzzle": {}},
        {"game": "seiche", "puzzle": {"fish": object()}},
    ],
)
def test_a_value_that_is_not_a_record_is_unreadable(value):
    verdict = puzzlefarm.check(value)
    assert verdict.problems == ["unreadable"]
    assert verdict.message


def test_hints_lead_to_the_solution(record):
    caught = []
    for _ in range(6):
        caught += puzzlefarm.hint(record, {"fish": caught}).to_dict()["cells"]
    assert sorted(caught) == record.solution["fish"]


@pytest.mark.parametrize("seed", [-1, 2**63, 1.5, "3", True])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(puzzlefarm.BadInput, match="A seed is"):
        puzzlefarm.generate("seiche", "six-fish", seed)


def test_the_interval_matches_published_values():
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=5e-5)
    assert wilson_interval(0, 20) == pytest.approx((0, 0.1611), abs=5e-5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import puzzlefarm; puzzlefarm.generate('seiche', 'one-fish', 0)", {"celery", "sqlalchemy"}),
        (
            "from puzzlefarm_cli.main import exit_status_of as run; run(['--help'])",
            {"numba", "celery", "sqlalchemy", "pydantic", "rich"},
        ),
        (
            "from puzzlefarm_cli.main import exit_status_of as run; run(['games'])",
            {"numba", "celery", "sqlalchemy"},
        ),
    ],
)
def test_light_work_loads_no_heavy_library(code, unwanted):
    script = f"{code}; import sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not unwanted & set(loaded.splitlines()[-1].split())
