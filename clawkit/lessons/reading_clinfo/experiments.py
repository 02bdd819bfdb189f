"""Lesson 01: what a driver does when a program asks for more than clinfo allows."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import pyopencl as cl

from clawkit.devices.origin import Origin
from clawkit.devices.reports.explain import format_bytes
from clawkit.learn.recordings.registry import experiment
from clawkit.measure.results import Facts
from clawkit.runtime.buffers import to_device
from clawkit.runtime.building.programs import build_kernel
from clawkit.runtime.ranges import group_limit

__all__ = ["buffers", "groups"]


def _answer(request: Callable[[], object]) -> str:
    try:
        request()
    except cl.Error as error:
        return str(cl.status_code.to_string(error.code, "error %d"))
    return "accepted"


@experiment
def buffers(queue: cl.CommandQueue) -> Facts:
    """The largest buffer, and the answer to a request for more. No buffer is ever touched."""
    device = queue.device
    largest, total = device.max_mem_alloc_size, device.global_mem_size
    values = {
        "global memory": format_bytes(total),
        "largest buffer": f"{format_bytes(largest)}, {largest / total:.0%} of it",
        "asking for 1 MiB more": _answer(
            lambda: cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, largest + 2**20)
        ),
    }
    return Facts(Origin.of(device), "One buffer", values)


@experiment
def groups(queue: cl.CommandQueue) -> Facts:
    """Work-groups at the limits, and past them."""
    device = queue.device
    kernel = build_kernel(queue, "reading_clinfo/count.cl", "count")
    counted = to_device(queue, np.zeros(1, np.int32))
    most, sizes = group_limit(kernel, device), device.max_work_item_sizes[:3]

    def launch(*group: int) -> str:
        answer = _answer(lambda: kernel(queue, group, group, counted).wait())
        return f"{' × '.join(map(str, group))}: {answer}"

    values = {
        "the device's limit": device.max_work_group_size,
        "this kernel's limit": most,
        "all in the first dimension": launch(min(most, sizes[0]), 1, 1),
        "all in the third dimension": launch(1, 1, most),
        "the first two at their limits": launch(sizes[0], sizes[1], 1),
    }
    return Facts(Origin.of(device), "One work-group", values)
