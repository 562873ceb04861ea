"""Sets of squares, for kernels. The kit's `Bits` holds 128 members, too few for a 12×12 board.

A square's place is 16 × row + column on a board of any size. In a kernel `Squares` is a type of its own:
a vector with a 16-bit lane for each row. It has `&`, `|`, `^`, `~`, `==`, `!=` and truth.
"""

import operator
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils, imputils, types
from numba.extending import lower_builtin, models, register_model

from puzzlefarm.games.stars.model import LONGEST_SIDE, MOST_PLACES
from puzzlefarm.kit.bits import instruction
from puzzlefarm.kit.draws import Draws, below
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import Mask

Squares = int
STRIDE = LONGEST_SIDE
EVERY_LINE = (1 << STRIDE) - 1

_LANE, _WORD, _WHOLE = ir.IntType(STRIDE), ir.IntType(64), ir.IntType(MOST_PLACES)
_LANES, _FLAGS = ir.VectorType(_LANE, STRIDE), ir.VectorType(ir.IntType(1), STRIDE)
_INDEXES = ir.VectorType(ir.IntType(32), STRIDE)
_NONE = _LANES(None)


class _SquaresType(types.Type):  # type: ignore[misc]
    pass


class _PlacesType(types.SimpleIteratorType):  # type: ignore[misc]
    pass


_SQUARES, _PLACES = _SquaresType("Squares"), _PlacesType("Places", types.int64)
register_model(_SquaresType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _LANES))
register_model(_PlacesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _WHOLE.as_pointer()))


def _whole(builder: Any, squares: Any) -> Any:
    return builder.bitcast(squares, _WHOLE)


def _comparison(sign: str) -> Callable[..., Any]:
    """Of two sets, or of one with the empty set."""
    return lambda builder, a, b=_NONE: builder.icmp_unsigned(sign, _whole(builder, a), _whole(builder, b))


def _block(builder: Any, rows: Any, columns: Any) -> Any:
    lane = builder.insert_element(_NONE, builder.trunc(columns, _LANE), _WORD(0))
    in_every_row = builder.shuffle_vector(lane, _NONE, _INDEXES([0] * STRIDE))
    return builder.select(builder.bitcast(builder.trunc(rows, _LANE), _FLAGS), in_every_row, _NONE)


def _rows_met(builder: Any, squares: Any) -> Any:
    return builder.zext(builder.bitcast(builder.icmp_unsigned("!=", squares, _NONE), _LANE), _WORD)


def _columns_met(builder: Any, squares: Any) -> Any:
    kind = ir.FunctionType(_LANE, [_LANES])
    union = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.or.v{STRIDE}i{STRIDE}")
    return builder.zext(builder.call(union, [squares]), _WORD)


def _spread(builder: Any, squares: Any) -> Any:
    one = _LANES([1] * STRIDE)
    # Lane 16 is the first of the empty set.
    up = builder.shuffle_vector(squares, _NONE, _INDEXES([*range(1, STRIDE), STRIDE]))
    down = builder.shuffle_vector(squares, _NONE, _INDEXES([STRIDE, *range(STRIDE - 1)]))
    return reduce(builder.or_, (squares, up, down, builder.shl(squares, one), builder.lshr(squares, one)))


def _lowest(builder: Any, whole: Any) -> Any:
    return builder.trunc(builder.cttz(whole, cgutils.false_bit), _WORD)


def _highest(builder: Any, squares: Any) -> Any:
    above = builder.ctlz(_whole(builder, squares), cgutils.false_bit)
    return builder.sub(_WORD(MOST_PLACES - 1), builder.trunc(above, _WORD))


def _next_place(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    rest = builder.load(values[0])
    result.set_valid(builder.icmp_unsigned("!=", rest, _WHOLE(0)))
    result.yield_(_lowest(builder, rest))
    builder.store(builder.and_(rest, builder.sub(rest, _WHOLE(1))), values[0])


for _emit, _operators in (
    (ir.IRBuilder.and_, (operator.and_, operator.iand)),
    (ir.IRBuilder.or_, (operator.or_, operator.ior)),
    (ir.IRBuilder.xor, (operator.xor, operator.ixor)),
):
    for _operator in _operators:
        instruction(_SQUARES(_SQUARES, _SQUARES), _emit)(_operator)
instruction(_SQUARES(_SQUARES), ir.IRBuilder.not_)(operator.invert)
instruction(types.boolean(_SQUARES, _SQUARES), _comparison("=="))(operator.eq)
instruction(types.boolean(_SQUARES, _SQUARES), _comparison("!="))(operator.ne)
instruction(types.boolean(_SQUARES), _comparison("=="))(operator.not_)
instruction(types.boolean(_SQUARES), _comparison("!="))(bool)
lower_builtin("iternext", _PLACES)(imputils.iternext_impl(imputils.RefType.UNTRACKED)(_next_place))


@instruction(_SQUARES(), lambda builder: _NONE)
def no_squares() -> Squares:
    return 0


@instruction(_SQUARES(types.int64, types.int64), _block)
def block(rows: Mask, columns: Mask) -> Squares:
    """Where these rows cross these columns."""
    return sum((columns & EVERY_LINE) << STRIDE * row for row in range(STRIDE) if rows >> row & 1)


@instruction(_PLACES(_SQUARES), lambda builder, one: cgutils.alloca_once_value(builder, _whole(builder, one)))
def places(squares: Squares) -> Iterator[int]:
    """In reading order."""
    return (place for place in range(MOST_PLACES) if squares >> place & 1)


@instruction(types.int64(_SQUARES), lambda builder, one: _lowest(builder, _whole(builder, one)))
def first_place(squares: Squares) -> int:
    """Of a set that is not empty."""
    return next(places(squares))


@instruction(types.int64(_SQUARES), _highest)
def last_place(squares: Squares) -> int:
    """Of a set that is not empty."""
    return squares.bit_length() - 1


@instruction(
    types.int64(_SQUARES), lambda builder, one: builder.trunc(builder.ctpop(_whole(builder, one)), _WORD)
)
def area(squares: Squares) -> int:
    return squares.bit_count()


@instruction(types.int64(_SQUARES), _rows_met)
def rows_met(squares: Squares) -> Mask:
    return sum({1 << place // STRIDE for place in places(squares)})


@instruction(types.int64(_SQUARES), _columns_met)
def columns_met(squares: Squares) -> Mask:
    return sum({1 << place % STRIDE for place in places(squares)})


@instruction(_SQUARES(_SQUARES), _spread)
def spread(squares: Squares) -> Squares:
    """With all that share a side with them, on the board or not."""
    right, left = (squares << 1) & ~block(EVERY_LINE, 1), (squares & ~block(EVERY_LINE, 1)) >> 1
    return (squares | squares >> STRIDE | squares << STRIDE | right | left) & block(EVERY_LINE, EVERY_LINE)


@kernel
def square_at(place: int) -> Squares:
    return block(1 << place // STRIDE, 1 << place % STRIDE)


@kernel
def any_place(draws: Draws, squares: Squares) -> int:
    """One of a set that is not empty, each as likely as another."""
    skips = below(draws, area(squares))
    for place in places(squares):
        if not skips:
            return place
        skips -= 1
    return 0
