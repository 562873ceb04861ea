from collections import Counter

import numpy as np
import pytest

from puzzlefarm import Settings
from puzzlefarm.engine.dedupe import admit, candidate_of, empty_index
from puzzlefarm.engine.maker import maker_for


@pytest.mark.slow
@pytest.mark.parametrize("alike_share", [0.3, 0.5, 0.7])
def test_the_index_agrees_with_comparing_all_pairs(alike_share):
    settings = Settings(rules={"seiche": {"alike_share": alike_share}})
    makers = [maker_for("seiche", recipe, settings) for recipe in ("six-fish", "five-fish", "three-fish")]
    game, rules = makers[0].game, makers[0].rules
    index, keys = empty_index(game, rules), set()
    kept, kept_keys, seen = [], set(), Counter()
    for seed in range(1500):
        for maker in makers:
            candidate = candidate_of(game, maker.make(seed).sound)
            traits = bytes.fromhex(candidate.traits)
            if candidate.duplicate_key in kept_keys:
                expected = "duplicate"
            elif kept and game.lookalikes().any_alike(traits, np.array(kept), rules):
                expected = "lookalike"
            else:
                expected = "accepted"
                kept.append(np.frombuffer(traits, np.uint8))
                kept_keys.add(candidate.duplicate_key)
            assert admit(candidate.duplicate_key, candidate.traits, keys, index) == expected
            seen[expected] += 1
    assert min(seen[outcome] for outcome in ("accepted", "duplicate", "lookalike")) > 0
