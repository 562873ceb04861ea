import random

import pytest
from sqlmodel import select

from puzzlefarm_storage.queries.done_seeds import mark_done, undone
from puzzlefarm_storage.tables import DoneSeeds


def test_spans_agree_with_a_set_of_seeds_and_merge_into_one(bank):
    ranges = [range(first, first + 5) for first in range(0, 100, 5)]
    random.Random(1).shuffle(ranges)
    done = set()
    for seeds in ranges:
        with bank.writing() as session:
            mark_done(session, "s", seeds[0], seeds[-1])
            done.update(seeds)
            assert [seed for gap in undone(session, "s", 3, 110) for seed in gap] == sorted(
                set(range(3, 111)) - done
            )
    with bank.reading() as session:
        assert [(span.first, span.last) for span in session.exec(select(DoneSeeds))] == [(0, 99)]
        assert undone(session, "another", 0, 9) == [range(10)]


def test_a_seed_cannot_be_done_twice(bank):
    with bank.writing() as session:
        mark_done(session, "s", 5, 9)
        with pytest.raises(RuntimeError, match="twice"):
            mark_done(session, "s", 9, 12)
