from random import Random

import numba

from puzzlefarm.kit import vectors as v


def every_instruction(top, left, height, width, rows, columns):
    block, crossing = v.block(top, left, height, width), v.crossing(rows, columns)
    squares = block ^ crossing | v.no_squares()
    some = v.with_count(v.in_every_line(2), left, width)
    sets = (
        block & ~crossing,
        v.left_of(squares),
        v.right_of(squares),
        v.above(squares),
        v.beneath(squares),
        v.rows_under(v.in_rows(squares), some),
        v.columns_under(some, v.in_columns(squares)),
    )
    answers = [int(block == crossing), int(block != squares)]
    for one in sets:
        answers += [v.size(one), v.first_place(one), v.last_place(one), v.rows_met(one), v.columns_met(one)]
        answers += [int(bool(one)), int(not one)]
        for row in range(v.STRIDE):
            answers.append(v.row_of(one, row))
        for place in v.places(one):
            answers.append(place)
    return answers


def test_instructions_do_what_their_python_bodies_say():
    compiled, random = numba.njit(every_instruction), Random(0)
    cases = [(0, 0, 0, 0, 0, 0), (0, 0, 16, 16, 0, 0), (0, 0, 16, 16, 0xFFFF, 0xFFFF)]
    for _ in range(100):
        block = random.randrange(-4, 16), random.randrange(16), random.randrange(17), random.randrange(17)
        cases.append((*block, random.getrandbits(16), random.getrandbits(16)))
    for case in cases:
        assert compiled(*case) == every_instruction(*case)
