"""What lesson 06 says about the recorded GPU is what the recording shows."""


def test_a_binary_saves_only_part_of_a_cold_build(says, recorded):
    says("on the H100 it saves only part of a cold build")
    builds = recorded("builds")
    assert (
        0.1 < builds.at("binary cache", "build").seconds / builds.at("cold", "build").seconds < 0.9
    )


def test_what_the_driver_checks(says, recorded):
    says("The driver checks the number of arguments and the size of each, but not what a buffer")
    says("the H100's driver remembers")
    accepted = [answer == "accepted" for answer in recorded("mistakes").values.values()]
    assert accepted == [False, False, True, True, True, True]
