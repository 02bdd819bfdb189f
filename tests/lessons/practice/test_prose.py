"""Every puzzle is slow on the real card too, and not only in the model."""

import pytest

from clawkit.lessons.practice.exercises import EXERCISES
from tests.profiler.accuracy import MEASURED


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.name)
def test_the_h100_prefers_the_solution(exercise):
    stub, solution = (MEASURED["ways"][f"{exercise.name}: {k}"] for k in ("stub", "solution"))
    assert stub["seconds"] > 1.3 * solution["seconds"]
