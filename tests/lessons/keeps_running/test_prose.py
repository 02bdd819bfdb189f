"""What lesson 09 says about the recorded GPU is what the recording shows."""


def test_pinned_memory_does_not_have_to_win(says, recorded):
    says("Pinned memory does not have to win")
    rates = recorded("transfer_strategies")
    assert any(
        rates.at("direct", way).gb_per_s > rates.at("staged", way).gb_per_s for way in rates.series
    )
