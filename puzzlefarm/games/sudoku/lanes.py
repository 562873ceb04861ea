"""A grid's candidates in SIMD vectors, so that a rule applies to every square and digit at once.

`Lanes` has a vector for each row, and in it a 16-bit lane for each square. Bit d of a lane is the digit d.
A band is a row of boxes, and a stack is a column of them. Each stack starts at a multiple of four lanes:

               stack 0       stack 1       stack 2
    row 0     0   1   2     4   5   6     8   9  10
    row 1    16  17  18    20  21  22    24  25  26     band 0
    row 2    32  33  34    36  37  38    40  41  42
    row 3    48  49  50    ..

A smaller grid uses the top left of each box, so one piece of code serves all sizes. Other lanes stay empty.

`Lanes` supports `&`, `|`, `^`, `~` and truth tests. In plain Python it is an `int`, and the body of each
`@instruction` function is the Python equivalent of its vector instructions.
"""

import operator
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import models, register_model

from puzzlefarm.games.sudoku.geometry import BOXES, LONGEST_SIDE, MOST_PLACES
from puzzlefarm.kit.bits import instruction
from puzzlefarm.kit.kernels import kernel
from puzzlefarm.kit.masks import Mask

Lanes = int

_BITS = _ROW_LANES = 16
WHOLE_LANE = (1 << _BITS) - 1
_ROWS, _COLUMNS = range(LONGEST_SIDE), range(_ROW_LANES)
_LANE_COUNT = len(_ROWS) * _ROW_LANES
_LANE, _WORD = ir.IntType(_BITS), ir.IntType(64)
_ROW, _INDEXES = ir.VectorType(_LANE, _ROW_LANES), ir.VectorType(ir.IntType(32), _ROW_LANES)
_GRID, _ZEROS = ir.ArrayType(_ROW, len(_ROWS)), _ROW([0] * _ROW_LANES)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES, _INT = _LanesType("Lanes"), types.int64
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _GRID))


