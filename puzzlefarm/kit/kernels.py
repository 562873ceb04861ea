"""What kernels are made with: the decorators that compile them, and slots for their working memory."""

import logging
import operator
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast

import numba
from numba.core import cgutils, event, types
from numba.core.typing import templates
from numba.extending import lower_builtin, models, register_model, type_callable

from puzzlefarm.kit.cache import cache_folder
from puzzlefarm.kit.source import KIT, home_of

log = logging.getLogger(__name__)

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])
ItemT = TypeVar("ItemT")

_homes: dict[object, Path] = {}


def kernel(function: FunctionT) -> FunctionT:
    """A function that only other kernels call. It is compiled into them."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    compiled = numba.njit(error_model="numpy", **options)(function)
    # numba would compile it once more for each constant that it is called with.
    typed = compiled.get_call_template
    compiled.get_call_template = lambda kinds, named: typed(tuple(map(types.unliteral, kinds)), named)
    return cast(FunctionT, compiled)


def inlined(function: FunctionT) -> FunctionT:
    """A kernel whose body is pasted into its callers, so it alone may return slots that it makes."""
    return cast(FunctionT, numba.njit(error_model="numpy", inline="always")(function))


def entry_kernel(function: FunctionT) -> FunctionT:
    """A kernel that Python calls. It is compiled on first use and cached under its game's source hash."""
    home = home_of(Path(function.__code__.co_filename).resolve())
    # numba reads this setting while it decorates, and other libraries in the process share it.
    shared, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder(home))
    try:
        compiled = numba.njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    finally:
        numba.config.CACHE_DIR = shared
    _homes[compiled] = home
    return cast(FunctionT, compiled)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Explains the wait, once for each game."""

    def __init__(self) -> None:
        self._told = {KIT}

    def on_start(self, compiling: Any) -> None:
        home = _homes.get(compiling.data["dispatcher"])
        if home is not None and home not in self._told:
            self._told.add(home)
            log.info("Compiling %s for this machine. Later runs start at once.", home.name)

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())


class Slots(Protocol[ItemT]):
    """A fixed number of values on a kernel's stack: no allocation, and no references to count.

    An index is never negative. `NUMBA_BOUNDSCHECK=1` checks it, as for an array.
    """

    def __getitem__(self, index: int) -> ItemT: ...

    def __setitem__(self, index: int, item: ItemT) -> None: ...


def slots(count: int, like: ItemT) -> Slots[ItemT]:
    """A constant `count` of unset slots for values such as `like`. They last until the kernel returns."""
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
