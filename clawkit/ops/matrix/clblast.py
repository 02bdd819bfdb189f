"""CLBlast's SGEMM as a peer, where the system has that library."""

from __future__ import annotations

import ctypes
import ctypes.util
from functools import cache

import pyopencl as cl

from clawkit.devices.discovery import device_kind
from clawkit.errors import ClawkitError

_ROW_MAJOR, _NO_TRANSPOSE = 101, 111


@cache
def _library() -> ctypes.CDLL | None:
    for name in ("libclblast.so.1", ctypes.util.find_library("clblast")):
        try:
            if name:
                return ctypes.CDLL(name)
        except OSError:
            continue
    return None


def available(device: cl.Device) -> bool:
    return device_kind(device) != "simulator" and _library() is not None


def sgemm(
    queue: cl.CommandQueue, m: int, n: int, k: int, a: cl.Buffer, b: cl.Buffer, c: cl.Buffer
) -> None:
    """Enqueue C = A B for row-major float32 matrices."""
    library = _library()
    if library is None:
        raise ClawkitError("CLBlast is not installed.", "Install the package clblast.")
    size, handle = ctypes.c_size_t, ctypes.c_void_p
    status = library.CLBlastSgemm(
        *(_ROW_MAJOR, _NO_TRANSPOSE, _NO_TRANSPOSE, size(m), size(n), size(k)),
        *(ctypes.c_float(1), handle(a.int_ptr), size(0), size(k)),
        *(handle(b.int_ptr), size(0), size(n)),
        *(ctypes.c_float(0), handle(c.int_ptr), size(0), size(n)),
        ctypes.byref(handle(queue.int_ptr)),
        None,
    )
    if status:
        raise ClawkitError(
            f"CLBlast's SGEMM failed with status {status} on {queue.device.name}.",
            "Check that CLBlast and pyopencl use the same OpenCL loader, or remove CLBlast.",
        )
