"""What lesson 12 says about the recorded GPU is what the recording shows."""

from pytest import approx


def test_the_layernorm_ladder(says, recorded, roofs):
    rate = {point.x: point.timing.gb_per_s for point in recorded("layernorm_ladder").points}
    says("moves no fewer bytes, yet transforms a GPU")
    assert rate["tree"] > 5 * rate["naive"]
    says("**`merged`** gains nothing on the H100")
    assert rate["merged"] == approx(rate["tree"], rel=0.05)
    says("On the H100 it ties with `vector`")
    assert rate["registers"] == approx(rate["vector"], rel=0.05)
    says("A GPU can get to the cost of a copy")
    assert max(rate.values()) > 0.9 * roofs.copy_gb_per_s


def test_the_tree_is_best_kept_rare(says, recorded):
    says("add serially while you can, and use the tree only to finish")
    assert (
        recorded("sum_ladder").at("loop").gb_per_s > 2 * recorded("sum_ladder").at("tree").gb_per_s
    )
