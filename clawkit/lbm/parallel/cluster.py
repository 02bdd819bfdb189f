"""A few MPI ranks on this machine that a notebook can call, through ipyparallel."""

from __future__ import annotations

import logging
import os
import re
import shutil
import tempfile
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

import psutil
import pyopencl as cl

from clawkit.devices.discovery import device_key
from clawkit.errors import ClawkitError
from clawkit.paths import child_environment

__all__ = ["LocalCluster", "start_cluster"]

DEADLINE_SECONDS = 180
# Ranks on one machine need no network; these keep MPI's libraries off it.
LOOPBACK = {
    "FI_PROVIDER": "tcp",
    "FI_TCP_IFACE": "lo",
    "UCX_TLS": "self,sm",
    "OMPI_MCA_btl_tcp_if_include": "127.0.0.0/8",
    "OMPI_MCA_oob_tcp_if_include": "127.0.0.0/8",
}


def local_launcher() -> str | None:
    """MPICH's launcher for one machine, which opens no port, or else whatever `mpiexec` is."""
    usual = shutil.which("mpiexec")
    return usual and (shutil.which(f"{usual}.gforker") or usual)


class LocalCluster:
    """Running ranks. They end with `stop()`, or with this process."""

    def __init__(self, ranks: int, environment: dict[str, str]) -> None:
        import ipyparallel

        folder = tempfile.mkdtemp(prefix="clawkit-cluster-")
        cluster = ipyparallel.Cluster(
            engines="mpi",
            n=ranks,
            profile_dir=folder,
            controller_ip="127.0.0.1",
            controller_args=["--nodb", "--usethreads"],
            engine_timeout=DEADLINE_SECONDS,
            log_level=logging.CRITICAL,
            delay=0.0,
        )
        cluster.config.EngineLauncher.environment = environment
        cluster.config.MPILauncher.mpi_cmd = [local_launcher()]
        engines: list[psutil.Process] = []
        self._stop = weakref.finalize(self, _shut_down, cluster, engines, folder)
        try:
            cluster.start_cluster_sync()
            self._client = cluster.connect_client_sync()
            self._client.wait_for_engines(ranks, timeout=DEADLINE_SECONDS, interactive=False)
            pids = self.call(_follow, os.getpid(), cluster.controller.pid)
            engines += map(psutil.Process, pids)
        except BaseException:
            self._stop()
            raise

    def call(self, function: Callable[..., Any], *arguments: Any) -> list[Any]:
        """What `function(*arguments)` returns on each rank. It must do its own imports."""
        if not self:
            raise ClawkitError("The cluster has been stopped.", "Start it again.")
        pending = self._client[:].apply_async(function, *arguments)
        try:
            # One rank's error leaves the others waiting for it, so do not wait for them.
            pending.wait(DEADLINE_SECONDS, return_when="FIRST_EXCEPTION")
            for part in pending._children:
                if part.done() and isinstance(failure := part.result(), Exception):
                    raise failure
            return list(pending.get(1))
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        """End the ranks. A stopped cluster is false."""
        if self:
            self._client.close()
        self._stop()

    def __bool__(self) -> bool:
        return self._stop.alive


def start_cluster(ranks: int, device: cl.Device) -> LocalCluster | None:
    """Start `ranks` processes for devices like `device`; or say why not, and return None."""
    missing = [name for name in ("mpi4py", "ipyparallel") if not find_spec(name)]
    missing += [] if local_launcher() else ["mpiexec"]
    if missing:
        print(f"This machine lacks {' and '.join(missing)}, so recorded results stand in.")
        return None
    model = re.sub(r" #\d+$", "", device_key(device))
    environment = LOOPBACK | child_environment()
    environment |= {"CLAWKIT_DEVICE": model, "POCL_CPU_MAX_CU_COUNT": "1"}
    try:
        cluster = LocalCluster(ranks, environment)
    except Exception as error:  # Each launcher fails in a way of its own.
        reason = (str(error).strip() or type(error).__name__).splitlines()[0]
        print(f"MPI did not start ({reason}), so recorded results stand in.")
        return None
    print(f"{ranks} MPI ranks are running.")
    return cluster


def _follow(owner_pid: int, controller_pid: int) -> int:
    """On a rank: end it and the controller if the notebook's kernel is killed."""
    owner, controller = psutil.Process(owner_pid), psutil.Process(controller_pid)

    def watch() -> None:
        with suppress(psutil.Error):
            while owner.is_running() and owner.status() != psutil.STATUS_ZOMBIE:
                time.sleep(1)
        _kill([controller, psutil.Process()])

    threading.Thread(target=watch, daemon=True).start()
    return os.getpid()


def _kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            for member in (*process.children(recursive=True), process):
                with suppress(psutil.Error):
                    member.kill()


def _shut_down(cluster: Any, engines: list[psutil.Process], folder: str) -> None:
    try:
        _kill(engines)  # One that waits inside MPI hears no polite request.
        cluster.stop_cluster_sync()
    finally:
        shutil.rmtree(folder, ignore_errors=True)
