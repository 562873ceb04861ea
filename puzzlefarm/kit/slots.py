"""Fixed-size arrays on a kernel's stack, for its working memory.

Unlike a NumPy array, they need no heap allocation and no reference counting. At run time the value is a bare
pointer to consecutive items. The length is part of the type, and is not stored:

    counts = slots(4, 0)        counts --> | int64 | int64 | int64 | int64 |
                                               0       1       2       3

Example:
    >>> from numba import njit
    >>> @njit
    ... def difference(a, b):
    ...     pair = slots(2, 0)
    ...     pair[0], pair[1] = a, b
    ...     return pair[0] - pair[1]
    >>> difference(5, 3)
    2
"""

import operator
from typing import Any, Protocol, TypeVar

from numba.core import cgutils, types
from numba.core.typing import templates
from numba.extending import lower_builtin, models, register_model, type_callable

ItemT = TypeVar("ItemT")


class Slots(Protocol[ItemT]):
    """The type of what `slots` returns. It supports only reading and writing by index.

    An index must not be negative. As for an array, indexes are checked only if `NUMBA_BOUNDSCHECK=1` is set.
    """

    def __getitem__(self, index: int) -> ItemT: ...

    def __setitem__(self, index: int, item: ItemT) -> None: ...


def slots(count: int, like: ItemT) -> Slots[ItemT]:
    """Return uninitialised slots, which last until the calling kernel returns.

    Parameters:
        count: How many slots to make. It must be a compile-time constant.
        like: Any value of the items' type. In a kernel, it is not stored in the slots.
    """
    return [like] * count


class _SlotsType(types.Type):  # type: ignore[misc]
    def __init__(self, count: int, item: Any) -> None:
        self.count, self.item = count, item
        super().__init__(f"Slots({count}, {item})")


class _GetSlot(templates.AbstractTemplate):  # type: ignore[misc]
    def generic(self, kinds: Any, named: Any) -> Any:
        return (
            templates.signature(kinds[0].item, kinds[0], types.intp)
            if isinstance(kinds[0], _SlotsType)
            else None
        )


class _SetSlot(templates.AbstractTemplate):  # type: ignore[misc]
    def generic(self, kinds: Any, named: Any) -> Any:
        return types.none(kinds[0], types.intp, kinds[0].item) if isinstance(kinds[0], _SlotsType) else None


def _slots_model(manager: Any, kind: _SlotsType) -> Any:
    return models.PrimitiveModel(manager, kind, manager.lookup(kind.item).get_value_type().as_pointer())


def _type_of_slots(count: Any, like: Any) -> _SlotsType | None:
    constant = isinstance(count, types.IntegerLiteral)
    return _SlotsType(count.literal_value, types.unliteral(like)) if constant else None


def _make_slots(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.return_type
    return cgutils.alloca_once(builder, context.get_value_type(kind.item), size=kind.count)


def _slot(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, values[1], cgutils.intp_t(signature.args[0].count))
    return builder.gep(values[0], [values[1]], inbounds=True)


def _get_slot(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_slot(context, builder, signature, values))


def _set_slot(context: Any, builder: Any, signature: Any, values: Any) -> None:
    builder.store(values[2], _slot(context, builder, signature, values))


register_model(_SlotsType)(_slots_model)
type_callable(slots)(lambda context: _type_of_slots)
templates.infer_global(operator.getitem)(_GetSlot)
templates.infer_global(operator.setitem)(_SetSlot)
lower_builtin(slots, types.Integer, types.Any)(_make_slots)
lower_builtin(operator.getitem, _SlotsType, types.intp)(_get_slot)
lower_builtin(operator.setitem, _SlotsType, types.intp, types.Any)(_set_slot)
