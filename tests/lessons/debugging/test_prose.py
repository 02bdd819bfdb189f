"""What lesson 08 says about the recorded GPU is what the recording shows."""


def test_memory_is_taken_at_first_use(says, recorded):
    says("Where the figure rises only at first use, as on the H100")
    _, *rises = recorded("memory_in_use").values.values()
    assert rises == ["+0 MiB", "+128 MiB", "+0 MiB"]


def test_the_blamed_kernel_mostly_waits(says, recorded):
    says("A long wait before a short run")
    blamed = [span for span in recorded("late_frames").spans if span.name == "to_log"]
    assert blamed and all(span.delay_seconds > 10 * span.seconds for span in blamed)
