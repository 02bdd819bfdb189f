import json
import logging
import subprocess
import sys
import weakref
from itertools import cycle

import numpy as np
import pyopencl as cl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawkit.errors import ClawkitError
from clawkit.paths import child_environment
from clawkit.runtime.buffers import allocate
from clawkit.runtime.events import DeadlinePassed
from clawkit.video.rules import transfer_choice
from clawkit.video.rules.allow_list import AllowList, DriverRefused, driver_numbers
from clawkit.video.rules.event_window import EventWindow
from clawkit.video.rules.pool import BufferPool, QuotaExceeded
from clawkit.video.rules.trace import QueueLog, trace_to
from clawkit.video.rules.transfers import STRATEGIES, Transfers


@given(st.lists(st.tuples(st.integers(1, 6000), st.booleans()), max_size=40))
def test_a_pool_never_holds_more_than_its_quota(queue, steps):
    pool, held = BufferPool(queue, 10_000), []
    for nbytes, drop_first in steps:
        del held[:drop_first]
        try:
            held.append(pool.allocate(nbytes))
            assert held[-1].size >= nbytes
        except QuotaExceeded:
            assert pool.active_bytes + nbytes * 17 / 16 > 10_000
        assert pool.active_bytes <= pool.held_bytes <= 10_000


def test_a_pool_hands_out_the_same_buffer_again(queue):
    pool = BufferPool(queue, 4096)
    assert len({pool.allocate(4096).int_ptr for _ in range(5)}) == 1
    assert (pool.misses, pool.hits) == (1, 4)


def test_a_window_is_bounded_ordered_and_lets_go(queue):
    window, order, kept = EventWindow(3), [], []
    for n in range(50):
        array = np.zeros(1)
        kept.append(weakref.ref(array))
        window.add(cl.enqueue_marker(queue), array, lambda n=n: order.append(n))
        assert len(window) == sum(ref() is not None for ref in kept) == min(n + 1, 3)
    window.drain()
    assert order == list(range(50))


def test_a_full_window_holds_the_producer_back_until_its_deadline(queue):
    window, gate = EventWindow(1, timeout_seconds=0.02), cl.UserEvent(queue.context)
    window.add(gate)
    with pytest.raises(DeadlinePassed):
        window.make_room()
    gate.set_status(cl.command_execution_status.COMPLETE)
    window.make_room()
    assert window.retired == 1


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_strategy_moves_any_array(queue, rng, strategy):
    transfers, buffer = Transfers(queue, strategy, strategy), allocate(queue, 1000)
    sent, received = rng.random((7, 13)).T, np.empty((13, 7))
    transfers.upload(queue, buffer, sent).finish()
    transfers.download(queue, received, buffer).finish()
    np.testing.assert_array_equal(received, sent)
    with pytest.raises(ClawkitError, match="fits"):
        transfers.upload(queue, buffer, np.zeros(126))


def test_the_choice_follows_the_measurement(queue, monkeypatch):
    seconds = cycle([3, 2, 1, 3, 2, 1])  # A turn: upload, then download, for each strategy.
    real = transfer_choice.time_call

    def fake(queue, call, **options):
        timing = real(queue, call, **options)
        return type(timing)(timing.origin, (next(seconds),), bytes_moved=timing.bytes_moved)

    monkeypatch.setattr(transfer_choice, "time_call", fake)
    chosen = transfer_choice.choose_transfers(queue, 1001, 77)
    assert chosen.strategies == {"upload": "staged", "download": "mapped"}


