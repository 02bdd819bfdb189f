"""The stepper's steps, and the still pictures."""

import numpy as np
import pytest

import clawkit as ck
from tests.profiler.test_counts import STRIDED, strided, zeros

TREE = """kernel void f(global const int *x, local int *part)
{
    const int me = get_local_id(0);
    part[me] = x[get_global_id(0)];
    for (int gap = 32; gap; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < gap)
            part[me] += part[me + gap];  // <b>
    }
}"""


def stepper(source=TREE, **options):
    return ck.step_through(
        source, 128, 64, np.arange(128, dtype=np.int32), ck.Local(256), **options
    )


def test_the_steps_follow_the_source_and_hold_local_memory():
    frames = stepper(group=1)._trace.frames
    assert [frame.line for frame in frames if frame.line > 1][:7] == [3, 4, 5, 6, 7, 8, 5]
    assert [len(frame.active) for frame in frames if frame.line == 8] == [32, 16, 8, 4, 2, 1]
    assert [len(frame.active) for frame in frames if frame.barrier] == [64] * 6
    assert not frames[0].memory["part"].known.any()
    assert frames[-1].memory["part"].values[0] == sum(range(64, 128))
    last = [frame for frame in frames if frame.line == 8][-1]
    assert last.used == {("part", "load"): {0, 1}, ("part", "store"): {0}}


def test_the_stepper_has_a_still_picture_in_which_source_is_text():
    still = stepper(line="+=")._repr_mimebundle_()["text/html"]
    assert "32 of 64 work-items have run line 8" in still and "image/png" in still
    assert "&lt;b&gt;" in still


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("barrier(", "if (me) barrier(", "Only 63 of 64 work-items reach this barrier"),
        ("me + gap", "me + 2 * gap", "Line 8 reads outside part"),
        ("gap /= 2", "", "first 2,000 steps"),
    ],
)
def test_the_stepper_shows_the_way_to_a_fault(old, new, says):
    shown = stepper(TREE.replace(old, new), line="barrier")
    shown.slider.value += 1
    first, shown.slider.value = shown._view.value, shown.slider.max
    assert says in first + shown._view.value


def test_two_profiles_stand_side_by_side_over_one_roofline():
    page = ck.beside(strided(8), strided(1))._repr_html_()
    assert page.count("predicted for NVIDIA H100") == 2 and page.count('alt="the roofline"') == 1
    assert "reads global x in 32 sectors" in page and "reads global x in 4 sectors" in page


def test_the_explorer_predicts_each_size_that_it_measures(queue):
    explorer = ck.explore(STRIDED, 2**18, zeros(2**18), zeros(2**18), 1, device=queue)
    for group in (1, 32):
        explorer.measure(group)
    whole = ck.profile(STRIDED, 2**18, 1, zeros(2**18), zeros(2**18), 1)
    assert explorer.predicted[1,] == pytest.approx(whole.seconds, rel=0.05)
    assert explorer.predicted[1,] > 10 * explorer.predicted[32,]
    assert not ck.explore(STRIDED, 64, zeros(64), zeros(64), 1, device=queue, gpu=None).predicted
