from random import Random

import numba

from puzzlefarm.games.ships import vectors as v


def every_instruction(top, left, height, width):
    squares = v.block(top, left, height, width) | v.block(left, width % 16, 1, height) | v.no_squares()
    rows, columns = v.in_rows(squares), v.in_columns(squares)
    some = v.with_count(v.in_every_line(2), left, width)
    sets = (
        v.left_of(squares),
        v.right_of(squares),
        v.above(squares),
        v.beneath(squares),
        v.rows_under(rows, some),
        v.columns_under(some, columns),
    )
    digest = 0
    for one in sets:
        for row in range(16):
            digest = (digest * 31 + v.row_of(one, row) + v.size(one) + v.first_place(one)) % 1_000_000_007
    return digest


def test_instructions_do_what_their_python_bodies_say():
    compiled, random = numba.njit(every_instruction), Random(0)
    for _ in range(200):
        shape = random.randrange(-4, 16), random.randrange(16), random.randrange(17), random.randrange(17)
        assert compiled(*shape) == every_instruction(*shape)
