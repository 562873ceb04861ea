import signal

import pytest

from tests.servers import wait_until
from tests.shell import is_running


def figures(result):
    return [
        {key: value for key, value in one.items() if "cpu" not in key} for one in result.json()["variants"]
    ]


def test_the_bank_helps_as_the_article_says(shell):
    line = "tune seiche six-fish-classic --vary shape=plain,stones,pools --tries 3000 --json"
    plain, *shaped = shell.run(line).json()["variants"]
    assert (plain["recipe"], plain["commonest_rejection"]) == ("six-fish-classic", "too-many-rings")
    assert plain["yield_interval"][0] < 0.056 < plain["yield_interval"][1]
    for variant in shaped:
        assert variant["yield_interval"][0] > plain["yield_interval"][1]
        assert variant["tries"] == 3000 == variant["made"] + sum(variant["rejections"].values())
        assert variant["cpu_seconds_per_puzzle"] > 0
        assert 60 < variant["score"]["min"] <= variant["score"]["median"] <= variant["score"]["max"]


def test_every_combination_gets_the_same_figures_on_any_number_of_cores(shell):
    line = "tune sums plenty --vary odd_share=0,90,100 --vary top=5,50 --tries 1234 --json --workers"
    variants = figures(shell.run(line, 1))
    assert variants == figures(shell.run(line, 3))
    assert [tuple(one["values"].values()) for one in variants] == [
        (odd, top) for odd in (0, 90, 100) for top in (5, 50)
    ]
    assert {one["tries"] for one in variants} == {1234}
    assert [one["yield"] for one in variants[::2]] == [1, pytest.approx(0.1, abs=0.03), 0]


def test_the_table_has_a_row_for_each_variant_even_one_that_makes_nothing(shell):
    heads, some, none = shell.run("tune sums plenty --vary odd_share=50,100 --tries 200").out.splitlines()
    assert "COMMONEST REJECTION" in heads
    assert (some.split()[0], none.split()[:2]) == ("odd_share=50", ["odd_share=100", "0.0%"])


def test_ctrl_c_leaves_no_child(shell):
    started = shell.start("tune sums slow --tries 10000000 --workers 2")
    children = wait_until(lambda: len(started.children()) == 2 and started.children())
    started.signal_group(signal.SIGINT)
    started.finish(130, seconds=3)
    wait_until(lambda: not any(map(is_running, children)), seconds=5)


@pytest.mark.parametrize(
    ("vary", "cause"),
    [
        ("shap=plain", "Did you mean 'shape'"),
        ("shape=plain,lake", "'lake'"),
        ("shape", "KEY=A,B"),
        ("fish=6,9", "impossible"),
    ],
)
def test_a_bad_variant_is_refused_before_any_is_run(cli, vary, cause):
    assert cause in cli("tune seiche six-fish --vary", vary, status=2).err
