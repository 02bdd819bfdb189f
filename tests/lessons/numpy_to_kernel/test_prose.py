"""What lesson 17 says about the recorded GPU is what the recording shows."""


def test_the_plain_kernel_is_near_the_roof(says, recorded, roofs):
    plain = recorded("first_kernel").at("this kernel, D3Q19")
    says("by a factor of hundreds on a large GPU")
    assert 200 < plain.mlups / 44 < 1000
    says("The H100 runs this plain kernel close to its roof")
    assert 0.85 < plain.gb_per_s / roofs.gb_per_s < 1
    says("a box this small leaves most of its power unused")
    small = recorded("against_numpy").at("the kernel, 100 steps")
    assert small.mlups < recorded("first_kernel").at("this kernel, D2Q9").mlups / 2
