"""A sample of the generator's output, for the tests that read its source."""

from dataclasses import replace

from clawkit.lbm.generation.generator import generate
from clawkit.lbm.generation.variant import BASELINE, Variant
from clawkit.lbm.physics.problem import Problem
from clawkit.lbm.tuning.profiles import PATCHES, PROFILES


def sample_sources():
    """Generated kernels by name: each profile's, and the one-step ones, with every boundary."""
    variants = {name: profile.guess for name, profile in PROFILES.items()}
    variants |= {"baseline": BASELINE, "in-place": Variant("in-place", "aos", fast_math=True)}
    sources = {}
    for shape, collision, storage in (((6, 20, 30), "bgk", "fp32"), ((20, 30), "trt", "fp16")):
        problem = Problem(shape, 0.6, collision, (1e-5,) * len(shape))
        problem = problem.with_walls("y").with_inflow(0.05).with_outflow()
        for name, variant in variants.items():
            variant = replace(variant, storage=storage, double_buffer=storage == "fp16")
            sources[f"{name}-{problem.stencil.name}-{storage}"] = generate(problem, variant)
    tunnel = Problem((6, 20, 30), 0.6, "smagorinsky").with_far_field((0.1, 0, 0))
    sources["moments"] = generate(tunnel, Variant("moments", "rows", few_walls=True))
    sources["patch"] = generate(Problem((20, 30), 0.6).with_walls("xy"), PATCHES[0])
    return sources
