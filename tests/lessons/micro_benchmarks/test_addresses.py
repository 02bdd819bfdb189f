from math import gcd

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clawkit.errors import ClawkitError
from clawkit.lessons.micro_benchmarks.figures import Footprint, address_explorer, address_figure
from clawkit.lessons.portability.figures import listing_tabs


@given(st.integers(1, 200), st.integers(0, 8))
def test_the_conflict_is_the_common_factor_with_the_bank_count(stride, padding):
    assert Footprint(stride, padding).turns.max() == gcd(stride + padding, 32)


@pytest.mark.parametrize(("stride", "lines", "share"), [(1, 1, 1), (2, 2, 0.5), (64, 32, 1 / 32)])
def test_lines_and_the_share_used(stride, lines, share):
    assert (len(Footprint(stride).lines), Footprint(stride).share_used) == (lines, share)


def test_one_word_is_broadcast():
    assert Footprint(0).turns.sum() == 1


def test_each_work_item_is_drawn_over_its_bank():
    memory = address_figure(Footprint(32, padding=3)).axes[0]
    columns = {int(text.get_text()): text.get_position()[0] for text in memory.texts}
    assert columns == {item: 35 * item % 32 for item in range(32)}


def test_moving_a_control_redraws():
    explorer = address_explorer(stride=32)
    before = bytes(explorer.image.value)
    explorer.controls["padding"].value = 1
    assert bytes(explorer.image.value) != before and not explorer.message.value


@pytest.mark.parametrize("given", [{"stride": -1}, {"stride": 1.5}, {"stride": 1, "line_bytes": 7}])
def test_what_cannot_be_drawn_is_refused(given):
    with pytest.raises(ClawkitError):
        Footprint(**given)


def test_listings_stay_text():
    bundle = listing_tabs({"<i>": "a < b && <script>"})._repr_mimebundle_()
    assert "<script>" not in bundle["text/html"] and "&lt;script&gt;" in bundle["text/html"]
