"""Bit sets of the numbers 0 to 127, for kernels.

A set is one 128-bit integer, in which bit n is set if n is a member. It enters a kernel as two 64-bit words,
and comes back to Python as an `int`. This is the set {0, 2, 65}:

    bit     127 .. 66 65 64 | 63 ..  3  2  1  0
              0 ..  0  1  0 |  0 ..  0  1  0  1
            words[index, 1] | words[index, 0]

In a kernel `Bits` is a type of its own, held in two registers. It supports `&`, `|`, `^`, `~`, `==`, `!=` and
truth tests. It does not mix with numbers, so numba can never convert it to a float or give it a sign. All the
functions but `bits_at` also work in plain Python.

A kernel whose members are all below 64 can be nearly twice as fast with *narrow* sets, which take one word.
Pass it `as_words(sets, narrow=True)`. The same code serves both widths if its empty sets come from `none_of`.
Whatever is combined with a narrow set becomes narrow too, and loses its members from 64 up.

Example:
    >>> bits = only(0) | only(2) | only(65)
    >>> size(bits), lowest(bits), list(members(less_lowest(bits)))
    (3, 0, [2, 65])
    >>> as_words([bits]).tolist()
    [[5, 2]]
"""

import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any, ParamSpec, TypeVar

import numpy as np
from llvmlite import ir
from numba.core import cgutils, imputils, types
from numba.core.typeconv import Conversion
from numba.core.typing import templates
from numba.extending import box, lower_builtin, lower_cast, models, register_model
from numpy.typing import NDArray

from puzzlefarm.kit.kernels import kernel

Bits = int
Words = NDArray[np.uint64]
"""An array of sets to pass to a kernel, with a row of two words for each set, or one word if narrow."""
CAPACITY = 128

_WIDE = ir.IntType(CAPACITY)
_WORD = ir.IntType(64)

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def as_words(sets: Iterable[int], narrow: bool = False) -> Words:
    """Pack `sets` into an array that a kernel can read with `bits_at`."""
    if narrow:
        return np.array(list(sets), np.uint64)
    packed = b"".join(bits.to_bytes(CAPACITY // 8, "little") for bits in sets)
    return np.frombuffer(packed, "<u8").astype(np.uint64).reshape(-1, 2)


class _BitsType(types.Type):  # type: ignore[misc]
    def __init__(self, name: str, integer: ir.IntType) -> None:
        self.integer = integer
        super().__init__(name)

    def can_convert_to(self, context: Any, other: Any) -> Any:
        return Conversion.safe if (self, other) == (_BITS, _NARROW) else None


class _MembersType(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, bits: _BitsType) -> None:
        self.integer = bits.integer
        super().__init__(f"Members({bits})", types.int64)


_BITS, _NARROW = _BitsType("Bits", _WIDE), _BitsType("NarrowBits", _WORD)
register_model(_BitsType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.integer))
register_model(_MembersType)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, kind.integer.as_pointer())
)
lower_cast(_BITS, _NARROW)(lambda context, builder, wide, narrow, bits: builder.trunc(bits, _WORD))


