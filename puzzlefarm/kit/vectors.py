"""Bitboards of up to 16×16 squares in one SIMD vector, so that a rule applies to every square at once.

`Squares` is a set of squares. The vector has a 16-bit lane for each row, and bit c of a lane is column c. A
square's place is its bit number in the whole vector, `STRIDE` × row + column:

               column 0   1   2  ..  15
    lane 0, row 0     0   1   2  ..  15
    lane 1, row 1    16  17  18  ..  31
    ..
    lane 15, row 15 240 241 242  .. 255

It supports `&`, `|`, `^`, `~`, `==`, `!=` and truth tests. `LineCounts` uses the same lanes to hold a number
for each of 16 rows or columns, and supports `-`.

In plain Python both are an `int` of 256 bits. The body of each `@instruction` function is the Python
equivalent of its vector instructions. Only kernels can call the `@kernel` functions at the end.

Example:
    >>> squares = block(top=0, left=1, height=2, width=2)
    >>> list(places(squares))
    [1, 2, 17, 18]
    >>> list(places(beneath(squares) & ~squares))
    [33, 34]
    >>> bin(rows_met(squares)), bin(columns_met(squares))
    ('0b11', '0b110')
"""

import operator
from collections.abc import Callable, Iterator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, imputils, types
from numba.extending import lower_builtin, models, register_model

from puzzlefarm.kit.bits import instruction
from puzzlefarm.kit.draws import Draws, below
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import Mask, count_of, first_of, less_first

Squares = int
LineCounts = int
STRIDE = 16
PLACES = STRIDE * STRIDE

_LINES = range(STRIDE)
_FULL_ROW = (1 << STRIDE) - 1
_LANE, _WORD, _WHOLE = ir.IntType(STRIDE), ir.IntType(64), ir.IntType(PLACES)
_VECTOR = ir.VectorType(_LANE, STRIDE)
_FLAGS = ir.VectorType(ir.IntType(1), STRIDE)
_ZEROS = _VECTOR([0] * STRIDE)


class _VectorType(types.Type):  # type: ignore[misc]
    pass


class _PlacesType(types.SimpleIteratorType):  # type: ignore[misc]
    pass


_PLACES = _PlacesType("Places", types.int64)
_SQUARES, _COUNTS, _INT = _VectorType("Squares"), _VectorType("LineCounts"), types.int64
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))
register_model(_PlacesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _WHOLE.as_pointer()))


def _lanes(vector: int) -> list[int]:
    return [vector >> STRIDE * line & _FULL_ROW for line in _LINES]


def _packed(lanes: list[int]) -> int:
    return sum((lane & _FULL_ROW) << STRIDE * line for line, lane in enumerate(lanes))


def _shuffled(builder: Any, vector: Any, sources: list[int]) -> Any:
    """Fill each lane from the lane that `sources` names. The source `STRIDE` gives an empty lane."""
    return builder.shuffle_vector(vector, _ZEROS, ir.VectorType(ir.IntType(32), STRIDE)(sources))


def _in_every_lane(builder: Any, number: Any) -> Any:
    return _shuffled(
        builder, builder.insert_element(_ZEROS, builder.trunc(number, _LANE), _WORD(0)), [0] * STRIDE
    )


def _whole(builder: Any, squares: Any) -> Any:
    return builder.bitcast(squares, _WHOLE)


def _comparison(sign: str) -> Callable[..., Any]:
    """Return an emitter that compares two sets, or one set with the empty set."""
    return lambda builder, a, b=_ZEROS: builder.icmp_unsigned(sign, _whole(builder, a), _whole(builder, b))


def _crossing(builder: Any, rows: Any, columns: Any) -> Any:
    flags = builder.bitcast(builder.trunc(rows, _LANE), _FLAGS)
    return builder.select(flags, _in_every_lane(builder, columns), _ZEROS)


def _block(builder: Any, top: Any, left: Any, height: Any, width: Any) -> Any:
    columns = builder.shl(builder.sub(builder.shl(_WORD(1), width), _WORD(1)), left)
    past_top = builder.sub(_VECTOR(list(_LINES)), _in_every_lane(builder, top))
    rows = builder.icmp_unsigned("<", past_top, _in_every_lane(builder, height))
    return builder.select(rows, _in_every_lane(builder, columns), _ZEROS)


