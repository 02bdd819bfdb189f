"""What lesson 04 says about the recorded GPU is what the recording shows."""

import clawkit as ck


def test_the_commuting_loop_is_copy_bound(says):
    says("There the first loop is **copy-bound**")
    says("Even the H100's resident bar is mostly its two remaining transfers")
    loops = ck.recorded("memory.volume_loop")
    two_transfers = loops.at("copy every step").seconds / 10
    assert 0.6 < two_transfers / loops.at("resident").seconds < 1.3


def test_pinning_costs_more_than_one_upload_saves(says):
    says("getting a pinned array costs more than one upload from it saves")
    uploads, pinning = ck.recorded("memory.transfers"), ck.recorded("memory.pinning")
    for nbytes in {point.x for point in uploads.points}:
        saved = uploads.at(nbytes, "pageable").seconds - uploads.at(nbytes, "pinned").seconds
        assert pinning.at(nbytes, "pinned").seconds - pinning.at(nbytes, "pageable").seconds > saved
