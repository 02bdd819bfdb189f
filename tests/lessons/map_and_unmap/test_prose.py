"""What lesson 05 says about the recorded GPU is what the recording shows."""


def test_every_map_is_a_transfer(says, recorded):
    says("the maps of all three kinds of buffer rise together")
    says("At the larger sizes they still beat `enqueue_copy`")
    cost = recorded("map_cost")
    copy, *maps = (cost.at(2**26, series).seconds for series in cost.series)
    assert max(maps) < 1.15 * min(maps) < copy
    assert min(maps) > 4 * cost.at(2**17, "map, no flag").seconds


def test_the_flag_decides_the_directions(says, recorded):
    says("`READ` downloads and has nothing to send back. `WRITE` does both")
    points = recorded("map_flags").points
    longest = max(point.timing.seconds for point in points)
    assert {(p.x, p.series) for p in points if p.timing.seconds < longest / 5} == {
        ("READ", "unmap"),
        ("WRITE_INVALIDATE_REGION", "map"),
    }


def test_the_unmap_is_the_upload(says, recorded):
    says("On the H100 the unmap *is* the upload")
    assert list(recorded("forgotten_unmap").values.values()) == ["the old values", "the new values"]
    says("The H100 obliges by downloading into your array")
    assert recorded("zero_copy")["USE_HOST_PTR: the map has the array's address"]
    assert not recorded("zero_copy")["USE_HOST_PTR: zero-copy"]
