"""Compiles a kernel only as far as its callers need.

numba would optimise each kernel with all that it calls, and make machine code of that. But only an entry
kernel's code is ever run, and it holds its own copy of the others.
"""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import binding, ir
from numba.core import cgutils, codegen, compiler


class _LinkedLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        """Left to the entry kernel. Each function has already been simplified by itself."""

    def _finalize_final_module(self) -> None:
        """Loads only the common variables, where numba keeps what `print` needs of Python."""
        variables = self.create_ir_module(self.name)
        for one in self._final_module.global_variables:
            if one.linkage == binding.Linkage.common:
                variable = ir.GlobalVariable(variables, cgutils.voidptr_t, one.name)
                variable.linkage, variable.initializer = "common", cgutils.voidptr_t(None)
        self.codegen._add_module(binding.parse_assembly(str(variables)))
        self._finalized = True


class _LinkingCompiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        state = self.state
        state.library = _LinkedLibrary(state.targetctx.codegen(), state.func_id.func_qualname)
        return super().define_pipelines()


def dispatcher_for_linking(function: Callable[..., Any]) -> Any:
    """What `kernel` is made from. Python cannot call it."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "pipeline_class": _LinkingCompiler}
    return numba.njit(error_model="numpy", **options)(function)
