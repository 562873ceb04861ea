"""A board of 16×16 squares in one vector register, so that a rule applies to every square at once.

`Squares` is a set of squares with a lane of 16 bits for each row, and has `&`, `|`, `~` and truth.
`Tally` has a number for each of 16 lines, and has `-`. A place is 16 × row + column.
In Python each is an `int` of 256 bits, and a function's body says what its instructions do.
"""

import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import models, register_model

from puzzlefarm.kit.bits import instruction

Squares = int
Tally = int
SIDE = 16
PLACES = SIDE * SIDE

_LINES = range(SIDE)
_FULL_ROW = (1 << SIDE) - 1
_LANE, _WORD, _WHOLE = ir.IntType(SIDE), ir.IntType(64), ir.IntType(PLACES)
_VECTOR = ir.VectorType(_LANE, SIDE)
_ZEROS = _VECTOR([0] * SIDE)


class _VectorType(types.Type):  # type: ignore[misc]
    pass


_SQUARES, _TALLY, _INT = _VectorType("Squares"), _VectorType("Tally"), types.int64
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _lanes(vector: int) -> list[int]:
    return [vector >> SIDE * line & _FULL_ROW for line in _LINES]


def _packed(lanes: list[int]) -> int:
    return sum((lane & _FULL_ROW) << SIDE * line for line, lane in enumerate(lanes))


def _shuffled(builder: Any, vector: Any, sources: list[int]) -> Any:
    """The source `SIDE` gives an empty lane."""
    return builder.shuffle_vector(vector, _ZEROS, ir.VectorType(ir.IntType(32), SIDE)(sources))


def _in_every_lane(builder: Any, number: Any) -> Any:
    return _shuffled(
        builder, builder.insert_element(_ZEROS, builder.trunc(number, _LANE), _WORD(0)), [0] * SIDE
    )


def _is_some(builder: Any, squares: Any) -> Any:
    return builder.icmp_unsigned("!=", builder.bitcast(squares, _WHOLE), _WHOLE(0))


def _block(builder: Any, top: Any, left: Any, height: Any, width: Any) -> Any:
    columns = builder.shl(builder.sub(builder.shl(_WORD(1), width), _WORD(1)), left)
    past_top = builder.sub(_VECTOR(list(_LINES)), _in_every_lane(builder, top))
    rows = builder.icmp_unsigned("<", past_top, _in_every_lane(builder, height))
    return builder.select(rows, _in_every_lane(builder, columns), _ZEROS)


