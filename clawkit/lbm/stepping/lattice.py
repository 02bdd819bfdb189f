"""The populations on the device, and the ways in and out that hide their layout."""

from __future__ import annotations

import mmap
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np
import pyopencl as cl

from clawkit.devices.discovery import device_kind
from clawkit.errors import ClawkitError
from clawkit.lbm.generation.generator import SCALES, access_source
from clawkit.lbm.generation.layout import Layout
from clawkit.lbm.generation.walls import Pushes
from clawkit.lbm.physics.problem import Problem
from clawkit.measure.sizing import Slicer
from clawkit.runtime.buffers import allocate, from_device, to_device
from clawkit.runtime.building.programs import build
from clawkit.runtime.ranges import group_size, round_up

HOME, TURNED, DELIVERED = range(3)
CHUNK_CELLS = 2**21
HUGE_PAGE = 2**21


class Lattice:
    """One or two copies of the populations, with each cell's word.

    `odd` flips with every step of an in-place pattern, and with every pass of the others. While
    the lattice is `packed`, the current copy holds moments. Reading then goes by way of the other
    copy, which `unpack` fills with populations; it is None once that is done.
    """

    def __init__(
        self, queue: cl.CommandQueue, problem: Problem, layout: Layout, pushes: Pushes
    ) -> None:
        self.queue, self.problem, self.layout = queue, problem, layout
        self.odd = False
        self.packed = False
        self.unpack: Callable[[], object] | None = None
        self._program = build(queue, access_source(layout, pushes.word_bytes))
        self._kernels: dict[str, cl.Kernel] = {}
        self._slicers: dict[str, Slicer] = defaultdict(lambda: Slicer(queue))
        self.copies = [
            [self._zeros(layout.part_bytes) for _ in range(layout.parts)]
            for _ in range(layout.variant.lattices)
        ]
        cells = 1 if problem.cells is None else layout.padded_cells
        self.words = self._zeros(cells * pushes.word_bytes)
        scale = SCALES[layout.variant.storage]
        self.pushes = to_device(queue, (scale * pushes.table).astype(np.float32))
        self._found = self._zeros(4)
        if problem.cells is not None:
            self._mark_walls(problem.cells, pushes)

    @property
    def buffers(self) -> list[cl.Buffer]:
        return [*(part for copy in self.copies for part in copy), self.words, self.pushes]

    def stop_packing(self) -> None:
        """Make the current copy one of populations, as anything that writes them needs."""
        if self.packed:
            self._lattice_arguments()
            self.packed, self.odd = False, not self.odd

    def start(self) -> None:
        """Equilibrium at the problem's initial fields, a few planes at a time."""
        buffers: list[cl.Buffer] = []
        for first, last in self._chunks(0, self.layout.nz):
            given = self.problem.initial_fields(first, last)
            if not (given[0].min() > 0 and all(np.isfinite(field).all() for field in given)):
                raise ClawkitError(
                    "The initial fields hold NaN, infinity or a density that is not positive.",
                    "Start from a density near 1 and speeds up to about 0.1.",
                )
            buffers = buffers or [allocate(self.queue, field.nbytes) for field in given]
            for buffer, field in zip(buffers, given, strict=True):
                cl.enqueue_copy(self.queue, buffer, field)
            self._over_rows("start", first, last, *buffers, self._force())
        self.queue.finish()

    def scramble(self, seed: int) -> None:
        self.stop_packing()
        self._over_rows("scramble", 0, self.layout.nz, np.uint32(seed), each_direction=True)

    def copy_planes(
        self, kernel: str, start: int, stop: int, buffer: cl.Buffer, offset: int
    ) -> cl.Event:
        """Run "export_planes" or "import_planes"."""
        self._require_planes(start, stop)
        needed = (offset + stop - start) * self._plane_cells * self.layout.stencil.q * 4
        if offset < 0 or needed > buffer.size:
            raise ClawkitError(
                f"{stop - start} planes at offset {offset} do not lie in a buffer of "
                f"{buffer.size:,} bytes.",
                "Allow 4 bytes for each population of each plane.",
            )
        if kernel == "import_planes":
            self.stop_packing()
        return self._over_rows(kernel, start, stop, buffer, np.int64(offset), each_direction=True)

    def read_planes(self, start: int, stop: int) -> np.ndarray:
        """f - w as `[plane, i, (y,) x]`."""
        self._require_planes(start, stop)
        shape = (stop - start, self.layout.stencil.q, *self.layout.shape[1:])
        planes = np.empty(shape, np.float32)
        for first, last in self._chunks(start, stop):
            part = planes[first - start : last - start]
            buffer = allocate(self.queue, part.nbytes)
            self.copy_planes("export_planes", first, last, buffer, 0)
            cl.enqueue_copy(self.queue, part, buffer)
        return planes

    def read_window(self, corner: tuple[int, ...], shape: tuple[int, ...]) -> np.ndarray:
        """f - w as `[i, (z,) y, x]`."""
        box, q = self.layout.shape, self.layout.stencil.q
        if not len(corner) == len(shape) == len(box) or min(shape) < 1:
            raise ClawkitError(
                f"{corner} and {shape} are not the corner and the shape of a window.",
                f"Give {len(box)} whole numbers for each, in the order of the box's shape.",
            )
        first = [at % n for at, n in zip(corner, box, strict=True)]
        z, y, x = first if len(box) == 3 else (first[0], 0, first[1])
        depth, height, width = shape if len(box) == 3 else (shape[0], 1, shape[1])
        buffer = allocate(self.queue, 4 * q * depth * height * width)
        arguments = *self._lattice_arguments(), *np.array([x, y, z, width], np.int64), buffer
        self._kernel("export_window")(self.queue, (q, height, depth), (1, 1, 1), *arguments)
        return from_device(self.queue, buffer, (q, *shape))

    def gather(self, wanted: cl.Buffer, found: cl.Buffer) -> np.ndarray:
        """f - w at the int64 indices into `[(z,) y, x, i]` in `wanted`, by way of `found`."""
        kernel, count = self._kernel("gather"), wanted.size // 8
        group = group_size(kernel, self.queue.device, 64)
        arguments = *self._lattice_arguments(), np.int64(count), wanted, found
        kernel(self.queue, (round_up(count, group),), (group,), *arguments)
        return from_device(self.queue, found, count)

    def fields(self, start: int, stop: int) -> tuple[np.ndarray, np.ndarray]:
        self._require_planes(start, stop)
        density = np.empty((stop - start, *self.layout.shape[1:]), np.float32)
        velocity = np.empty((*density.shape, self.problem.dim), np.float32)
        buffers: list[cl.Buffer] = []
        for first, last in self._chunks(start, stop):
            parts = [field[first - start : last - start] for field in (density, velocity)]
            buffers = buffers or [allocate(self.queue, part.nbytes) for part in parts]
            self._over_rows("moments", first, last, *buffers, self._force())
            for part, buffer in zip(parts, buffers, strict=True):
                cl.enqueue_copy(self.queue, part, buffer)
        return density, velocity

    def blown_up(self) -> bool:
        """Whether any cell holds NaN, or is well on the way there."""
        cl.enqueue_fill_buffer(self.queue, self._found, np.int32(0), 0, 4)
        self._over_rows("find_blow_up", 0, self.layout.nz, self._found)
        return bool(from_device(self.queue, self._found, 1, np.int32)[0])

    def _zeros(self, nbytes: int) -> cl.Buffer:
        if nbytes < HUGE_PAGE:  # Oclgrind does not count a fill as initialising a buffer.
            return to_device(self.queue, np.zeros(nbytes, np.uint8))
        buffer = self._on_huge_pages(nbytes) or allocate(self.queue, round_up(nbytes, 4))
        for at in range(0, buffer.size, 2**30):  # Some drivers count a fill's bytes in 32 bits.
            size = min(2**30, buffer.size - at)
            cl.enqueue_fill_buffer(self.queue, buffer, np.uint32(0), at, size)
        return buffer

    def _on_huge_pages(self, nbytes: int) -> cl.Buffer | None:
        """On 4 KiB pages a CPU spends much of a step translating addresses."""
        advice = getattr(mmap, "MADV_HUGEPAGE", None)
        if advice is None or device_kind(self.queue.device) != "cpu":
            return None
        with suppress(OSError):
            pages = mmap.mmap(-1, round_up(nbytes, 4), flags=mmap.MAP_PRIVATE)
            pages.madvise(advice)
            buffer = cl.Buffer(self.queue.context, cl.mem_flags.USE_HOST_PTR, hostbuf=pages)
            # The driver does not own this memory, so it must outlive any kernel still running.
            weakref.finalize(self, lambda queue, _: queue.finish(), self.queue, buffer)
            return buffer
        return None

    def _mark_walls(self, cells: np.ndarray, pushes: Pushes) -> None:
        rim = np.int32(any(self.layout.rim))
        self._over_rows("cut_links", 0, self.layout.nz, to_device(self.queue, cells), rim).wait()
        if count := len(pushes.cells):
            lists = [
                to_device(self.queue, a.astype(np.int64)) for a in (pushes.cells, pushes.rules)
            ]
            kernel = self._kernel("set_rules")
            group = group_size(kernel, self.queue.device, 64)
            arguments = *self._lattice_arguments(), np.int64(count), *lists
            kernel(self.queue, (round_up(count, group),), (group,), *arguments).wait()

    @property
    def _plane_cells(self) -> int:
        return self.layout.nx * self.layout.ny

    def _chunks(self, start: int, stop: int) -> Iterator[tuple[int, int]]:
        planes = max(1, CHUNK_CELLS // self._plane_cells)
        return ((first, min(first + planes, stop)) for first in range(start, stop, planes))

    def _require_planes(self, start: int, stop: int) -> None:
        if not 0 <= start < stop <= self.layout.nz:
            raise ClawkitError(
                f"The box has no planes {start} to {stop}.",
                f"Use 0 <= start < stop <= {self.layout.nz}.",
            )

    def _force(self) -> np.ndarray:
        return np.array([*force_in_space(self.problem), 0], np.float32)

    def _kernel(self, name: str) -> cl.Kernel:
        if name not in self._kernels:
            self._kernels[name] = cl.Kernel(self._program, name)
        return self._kernels[name]

    def _lattice_arguments(self, as_stored: bool = False) -> tuple[object, ...]:
        layout, other = self.layout, self.packed and not as_stored
        if other and self.unpack:
            self.unpack()
            self.unpack = None
        if len(self.copies) == 2:
            parts, state = self.copies[self.odd != other], HOME
        else:
            parts, state = self.copies[0], DELIVERED if self.odd else TURNED
        sizes = layout.nx, layout.ny, layout.nz, layout.pitch
        box = [layout.front, *layout.strides, *sizes, state, self.problem.cells is not None]
        return *parts, self.words, np.array(box, np.int64)

    def _over_rows(
        self, name: str, start: int, stop: int, *arguments: object, each_direction: bool = False
    ) -> cl.Event:
        kernel, device = self._kernel(name), self.queue.device
        gpu = device_kind(device) == "gpu"
        items, rows = group_size(kernel, device, 128) if gpu else 1, self.layout.ny
        if each_direction:
            rows = self.layout.stencil.q * (min(rows, 1024) if gpu else 1)
        # A blow-up shows in the first array, whether that holds a population or the density.
        lattice = self._lattice_arguments(as_stored=name == "find_blow_up")
        kernel.set_args(*lattice, np.int64(start), *arguments)
        size, cells = (items, rows, stop - start), (stop - start) * self._plane_cells
        return self._slicers[name].launch(kernel, size, (items, 1, 1), cells)


def force_in_space(problem: Problem) -> tuple[float, ...]:
    """The body force along the kernels' three axes."""
    force = problem.force or (0.0,) * problem.dim
    return force if problem.dim == 3 else (force[0], 0.0, force[1])
