import pytest

from clawkit.errors import ClawkitError
from clawkit.lessons.convolution.figures import unfolding_figure
from clawkit.lessons.matrix_multiply.figures import (
    blocking_figure,
    overlap_figure,
)


@pytest.mark.parametrize(("group", "sums", "intensity"), [(4, 1, "1 FLOP"), (16, 8, "32 FLOP")])
def test_the_blocking_diagram_states_its_intensity(group, sums, intensity):
    assert intensity in blocking_figure(group, sums).axes[0].get_title()


def test_two_pairs_of_tiles_finish_sooner():
    ends = [box.get_x() + box.get_width() for box in overlap_figure().axes[0].patches]
    assert max(ends[8:]) < max(ends[:8])


@pytest.mark.parametrize(("stride", "padding", "outputs"), [(1, 0, 16), (1, 1, 36), (3, 2, 9)])
def test_the_marked_column_is_the_marked_patch(stride, padding, outputs):
    left, right = unfolding_figure(25, stride, padding).axes
    image, columns = (axes.images[0].get_array().filled(0) for axes in (left, right))
    x, y = (round(value + 0.5) for value in left.patches[0].get_xy())
    marked = round(right.patches[0].get_x() + 0.5)
    assert columns.shape == (9, outputs)
    assert (columns[:, marked] == image[y : y + 3, x : x + 3].ravel()).all()


def test_what_cannot_be_drawn_is_refused():
    with pytest.raises(ClawkitError):
        blocking_figure(0, 4)
    with pytest.raises(ClawkitError):
        unfolding_figure(stride=0)
