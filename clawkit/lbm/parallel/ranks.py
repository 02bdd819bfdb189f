"""The processes of one job: MPI ranks, or a single process that needs no MPI at all."""

from __future__ import annotations

import os
import sys
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np
import psutil
import pyopencl as cl

from clawkit.devices.discovery import device_key, device_kind, list_devices
from clawkit.devices.probe import probe
from clawkit.devices.requirements import shares_host_memory
from clawkit.devices.selection import choose_device
from clawkit.errors import ClawkitError

__all__ = ["Ranks"]

T = TypeVar("T")
_SIZE_VARIABLES = ("PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS")
_PLANES_TAG = 7


class Ranks:
    """This process's place among those of the mpi4py communicator `comm`; None is a job of one."""

    def __init__(self, comm: Any = None) -> None:
        self.comm = comm
        self.rank: int = 0 if comm is None else comm.rank
        self.size: int = 1 if comm is None else comm.size

    @classmethod
    def launched(cls) -> Ranks:
        """All ranks under `mpiexec` or `srun`. Started plainly, it does not even load MPI."""
        counts = (os.environ.get(name, "") for name in _SIZE_VARIABLES)
        promised = next((int(count) for count in counts if count.isdecimal()), 0)
        if promised == 1 or (not promised and "PMIX_RANK" not in os.environ):
            return cls()
        try:
            from mpi4py import MPI
        except (ImportError, RuntimeError) as error:
            raise ClawkitError(
                f"This is one of several processes, but mpi4py cannot be loaded ({error}).",
                "Use the conda environment, which has it, or install clawkit[mpi] and an MPI.",
            ) from error
        if promised > MPI.COMM_WORLD.size:
            raise ClawkitError(
                f"{promised} processes were started, but MPI sees {MPI.COMM_WORLD.size}.",
                "Use the mpiexec that belongs to mpi4py; with Slurm, try srun --mpi=pmi2.",
            )
        return cls(MPI.COMM_WORLD)

    def device(self, name: str | None = None) -> cl.Device:
        """This rank's device. Ranks on one machine take its cards in turn, or share its cores.

        Every rank must call this, and before any other use of OpenCL.
        """
        if self.size == 1:
            return choose_device(name)
        from mpi4py import MPI

        hosts = self.everyones(MPI.Get_processor_name())
        turn, here = hosts[: self.rank].count(hosts[self.rank]), hosts.count(hosts[self.rank])
        cores = max(1, (psutil.cpu_count() or 1) // here)
        os.environ.setdefault("POCL_CPU_MAX_CU_COUNT", str(cores))
        cards = candidates(choose_device(name), name or os.environ.get("CLAWKIT_DEVICE"))
        return cards[turn % len(cards)]

    def everyones(self, value: T) -> list[T]:
        """Each rank's `value`, on every rank: one collective."""
        if self.size == 1:
            return [value]
        self.wait([self.comm.Ibarrier()])
        return list(self.comm.allgather(value))

    def send(self, array: np.ndarray, to: int) -> None:
        """Send a contiguous array, and wait until it has gone."""
        self.wait([self.comm.Isend(array, to, _PLANES_TAG)])

    def receive(self, shape: Sequence[int], source: int) -> np.ndarray:
        """The float32 array that `source` sends."""
        array = np.empty(shape, np.float32)
        self.wait([self.comm.Irecv(array, source, _PLANES_TAG)])
        return array

    @staticmethod
    def wait(requests: Sequence[Any]) -> None:
        """Wait by polling. MPI's own wait spins, on a core that a CPU device needs."""
        start = time.perf_counter()
        for request in requests:
            while not request.Test():
                waited = time.perf_counter() - start
                if waited > 5e-5:
                    time.sleep(min(waited / 10, 0.005))

    @contextmanager
    def ending_together(self) -> Iterator[None]:
        """If the block fails on this rank, print why and end all ranks, which would wait for it."""
        try:
            yield
        except (Exception, KeyboardInterrupt) as error:
            if self.size == 1:
                raise
            if isinstance(error, KeyboardInterrupt):
                message, status = "Stopped.", 130
            elif isinstance(error, ClawkitError):
                message, status = str(error), 2
            else:
                message, status = traceback.format_exc(), 1
            try:
                time.sleep(1.5 * (self.rank > 0))  # What befalls all is told once, by rank 0.
                place = f"rank {self.rank} of {self.size}"
                print(f"clawkit: {place}: {message}", file=sys.stderr, flush=True)
                time.sleep(0.3)  # An abort can overtake the launcher's forwarding of the message.
            finally:
                self.comm.Abort(status)
                os._exit(status)


def candidates(chosen: cl.Device, name: str | None) -> list[cl.Device]:
    """The devices over which one machine's ranks spread, given the one that a lone run takes."""

    def suits(device: cl.Device) -> bool:
        if (device.name, device.platform) == (chosen.name, chosen.platform):
            return device == chosen or "#" not in (name or "")
        same_class = shares_host_memory(device) == shares_host_memory(chosen)
        wanted = (name or "gpu").casefold() in f"gpu {device_key(device)}".casefold()
        return wanted and same_class and device_kind(device) == device_kind(chosen) == "gpu"

    return [device for device in list_devices() if suits(device) and probe(device).works]
