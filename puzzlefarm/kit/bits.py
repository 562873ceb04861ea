"""Bit sets of the numbers 0 to 127, for kernels.

A set is one 128-bit integer, in which bit n is set if n is a member. It enters a kernel as two 64-bit words,
and comes back to Python as an `int`. This is the set {0, 2, 65}:

    bit     127 .. 66 65 64 | 63 ..  3  2  1  0
              0 ..  0  1  0 |  0 ..  0  1  0  1
            words[index, 1] | words[index, 0]

In a kernel `Bits` is a type of its own, held in two registers. It supports `&`, `|`, `^`, `~`, `==`, `!=` and
truth tests. It does not mix with numbers, so numba can never convert it to a float or give it a sign. All the
functions but `bits_at` also work in plain Python.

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
from numba.core.typing import templates
from numba.extending import box, lower_builtin, models, register_model
from numpy.typing import NDArray

from puzzlefarm.kit.kernels import kernel

Bits = int
Words = NDArray[np.uint64]
"""An array of sets to pass to a kernel, with a row of two words for each set."""
CAPACITY = 128

_WIDE = ir.IntType(CAPACITY)
_WORD = ir.IntType(64)

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def as_words(sets: Iterable[int]) -> Words:
    """Pack `sets` into an array that a kernel can read with `bits_at`."""
    packed = b"".join(bits.to_bytes(CAPACITY // 8, "little") for bits in sets)
    return np.frombuffer(packed, "<u8").astype(np.uint64).reshape(-1, 2)


class _BitsType(types.Type):  # type: ignore[misc]
    pass


class _MembersType(types.SimpleIteratorType):  # type: ignore[misc]
    pass


_BITS = _BitsType("Bits")
_MEMBERS = _MembersType("Members", types.int64)
register_model(_BitsType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _WIDE))
register_model(_MembersType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _WIDE.as_pointer()))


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


def _less_lowest(builder: Any, bits: Any) -> Any:
    return builder.and_(bits, builder.sub(bits, _WIDE(1)))


def _lowest(builder: Any, bits: Any) -> Any:
    return builder.trunc(builder.cttz(bits, cgutils.false_bit), _WORD)


def _is_nonempty(builder: Any, bits: Any) -> Any:
    return builder.icmp_unsigned("!=", bits, _WIDE(0))


def _only(builder: Any, member: Any) -> Any:
    return builder.shl(_WIDE(1), builder.zext(builder.and_(member, _WORD(CAPACITY - 1)), _WIDE))


def _from_words(builder: Any, low: Any, high: Any) -> Any:
    return builder.or_(builder.zext(low, _WIDE), builder.shl(builder.zext(high, _WIDE), _WIDE(64)))


instruction(_BITS(_BITS, _BITS), ir.IRBuilder.and_)(operator.and_)
instruction(_BITS(_BITS, _BITS), ir.IRBuilder.and_)(operator.iand)
instruction(_BITS(_BITS, _BITS), ir.IRBuilder.or_)(operator.or_)
instruction(_BITS(_BITS, _BITS), ir.IRBuilder.or_)(operator.ior)
instruction(_BITS(_BITS, _BITS), ir.IRBuilder.xor)(operator.xor)
instruction(_BITS(_BITS, _BITS), ir.IRBuilder.xor)(operator.ixor)
instruction(_BITS(_BITS), ir.IRBuilder.not_)(operator.invert)
instruction(types.boolean(_BITS, _BITS), lambda builder, *pair: builder.icmp_unsigned("==", *pair))(
    operator.eq
)
instruction(types.boolean(_BITS, _BITS), lambda builder, *pair: builder.icmp_unsigned("!=", *pair))(
    operator.ne
)
instruction(types.boolean(_BITS), lambda builder, bits: builder.not_(_is_nonempty(builder, bits)))(
    operator.not_
)
instruction(types.boolean(_BITS), _is_nonempty)(bool)


@instruction(_BITS(), lambda builder: _WIDE(0))
def nothing() -> Bits:
    """Return the empty set."""
    return 0


@instruction(_BITS(types.int64), _only)
def only(member: int) -> Bits:
    """Return the set that holds just `member`."""
    return 1 << member


@instruction(_BITS(types.uint64, types.uint64), _from_words)
def from_words(low: int, high: int) -> Bits:
    """Return the set whose members 0 to 63 are in `low`, and 64 to 127 in `high`."""
    return int(low) | int(high) << 64


@kernel
def bits_at(words: Words, index: int) -> Bits:
    """Return set number `index` of an array that `as_words` made."""
    row = np.uint64(index)  # An unsigned index skips numba's test for a negative one.
    return from_words(words[row, 0], words[row, 1])


@instruction(types.int64(_BITS), lambda builder, bits: builder.trunc(builder.ctpop(bits), _WORD))
def size(bits: Bits) -> int:
    """Return the number of members."""
    return bits.bit_count()


@instruction(types.int64(_BITS), _lowest)
def lowest(bits: Bits) -> int:
    """Return the lowest member, or `CAPACITY` if the set is empty."""
    return (bits & -bits).bit_length() - 1 if bits else CAPACITY


@instruction(_BITS(_BITS), _less_lowest)
def less_lowest(bits: Bits) -> Bits:
    """Return the set without its lowest member."""
    return bits & (bits - 1)


@instruction(types.boolean(_BITS), lambda builder, bits: _is_nonempty(builder, _less_lowest(builder, bits)))
def several(bits: Bits) -> bool:
    """Return whether the set has two members or more."""
    return bits.bit_count() > 1


@instruction(_MEMBERS(_BITS), cgutils.alloca_once_value)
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
    low = python.long_from_ulonglong(builder.trunc(bits, _WORD))
    high = python.long_from_ulonglong(builder.trunc(builder.lshr(bits, _WIDE(64)), _WORD))
    shift = python.long_from_ulonglong(_WORD(64))
    raised = python.number_lshift(high, shift)
    whole = python.number_or(raised, low)
    for part in (low, high, shift, raised):
        python.decref(part)
    return whole


lower_builtin("iternext", _MEMBERS)(imputils.iternext_impl(imputils.RefType.UNTRACKED)(_next_member))
box(_BitsType)(_as_int)
