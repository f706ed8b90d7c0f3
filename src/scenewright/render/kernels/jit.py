"""How kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from scenewright.render.compiling import kernel_folder

F = TypeVar("F", bound=Callable[..., Any])

numba.config.CACHE_DIR = str(kernel_folder())  # type: ignore[attr-defined]
# Kernels allocate nothing, so they do without numba's reference counts, which would dominate the inner loops.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "fastmath": {"contract", "arcp", "afn", "nsz"}}


def kernel(function: F) -> F:
    """Called from Python, on several threads at once."""
    return cast(F, numba.njit(nogil=True, cache=True, no_cfunc_wrapper=True, **_OPTIONS)(function))


def inlined(function: F) -> F:
    """Called from kernels only."""
    return cast(F, numba.njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)(function))
