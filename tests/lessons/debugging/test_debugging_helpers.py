from collections import deque

import numpy as np
import pyopencl as cl
import pytest

import clawkit as ck
from clawkit.devices.origin import Origin
from clawkit.lessons.debugging import nans
from clawkit.lessons.debugging.figures import delay_table, plot_growth
from clawkit.lessons.debugging.ledger import BufferLedger
from clawkit.measure.timelines.timeline import Span, Timeline


def test_the_ledger_follows_references_and_releases(queue):
    ledger, real = BufferLedger(), cl.Buffer
    outside = cl.Buffer(queue.context, 0, 64)
    with pytest.raises(KeyError), ledger.watching():
        kept, released = ck.to_device(queue, np.zeros(100, "u1")), cl.Buffer(queue.context, 0, 28)
        assert isinstance(outside, cl.Buffer) and isinstance(kept, real)
        assert ledger.live_bytes == 128
        raise KeyError
    assert cl.Buffer is real
    released.release()
    del released
    ((owner, size),) = ledger.by_owner.items()
    assert owner.startswith("test_the_ledger_follows") and size == 100
    del kept
    assert ledger.live_bytes == 0


def test_a_leak_is_told_from_a_cache_that_fills(queue):
    ledger, cache, leak = BufferLedger(), deque(maxlen=10), []
    for number in range(40):
        cache.append(ledger.buffer(queue.context, 0, 4096, owner="cache"))
        leak.append(ledger.buffer(queue.context, 0, 2048, owner="$leak$"))
        passing = number % 2 and ledger.buffer(queue.context, 0, 512, owner="passing")
        ledger.mark()
    assert passing and ledger.growth() == {"$leak$": 2048}
    lines = plot_growth(ledger).axes[0].lines
    assert "grows 2.0 KiB" in lines[0].get_label() and lines[0].get_ydata()[-1] == 80
    assert "steady" in lines[1].get_label()


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_the_first_nan_is_located_across_pieces(queue, rng, monkeypatch, dtype):
    monkeypatch.setattr(nans, "_PIECE", 16)
    clean = rng.random((7, 9)).astype(dtype)
    spoiled = clean.copy()
    spoiled[4, 2], spoiled[6, 8] = -np.inf, np.nan

    def stages():
        yield "clean", ck.to_device(queue, clean)
        yield "spoiled", ck.to_device(queue, spoiled)
        raise AssertionError("it should have stopped")

    found = nans.first_nan(queue, stages(), clean.shape, dtype)
    assert found == nans.BadValue("spoiled", (4, 2), -np.inf, 2)
    assert nans.first_nan(queue, {"spoiled": spoiled}) == found
    assert nans.first_nan(queue, {"clean": clean}) is None
    with pytest.raises(ck.ClawkitError):
        nans.first_nan(queue, stages(), (70, 9), dtype)


def test_the_delay_table_splits_the_four_timestamps(queue):
    spans = tuple(Span("k", "queue", "kernel", t, t + 2, t + 5, t + 12) for t in (0, 20, 40))
    rows = delay_table(Timeline(Origin.of(queue.device), spans)).rows
    assert rows == (("k", "3", "2 s", "3 s", "5 s", "7 s"),)
