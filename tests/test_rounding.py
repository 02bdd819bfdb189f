import pytest

from clawkit.devices.origin import Origin
from clawkit.measure.timing import Timing
from clawkit.rounding import format_number, format_share


@pytest.mark.parametrize(
    ("value", "text"), [(0.004123, "0.00412"), (26.44, "26.4"), (99.97, "100"), (2181.2, "2,181")]
)
def test_a_number_keeps_three_digits(value, text):
    assert format_number(value) == text


@pytest.mark.parametrize(("share", "text"), [(0.00312, "0.31%"), (0.0999, "10%"), (1.134, "113%")])
def test_a_share_keeps_two_digits(share, text):
    assert format_share(share) == text


def test_a_compute_bound_kernel_still_shows_its_bytes():
    origin = Origin("a model", "gpu", "none", "1", "2026-01-01")
    timing = Timing(origin, (0.5,), bytes_moved=2e6, flops=1e11, cells=1e3)
    assert ", 0.004 GB/s, 200 GFLOP/s, 0.002 MLUPS " in str(timing)