def _in_rows(builder: Any, squares: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.ctpop.v16i16"), [squares])


def _in_columns(builder: Any, squares: Any) -> Any:
    """Transpose by swapping the off-diagonal quarters of ever smaller blocks, then count each row."""
    for half, left_halves in ((8, 0x00FF), (4, 0x0F0F), (2, 0x3333), (1, 0x5555)):
        partners, shift = (
            _shuffled(builder, squares, [line ^ half for line in _LINES]),
            _VECTOR([half] * STRIDE),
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
    return builder.trunc(builder.ctpop(_whole(builder, squares)), _WORD)


def _lowest(builder: Any, whole: Any) -> Any:
    return builder.trunc(builder.cttz(whole, cgutils.false_bit), _WORD)


def _last_place(builder: Any, squares: Any) -> Any:
    later = builder.ctlz(_whole(builder, squares), cgutils.false_bit)
    return builder.sub(_WORD(PLACES - 1), builder.trunc(later, _WORD))


def _next_place(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    rest = builder.load(values[0])
    result.set_valid(builder.icmp_unsigned("!=", rest, _WHOLE(0)))
    result.yield_(_lowest(builder, rest))
    builder.store(builder.and_(rest, builder.sub(rest, _WHOLE(1))), values[0])


def _rows_met(builder: Any, squares: Any) -> Any:
    return builder.zext(builder.bitcast(builder.icmp_unsigned("!=", squares, _ZEROS), _LANE), _WORD)


def _columns_met(builder: Any, squares: Any) -> Any:
    kind = ir.FunctionType(_LANE, [_VECTOR])
    union = cgutils.get_or_insert_function(builder.module, kind, "llvm.vector.reduce.or.v16i16")
    return builder.zext(builder.call(union, [squares]), _WORD)


def _row_of(builder: Any, squares: Any, row: Any) -> Any:
    return builder.zext(builder.extract_element(squares, row), _WORD)


def _with_count(builder: Any, counts: Any, line: Any, count: Any) -> Any:
    return builder.insert_element(counts, builder.trunc(count, _LANE), line)


instruction(_SQUARES(_SQUARES, _SQUARES), ir.IRBuilder.and_)(operator.and_)
instruction(_SQUARES(_SQUARES, _SQUARES), ir.IRBuilder.and_)(operator.iand)
instruction(_SQUARES(_SQUARES, _SQUARES), ir.IRBuilder.or_)(operator.or_)
instruction(_SQUARES(_SQUARES, _SQUARES), ir.IRBuilder.or_)(operator.ior)
instruction(_SQUARES(_SQUARES, _SQUARES), ir.IRBuilder.xor)(operator.xor)
instruction(_SQUARES(_SQUARES, _SQUARES), ir.IRBuilder.xor)(operator.ixor)
instruction(_SQUARES(_SQUARES), ir.IRBuilder.not_)(operator.invert)
instruction(types.boolean(_SQUARES, _SQUARES), _comparison("=="))(operator.eq)
instruction(types.boolean(_SQUARES, _SQUARES), _comparison("!="))(operator.ne)
instruction(types.boolean(_SQUARES), _comparison("=="))(operator.not_)
instruction(types.boolean(_SQUARES), _comparison("!="))(bool)
instruction(_COUNTS(_COUNTS, _COUNTS), ir.IRBuilder.sub)(operator.sub)
lower_builtin("iternext", _PLACES)(imputils.iternext_impl(imputils.RefType.UNTRACKED)(_next_place))


@instruction(_SQUARES(), lambda builder: _ZEROS)
def no_squares() -> Squares:
    """Return the empty set."""
    return 0


@instruction(_SQUARES(_INT, _INT, _INT, _INT), _block)
def block(top: int, left: int, height: int, width: int) -> Squares:
    """Return a rectangle of squares, clipped to the 16×16 board. `left` must not be negative."""
    return _packed([((1 << width) - 1) << left if top <= row < top + height else 0 for row in _LINES])


@instruction(_SQUARES(_INT, _INT), _crossing)
def crossing(rows: Mask, columns: Mask) -> Squares:
    """Return the squares that are both in one of `rows` and in one of `columns`."""
    return _packed([columns * (rows >> row & 1) for row in _LINES])


@instruction(_SQUARES(_SQUARES), lambda builder, squares: builder.lshr(squares, _VECTOR([1] * STRIDE)))
def left_of(squares: Squares) -> Squares:
    """Return the squares moved one column to the left. Those in the first column are dropped."""
    return _packed([row >> 1 for row in _lanes(squares)])


@instruction(_SQUARES(_SQUARES), lambda builder, squares: builder.shl(squares, _VECTOR([1] * STRIDE)))
def right_of(squares: Squares) -> Squares:
    """Return the squares moved one column to the right. Those in column 15 are dropped."""
    return _packed([row << 1 for row in _lanes(squares)])


@instruction(_SQUARES(_SQUARES), lambda builder, squares: _shuffled(builder, squares, [*_LINES[1:], STRIDE]))
def above(squares: Squares) -> Squares:
    """Return the squares moved one row up. Those in the first row are dropped."""
    return _packed(_lanes(squares)[1:])


@instruction(_SQUARES(_SQUARES), lambda builder, squares: _shuffled(builder, squares, [STRIDE, *_LINES[:-1]]))
def beneath(squares: Squares) -> Squares:
    """Return the squares moved one row down. Those in row 15 are dropped."""
    return _packed([0, *_lanes(squares)[:-1]])


@instruction(_INT(_SQUARES), _size)
def size(squares: Squares) -> int:
    """Return the number of squares."""
    return squares.bit_count()


@instruction(_INT(_SQUARES), lambda builder, squares: _lowest(builder, _whole(builder, squares)))
def first_place(squares: Squares) -> int:
    """Return the first place in reading order, or `PLACES` if the set is empty."""
    return (squares & -squares).bit_length() - 1 if squares else PLACES


@instruction(_INT(_SQUARES), _last_place)
def last_place(squares: Squares) -> int:
    """Return the last place in reading order, or -1 if the set is empty."""
    return squares.bit_length() - 1


@instruction(_PLACES(_SQUARES), lambda builder, one: cgutils.alloca_once_value(builder, _whole(builder, one)))
def places(squares: Squares) -> Iterator[int]:
    """Iterate over the places of the squares, in reading order."""
    return (place for place in range(PLACES) if squares >> place & 1)


@instruction(_INT(_SQUARES), _rows_met)
def rows_met(squares: Squares) -> Mask:
    """Return the mask of the rows that hold any of the squares."""
    return sum({1 << place // STRIDE for place in places(squares)})


@instruction(_INT(_SQUARES), _columns_met)
def columns_met(squares: Squares) -> Mask:
    """Return the mask of the columns that hold any of the squares."""
    return sum({1 << place % STRIDE for place in places(squares)})


@instruction(_INT(_SQUARES, _INT), _row_of)
def row_of(squares: Squares, row: int) -> Mask:
    """Return the mask of the columns in which `row` holds one of the squares."""
    return _lanes(squares)[row]


@instruction(_COUNTS(_INT), _in_every_lane)
def in_every_line(count: int) -> LineCounts:
    """Return line counts that are all `count`."""
    return _packed([count] * STRIDE)


@instruction(_COUNTS(_COUNTS, _INT, _INT), _with_count)
def with_count(counts: LineCounts, line: int, count: int) -> LineCounts:
    """Return a copy of `counts` in which `line` has the number `count`."""
    return _packed([count if one == line else old for one, old in enumerate(_lanes(counts))])


@instruction(_COUNTS(_SQUARES), _in_rows)
def in_rows(squares: Squares) -> LineCounts:
    """Return the number of squares in each row."""
    return _packed([row.bit_count() for row in _lanes(squares)])


@instruction(_COUNTS(_SQUARES), _in_columns)
def in_columns(squares: Squares) -> LineCounts:
    """Return the number of squares in each column."""
    return _packed([sum(row >> column & 1 for row in _lanes(squares)) for column in _LINES])


@instruction(
    _SQUARES(_COUNTS, _COUNTS), lambda builder, *two: builder.sext(builder.icmp_signed("<", *two), _VECTOR)
)
def rows_under(a: LineCounts, b: LineCounts) -> Squares:
    """Return all the squares of each row whose number in `a` is less than in `b`."""
    return _packed([_FULL_ROW * (x < y) for x, y in zip(_lanes(a), _lanes(b), strict=True)])


@instruction(_SQUARES(_COUNTS, _COUNTS), _columns_under)
def columns_under(a: LineCounts, b: LineCounts) -> Squares:
    """Return all the squares of each column whose number in `a` is less than in `b`."""
    return _packed([sum((_lanes(a)[column] < _lanes(b)[column]) << column for column in _LINES)] * STRIDE)


@kernel
def square_at(place: int) -> Squares:
    """Return the set that holds just the square at `place`."""
    return block(place // STRIDE, place % STRIDE, 1, 1)


@kernel
def beside(squares: Squares) -> Squares:
    """Return the squares that share a side with any of `squares`."""
    return left_of(squares) | right_of(squares) | above(squares) | beneath(squares)


@kernel
def spread(squares: Squares) -> Squares:
    """Return `squares` together with those that share a side with them."""
    return squares | beside(squares)


@kernel
def any_place(draws: Draws, squares: Squares) -> int:
    """Draw the place of one of `squares` uniformly. The set must not be empty."""
    skipped, row = below(draws, size(squares)), 0
    while skipped >= count_of(row_of(squares, row)):
        skipped -= count_of(row_of(squares, row))
        row += 1
    columns = row_of(squares, row)
    for _ in range(skipped):
        columns = less_first(columns)
    return STRIDE * row + first_of(columns)