def _in_rows(builder: Any, squares: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.ctpop.v16i16"), [squares])


def _in_columns(builder: Any, squares: Any) -> Any:
    """Transposes by swapping the off-diagonal quarters of ever smaller blocks, then counts the rows."""
    for half, left_halves in ((8, 0x00FF), (4, 0x0F0F), (2, 0x3333), (1, 0x5555)):
        partners, shift = (
            _shuffled(builder, squares, [line ^ half for line in _LINES]),
            _VECTOR([half] * SIDE),
        )
        right_halves = _FULL_ROW ^ left_halves
        stays = _VECTOR([right_halves if line & half else left_halves for line in _LINES])
        rises = _VECTOR([0 if line & half else right_halves for line in _LINES])
        sinks = _VECTOR([left_halves if line & half else 0 for line in _LINES])
        swapped = builder.or_(
            builder.and_(builder.shl(partners, shift), rises),
            builder.and_(builder.lshr(partners, shift), sinks),
        )
        squares = builder.or_(builder.and_(squares, stays), swapped)
    return _in_rows(builder, squares)


def _columns_under(builder: Any, a: Any, b: Any) -> Any:
    return _in_every_lane(builder, builder.bitcast(builder.icmp_signed("<", a, b), _LANE))


def _size(builder: Any, squares: Any) -> Any:
    return builder.trunc(builder.ctpop(builder.bitcast(squares, _WHOLE)), _WORD)


def _first_place(builder: Any, squares: Any) -> Any:
    return builder.trunc(builder.cttz(builder.bitcast(squares, _WHOLE), cgutils.false_bit), _WORD)


def _row_of(builder: Any, squares: Any, row: Any) -> Any:
    return builder.zext(builder.extract_element(squares, row), _WORD)


def _with_count(builder: Any, tally: Any, line: Any, count: Any) -> Any:
    return builder.insert_element(tally, builder.trunc(count, _LANE), line)


instruction(_SQUARES(_SQUARES, _SQUARES), ir.IRBuilder.and_)(operator.and_)
instruction(_SQUARES(_SQUARES, _SQUARES), ir.IRBuilder.and_)(operator.iand)
instruction(_SQUARES(_SQUARES, _SQUARES), ir.IRBuilder.or_)(operator.or_)
instruction(_SQUARES(_SQUARES, _SQUARES), ir.IRBuilder.or_)(operator.ior)
instruction(_SQUARES(_SQUARES), ir.IRBuilder.not_)(operator.invert)
instruction(types.boolean(_SQUARES), _is_some)(bool)
instruction(types.boolean(_SQUARES), lambda builder, one: builder.not_(_is_some(builder, one)))(operator.not_)
instruction(_TALLY(_TALLY, _TALLY), ir.IRBuilder.sub)(operator.sub)


@instruction(_SQUARES(), lambda builder: _ZEROS)
def no_squares() -> Squares:
    return 0


@instruction(_SQUARES(_INT, _INT, _INT, _INT), _block)
def block(top: int, left: int, height: int, width: int) -> Squares:
    """A rectangle, cut off at the edges. `left` is never negative."""
    return _packed([((1 << width) - 1) << left if top <= row < top + height else 0 for row in _LINES])


@instruction(_SQUARES(_SQUARES), lambda builder, squares: builder.lshr(squares, _VECTOR([1] * SIDE)))
def left_of(squares: Squares) -> Squares:
    return _packed([row >> 1 for row in _lanes(squares)])


@instruction(_SQUARES(_SQUARES), lambda builder, squares: builder.shl(squares, _VECTOR([1] * SIDE)))
def right_of(squares: Squares) -> Squares:
    return _packed([row << 1 for row in _lanes(squares)])


@instruction(_SQUARES(_SQUARES), lambda builder, squares: _shuffled(builder, squares, [*_LINES[1:], SIDE]))
def above(squares: Squares) -> Squares:
    return _packed(_lanes(squares)[1:])


@instruction(_SQUARES(_SQUARES), lambda builder, squares: _shuffled(builder, squares, [SIDE, *_LINES[:-1]]))
def beneath(squares: Squares) -> Squares:
    return _packed([0, *_lanes(squares)[:-1]])


@instruction(_INT(_SQUARES), _size)
def size(squares: Squares) -> int:
    return squares.bit_count()


@instruction(_INT(_SQUARES), _first_place)
def first_place(squares: Squares) -> int:
    """In reading order, or `PLACES` if there is none."""
    return (squares & -squares).bit_length() - 1 if squares else PLACES


@instruction(_INT(_SQUARES, _INT), _row_of)
def row_of(squares: Squares, row: int) -> int:
    """A mask of its columns."""
    return _lanes(squares)[row]


@instruction(_TALLY(_INT), _in_every_lane)
def in_every_line(count: int) -> Tally:
    return _packed([count] * SIDE)


@instruction(_TALLY(_TALLY, _INT, _INT), _with_count)
def with_count(tally: Tally, line: int, count: int) -> Tally:
    return _packed([count if one == line else old for one, old in enumerate(_lanes(tally))])


@instruction(_TALLY(_SQUARES), _in_rows)
def in_rows(squares: Squares) -> Tally:
    return _packed([row.bit_count() for row in _lanes(squares)])


@instruction(_TALLY(_SQUARES), _in_columns)
def in_columns(squares: Squares) -> Tally:
    return _packed([sum(row >> column & 1 for row in _lanes(squares)) for column in _LINES])


@instruction(
    _SQUARES(_TALLY, _TALLY), lambda builder, *two: builder.sext(builder.icmp_signed("<", *two), _VECTOR)
)
def rows_under(a: Tally, b: Tally) -> Squares:
    """The whole of each row whose number in `a` is less than in `b`."""
    return _packed([_FULL_ROW * (x < y) for x, y in zip(_lanes(a), _lanes(b), strict=True)])


@instruction(_SQUARES(_TALLY, _TALLY), _columns_under)
def columns_under(a: Tally, b: Tally) -> Squares:
    """The whole of each column whose number in `a` is less than in `b`."""
    return _packed([sum((_lanes(a)[column] < _lanes(b)[column]) << column for column in _LINES)] * SIDE)
