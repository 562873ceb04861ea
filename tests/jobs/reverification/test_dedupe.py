"""In a game without lookalikes the pass visits only some puzzles. A dry run visits all, and must agree."""

import random

import pytest

from puzzlefarm.catalog import load_game
from puzzlefarm.errors import Unreachable
from puzzlefarm_jobs.reverification.apply import Applier
from puzzlefarm_jobs.reverification.dedupe import DedupePass
from puzzlefarm_storage.queries import reverifications
from tests.by_hand import HandFarm
from tests.jobs.reverification.test_reverification import ids, reverify_after_dry_run


@pytest.fixture
def farm(bank):
    return HandFarm(bank, range_seeds=25)


@pytest.fixture
def visited(monkeypatch):
    numbers, dedupe_page = [], DedupePass._dedupe_page

    def noting(self, page, found):
        numbers.extend(row.number for row in page)
        return dedupe_page(self, page, found)

    monkeypatch.setattr(DedupePass, "_dedupe_page", noting)
    return numbers


def give_keys(monkeypatch, banked, keys):
    """Change the game's code, so that the puzzle at each place in `keys` has that duplicate key."""
    by_terms = {tuple(record["puzzle"]["terms"]): keys.get(place) for place, record in enumerate(banked)}
    game = type(load_game("sums"))
    real = game.__base__.duplicate_key
    monkeypatch.setattr(
        game, "duplicate_key", lambda self, puzzle, found: by_terms[puzzle.terms] or real(self, puzzle, found)
    )


def test_regraded_and_broken_puzzles_need_no_comparison(farm, visited):
    farm.run(count=50)
    report = farm.reverify(max_total=1_500_000, score_base=200)
    assert min(report["ok"], report["regraded"], report["broken"]) > 0
    assert visited == []
    quarantined = farm.sql("SELECT number FROM puzzles WHERE state = 'quarantined' ORDER BY number")
    assert farm.reverify(max_total=3_000_000)["restored"] == report["broken"]
    assert visited == [number for (number,) in quarantined]


@pytest.mark.slow
@pytest.mark.parametrize("too_many", [10_000, 1])
def test_an_older_puzzle_that_takes_a_key_displaces_its_unchanged_holder(farm, too_many, monkeypatch):
    monkeypatch.setattr(reverifications, "_TOO_MANY_TO_LIST", too_many)
    farm.run(count=50)
    banked = farm.export()
    give_keys(monkeypatch, banked, {40: b"a", 5: b"b"})
    assert farm.reverify(everything=True)["ok"] == 50

    give_keys(monkeypatch, banked, {3: b"a", 40: b"a", 5: b"b", 30: b"b", 10: b"c", 45: b"c"})
    losers = ids(banked[place] for place in (30, 40, 45))
    assert reverify_after_dry_run(farm, everything=True)["affected"] == dict.fromkeys(
        losers, ("broken", "duplicate")
    )
    assert ids(farm.export(state="quarantined")) == losers


@pytest.mark.slow
def test_random_changes_of_keys_and_rules_end_as_the_whole_pass_predicts(farm, monkeypatch):
    farm.run(count=40)
    banked, draws, keys, results = farm.export(), random.Random(1), {}, set()
    for _ in range(10):
        keys |= {place: bytes([draws.randrange(1, 16)]) for place in draws.sample(range(40), 8)}
        give_keys(monkeypatch, banked, keys)
        rules = {"max_total": draws.choice([2_000_000, 3_000_000]), "score_base": draws.choice([100, 200])}
        results |= set(reverify_after_dry_run(farm, everything=True, **rules)["affected"].values())
    assert {("broken", "duplicate"), ("broken", "too-large"), ("restored", None)} <= results


def test_new_code_for_lookalikes_is_caught_though_no_puzzle_has_changed(farm, monkeypatch):
    farm.run("seiche", "six-fish", count=100)
    monkeypatch.setattr(type(load_game("seiche").lookalikes()), "any_alike", lambda *_: True)
    report = reverify_after_dry_run(farm, "seiche", True)
    assert set(report["affected"].values()) == {("broken", "lookalike")}


def test_handing_in_checks_does_not_wait_for_the_games_lock(farm):
    if farm.bank.file:
        pytest.skip("SQLite has one lock for all writers.")
    farm.run(count=50)
    number = farm.request(everything=True)
    farm.start()
    with farm.bank.writing() as session:
        reverifications.lock_reverification(session, number)
        farm.deliver_all()
        assert reverifications.read_reverification(farm.bank, number).checked == 50


@pytest.mark.slow
@pytest.mark.parametrize("page", [2000, 1])
def test_puzzles_that_swap_keys_are_not_duplicates(farm, page, monkeypatch):
    monkeypatch.setattr(reverifications, "PAGE", page)
    farm.run(count=10)
    banked, keys = farm.export(), "SELECT duplicate_key FROM puzzles WHERE number IN (3, 8) ORDER BY number"
    give_keys(monkeypatch, banked, {2: b"a", 7: b"b"})
    farm.reverify(everything=True)
    before = farm.sql(keys)
    give_keys(monkeypatch, banked, {2: b"b", 7: b"a"})
    assert reverify_after_dry_run(farm, everything=True)["ok"] == 10
    assert (farm.export(), farm.sql(keys), farm.reverify()["checked"]) == (banked, before[::-1], 0)


def test_a_swap_of_keys_that_is_cut_short_and_undone_leaves_the_old_keys(farm, monkeypatch):
    monkeypatch.setattr(reverifications, "PAGE", 1)
    farm.run(count=10)
    banked, keys = farm.export(), "SELECT state, duplicate_key FROM puzzles ORDER BY number"
    give_keys(monkeypatch, banked, {2: b"a", 7: b"b"})
    farm.reverify(everything=True)
    before, amend = farm.sql(keys), Applier.amend

    def amend_only_the_first(self, session, page):
        if page[0].number == 8:
            raise Unreachable("The database went away.")
        amend(self, session, page)

    with monkeypatch.context() as patch:
        give_keys(patch, banked, {2: b"b", 7: b"a"})
        patch.setattr(Applier, "amend", amend_only_the_first)
        farm.request(max_total=4_000_000)
        while farm.sql(keys) == before:
            farm.step()
    assert farm.reverify(max_total=3_000_000)["ok"] == 2
    assert farm.sql(keys) == before
