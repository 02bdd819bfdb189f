"""What the lessons say about a profile is what the profile, as stored with them, shows."""

import pytest

from clawkit.learn.course import lessons

CLAIMS = [
    ("work_groups", "has a sector to itself", "sectors per load: 32; sectors per store: 32"),
    ("micro_benchmarks", "Half the lanes are idle in each loop", "line 7: divergence"),
    ("roofline", "checks the two numbers that you typed in", "8.0 counted, 8 typed in"),
    ("reductions", "everybody works out a remainder in every round", "line 8: costly"),
    ("matrix_multiply", "a warp's load from A touches 32 sectors", "in `a` lie in 32 sectors"),
    ("matrix_multiply", "it touches one, and the load from B four", "sectors per load: 2.5;"),
    ("vendor_tuned_lbm", "the cache is kept busy", "The limit is cache.\nsectors per load: 32;"),
    ("vendor_tuned_lbm", "touches four, or five", "sectors per load: 4.78; sectors per store: 4;"),
    ("practice", "Here it is the cache, and not memory", "The limit is cache."),
]


@pytest.mark.parametrize(("name", "prose", "figure"), CLAIMS)
def test_a_claim_about_a_profile(name, prose, figure):
    (cells,) = (lesson.cells for lesson in lessons() if lesson.name == name)
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    texts = ["".join(o.get("text") or o["data"]["text/plain"]) for o in outputs]
    assert any(prose in "".join(cell["source"]) for cell in cells)
    assert any(figure in text for text in texts)
