"""What lesson 01 says about the recorded GPU is what the recording shows."""


def test_the_limits(says, recorded):
    says('A driver that says "accepted", as the H100\'s does')
    assert recorded("buffers")["asking for 1 MiB more"] == "accepted"
    says("Their GPU has 79 GiB")
    assert recorded("buffers")["global memory"].startswith("79.")
    groups = recorded("groups")
    says("the H100's 1,024 allows a 32 × 32 tile at best")
    says("The H100's driver cautiously promises only 256")
    assert (groups["the device's limit"], groups["this kernel's limit"]) == (1024, 256)
    says("its driver blames the kernel's arguments")
    assert groups["all in the third dimension"].endswith("INVALID_KERNEL_ARGS")


def test_the_colleagues_job(says, roofs):
    says("takes the H100 over 20 ms; ten FLOPs for each element take it little more than one")
    assert 20e-3 < 2 * 32 * 2**30 / (roofs.gb_per_s * 1e9) < 30e-3
    assert 1e-3 < 10 * 2048**3 / (roofs.gflop_per_s * 1e9) < 1.5e-3
