from random import Random

import numba
import numpy as np
import pytest

from puzzlefarm.games.sudoku import lanes as v
from puzzlefarm.games.sudoku.waves import propagated
from tests.puzzlefarm.games.sudoku import plain
from tests.puzzlefarm.games.sudoku.puzzles import generated, put, thinned

LANES = 9 * 16


def every_instruction(side, masks, other_masks):
    one = other = v.no_candidates()
    for lane in range(LANES):
        one |= v.in_lane(lane, int(masks[lane]))
        other ^= v.in_lane(lane, int(other_masks[lane]))
    grids = (
        one & ~other,
        one ^ other | v.all_candidates(side),
        v.less_lowest_digits(one),
        v.whole_squares(one),
        v.across_box(one),
        v.down_box(one),
        v.across_stacks(one),
        v.down_bands(one),
    )
    answers = [int(not other)]
    for grid in grids:
        answers += [int(not grid), v.first_lane(grid) if grid else -1]
        for lane in range(LANES):
            answers.append(v.digits_in(grid, lane))
    return answers


def test_instructions_do_what_their_python_bodies_say():
    compiled, random = numba.njit(every_instruction), Random(0)
    for side in 4, 6, 9:
        for share in 0, 0.01, 0.1, 1:
            masks = np.array([random.getrandbits(16) * (random.random() < share) for _ in range(2 * LANES)])
            case = side, masks[:LANES], masks[LANES:]
            assert compiled(*case) == every_instruction(*case)


@numba.njit
def masks_after_waves(side, masks):
    grid = v.no_candidates()
    for place in range(side * side):
        grid |= v.in_lane(v.lane_of(side, place), masks[place])
    grid = propagated(side, grid)
    return [v.digits_in(grid, v.lane_of(side, place)) for place in range(side * side)]


def masks_of(grid, marks):
    return [sum(1 << int(digit) for digit in marks.get(place, letter)) for place, letter in enumerate(grid)]


def masks_after_plain_singles(grid):
    shape, marks = plain.shape_of(len(grid)), plain.candidates(grid)
    while found := plain.single(shape, marks):
        grid, marks = put(grid, *found), plain.written(shape, marks, *found)
    held = [marks.get(place, {letter}) for place, letter in enumerate(grid)]
    is_whole = all(set().union(*(held[place] for place in unit)) == set(shape.digits) for unit in shape.units)
    return masks_of(grid, marks) if is_whole and all(held) else [0] * len(grid)


@pytest.mark.parametrize(("name", "side"), [("medium", 6), ("hard", 9)])
def test_waves_end_where_singles_written_one_by_one_do(name, side):
    random, endings = Random(2), set()
    for grid, _ in generated(name, 60):
        grid = thinned(grid, random.randrange(3), random)
        place, digits = random.choice(list(plain.candidates(grid).items()))
        grid = put(grid, place, random.choice(sorted(digits)))
        masks = masks_after_waves(side, np.array(masks_of(grid, plain.candidates(grid))))
        assert masks == masks_after_plain_singles(grid), grid
        endings.add(min(2, max(mask.bit_count() for mask in masks)))
    assert endings == {0, 1, 2}, "Some grids must break, some be solved and some stay open."