def instruction(
    signature: Any, emit: Callable[..., Any]
) -> Callable[[Callable[_Arguments, _Result]], Callable[_Arguments, _Result]]:
    """Return a decorator that implements a function in kernels directly as LLVM instructions.

    The decorated function's body is used only in plain Python, and must compute the same result.

    Parameters:
        signature: The function's numba signature, such as `types.int64(types.int64)`.
        emit: Takes an llvmlite `IRBuilder` and the arguments' LLVM values, and returns the result's value.

    Example:
        >>> @instruction(types.int64(types.int64), lambda builder, word: builder.ctpop(word))
        ... def count_ones(word):
        ...     return word.bit_count()
        >>> from numba import njit
        >>> njit(lambda word: count_ones(word))(0b1011)
        3
    """

    def define(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
        template = templates.make_concrete_template(function.__name__, function, [signature])
        templates.infer_global(function, types.Function(template))
        lower_builtin(function, *signature.args)(lambda _, builder, __, values: emit(builder, *values))
        return function

    return define


def _in_both_widths(
    signature_for: Callable[[_BitsType], Any], emit: Callable[..., Any]
) -> Callable[[Callable[_Arguments, _Result]], Callable[_Arguments, _Result]]:
    """Do as `instruction` does, for wide sets and for narrow ones."""
    wide, narrow = (instruction(signature_for(kind), emit) for kind in (_BITS, _NARROW))
    # numba takes the first signature that fits, and a wide set would fit the narrow one.
    return lambda function: narrow(wide(function))


def _less_lowest(builder: Any, bits: Any) -> Any:
    return builder.and_(bits, builder.sub(bits, bits.type(1)))


def _lowest(builder: Any, bits: Any) -> Any:
    return builder.trunc(builder.cttz(bits, cgutils.false_bit), _WORD)


def _is_nonempty(builder: Any, bits: Any) -> Any:
    return builder.icmp_unsigned("!=", bits, bits.type(0))


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, *pair: builder.icmp_unsigned(sign, *pair)


def _only(builder: Any, member: Any) -> Any:
    return builder.shl(_WIDE(1), builder.zext(builder.and_(member, _WORD(CAPACITY - 1)), _WIDE))


def _from_words(builder: Any, low: Any, high: Any) -> Any:
    return builder.or_(builder.zext(low, _WIDE), builder.shl(builder.zext(high, _WIDE), _WIDE(64)))


_in_both_widths(lambda bits: bits(bits, bits), ir.IRBuilder.and_)(operator.and_)
_in_both_widths(lambda bits: bits(bits, bits), ir.IRBuilder.and_)(operator.iand)
_in_both_widths(lambda bits: bits(bits, bits), ir.IRBuilder.or_)(operator.or_)
_in_both_widths(lambda bits: bits(bits, bits), ir.IRBuilder.or_)(operator.ior)
_in_both_widths(lambda bits: bits(bits, bits), ir.IRBuilder.xor)(operator.xor)
_in_both_widths(lambda bits: bits(bits, bits), ir.IRBuilder.xor)(operator.ixor)
_in_both_widths(lambda bits: bits(bits), ir.IRBuilder.not_)(operator.invert)
_in_both_widths(lambda bits: types.boolean(bits, bits), _comparison("=="))(operator.eq)
_in_both_widths(lambda bits: types.boolean(bits, bits), _comparison("!="))(operator.ne)
_in_both_widths(types.boolean, lambda builder, bits: builder.not_(_is_nonempty(builder, bits)))(operator.not_)
_in_both_widths(types.boolean, _is_nonempty)(bool)


@instruction(_BITS(), lambda builder: _WIDE(0))
def nothing() -> Bits:
    """Return the empty set."""
    return 0


@_in_both_widths(lambda bits: bits(bits), lambda builder, bits: bits.type(0))
def none_of(bits: Bits) -> Bits:
    """Return an empty set that is as wide as `bits`."""
    return 0


@instruction(_BITS(types.int64), _only)
def only(member: int) -> Bits:
    """Return the set that holds just `member`."""
    return 1 << member


@instruction(_BITS(types.uint64, types.uint64), _from_words)
def from_words(low: int, high: int) -> Bits:
    """Return the set whose members 0 to 63 are in `low`, and 64 to 127 in `high`."""
    return int(low) | int(high) << 64


@instruction(_NARROW(types.uint64), lambda builder, word: word)
def _from_word(word: int) -> Bits:
    return int(word)


@_in_both_widths(types.int64, lambda builder, bits: _WORD(bits.type.width))
def capacity(bits: Bits) -> int:
    """Return 64 for a narrow set, and otherwise `CAPACITY`. In a kernel it is a constant."""
    return CAPACITY


@kernel
def bits_at(words: Words, index: int) -> Bits:
    """Return set number `index` of an array that `as_words` made."""
    row = np.uint64(index)  # An unsigned index skips numba's test for a negative one.
    if words.ndim == 1:
        return _from_word(words[row])
    return from_words(words[row, 0], words[row, 1])


@_in_both_widths(types.int64, lambda builder, bits: builder.trunc(builder.ctpop(bits), _WORD))
def size(bits: Bits) -> int:
    """Return the number of members."""
    return bits.bit_count()


@_in_both_widths(types.int64, _lowest)
def lowest(bits: Bits) -> int:
    """Return the lowest member, or the set's `capacity` if it is empty."""
    return (bits & -bits).bit_length() - 1 if bits else CAPACITY


@_in_both_widths(lambda bits: bits(bits), _less_lowest)
def less_lowest(bits: Bits) -> Bits:
    """Return the set without its lowest member."""
    return bits & (bits - 1)


@_in_both_widths(types.boolean, lambda builder, bits: _is_nonempty(builder, _less_lowest(builder, bits)))
def several(bits: Bits) -> bool:
    """Return whether the set has two members or more."""
    return bits.bit_count() > 1


@_in_both_widths(lambda bits: _MembersType(bits)(bits), cgutils.alloca_once_value)
def members(bits: Bits) -> Iterator[int]:
    """Iterate over the members in ascending order."""
    while bits:
        yield lowest(bits)
        bits = less_lowest(bits)


def _next_member(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    rest = builder.load(values[0])
    result.set_valid(_is_nonempty(builder, rest))
    result.yield_(_lowest(builder, rest))
    builder.store(_less_lowest(builder, rest), values[0])


def _as_int(kind: Any, bits: Any, boxing: Any) -> Any:
    builder, python = boxing.builder, boxing.pyapi
    bits = builder.zext(bits, _WIDE)
    low = python.long_from_ulonglong(builder.trunc(bits, _WORD))
    high = python.long_from_ulonglong(builder.trunc(builder.lshr(bits, _WIDE(64)), _WORD))
    shift = python.long_from_ulonglong(_WORD(64))
    raised = python.number_lshift(high, shift)
    whole = python.number_or(raised, low)
    for part in (low, high, shift, raised):
        python.decref(part)
    return whole


lower_builtin("iternext", _MembersType)(imputils.iternext_impl(imputils.RefType.UNTRACKED)(_next_member))
box(_BitsType)(_as_int)
