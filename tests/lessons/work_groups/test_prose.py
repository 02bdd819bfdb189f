"""What lesson 03 says about the recorded GPU is what the recording shows."""


def test_the_kernels_limit_is_caution(says, recorded):
    says("The H100's 256 is caution and not a lack of registers: the last row shows that it")
    assert recorded("limits")["this kernel: work-items in a group"] == 256
    assert list(recorded("limits").values.values())[-1] == "accepted"


def test_size_and_shape_matter(says, recorded):
    says("the recorded GPU is still climbing at 256")
    assert recorded("sizes").at(256).gb_per_s > 1.5 * recorded("sizes").at(64).gb_per_s
    says("let dimension 0 run along memory")
    assert recorded("shapes").at("64×1").gb_per_s > 1.5 * recorded("shapes").at("1×64").gb_per_s


def test_the_race_hides_in_one_warp(says, recorded):
    says("spoiled nothing in groups of one warp, and did in larger ones")
    wrong = recorded("missing_barrier")
    assert wrong["groups of 8×4"] == "0.0%" != wrong["groups of 16×16"]
