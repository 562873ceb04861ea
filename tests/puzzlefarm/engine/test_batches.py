import pytest

from puzzlefarm.engine import batches
from puzzlefarm.engine.maker import maker_for


@pytest.mark.parametrize(("seconds_an_item", "sizes"), [(0, [1, 2, 4, 8, 16, 32, 64, 64, 9]), (1, [1] * 200)])
def test_batches_grow_only_while_their_items_are_quick(monkeypatch, seconds_an_item, sizes):
    found = []
    monkeypatch.setattr(batches, "monotonic", lambda: seconds_an_item * sum(map(len, found)))
    for batch in batches.batches_of(range(200)):
        found += [batch]
    assert list(map(len, found)) == sizes
    assert [item for batch in found for item in batch] == list(range(200))


def test_seeds_give_the_same_in_batches_and_each_step_names_its_seed():
    maker, noted = maker_for("sums", "plenty"), []
    together = [one for batch in maker.outputs(range(40), noted.append) for one in batch]
    assert together == [maker.make(seed) for seed in range(40)]
    assert sorted(noted) == sorted([*range(40)] * 3)
