"""Sets of the numbers 0 to 127, for kernels.

In a kernel `Bits` is a type of its own, held in two registers. It has `&`, `|`, `^`, `~`, `==`, `!=` and
truth, and does not mix with numbers, so numba can never widen it to a float or give it a sign.
It enters a kernel as two words, and comes back to Python as an `int`.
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
"""Sets on their way into a kernel: two words for each."""
CAPACITY = 128

_WIDE = ir.IntType(CAPACITY)
_WORD = ir.IntType(64)

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def as_words(sets: Iterable[int]) -> Words:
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
    """In kernels, the decorated function is what `emit` builds. Its body says the same in Python."""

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


def _is_some(builder: Any, bits: Any) -> Any:
    return builder.icmp_unsigned("!=", bits, _WIDE(0))


def _only(builder: Any, member: Any) -> Any:
    return builder.shl(_WIDE(1), builder.zext(builder.and_(member, _WORD(CAPACITY - 1)), _WIDE))


def _joined(builder: Any, low: Any, high: Any) -> Any:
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
instruction(types.boolean(_BITS), lambda builder, bits: builder.not_(_is_some(builder, bits)))(operator.not_)
instruction(types.boolean(_BITS), _is_some)(bool)


@instruction(_BITS(), lambda builder: _WIDE(0))
def nothing() -> Bits:
    return 0


@instruction(_BITS(types.int64), _only)
def only(member: int) -> Bits:
    return 1 << member


@instruction(_BITS(types.uint64, types.uint64), _joined)
def from_words(low: int, high: int) -> Bits:
    return int(low) | int(high) << 64


@kernel
def bits_at(words: Words, index: int) -> Bits:
    row = np.uint64(index)  # Spares numba's test for a negative index.
    return from_words(words[row, 0], words[row, 1])


@instruction(types.int64(_BITS), lambda builder, bits: builder.trunc(builder.ctpop(bits), _WORD))
def size(bits: Bits) -> int:
    return bits.bit_count()


@instruction(types.int64(_BITS), _lowest)
def lowest(bits: Bits) -> int:
    """The least member, or `CAPACITY` if there is none."""
    return (bits & -bits).bit_length() - 1 if bits else CAPACITY


@instruction(_BITS(_BITS), _less_lowest)
def less_lowest(bits: Bits) -> Bits:
    return bits & (bits - 1)


@instruction(types.boolean(_BITS), lambda builder, bits: _is_some(builder, _less_lowest(builder, bits)))
def several(bits: Bits) -> bool:
    """Whether there are two members or more."""
    return bits.bit_count() > 1


@instruction(_MEMBERS(_BITS), cgutils.alloca_once_value)
def members(bits: Bits) -> Iterator[int]:
    """From the least to the greatest."""
    while bits:
        yield lowest(bits)
        bits = less_lowest(bits)


def _next_member(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    rest = builder.load(values[0])
    result.set_valid(_is_some(builder, rest))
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
