"""What lesson 02 says about the recorded GPU is what the recording shows."""

from pytest import approx


def test_a_queue_is_cheap_and_a_context_is_not(says, recorded):
    says("A queue, by contrast, is usually cheap")
    kept, new_queue, anew = (point.timing.seconds for point in recorded("start_up_costs").points)
    assert new_queue < 3 * kept < anew / 30


def test_only_separate_queues_overlap(says, recorded):
    says("stay short on your device, as they do on the H100")
    threads = recorded("threads")
    for queues, factor in [("a queue each", 1), ("one shared queue", 4)]:
        one, four = (threads.at(n, queues).seconds for n in ("1 thread", "4 threads"))
        assert four / one == approx(factor, rel=0.15)
