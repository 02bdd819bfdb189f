import numpy as np
import pytest
from PIL import Image

from clawkit.errors import ClawkitError
from clawkit.lbm.physics import cases
from clawkit.lbm.physics.masks import read_mask

MASK = np.zeros((6, 9), bool)
MASK[1:3, 2:5] = MASK[3, 2] = True


@pytest.mark.parametrize("dtype", [bool, np.uint8, ">i4", np.float16, float])
def test_arrays_of_any_type_and_order(tmp_path, dtype):
    np.save(tmp_path / "m.npy", np.asfortranarray(MASK.astype(dtype)))
    np.savez_compressed(tmp_path / "m.npz", mask=MASK.astype(dtype), other=1)
    assert (read_mask(tmp_path / "m.npy") == MASK).all()
    assert (read_mask(tmp_path / "m.npz") == MASK).all()


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "RGBA", "16 bits", "transparent"])
def test_pictures_are_read_with_y_upwards(tmp_path, mode):
    dark = MASK[::-1]
    if mode == "16 bits":
        picture = Image.fromarray(np.where(dark, 3000, 60000).astype(np.uint16))
    elif mode == "transparent":
        picture = Image.fromarray(np.uint8(dark[..., None] * [0, 0, 0, 255]))
    else:
        picture = Image.fromarray(np.uint8(~dark * 255)).convert(mode)
    picture.save(tmp_path / "m.PNG")
    assert (read_mask(tmp_path / "m.PNG") == MASK).all()


@pytest.mark.parametrize(
    "array, phrase",
    [
        (MASK * 0.5, "fractions"),
        (MASK - 1, "negative"),
        (MASK * np.nan, "NaN"),
        (MASK[0], "shape"),
        (MASK.astype(object), "Cannot read"),
    ],
)
def test_unclear_arrays_are_refused(tmp_path, array, phrase):
    np.save(tmp_path / "m.npy", array)
    with pytest.raises(ClawkitError, match=phrase):
        read_mask(tmp_path / "m.npy")


@pytest.mark.parametrize(
    "content", [b"", b"0,1\n1,0\n", b"\x93NUMPY\x01", b"PK\x03\x04", b"\x89PNG\r\n"]
)
def test_other_files_are_refused(tmp_path, content):
    (tmp_path / "m.npy").write_bytes(content)
    with pytest.raises(ClawkitError, match="Cannot read the mask"):
        read_mask(tmp_path / "m.npy")


@pytest.mark.parametrize("dim", [2, 3])
def test_a_channel_needs_a_way_through(dim):
    def channel(plane):
        return cases.channel(np.broadcast_to(plane, (5, *plane.shape)[-dim:]), re=5)

    y, x = np.indices((12, 40))
    slanted, thin = (x - y // 2 >= 10) & (x - y // 2 < 14), x - y == 10
    for sealed in (slanted, thin, x == 0, x == 39):
        with pytest.raises(ClawkitError, match="blocks the whole channel"):
            channel(sealed)
    pocket = (x == 6) & (y <= 4) | (y == 4) & (x <= 6)
    with pytest.raises(ClawkitError, match="blocks part of the inflow"):
        channel(pocket)
    assert channel(pocket & (y != 1)).name == "channel"
    winding = (x == 10) & (y > 1) | (x == 20) & (y < 10) | (y == 2) & (x >= 10) & (x < 17)
    assert channel(winding).name == "channel"
