"""Which built-in may read or write which image. A wrong pairing is undefined, and silent."""

from __future__ import annotations

import pyopencl as cl

from clawkit.runtime.building.signatures import Declared


def read_function(image_format: cl.ImageFormat) -> str:
    """`read_imagef`, `read_imagei` or `read_imageui`. The channel type decides, not the order."""
    channel = cl.channel_type.to_string(image_format.channel_data_type, "%d")
    suffix = {"UNSIGNED": "ui", "SIGNED": "i"}.get(channel.partition("_")[0], "f")
    return f"read_image{suffix}"


def image_problem(parameter: Declared, image: cl.Image) -> tuple[str, str] | None:
    shape = cl.mem_object_type.to_string(image.type).lower() + "_t"
    if shape != parameter.element.replace("_depth", ""):
        return f"got an {shape}", f"Pass an {parameter.element}."
    for flag, allowed in (("READ_ONLY", "read_only"), ("WRITE_ONLY", "write_only")):
        if image.flags & getattr(cl.mem_flags, flag) and parameter.access not in (allowed, "none"):
            return f"the image was created {flag}", "Create it READ_WRITE, or for this use."
    if "get_image_channel_data_type" in parameter.image_calls:  # The kernel chooses for itself.
        return None
    suffix = read_function(image.format).removeprefix("read_image")
    for call in parameter.image_calls:
        verb, _, used = call.partition("_image")
        if used.replace("h", "f") != suffix:
            channel = cl.channel_type.to_string(image.format.channel_data_type, "%d")
            return (
                f"the kernel calls {call} on an image of {channel}, which gives undefined values",
                f"Use {verb}_image{suffix}, or create the image with another channel type.",
            )
    return None


def sampler_problem(parameter: Declared, sampler: cl.Sampler) -> tuple[str, str] | None:
    for call in ("read_imagei", "read_imageui"):
        if call in parameter.image_calls and sampler.filter_mode == cl.filter_mode.LINEAR:
            return (
                f"{call} is undefined with a LINEAR filter",
                "Use NEAREST, or a normalized image and read_imagef.",
            )
    return None