def _lanes_of(side: int) -> list[int]:
    """Return the lane of each place. The lanes rise with the places."""
    high, wide = BOXES[side]
    rows = [3 * (row // high) + row % high for row in range(side)]
    columns = [4 * (column // wide) + column % wide for column in range(side)]
    return [_ROW_LANES * row + column for row in rows for column in columns]


_LANE_OF = np.zeros((LONGEST_SIDE + 1, MOST_PLACES), np.int64)
for _side in BOXES:
    _LANE_OF[_side, : _side**2] = _lanes_of(_side)


@kernel
def lane_of(side: int, place: int) -> int:
    return int(_LANE_OF[side, place])


def _masks(lanes: Lanes) -> list[Mask]:
    return [lanes >> _BITS * lane & WHOLE_LANE for lane in range(_LANE_COUNT)]


def _packed(masks: Iterable[Mask]) -> Lanes:
    return sum(mask << _BITS * lane for lane, mask in enumerate(masks))


def _rows(builder: Any, grid: Any) -> list[Any]:
    return [builder.extract_value(grid, row) for row in _ROWS]


def _row_by_row(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Turn an emitter for rows into one for grids."""
    return lambda builder, *grids: cgutils.pack_array(
        builder, [emit(builder, *(builder.extract_value(grid, row) for grid in grids)) for row in _ROWS]
    )


def _in_every_lane(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_ZEROS, builder.trunc(number, _LANE), _WORD(0))
    return builder.shuffle_vector(first, _ZEROS, _INDEXES([0] * _ROW_LANES))


def _is_nonempty(builder: Any, grid: Any) -> Any:
    whole, union = ir.IntType(_BITS * _ROW_LANES), reduce(builder.or_, _rows(builder, grid))
    return builder.icmp_unsigned("!=", builder.bitcast(union, whole), whole(0))


def _is_empty(builder: Any, grid: Any) -> Any:
    return builder.not_(_is_nonempty(builder, grid))


def _less_lowest_digits(builder: Any, row: Any) -> Any:
    return builder.and_(row, builder.sub(row, _ROW([1] * _ROW_LANES)))


def _whole_squares(builder: Any, row: Any) -> Any:
    return builder.sext(builder.icmp_unsigned("!=", row, _ZEROS), _ROW)


def _in_lane(builder: Any, lane: Any, digits: Any) -> Any:
    wanted, everywhere = _in_every_lane(builder, lane), _in_every_lane(builder, digits)
    numbers = (_ROW([_ROW_LANES * row + column for column in _COLUMNS]) for row in _ROWS)
    rows = [builder.select(builder.icmp_unsigned("==", one, wanted), everywhere, _ZEROS) for one in numbers]
    return cgutils.pack_array(builder, rows)


def _digits_in(builder: Any, grid: Any, lane: Any) -> Any:
    masks = builder.bitcast(cgutils.alloca_once_value(builder, grid), _LANE.as_pointer())
    return builder.zext(builder.load(builder.gep(masks, [lane])), _WORD)


def _first_lane(builder: Any, grid: Any) -> Any:
    whole = ir.IntType(_LANE_COUNT)
    used = whole(0)
    for row, masks in enumerate(_rows(builder, grid)):
        flags = builder.bitcast(builder.icmp_unsigned("!=", masks, _ZEROS), _LANE)
        used = builder.or_(used, builder.shl(builder.zext(flags, whole), whole(_ROW_LANES * row)))
    return builder.trunc(builder.cttz(used, cgutils.false_bit), _WORD)


def _blank(side: int) -> list[Mask]:
    used = set(_lanes_of(side))
    return [(2 << side) - 2 if lane in used else 0 for lane in range(_LANE_COUNT)]


def _all_candidates(builder: Any, side: Any) -> Any:
    """Load the blank grid from a constant table that has one for each side."""
    blanks = [_blank(one) if one in BOXES else [0] * _LANE_COUNT for one in range(LONGEST_SIDE + 1)]
    grids = [_GRID([_ROW(masks[_ROW_LANES * row :][:_ROW_LANES]) for row in _ROWS]) for masks in blanks]
    name = builder.module.get_unique_name("blank_grids")
    table = cgutils.global_constant(builder, name, ir.Constant.literal_array(grids))
    return builder.load(builder.gep(table, [_WORD(0), side]))


instruction(_LANES(_LANES, _LANES), _row_by_row(ir.IRBuilder.and_))(operator.and_)
instruction(_LANES(_LANES, _LANES), _row_by_row(ir.IRBuilder.or_))(operator.or_)
instruction(_LANES(_LANES, _LANES), _row_by_row(ir.IRBuilder.or_))(operator.ior)
instruction(_LANES(_LANES, _LANES), _row_by_row(ir.IRBuilder.xor))(operator.xor)
instruction(_LANES(_LANES, _LANES), _row_by_row(ir.IRBuilder.xor))(operator.ixor)
instruction(_LANES(_LANES), _row_by_row(ir.IRBuilder.not_))(operator.invert)
instruction(types.boolean(_LANES), _is_nonempty)(bool)
instruction(types.boolean(_LANES), _is_empty)(operator.not_)


@instruction(_LANES(), lambda builder: _GRID([_ZEROS] * len(_ROWS)))
def no_candidates() -> Lanes:
    return 0


@instruction(_LANES(_INT), _all_candidates)
def all_candidates(side: int) -> Lanes:
    """Return the candidates of a blank grid."""
    return _packed(_blank(side))


@instruction(_LANES(_INT, _INT), _in_lane)
def in_lane(lane: int, digits: Mask) -> Lanes:
    """Return these candidates of one square, and no others."""
    return digits << _BITS * lane


@instruction(_INT(_LANES, _INT), _digits_in)
def digits_in(lanes: Lanes, lane: int) -> Mask:
    return _masks(lanes)[lane]


@instruction(_INT(_LANES), _first_lane)
def first_lane(lanes: Lanes) -> int:
    """Return the first lane that has a digit. There must be one."""
    return next(lane for lane, mask in enumerate(_masks(lanes)) if mask)


@instruction(_LANES(_LANES), _row_by_row(_less_lowest_digits))
def less_lowest_digits(lanes: Lanes) -> Lanes:
    """Return each square without its lowest digit."""
    return _packed(mask & (mask - 1) for mask in _masks(lanes))


@instruction(_LANES(_LANES), _row_by_row(_whole_squares))
def whole_squares(lanes: Lanes) -> Lanes:
    """Set every bit of each lane that has a digit."""
    return _packed(WHOLE_LANE if mask else 0 for mask in _masks(lanes))


def _rotated(count: int, step: int, group: int, turns: int) -> list[int]:
    """Rotate the numbers below `count` in threes, `step` apart. The fourth of a `group` of four stays."""
    ranks = [number // step % group for number in range(count)]
    return [one + step * ((rank + turns) % 3 - rank) if rank < 3 else one for one, rank in enumerate(ranks)]


def _from_other_rows(step: int) -> Callable[[Lanes], Lanes]:
    """Return an instruction that gives each row the union of the other two in its three."""
    pairs = list(zip(*(_rotated(len(_ROWS), step, 3, turns) for turns in (1, 2)), strict=True))

    def emit(builder: Any, grid: Any) -> Any:
        rows = _rows(builder, grid)
        return cgutils.pack_array(builder, [builder.or_(rows[one], rows[other]) for one, other in pairs])

    @instruction(_LANES(_LANES), emit)
    def gathered(lanes: Lanes) -> Lanes:
        masks = _masks(lanes)
        return _packed(
            masks[_ROW_LANES * one + column] | masks[_ROW_LANES * other + column]
            for one, other in pairs
            for column in _COLUMNS
        )

    return gathered


def _from_other_columns(step: int) -> Callable[[Lanes], Lanes]:
    """Return an instruction that gives each lane the union of the other two in its three."""
    sources = [_rotated(_ROW_LANES, step, 4, turns) for turns in (1, 2)]

    def emit(builder: Any, row: Any) -> Any:
        return builder.or_(*(builder.shuffle_vector(row, _ZEROS, _INDEXES(one)) for one in sources))

    @instruction(_LANES(_LANES), _row_by_row(emit))
    def gathered(lanes: Lanes) -> Lanes:
        masks = _masks(lanes)
        return _packed(
            masks[_ROW_LANES * row + one] | masks[_ROW_LANES * row + other]
            for row in _ROWS
            for one, other in zip(*sources, strict=True)
        )

    return gathered


across_box = _from_other_columns(1)
"""Give each square the digits of the two others that share its box and its row."""
down_box = _from_other_rows(1)
"""Give each square the digits of the two others that share its box and its column."""
across_stacks = _from_other_columns(4)
"""Give each square the digits of the same square in the two boxes beside its own."""
down_bands = _from_other_rows(3)
"""Give each square the digits of the same square in the two boxes above or below its own."""
