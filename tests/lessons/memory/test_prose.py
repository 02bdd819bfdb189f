"""What lesson 04 says about the recorded GPU is what the recording shows."""

from pytest import approx


def test_the_commuting_loop_is_copy_bound(says, recorded):
    says("There the first loop is **copy-bound**")
    says("Even the H100's resident bar is mostly its two remaining transfers")
    loops = recorded("volume_loop")
    two_transfers = loops.at("copy every step").seconds / 10
    assert 0.6 < two_transfers / loops.at("resident").seconds < 1.3


def test_pinning_costs_more_than_one_upload_saves(says, recorded):
    says("getting a pinned array costs more than one upload from it saves")
    uploads, pinning = recorded("transfers"), recorded("pinning")
    for nbytes in {point.x for point in uploads.points}:
        saved = uploads.at(nbytes, "pageable").seconds - uploads.at(nbytes, "pinned").seconds
        assert pinning.at(nbytes, "pinned").seconds - pinning.at(nbytes, "pageable").seconds > saved


def test_the_whole_buffer_moves_and_no_flag_always_wins(says, recorded):
    says("reading one float in 256 costs as much as reading them all")
    once, sparse = (recorded("flags").sweeps[name] for name in ("all, once", "one float in 256"))
    for point in once.points:
        assert sparse.at(point.x, point.series).seconds == approx(point.timing.seconds, rel=0.25)
    says("the ranking there changes with size")
    winners = {min(once.series, key=lambda way: once.at(p.x, way).seconds) for p in once.points}
    assert len(winners) > 1


def test_the_transfer_hides_in_the_first_kernel(says, recorded):
    says("left alone, its first kernel is far slower than its second")
    life, alone = recorded("migration"), "left to the driver"
    assert life.at("first kernel", alone).seconds > 5 * life.at("second kernel", alone).seconds
