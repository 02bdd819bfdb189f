import pytest

import clawkit as ck
from clawkit.learn.course import lessons


@pytest.fixture
def recorded(request):
    """The shipped recording of that name, of this folder's lesson."""
    return lambda name: ck.recorded(f"{request.path.parent.name}.{name}")


@pytest.fixture
def roofs():
    return ck.recorded("device.roofs")


@pytest.fixture
def says(request):
    """`says("words")` holds that this folder's lesson has them, so a claim stays with its test."""
    (lesson,) = (one for one in lessons() if one.name == request.path.parent.name)
    prose = " ".join("".join(c["source"]) for c in lesson.cells if c["cell_type"] == "markdown")

    def check(words):
        assert words in " ".join(prose.split()), f"{lesson.notebook.name} no longer says this"

    return check
