"""What a device offers."""

from __future__ import annotations

import pyopencl as cl

from clawkit.devices.discovery import device_kind
from clawkit.devices.origin import Origin
from clawkit.devices.requirements import shares_host_memory
from clawkit.learn.recordings.registry import experiment
from clawkit.measure.results import Facts

__all__ = ["qualities", "qualities_of"]


def qualities_of(device: cl.Device) -> Facts:
    """The answers on which a program might accept or refuse `device`."""
    out_of_order = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
    values = {
        "kind": device_kind(device),
        "shares host memory": shares_host_memory(device),
        "compiler": bool(device.compiler_available),
        "images": bool(device.image_support),
        "double precision": "cl_khr_fp64" in device.extensions.split(),
        "work-group limit": device.max_work_group_size,
        "memory (GiB)": round(device.global_mem_size / 2**30, 1),
        "out-of-order queues": bool(device.queue_properties & out_of_order),
    }
    return Facts(Origin.of(device), "What the device offers", values)


@experiment
def qualities(queue: cl.CommandQueue) -> Facts:
    """`qualities_of` the queue's device."""
    return qualities_of(queue.device)
