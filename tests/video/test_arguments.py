import numpy as np
import pyopencl as cl
import pyopencl.array
import pytest
from pyopencl import cltypes

from clawkit.errors import ClawkitError
from clawkit.runtime.buffers import allocate
from clawkit.runtime.building.programs import build_kernel
from clawkit.video.loading.arguments import ArgumentError, Typed, checked
from clawkit.video.loading.program_cache import ProgramCache

SOURCE = """
#ifdef NEVER
typedef int real;
#else
typedef float real;
#endif
typedef struct { int a; float b; } Pair;
kernel void mix4(global float4 *v, constant real *c, local int *s, real f, unsigned int n)
{ v[get_global_id(0)] *= f * c[0]; }
kernel void odd(global void *any, Pair p, float3 w) {}
#ifdef __IMAGE_SUPPORT__
#define FETCH(i, s) read_imageui((i), s, (int2)(0, 0))
uint4 helper(int unused, sampler_t how, read_only image2d_t from) { return FETCH(from, how); }
kernel void look(read_only image2d_t whole, read_only image2d_t unit, sampler_t s, global float4 *o)
{
    // read_imagef(whole, s, (int2)(0, 0))
#if 1 > 2
    *o = read_imagef(whole, s, (int2)(0, 0));
#endif
    *o = convert_float4(helper(min(1, 2), s, whole)) + read_imagef(unit, (int2)(0, 0));
}
#endif
"""


@pytest.fixture(scope="module", params=["miss", "hit", "no cache"])
def kernel(request, queue, tmp_path_factory):
    if request.param == "no cache":
        return lambda name: checked(build_kernel(queue, SOURCE, name, None, "-cl-kernel-arg-info"))
    cache = ProgramCache(tmp_path_factory.getbasetemp() / "arguments")
    built = cache.build(queue, SOURCE)
    return (cache.build(queue, SOURCE) if request.param == "hit" else built).kernel


@pytest.fixture
def good(queue):
    vectors = cl.array.to_device(queue, np.ones(32, np.float32).view(cltypes.float4))
    return [vectors, allocate(queue, 4), cl.LocalMemory(4), np.float32(2), np.uint32(8)]


def test_right_arguments_launch(queue, kernel, good):
    cl.enqueue_copy(queue, good[1], np.float32([3]))
    kernel("mix4")(queue, (8,), None, *good, extents={"c": 1}).wait()
    assert (good[0].get().view(np.float32) == 6).all()
    pair = np.zeros((), "i4,f4")
    kernel("odd").check((1,), Typed(good[1], np.uint8), pair, cltypes.make_float3(1, 2, 3))


def test_each_wrong_argument_is_named(queue, kernel, good):
    buffer, mix4 = allocate(queue, 128), kernel("mix4")
    for index, value, words in [
        (0, Typed(buffer, np.float32), "float4 .v`, and got an array of float"),
        (0, cl.array.empty(queue, 32, np.float32), "got an array of float"),
        (0, Typed(allocate(queue, 127), cltypes.float4), "holds 7 of the 8"),
        (0, good[0][1:], "slice"),
        (0, np.ones(32, np.float32), "host memory"),
        (0, cl.LocalMemory(128), "got a LocalMemory"),
        (1, Typed(buffer, np.int32), "array of int"),
        (2, buffer, "LocalMemory"),
        (3, np.int32(2), "np.float32"),
        (3, np.float64(2), "of type double"),
        (3, 2.0, "Python float"),
        (3, buffer, "got a Buffer"),
        (4, np.int32(8), "np.uint32"),
    ]:
        with pytest.raises(ArgumentError, match=words):
            mix4(queue, (8,), None, *good[:index], value, *good[index + 1 :])
    with pytest.raises(ArgumentError, match="takes 5 arguments, and got 4"):
        mix4(queue, (8,), None, *good[:4])


def test_extents(queue, kernel, good):
    mix4, bare = kernel("mix4"), [good[0].data, *good[1:]]
    mix4.check((64,), *good, extents={"v": 8})
    mix4.check((64,), *good, extents={"v": None})
    mix4.check((64,), *bare)
    for arguments, extents in [(good, {}), (bare, {"v": "range"}), (bare, {"s": 2})]:
        with pytest.raises(ArgumentError, match="too small"):
            mix4.check((3, 3), *arguments, extents=extents)
    with pytest.raises(ArgumentError, match="too small"):
        mix4(queue, (8,), None, *good, global_offset=(1,))
    with pytest.raises(ArgumentError, match="means nothing"):
        mix4.check((8,), *good, extents={"typo": 1})


def test_the_wrong_read_function_is_caught_through_macros_and_helpers(queue, kernel):
    if not queue.device.image_support:
        pytest.skip("no images")
    look, out, pixels = kernel("look"), allocate(queue, 16), np.ones((2, 2, 4), np.uint8)
    whole, unit = (cl.image_from_array(queue.context, pixels, 4, norm_int=n) for n in (False, True))
    nearest, linear = (
        cl.Sampler(queue.context, False, cl.addressing_mode.CLAMP, mode)
        for mode in (cl.filter_mode.NEAREST, cl.filter_mode.LINEAR)
    )
    sink = cl.create_image(queue.context, cl.mem_flags.WRITE_ONLY, whole.format, shape=(2, 2))
    look.check((1,), whole, unit, nearest, out)
    for arguments, words in [
        ((unit, unit, nearest, out), "read_imageui on an image of UNORM_INT8"),
        ((whole, whole, nearest, out), "read_imagef on an image of UNSIGNED_INT8"),
        ((whole, unit, linear, out), "LINEAR"),
        ((sink, unit, nearest, out), "WRITE_ONLY"),
        ((out, unit, nearest, out), "Pass an image"),
        ((whole, unit, nearest, unit), "Pass a buffer"),
    ]:
        with pytest.raises(ArgumentError, match=words):
            look.check((1,), *arguments)


def test_an_unknown_kernel_lists_the_known(kernel):
    with pytest.raises(ClawkitError, match="mix4"):
        kernel("mix5")
