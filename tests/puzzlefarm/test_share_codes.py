import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzlefarm import AnswerIsNo, Settings
from puzzlefarm.engine.maker import maker_for, rebuild

OWN = Settings(
    rules={"seiche": {"max_rings": 7, "min_ring_share": 0.55}},
    recipes={
        "seiche": {"cove": {"extends": "four-fish", "mask": ["##....", *["......"] * 5]}, "bare": {"fish": 2}}
    },
)


@pytest.mark.parametrize(
    ("recipe", "settings", "changes"),
    [
        ("six-fish", None, {}),
        ("teach-2", None, {}),
        ("three-fish", None, {"width": 9, "shape": "bay"}),
        ("three-fish", OWN, {}),
        ("cove", OWN, {}),
        ("cove", OWN, {"fish": 3}),
        ("bare", OWN, {}),
    ],
)
def test_a_share_code_rebuilds_its_record_with_no_settings(recipe, settings, changes):
    record = maker_for("seiche", recipe, settings, changes).record(2**63 - 1)
    assert rebuild(record.share) == record
    assert re.fullmatch(r"[\w:+=,.%-]+", record.share), "needs no quotes in a shell"


@pytest.mark.slow
@given(st.text(max_size=12))
def test_any_text_in_a_recipe_survives_the_code(note):
    record = maker_for("sums", "plenty", changes={"note": note}).record(1)
    assert rebuild(record.share) == record


def test_a_code_with_any_one_character_changed_never_gives_another_puzzle():
    record = maker_for("seiche", "two-fish", changes={"width": 8}).record(5)
    for place, character in enumerate(record.share):
        with pytest.raises(AnswerIsNo):
            rebuild(record.share[:place] + ("7" if character != "7" else "8") + record.share[place + 1 :])


def test_a_varied_recipe_has_one_name_however_it_is_written():
    names = {
        maker_for("seiche", "six-fish", changes={"width": 9, "height": 8}).definition.name,
        maker_for("seiche", "Six-Fish", changes={"height": 8, "fish": 6, "width": 9}).definition.name,
        maker_for("seiche", "six-fish+width=9", changes={"height": 8}).definition.name,
    }
    assert names == {"six-fish+height=8+width=9"}


def test_setting_a_value_that_the_recipe_has_changes_nothing():
    assert maker_for("seiche", "six-fish", changes={"fish": 6}).record(3) == maker_for(
        "seiche", "six-fish"
    ).record(3)