@pytest.mark.parametrize(
    ("version", "rule", "allowed"),
    [
        ("535.104.05", ">=535.54.03", True),
        ("535.54.03", ">=535.104.05", False),
        ("1000.1", ">=580", True),
        ("550.67", ">=535, <600, !=550.*", False),
        ("580.178.04", "==580.178.4", True),
        ("58.1", "5.*", False),
        ("3649.0 (HSA1.1,LC)", ">=3602, <3700", True),
        ("1598.5 (sse2,avx,fma4)", "1598.5", True),
        ("23.05.25593.18", "<23.17", True),
        ("31.0.101.4502", ">31.0.101.999", True),
        ("2024.18.7.0.11_160000", "2024.18.*", True),
        ("24.1.0-devel (git-1a2b3c)", ">=24.1", False),
        ("3.0-rc2", ">=2, <3", True),
        ("24.0.9-0ubuntu0.1", "==24.0.9", True),
        ("5.0+debian", ">=5", True),
        ("1.2 1.0", "===1.2 1.0", True),
        ("1.2(Jun 23 2023 20:39:48)", "==1.2", True),
        ("v1.r32p1-01eac0", ">=9", True),
        ("OpenCL 2.0 QUALCOMM build: commit #3da Compiler E031.37.12.07", ">=31.37", True),
        ("7.1", ["5.*", "7.*"], True),
        ("unknown", "!=1", False),
    ],
)
def test_vendors_version_strings(version, rule, allowed):
    drivers = AllowList({"vendor": rule})
    if allowed:
        drivers.check_version("A Vendor", version)
    else:
        with pytest.raises(DriverRefused) as refusal:
            drivers.check_version("A Vendor", version)
        assert f"expected vendor {rule}; found {version!r}" in str(refusal.value)


def test_the_longest_key_decides_and_the_unlisted_are_refused(queue):
    drivers = AllowList({"Intel": ">=2024", "Intel(R) OpenCL Graphics": "23.*"})
    drivers.check_version("Intel(R) OpenCL Graphics", "23.05.25593.18")
    with pytest.raises(DriverRefused, match="NVIDIA"):
        drivers.check_version("NVIDIA CUDA", "2025.1")
    major = driver_numbers(queue.device.driver_version)[0]
    AllowList({queue.device.platform.name: f"{major}.*"}).check(queue.device)


@pytest.mark.parametrize("rule", ["", "newest", ">=5.*", "=>5", 535.10, []])
def test_a_bad_rule_is_refused_at_once(rule):
    with pytest.raises(ClawkitError):
        AllowList({"NVIDIA": rule})


def test_each_call_is_logged_with_its_queue_and_the_trace_is_always_json(queue, tmp_path, caplog):
    logs = QueueLog(queue, 'a "b"'), QueueLog(cl.CommandQueue(queue.context))
    with trace_to(tmp_path / "t.json") as path:
        for log in logs:
            log.call(cl.enqueue_copy, allocate(queue, 4), np.zeros(1, np.float32))
        with pytest.raises(cl.Error):
            logs[0].call(cl.enqueue_copy, allocate(queue, 4), np.zeros(9, np.float32))
        events = json.loads(path.read_text())["traceEvents"]
    ids = ['a "b"', logs[1].queue_id, 'a "b"']
    assert [record.queue_id for record in caplog.records] == ids
    assert caplog.records[-1].levelno == logging.ERROR
    tracks = {event["tid"]: event["args"]["name"] for event in events if event["ph"] == "M"}
    assert [tracks[event["tid"]] for event in events if event["name"] == "enqueue_copy"] == ids


def test_a_trace_is_bounded_and_overwrites_no_other_file(queue, tmp_path):
    with trace_to(tmp_path / "t.json", max_bytes=2000):
        for _ in range(100):
            QueueLog(queue).call(cl.enqueue_marker)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["t.json", "t.previous.json"]
    for path in tmp_path.iterdir():
        assert path.stat().st_size < 2500 and json.loads(path.read_text())["traceEvents"]
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(ClawkitError, match="not a trace"), trace_to(tmp_path / "notes"):
        pass
    assert (tmp_path / "notes").read_text() == "mine"


SERVICE = """
import os, time, psutil
from clawkit.video.rules.supervisor import GaveUp, Supervisor

class Total:
    value = 0
    def add(self, n):
        self.value += n
        return self.value
    def stall(self):
        time.sleep(1000)

if __name__ == "__main__":
    with Supervisor(Total, restore=lambda w: w.call("add", 5), attempts=2) as s:
        s.call("add", 5)
        psutil.Process(s.worker.pid).kill()
        print(s.call("add", 1), s.incidents[0].kind)
        pid = s.worker.pid
        try:
            s.call("stall", deadline_seconds=0.1)
        except GaveUp as error:
            print(psutil.pid_exists(pid), s.incidents[-1].kind, "GPU" in error.remedy)
"""


def test_a_script_can_supervise_a_class_of_its_own(tmp_path):
    (tmp_path / "service.py").write_text(SERVICE)
    command = [sys.executable, tmp_path / "service.py"]
    run = subprocess.run(command, capture_output=True, text=True, env=child_environment())
    assert run.stdout == "6 died\nFalse hung True\n", run.stderr
