"""Work-groups: their limits, their sizes and shapes, and what a missing barrier does."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pyopencl as cl

from clawkit.devices.discovery import device_kind
from clawkit.devices.origin import Origin
from clawkit.errors import ClawkitError
from clawkit.learn.recordings.registry import experiment
from clawkit.measure.results import Facts
from clawkit.measure.sweep import Point, Sweep
from clawkit.measure.timing import time_launch
from clawkit.runtime.buffers import from_device, to_device
from clawkit.runtime.building.programs import build_kernel, kernel_source
from clawkit.runtime.isolation.launch import Size, by
from clawkit.runtime.ranges import group_limit

__all__ = ["limits", "missing_barrier", "shapes", "sizes"]

_FILE = "work_groups/work_groups.cl"


def _photo(queue: cl.CommandQueue) -> np.ndarray:
    side = {"gpu": 4096, "simulator": 32}.get(device_kind(queue.device), 1024)
    return np.random.default_rng(3).random((side, side), np.float32)


def _fits(kernel: cl.Kernel, device: cl.Device, group: Size) -> bool:
    along_each = all(map(int.__le__, group, device.max_work_item_sizes))
    return along_each and int(np.prod(group)) <= group_limit(kernel, device)


@experiment
def limits(queue: cl.CommandQueue) -> Facts:
    """What the device and one compiled kernel allow, and the errors for asking more."""
    kernel, device = build_kernel(queue, _FILE, "brighten"), queue.device
    buffer = to_device(queue, np.zeros(1, np.float32))

    def answer(size: Size, group: Size) -> str:
        try:
            kernel(queue, size, group, buffer, buffer, np.int32(0)).wait()
        except cl.Error as error:
            return str(cl.status_code.to_string(error.code))
        return "accepted"

    multiple = cl.kernel_work_group_info.PREFERRED_WORK_GROUP_SIZE_MULTIPLE
    too_many = (device.max_work_group_size, 2)
    values = {
        "compute units": device.max_compute_units,
        "device: work-items in a group": device.max_work_group_size,
        "device: along each dimension": by(tuple(device.max_work_item_sizes)),
        "this kernel: work-items in a group": group_limit(kernel, device),
        "this kernel: preferred multiple": kernel.get_work_group_info(multiple, device),
        "a group of twice the device's limit": answer(too_many, too_many),
        "1,000 work-items in groups of 64": answer((1000,), (64,)),
    }
    return Facts(Origin.of(device), "Work-group limits", values)


def _time_groups(
    queue: cl.CommandQueue, name: str, photo: np.ndarray, wanted: np.ndarray, groups: Sequence[Size]
) -> tuple[Point, ...]:
    kernel, photo_d = build_kernel(queue, _FILE, name), to_device(queue, photo)
    size = photo.shape[::-1]
    points = []
    for group in groups:
        if not _fits(kernel, queue.device, group) or np.mod(size, group).any():
            continue
        out_d = to_device(queue, np.zeros_like(photo))
        kernel.set_args(photo_d, out_d, *map(np.int32, size))

        def launch(group: Size = group) -> cl.Event:
            return cl.enqueue_nd_range_kernel(queue, kernel, size, group)

        launch()
        if abs(from_device(queue, out_d, photo.shape) - wanted).max() < 1e-5:
            timing = time_launch(queue, launch, bytes_moved=2 * photo.nbytes, budget_seconds=0.03)
            points.append(Point(group[0] if len(group) == 1 else by(group), timing))
        else:
            raise ClawkitError(
                f"{name} is wrong in groups of {by(group)}.", "Run `clawkit doctor`."
            )
    return tuple(points)


@experiment
def sizes(queue: cl.CommandQueue) -> Sweep:
    """The bandwidth of a 1D kernel at group sizes from 1 upward."""
    photo = _photo(queue).ravel()
    groups = [(size,) for size in (1, 4, 16, 32, 64, 256, 1024)]
    points = _time_groups(queue, "brighten", photo, 0.2 + 0.8 * photo, groups)
    title = "The same kernel at each group size"
    return Sweep(Origin.of(queue.device), title, "work-items in a group", "gb_per_s", points)


@experiment
def shapes(queue: cl.CommandQueue) -> Sweep:
    """The bandwidth of a 2D kernel in groups of 64 from flat to tall, and in groups of 32×32."""
    photo = _photo(queue)
    wanted = abs(np.diff(photo, axis=1, prepend=photo[:, :1]))
    wanted += abs(np.diff(photo, axis=0, prepend=photo[:1]))
    groups = [(64, 1), (8, 8), (1, 64), (32, 32), (128, 2)]
    points = _time_groups(queue, "edges", photo, wanted, groups)
    refused = [by(group) for group in groups if by(group) not in [point.x for point in points]]
    note = f"Illegal here: {', '.join(refused)}." if refused else ""
    title = "The same kernel in groups of each shape (width×height)"
    return Sweep(Origin.of(queue.device), title, "group", "gb_per_s", points, note)


@experiment
def missing_barrier(queue: cl.CommandQueue) -> Facts:
    """The share of wrong pixels when the mosaic's barrier is deleted, for each tile."""
    source = kernel_source(_FILE).replace("barrier(CLK_LOCAL_MEM_FENCE);", "")
    kernel = build_kernel(queue, source, "mosaic")
    photo = np.ascontiguousarray(_photo(queue)[:256, :256])
    photo_d, out_d = to_device(queue, photo), to_device(queue, photo)
    values = {}
    for group in [(1, 1), (8, 4), (8, 8), (16, 16)]:
        if _fits(kernel, queue.device, group):
            width, height = group
            kernel(queue, photo.shape, group, photo_d, out_d, cl.LocalMemory(4 * width * height))
            tiles = (-1, height, len(photo) // width, width)
            means = photo.reshape(tiles).mean(axis=(1, 3), keepdims=True)
            right = np.isclose(from_device(queue, out_d).reshape(tiles), means, 1e-4)
            values[f"groups of {by(group)}"] = f"{1 - right.mean():.1%}"
    return Facts(Origin.of(queue.device), "Wrong pixels without the barrier", values)
